//! Results on disk: their format, where they are kept, and the record of a search in progress.
//!
//! A file can only choose among the variants that the program lists, and only for the source that was timed.
//! One that cannot be read is never written, since it may hold hours of searching.

pub(crate) mod format;
mod identity;
pub(super) mod journal;
mod migration;
pub(crate) mod store;
