//! Operations across a work-group.
//!
//! Each sub-group first combines its own lanes, and then one item combines the sub-groups' totals. Values are
//! always combined in the items' order, so an operator need not be commutative, and floats give the same bits
//! on every run.
//!
//! A result that counts as uniform is read from one place in local memory. Items that each worked it out for
//! themselves could disagree, if the operator looked at their ids, and then part ways at a barrier.

use std::ops::Add;

use cl_macros::device;

use super::scratch::{Scratch, item_in_group, items_in_group, scratch};
use super::sub_groups::{
    has_sub_groups, lanes_in_sub_group, scan_lanes, sub_group_ballot, sub_group_capacity, sub_group_id,
    sub_group_lane, sub_groups_in_group,
};
use super::work_items::barrier;

/// The sum of `value` over the work-group. Integers wrap.
///
/// Every item of the group must reach the call, as for all the group operations. So give an item that has no
/// work a neutral value, and do not let it return early.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn sum(values: &[u32], total: &mut [u32]) {
///     let i = global_id(0);
///     let of_group = group_sum(if i < values.len() { values[i] } else { 0 });
///     if local_id(0) == 0 {
///         atomic_add(&mut total[0], of_group);
///     }
/// }
/// ```
#[device(builtin)]
pub fn group_sum<T: Copy + Add<Output = T>>(value: T) -> T {
    group_reduce(value, |a, b| a + b)
}

/// All the items' values, combined in the items' order by `op`, which must be associative.
///
/// Every item gets the same result, so it may decide whether a [`barrier`] is reached. A value can be of any
/// type that holds no reference.
#[device(builtin)]
pub fn group_reduce<T: Copy>(value: T, op: impl Fn(T, T) -> T) -> T {
    let (_, through, _) = scan_lanes(value, &op);
    let (_, total) = scan_sub_groups(through, &op);
    total
}

/// The values of the items up to and including this one, combined by `op`, and then what [`group_reduce`]
/// gives.
#[device(builtin)]
pub fn group_inclusive_scan<T: Copy>(value: T, op: impl Fn(T, T) -> T) -> (T, T) {
    let (_, through, _) = scan_lanes(value, &op);
    let (earlier, total) = scan_sub_groups(through, &op);
    (if sub_group_id() == 0 { through } else { op(earlier, through) }, total)
}

/// `first` and the values of the items before this one, combined by `op`, and then the total of `first` and
/// all values.
///
/// `first` counts once, and is what the first item gets. If the items give different ones, it is that item's.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// /// Packs the positive values together. One group does it all.
/// #[kernel]
/// fn positives(values: &[f32], kept: &mut [f32], count: &mut [u32]) {
///     let value = values[local_id(0)];
///     let (place, total) = group_exclusive_scan((value > 0.0) as u32, 0, |a, b| a + b);
///     if value > 0.0 {
///         kept[place as usize] = value;
///     }
///     if local_id(0) == 0 {
///         count[0] = total;
///     }
/// }
/// ```
#[device(builtin)]
pub fn group_exclusive_scan<T: Copy>(value: T, first: T, op: impl Fn(T, T) -> T) -> (T, T) {
    let value = if item_in_group() == 0 { op(first, value) } else { value };
    let (before, through, _) = scan_lanes(value, &op);
    let (earlier, total) = scan_sub_groups(through, &op);
    let prefix = if sub_group_id() == 0 {
        if sub_group_lane() == 0 { first } else { before }
    } else if sub_group_lane() == 0 {
        earlier
    } else {
        op(earlier, before)
    };
    (prefix, total)
}

/// The `value` of one item, which all must name alike. Items are counted with the first dimension changing
/// fastest.
///
/// Every item gets the same result, so it may decide whether a [`barrier`] is reached.
///
/// # Panics
///
/// If the group has no such item. On a device that is a fault.
#[device(builtin)]
pub fn group_broadcast<T: Copy>(value: T, item: usize) -> T {
    assert!(
        item < items_in_group(),
        "cannot broadcast from item {} of a group of {}",
        item,
        items_in_group()
    );
    let shared = scratch(value, 1);
    // SAFETY: it has one value, and the barrier comes between the write and the read.
    unsafe {
        if item_in_group() == item {
            shared.write(0, value);
        }
        barrier();
        shared.first()
    }
}

/// Whether `condition` is true for any item of the work-group. It may decide whether a [`barrier`] is
/// reached.
#[device(builtin)]
pub fn group_any(condition: bool) -> bool {
    if has_sub_groups() {
        let (_, any) = scan_sub_groups(sub_group_ballot(condition) != 0, &|a, b| a | b);
        any
    } else {
        group_reduce(condition, |a, b| a | b)
    }
}

/// Whether `condition` is true for every item of the work-group. It may decide whether a [`barrier`] is
/// reached.
#[device(builtin)]
pub fn group_all(condition: bool) -> bool {
    !group_any(!condition)
}

/// Takes the value of each sub-group's last lane. Gives those of the sub-groups before this one, and those of
/// all, each combined in order. For sub-group 0 the first means nothing.
#[device(builtin)]
fn scan_sub_groups<T: Copy>(value: T, op: &impl Fn(T, T) -> T) -> (T, T) {
    // Place `k` comes to hold what the first `k` sub-groups give, and place 0 what all of them do.
    let totals: Scratch<T> = scratch(value, sub_group_capacity() + 1);
    // SAFETY: no index is above the number of sub-groups, and a barrier follows the write to place 0.
    unsafe {
        if sub_group_lane() + 1 == lanes_in_sub_group() {
            totals.write(sub_group_id() + 1, value);
        }
        barrier();
        if item_in_group() == 0 {
            let mut so_far = totals.read(1);
            for count in 2..sub_groups_in_group() + 1 {
                so_far = op(so_far, totals.read(count));
                totals.write(count, so_far);
            }
            totals.write(0, so_far);
        }
        barrier();
        (totals.read(sub_group_id()), totals.first())
    }
}
