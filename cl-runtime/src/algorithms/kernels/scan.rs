//! Running totals, in order.
//!
//! A GPU reads a tile into local memory with neighbouring items on neighbouring elements, and then gives each
//! item a stretch of its own to walk. What comes before a piece is found by look-back, or by a first pass
//! over the input.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::look_back::{look_back, new_board, take_ticket};
use super::pieces::{for_each_slot, join, piece};
use crate::algorithms::runner::{Runner, Tiling};

/// Each item of a group watches one earlier tile, and more items than these get in each other's way.
const LARGEST_TILE: Tiling = Tiling { group: 128, rows: 63 };

/// A run that looks back is read twice, and the second time it should still be in the core's cache.
const CACHED_RUN_BYTES: usize = 128 << 10;

/// The bytes of the largest total that a run looks back for. Its code grows with every byte.
const LARGEST_PUBLISHED: usize = 128;

/// A CPU's loop does so little for each element that its counting would take a fifth of the time.
const ROWS_OF_RUN: usize = 4;

pub fn tiling<V>(runner: &Runner) -> Option<Tiling> {
    runner.tiling_within(LARGEST_TILE, size_of::<V>())
}

/// Calls `store` once for each index. If `first` gives a value the totals start from it and leave out their
/// own element.
pub fn scan<V: ClType>(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> V>,
    first: DeviceFn<'_, impl Fn() -> Option<V>>,
    op: &DeviceFn<'_, impl Fn(V, V) -> V>,
    mut store: DeviceFn<'_, impl FnMut(usize, V)>,
) -> Result<()> {
    runner.fitted(|runner| try_scan(runner, len, load.by_mut(), first.by_ref(), op, store.by_mut()))
}

fn try_scan<V: ClType>(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> V>,
    first: DeviceFn<'_, impl Fn() -> Option<V>>,
    op: &DeviceFn<'_, impl Fn(V, V) -> V>,
    store: DeviceFn<'_, impl FnMut(usize, V)>,
) -> Result<()> {
    let (queue, variant) = (&runner.queue, Scan::suited::<V>(runner));
    let size = match variant.group {
        1 if variant.looks_back => runner.run(len).min((CACHED_RUN_BYTES / size_of::<V>().max(1)).max(1)),
        1 => runner.run(len),
        group => group * variant.rows,
    };
    let pieces = len.div_ceil(size);
    let mut totals = queue.scratch(if variant.looks_back { 0 } else { pieces })?;
    if !variant.looks_back {
        total_pieces(runner, (len, size), load.by_mut(), op, &mut totals)?;
        accumulate(runner, op, &mut totals)?;
    }
    let mut board = new_board::<V>(runner, if variant.looks_back { pieces } else { 0 })?;
    let (grid, stamp) = (pieces * variant.group, board.stamp);
    variant.scan(queue, grid, len, size, load, first, op.by_ref(), &totals, board.words(), stamp, store)
}

/// Writes the total of each piece of `size`, which on a GPU must be that of a [`tiling`].
pub fn total_pieces<V: ClType>(
    runner: &Runner,
    (len, size): (usize, usize),
    load: DeviceFn<'_, impl FnMut(usize) -> V>,
    op: &DeviceFn<'_, impl Fn(V, V) -> V>,
    totals: &mut DeviceSlice<V>,
) -> Result<()> {
    let variant = Scan::suited::<V>(runner);
    variant.total_pieces(&runner.queue, totals.len() * variant.group, len, size, load, op.by_ref(), totals)
}

/// Turns the pieces' totals into running ones. They are few, so one group does it.
pub fn accumulate<V: ClType>(
    runner: &Runner,
    op: &DeviceFn<'_, impl Fn(V, V) -> V>,
    totals: &mut DeviceSlice<V>,
) -> Result<()> {
    let variant = Scan::suited::<V>(runner);
    variant.accumulate(&runner.queue, variant.group, op.by_ref(), totals)
}

kernel_variant! {
    struct Scan {
        /// 1 for runs.
        group: usize = 1,
        rows: usize = 1,
        looks_back: bool = false,
    }
}

impl Scan {
    fn suited<V>(runner: &Runner) -> Self {
        let looks_back = runner.runs_can_wait() && size_of::<V>() <= LARGEST_PUBLISHED;
        let in_runs = Self { looks_back, ..Self::default() };
        tiling::<V>(runner).map_or(in_runs, |tiling| Self {
            group: tiling.group,
            rows: tiling.rows,
            looks_back: runner.looks_back(),
        })
    }
}

#[device]
impl Scan {
    #[kernel]
    #[work_group(self.group)]
    fn total_pieces<V: ClType>(
        &self,
        len: usize,
        size: usize,
        mut load: impl FnMut(usize) -> V,
        op: impl Fn(V, V) -> V,
        totals: &mut [V],
    ) {
        let (start, count) = piece(group_id(0), size, len);
        let total = if self.group == 1 {
            fold(count, |slot| load(start + slot), &op)
        } else {
            let tile = local_array::<V>(self.group * self.rows);
            let own = self.read_tile(tile, count, |slot| load(start + slot), &op);
            group_reduce(own, |a, b| join(a, b, &op))
        };
        if let (0, Some(total), Some(place)) = (local_id(0), total, totals.get_mut(group_id(0))) {
            *place = total;
        }
    }

