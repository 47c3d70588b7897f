//! How types are written in OpenCL C.

use super::type_names::TypeNames;
use crate::types::Layout;
use crate::types::layout::Shape;
use crate::types::scalar_kind::ScalarKind;
use cl_syntax::lexer;

/// Assertions that every compiler takes. `offsetof` does not exist, and the builtins are Clang's.
pub(in crate::source) const ASSERTION_MACROS: &str = "\
#ifdef __clang__
#define CLRT_ASSERT(condition, message) _Static_assert(condition, message)
#define CLRT_OFFSET(type, field) __builtin_offsetof(type, field)
#define CLRT_CLANG(condition) (condition)
#else
#define CLRT_PASTE(a, b) a##b
#define CLRT_NAME(line) CLRT_PASTE(clrt_assertion_, line)
#define CLRT_ASSERT(condition, message) typedef char CLRT_NAME(__LINE__)[(condition) ? 1 : -1]
#define CLRT_OFFSET(type, field) ((size_t)&((type*)0)->field)
#define CLRT_CLANG(condition) 1
#endif";

pub(in crate::source) fn assertion(condition: &str, message: &str) -> String {
    format!("CLRT_ASSERT({condition}, {});", lexer::quoted(message))
}

/// A condition that two types are the same, qualifiers aside.
pub(in crate::source) fn same_type(a: &str, b: &str) -> String {
    format!("CLRT_CLANG(__builtin_types_compatible_p({a}, {b}))")
}

#[derive(Clone, Copy)]
pub(in crate::source) struct Spelling<'a> {
    pub names: &'a TypeNames,
    /// Without `cl_khr_fp16`, `half` exists only behind a pointer, and its vectors not at all.
    pub has_half_values: bool,
    /// Whether a pointer to halves can be `half*`. Not when a type parameter stands for their storage.
    pub has_half_pointers: bool,
}

impl Spelling<'_> {
    /// Declares `declarator` as a `layout` with these qualifiers. An empty declarator gives the type's name.
    pub fn declare(self, layout: &Layout, qualifiers: &str, declarator: &str) -> String {
        let is_pointee = declarator.starts_with('*');
        let name = match &layout.0 {
            Shape::Array(element, len) if is_pointee => {
                return self.declare(element, qualifiers, &format!("({declarator})[{len}]"));
            }
            Shape::Array(element, len) => {
                return self.declare(element, qualifiers, &format!("{declarator}[{len}]"));
            }
            Shape::Pointer(target) => {
                let (target, declarator) = (target(), format!("*{}", words(&[qualifiers, declarator])));
                return match target.as_structure().filter(|structure| !structure.is_extern()) {
                    // By its tag, since the typedef may come later.
                    Some(structure) => {
                        words(&["__global", structure.keyword(), &self.names.of(&target), &declarator])
                    }
                    None => self.declare(&target, "__global", &declarator),
                };
            }
            Shape::Scalar(ScalarKind::F16)
                if !(self.has_half_values || is_pointee && self.has_half_pointers) =>
            {
                "ushort".to_owned()
            }
            Shape::Vector(ScalarKind::F16, lanes) if !self.has_half_values => format!("clrt_half{lanes}"),
            _ => self.names.of(layout),
        };
        words(&[qualifiers, &name, declarator])
    }

    pub fn name(self, layout: &Layout) -> String {
        self.declare(layout, "", "")
    }
}

fn words(words: &[&str]) -> String {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
