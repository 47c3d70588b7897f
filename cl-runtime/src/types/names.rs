//! Which names OpenCL C can take. The lists live in `cl-macros`, which checks the same names earlier.

use crate::error::{Error, Result};

const KEYWORDS: &[&str] = cl_macros::reserved_names!(keywords);
const MACROS: &[&str] = cl_macros::reserved_names!(macros);
const PREFIXES: &[&str] = cl_macros::reserved_names!(prefixes);

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_identifier_char)
}

pub(crate) fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn is_builtin_macro(name: &str) -> bool {
    MACROS.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Refuses a name that cannot be declared in OpenCL C. `role` is what it would name, such as "field".
pub(crate) fn check(role: &str, name: &str) -> Result<()> {
    let problem = if !is_identifier(name) {
        "a C name has only ASCII letters, digits and `_`, and starts with no digit"
    } else if KEYWORDS.contains(&name) {
        "this is an OpenCL C keyword; choose another name"
    } else if is_builtin_macro(name) {
        "this is a built-in macro; choose another name"
    } else {
        return Ok(());
    };
    Err(Error::declaration(format_args!("{role} `{}`", name.escape_debug()), problem))
}
