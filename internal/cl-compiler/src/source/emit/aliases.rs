//! The typedefs and macros that a type parameter brings.

use super::spelling::Spelling;
use super::typedefs::write_type_assertion;
use crate::source::describe::aliases::{Alias, AliasKind};
use crate::source::diagnostics::text::Text;
use crate::types::Layout;
use crate::types::definition::integer_literal;
use crate::types::layout::Shape;
use crate::types::scalar_kind::ScalarKind;

impl Alias {
    fn number(&self) -> Option<ScalarKind> {
        match self.layout.0 {
            Shape::Scalar(kind) if self.kind == AliasKind::Number => Some(kind),
            _ => None,
        }
    }

    /// The types that it names.
    pub fn types(&self) -> Vec<(String, Layout)> {
        let vector = |kind, lanes| (format!("{}{lanes}", self.name), Layout(Shape::Vector(kind, lanes)));
        let vectors =
            self.number().into_iter().flat_map(|kind| [2, 3, 4, 8, 16].map(|lanes| vector(kind, lanes)));
        [(self.name.clone(), self.layout.clone())].into_iter().chain(vectors).collect()
    }

    /// The macros that it brings: each one's name, and the text that follows the name.
    pub fn macros(&self) -> Vec<(String, String)> {
        let Some(kind) = self.number() else { return Vec::new() };
        let bits = 8 * kind.size();
        let mut macros = vec![("BITS", format!(" {bits}"))];
        if kind.is_float() {
            let prefix = match kind {
                ScalarKind::F16 => "HALF",
                ScalarKind::F32 => "FLT",
                _ => "DBL",
            };
            macros.push(("LIT", format!("(x) (({})(x))", kind.c_name())));
            macros.extend(["EPSILON", "MAX"].map(|limit| (limit, format!(" {prefix}_{limit}"))));
        } else {
            let min = if kind.is_signed_integer() { -(1 << (bits - 1)) } else { 0 };
            let literal = |value| format!(" {}", integer_literal(value).unwrap_or_default());
            macros.extend([("MIN", literal(min)), ("MAX", literal(min + (1 << bits) - 1))]);
        }
        let limits = macros.into_iter().map(|(suffix, text)| (format!("{}_{suffix}", self.name), text));
        let types = self.types().into_iter();
        limits
            .chain(types.map(|(name, layout)| (format!("convert_{name}"), format!(" convert_{layout}"))))
            .collect()
    }

    /// Writes it for the whole program.
    pub(super) fn write(&self, out: &mut Text, spelling: Spelling) {
        if self.kind == AliasKind::Extern {
            return write_type_assertion(out, &self.name, &self.layout, &self.name, spelling);
        }
        for (name, layout) in self.types() {
            out.line(format!("typedef {};", spelling.declare(&layout, "", &name)));
        }
        for (name, text) in self.macros() {
            out.line(format!("#define {name}{text}"));
        }
    }
}
