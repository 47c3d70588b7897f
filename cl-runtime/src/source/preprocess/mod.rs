//! Includes, and the text that they make.

pub(crate) mod computed;
pub(crate) mod files;
pub(crate) mod includes;
