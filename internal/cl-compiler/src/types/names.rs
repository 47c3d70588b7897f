//! Refuses names that OpenCL C cannot take, for programs that no macro has checked.

use cl_syntax::names::{NameProblem, problem_with};

use crate::error::{Error, Result};

/// `role` is what the name would stand for, such as "field".
pub fn check(role: &str, name: &str) -> Result<()> {
    let problem = match problem_with(name) {
        Some(NameProblem::NotAnIdentifier) => {
            "a C name has only ASCII letters, digits and `_`, and starts with no digit"
        }
        Some(NameProblem::Keyword) => "this is an OpenCL C keyword; choose another name",
        Some(NameProblem::BuiltinMacro) => "this is a built-in macro; choose another name",
        None => return Ok(()),
    };
    Err(Error::declaration(format_args!("{role} `{}`", name.escape_debug()), problem))
}
