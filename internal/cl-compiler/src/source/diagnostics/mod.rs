//! Leads a compiler's messages back to the user's lines, and adds the cause and the fix where they are known.
//!
//! All of it runs after the compiler has spoken, so a wrong guess here can cost a hint but never a result.

pub(crate) mod conflicts;
pub(crate) mod functions;
pub(crate) mod hints;
pub mod log;
pub(crate) mod text;
