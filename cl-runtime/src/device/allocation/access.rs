//! What a command does with the memory that it uses.

/// Whether a command may change memory. `Write` is the greater, so the `max` of several uses covers them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Write,
}
