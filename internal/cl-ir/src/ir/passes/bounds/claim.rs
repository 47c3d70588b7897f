//! What the proved form takes for granted. A claim is about every time that any item comes to its place.

use rustc_hash::FxHashSet;

use super::interval::Interval;
use crate::ir::{Label, Scalar, SiteId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    /// The check passes.
    Passes(SiteId),
    /// The `usize` or `isize` of the expression with this id is one that an `i32` has too.
    SmallValue(usize),
    /// So is all that the variable with this id is given. For a counter, so are its end and one step past
    /// that.
    SmallVariable(usize),
    /// The `i32` sum, difference or product with this id does not overflow.
    NoOverflow(usize),
    /// A step from below the loop's end does not overflow its counter.
    RoomForStep(Label),
    /// The loop has at most [`SHORT_LOOP`] turns.
    Short(Label),
}

pub(super) type Claims = FxHashSet<Claim>;

/// After a fault, a group may as well run this many turns of a loop, each of which is little more than a
/// barrier.
pub(super) const SHORT_LOOP: i128 = 1 << 24;

/// The values of a type of sizes that an `i32` has too. Other types hold data, and keep their width.
///
/// So do the sizes of a 32-bit host. They are narrow already, and a small result there may be one that has
/// wrapped.
pub(super) fn small_values(ty: Scalar) -> Option<Interval> {
    (matches!(ty, Scalar::Usize | Scalar::Isize) && ty.bits() == 64)
        .then(|| Interval::of(ty).meet(Interval::of(Scalar::I32)))
}
