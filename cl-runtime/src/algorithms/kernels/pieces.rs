//! How a work-group finds and walks its piece of the input.

use cl_runtime::prelude::*;

/// Where piece `number` starts, and how many elements it has, when `len` are cut into pieces of `size`.
#[device]
pub fn piece(number: usize, size: usize, len: usize) -> (usize, usize) {
    let start = number * size;
    (start, len.saturating_sub(start).min(size))
}

/// Shares out `0..count` so that neighbouring items get neighbouring slots, which is how a GPU reads memory
/// best.
///
/// It makes `rows` calls at a time, so that their loads are under way together.
#[device]
pub fn for_each_slot(rows: usize, count: usize, mut visit: impl FnMut(usize)) {
    let (item, group) = (local_id(0), local_size(0));
    let batches = count as u32 / (rows * group) as u32;
    for batch in 0..batches {
        #[unroll]
        for row in 0..rows {
            visit((batch as usize * rows + row) * group + item);
        }
    }
    for slot in (batches as usize * rows * group + item..count).step_by(group) {
        visit(slot);
    }
}

/// Visits the item's slot in each row of a tile, if that is below `count`. The slots start at `first`, `step`
/// apart.
///
/// Every row is written out, so that an array with an element for each can stay in registers.
#[device]
pub fn for_each_row(
    rows: usize,
    first: usize,
    step: usize,
    count: usize,
    mut visit: impl FnMut(usize, usize),
) {
    if count == local_size(0) * rows {
        #[unroll]
        for row in 0..rows {
            visit(row, first + row * step);
        }
    } else {
        #[unroll]
        for row in 0..rows {
            if first + row * step < count {
                visit(row, first + row * step);
            }
        }
    }
}

/// Combines two stretches, of which either may be empty. So a scan needs no identity.
#[device]
pub fn join<V>(first: Option<V>, second: Option<V>, op: &impl Fn(V, V) -> V) -> Option<V> {
    match (first, second) {
        (Some(first), Some(second)) => Some(op(first, second)),
        (first, None) => first,
        (None, second) => second,
    }
}

/// A `load` that reads memory. It must be called only with indices below the length.
pub fn elements<T: ClType>(memory: &DeviceSlice<T>) -> DeviceFn<'_, impl Fn(usize) -> T> {
    // SAFETY: every kernel keeps to the length that it is given with the closure.
    device_fn!(move |index: usize| unsafe { *memory.get_unchecked(index) })
}

/// A `store` that writes memory. It must be called only with indices below the length.
pub fn places<T: ClType>(memory: &mut DeviceSlice<T>) -> DeviceFn<'_, impl FnMut(usize, T)> {
    // SAFETY: as in `elements`.
    device_fn!(move |index: usize, value: T| unsafe { *memory.get_unchecked_mut(index) = value })
}
