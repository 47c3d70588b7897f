//! Where a work-item stands in the grid, and how it waits for the others.
//!
//! A dimension that the grid does not have counts as one item long, so its ids are 0 and its sizes 1. On the
//! host that holds for every dimension.

#![allow(unused_variables, reason = "the host has one item in every dimension")]

use std::sync::atomic::{Ordering, fence};

use cl_macros::device;

/// The item's position in the whole grid.
///
/// With `#[work_group(..)]` the grid is rounded up to whole groups, so compare this with a length before
/// using it as an index.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn double(values: &mut [f32]) {
///     let i = global_id(0);
///     if i < values.len() {
///         values[i] *= 2.0;
///     }
/// }
/// ```
#[device(builtin)]
#[intrinsic]
pub fn global_id(dimension: usize) -> usize {
    0
}

/// The number of items in the whole grid, with any that were added to fill the last `#[work_group(..)]`.
#[device(builtin)]
#[intrinsic]
pub fn global_size(dimension: usize) -> usize {
    1
}

/// The item's position in its work-group.
#[device(builtin)]
#[intrinsic]
pub fn local_id(dimension: usize) -> usize {
    0
}

/// The number of items in a work-group. It is a constant in a kernel that has `#[work_group(..)]`.
#[device(builtin)]
#[intrinsic]
pub fn local_size(dimension: usize) -> usize {
    1
}

/// The position of the item's work-group among all the groups.
#[device(builtin)]
#[intrinsic]
pub fn group_id(dimension: usize) -> usize {
    0
}

/// The number of work-groups.
#[device(builtin)]
#[intrinsic]
pub fn group_count(dimension: usize) -> usize {
    1
}

/// Waits for all the items of the work-group. After it, each sees what the others wrote before it, in local
/// and in global memory.
///
/// A kernel in which only some items of a group could reach a barrier is refused when it is translated.
#[device(builtin)]
#[intrinsic]
pub fn barrier() {}

/// Completes the item's earlier reads and writes before its later ones begin. It waits for no other item.
///
/// Put it between writing a result and the atomic operation that tells other work-groups that the result is
/// there.
#[device(builtin)]
#[intrinsic]
pub fn memory_fence() {
    fence(Ordering::SeqCst);
}
