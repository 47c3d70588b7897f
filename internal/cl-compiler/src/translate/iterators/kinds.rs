//! The kinds of iterator. Each is a record of parts, in the order that its variant gives.
//!
//! ```text
//! x.iter().skip(2)     Skip(Slice(x), 2)
//! ```

/// What made an iterator, other than a range. Each has its parts in the order given.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::translate) enum Adaptor {
    /// The slice that is left.
    Slice,
    /// The slice that is left, and the size.
    Chunks,
    ChunksExact,
    Windows,
    /// The array, and the range of the indices that are left.
    Array,
    /// The inner iterator.
    Rev,
    Copied,
    Cloned,
    /// The inner iterator, and the next number.
    Enumerate,
    /// The inner iterator, and the count that is left.
    Take,
    Skip,
    /// The inner iterator, the step, and how many items come before the next one.
    StepBy,
    /// The inner iterator, and the closure.
    Map,
    Filter,
    FilterMap,
    /// The inner iterator, the closure, and whether that has said no.
    TakeWhile,
    /// The inner iterator, the closure, and an `Option` of the iterator that is begun at each end.
    FlatMap,
    /// Both iterators.
    Zip,
    /// Both iterators, and for each whether it has ended.
    Chain,
}
