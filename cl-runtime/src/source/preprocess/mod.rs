//! Includes, and the text that they make.

pub(crate) mod computed;
pub(crate) mod directives;
pub(crate) mod files;
pub(crate) mod includes;
pub(crate) mod lexer;
