//! Leads a compiler's messages back to the user's lines.

pub(crate) mod hints;
pub(crate) mod log;
pub(crate) mod text;