    #[kernel]
    #[work_group(self.group)]
    fn accumulate<V: ClType>(&self, op: impl Fn(V, V) -> V, totals: &mut [V]) {
        let (start, count) = piece(local_id(0), totals.len().div_ceil(self.group), totals.len());
        let mut so_far = None;
        if self.group > 1 {
            // SAFETY: a piece lies within the length.
            let own = fold(count, |slot| unsafe { *totals.get_unchecked(start + slot) }, &op);
            so_far = group_exclusive_scan(own, None, |a, b| join(a, b, &op)).0;
        }
        for slot in 0..count {
            // SAFETY: as above.
            let total = unsafe { totals.get_unchecked_mut(start + slot) };
            *total = advance(&mut so_far, *total, false, &op);
        }
    }

    /// `totals` are the pieces' running totals, unless the variant looks back on `board`.
    #[kernel]
    #[work_group(self.group)]
    fn scan<V: ClType>(
        &self,
        len: usize,
        size: usize,
        mut load: impl FnMut(usize) -> V,
        first: impl Fn() -> Option<V>,
        op: impl Fn(V, V) -> V,
        totals: &[V],
        board: &mut [u64],
        stamp: u64,
        mut store: impl FnMut(usize, V),
    ) {
        let number = if self.looks_back { take_ticket(board, stamp, 0) } else { group_id(0) };
        let (start, count) = piece(number, size, len);
        let mut so_far = first();
        let is_exclusive = first().is_some();
        if !self.looks_back {
            so_far = join(so_far, totals.get(number.wrapping_sub(1)).copied(), &op);
        }
        if self.group == 1 {
            if self.looks_back {
                let mut total = load(start);
                for index in start + 1..start + count {
                    total = op(total, load(index));
                }
                // SAFETY: `scan` made the board for this.
                so_far = join(so_far, unsafe { look_back(board, stamp, number, total, &op) }, &op);
            }
            return for_each_slot(ROWS_OF_RUN, count, |slot| {
                store(start + slot, advance(&mut so_far, load(start + slot), is_exclusive, &op))
            });
        }

        let tile = local_array::<V>(self.group * self.rows);
        // SAFETY: `count` is at most the tile's length, and `look_back` has the board that `scan` made for
        // it.
        unsafe {
            let blank = *tile.get_unchecked(local_id(0));
            let own = self.read_tile(tile, count, |slot| load(start + slot), &op);
            let (before_own, total) = group_exclusive_scan(own, None, |a, b| join(a, b, &op));
            if self.looks_back {
                so_far = join(so_far, look_back(board, stamp, number, total.unwrap_or(blank), &op), &op);
            }
            so_far = join(so_far, before_own, &op);
            self.for_own_slots(count, |slot| {
                let element = tile.get_unchecked_mut(slot);
                *element = advance(&mut so_far, *element, is_exclusive, &op);
            });
            barrier();
            for_each_slot(self.rows, count, |slot| store(start + slot, *tile.get_unchecked(slot)));
        }
    }

    /// Fills the first `count` slots of a tile, and gives the total of the item's own stretch.
    fn read_tile<V: ClType>(
        &self,
        tile: &mut [V],
        count: usize,
        mut load: impl FnMut(usize) -> V,
        op: &impl Fn(V, V) -> V,
    ) -> Option<V> {
        let (count, mut own) = (count.min(tile.len()), None);
        // SAFETY: every slot is below `count`.
        unsafe {
            for_each_slot(self.rows, count, |slot| *tile.get_unchecked_mut(slot) = load(slot));
            barrier();
            self.for_own_slots(count, |slot| own = join(own, Some(*tile.get_unchecked(slot)), op));
        }
        own
    }

    /// Walks the item's stretch of a tile that has `count` elements.
    fn for_own_slots(&self, count: usize, mut visit: impl FnMut(usize)) {
        let first = local_id(0) * self.rows;
        if first + self.rows <= count {
            #[unroll]
            for row in 0..self.rows {
                visit(first + row);
            }
        } else {
            for slot in first..count {
                visit(slot);
            }
        }
    }
}

#[device]
fn fold<V>(count: usize, mut load: impl FnMut(usize) -> V, op: &impl Fn(V, V) -> V) -> Option<V> {
    if count == 0 {
        return None;
    }
    let mut total = load(0);
    for slot in 1..count {
        total = op(total, load(slot));
    }
    Some(total)
}

/// Takes one more element into a running total, and gives the scan's result for it.
#[device]
fn advance<V: Copy>(so_far: &mut Option<V>, element: V, is_exclusive: bool, op: &impl Fn(V, V) -> V) -> V {
    let before = *so_far;
    let through = before.map_or(element, |before| op(before, element));
    *so_far = Some(through);
    if is_exclusive { before.unwrap_or(through) } else { through }
}
