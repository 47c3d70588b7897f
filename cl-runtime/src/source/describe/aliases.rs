//! The C names of type parameters, and of the functions that components bring.

use std::collections::BTreeSet;

use crate::source::diagnostics::text::Text;
use crate::source::emit::spelling::Spelling;
use crate::source::emit::typedefs::type_assertion;
use crate::source::preprocess::directives::split_word;
use crate::types::Layout;
use crate::types::layout::Shape;
use crate::types::names::is_identifier_char;
use crate::types::scalar::ScalarKind;
use crate::types::value::integer_literal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::source) enum AliasKind {
    Plain,
    /// A `Real` or `Integer`: the code computes with it, and gets its vectors and limits.
    Number,
    /// The program's own code defines it.
    Extern,
}

#[derive(Clone, Debug)]
pub(in crate::source) struct Alias {
    pub name: String,
    pub layout: Layout,
    pub kind: AliasKind,
}

impl Alias {
    pub fn is_half(&self) -> bool {
        self.layout == Layout(Shape::Scalar(ScalarKind::F16))
    }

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
    pub fn write(&self, out: &mut Text, spelling: Spelling) {
        if self.kind == AliasKind::Extern {
            return out.line(type_assertion(&self.name, &self.layout, &self.name, spelling));
        }
        for (name, layout) in self.types() {
            out.line(format!("typedef {};", spelling.declare(&layout, "", &name)));
        }
        for (name, text) in self.macros() {
            out.line(format!("#define {name}{text}"));
        }
    }
}

/// The functions that a component's code names with `SELF(..)`.
pub(in crate::source) fn component_functions(code: &str) -> BTreeSet<String> {
    let uses = code.match_indices("SELF").filter(|(start, _)| !code[..*start].ends_with(is_identifier_char));
    uses.filter_map(|(start, word)| {
        let (name, rest) =
            split_word(code[start + word.len()..].trim_start().strip_prefix('(')?.trim_start());
        (!name.is_empty() && rest.trim_start().starts_with(')')).then(|| name.to_owned())
    })
    .collect()
}
