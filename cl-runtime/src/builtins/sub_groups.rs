//! Operations across a sub-group: the items of a work-group that the hardware runs in step.
//!
//! Where the hardware can pass values between lanes, these use that and need no barrier. Elsewhere a
//! sub-group is 32 consecutive items, which pass values through local memory. That form has barriers, so on
//! every device the whole work-group must reach each operation: a kernel that translates on one device then
//! translates on all.

use std::ops::Add;

use cl_macros::device;

use super::scratch::{group_capacity, item_in_group, scratch};
use super::work_items::barrier;

/// The number of lanes in a full sub-group, which is at most 64. The last sub-group of a group may have
/// fewer.
#[device(builtin)]
#[intrinsic]
pub fn sub_group_width() -> usize {
    1
}

/// The position of the item's sub-group in its work-group.
#[device(builtin)]
#[intrinsic]
pub fn sub_group_id() -> usize {
    0
}

/// The item's position in its sub-group.
#[device(builtin)]
#[intrinsic]
pub fn sub_group_lane() -> usize {
    0
}

/// The `value` of another lane of the item's sub-group. Asking for a lane that is not there gives the item's
/// own.
///
/// Every item of the work-group must reach the call, as for all the sub-group operations.
#[device(builtin)]
pub fn sub_group_shuffle<T: Copy>(value: T, lane: usize) -> T {
    let source = if lane < lanes_in_sub_group() { lane } else { sub_group_lane() };
    if has_sub_groups() {
        hardware_shuffle(value, source)
    } else {
        let values = scratch(value, group_capacity());
        // SAFETY: both indices are the numbers of items in this group.
        unsafe {
            values.write(item_in_group(), value);
            barrier();
            values.read(item_in_group() - sub_group_lane() + source)
        }
    }
}

/// A bit for each lane of the item's sub-group, from the lowest, which is set if that lane's `condition` is
/// true.
#[device(builtin)]
pub fn sub_group_ballot(condition: bool) -> u64 {
    if has_sub_groups() {
        hardware_ballot(condition)
    } else {
        sub_group_reduce((condition as u32) << sub_group_lane(), |a, b| a | b) as u64
    }
}

/// The sum of `value` over the item's sub-group. Integers wrap.
#[device(builtin)]
pub fn sub_group_sum<T: Copy + Add<Output = T>>(value: T) -> T {
    sub_group_reduce(value, |a, b| a + b)
}

/// [`group_reduce`](crate::group_reduce) over the item's sub-group.
#[device(builtin)]
pub fn sub_group_reduce<T: Copy>(value: T, op: impl Fn(T, T) -> T) -> T {
    let (_, _, total) = scan_lanes(value, &op);
    total
}

/// [`group_inclusive_scan`](crate::group_inclusive_scan) over the item's sub-group.
#[device(builtin)]
pub fn sub_group_inclusive_scan<T: Copy>(value: T, op: impl Fn(T, T) -> T) -> (T, T) {
    let (_, through, total) = scan_lanes(value, &op);
    (through, total)
}

/// [`group_exclusive_scan`](crate::group_exclusive_scan) over the item's sub-group.
#[device(builtin)]
pub fn sub_group_exclusive_scan<T: Copy>(value: T, first: T, op: impl Fn(T, T) -> T) -> (T, T) {
    let value = if sub_group_lane() == 0 { op(first, value) } else { value };
    let (before, _, total) = scan_lanes(value, &op);
    (if sub_group_lane() == 0 { first } else { before }, total)
}

/// The values of the lanes before this one, of those and this one, and of all, each combined in order. For
/// lane 0 the first means nothing. A result that is not used costs nothing.
#[device(builtin)]
pub(super) fn scan_lanes<T: Copy>(value: T, op: &impl Fn(T, T) -> T) -> (T, T, T) {
    if has_sub_groups() { scan_by_shuffles(value, op) } else { scan_in_memory(value, op) }
}

#[device(builtin)]
fn scan_by_shuffles<T: Copy>(value: T, op: &impl Fn(T, T) -> T) -> (T, T, T) {
    // Written out, since a loop around shuffles would have to check for faults in each turn.
    let two = double_reach(value, 1, op);
    let four = double_reach(two, 2, op);
    let eight = double_reach(four, 4, op);
    let sixteen = double_reach(eight, 8, op);
    let thirty_two = double_reach(sixteen, 16, op);
    let through = double_reach(thirty_two, 32, op);
    let before = hardware_shuffle(through, sub_group_lane().saturating_sub(1));
    (before, through, hardware_shuffle(through, lanes_in_sub_group() - 1))
}

/// Turns the combination of the `reach` lanes up to this one into that of twice as many.
#[device(builtin)]
fn double_reach<T: Copy>(value: T, reach: usize, op: &impl Fn(T, T) -> T) -> T {
    if reach < sub_group_width() {
        let earlier = hardware_shuffle(value, sub_group_lane().saturating_sub(reach));
        if sub_group_lane() >= reach { op(earlier, value) } else { value }
    } else {
        value
    }
}

/// Lane 0 does the work. That takes two barriers where doubling would take ten, and on a CPU it is less work
/// too.
#[device(builtin)]
fn scan_in_memory<T: Copy>(value: T, op: &impl Fn(T, T) -> T) -> (T, T, T) {
    let values = scratch(value, group_capacity());
    let item = item_in_group();
    let first = item - sub_group_lane();
    let end = first + lanes_in_sub_group();
    // SAFETY: every index lies in `first..end`, and those are the numbers of items in this group.
    unsafe {
        values.write(item, value);
        barrier();
        if item == first {
            let mut so_far = value;
            for other in first + 1..end {
                so_far = op(so_far, values.read(other));
                values.write(other, so_far);
            }
        }
        barrier();
        (values.read(item.max(first + 1) - 1), values.read(item), values.read(end - 1))
    }
}

/// Whether the hardware can pass values between lanes. It is a constant.
#[device(builtin)]
#[intrinsic]
pub(super) fn has_sub_groups() -> bool {
    true
}

#[device(builtin)]
#[intrinsic]
pub(super) fn lanes_in_sub_group() -> usize {
    1
}

#[device(builtin)]
#[intrinsic]
pub(super) fn sub_groups_in_group() -> usize {
    1
}

/// A constant that is at least `sub_groups_in_group()`.
#[device(builtin)]
#[intrinsic]
pub(super) fn sub_group_capacity() -> usize {
    1
}

/// The lane must be there.
#[device(builtin)]
#[intrinsic]
fn hardware_shuffle<T: Copy>(value: T, _lane: usize) -> T {
    value
}

#[device(builtin)]
#[intrinsic]
fn hardware_ballot(condition: bool) -> u64 {
    condition.into()
}
