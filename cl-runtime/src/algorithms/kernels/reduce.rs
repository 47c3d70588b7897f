//! Combines all elements into one: each piece gives a total, and the totals are reduced in their turn.
//!
//! The grouping follows from the length and the device alone, so floats give the same bits on every run.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch};

use super::pieces::{elements, for_each_slot, piece};
use super::scan::{self, total_pieces};
use crate::algorithms::runner::Runner;

/// How many elements an item loads at a time. A CPU keeps a total for each, which it can hold in vector registers.
const ROWS: usize = 16;
/// The bytes of the largest element that a CPU gains by holding in the lanes of vectors.
const LARGEST_LANE: usize = 8;
/// The most that one total takes in on a GPU. A longer chain of additions would lose a float's low bits.
const MOST_PER_ITEM: usize = 64;

/// Leaves the total in `result`, which has one element. Elements are combined in any order, unless `IN_ORDER`.
pub fn reduce<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    len: usize,
    load: DeviceFn<'_, impl FnMut(usize) -> V>,
    (identity, op): (V, &DeviceFn<'_, impl Fn(V, V) -> V>),
    result: &mut DeviceSlice<V>,
) -> Result<()> {
    if len == 0 {
        return runner.queue.fill(result, identity);
    }
    let tiling = if IN_ORDER { scan::tiling::<V>(runner) } else { runner.tiling(size_of::<V>()) };
    let (size, largest) = match tiling {
        Some(tiling) if IN_ORDER => (tiling.len(), tiling.len()),
        Some(tiling) => (runner.share(len, tiling.group, MOST_PER_ITEM), tiling.group * MOST_PER_ITEM),
        None => (runner.run(len), 1 << 12),
    };
    let mut totals: Scratch<V> = runner.queue.scratch(len.div_ceil(size))?;
    level::<V, IN_ORDER>(runner, (len, size), load, (identity, op), &mut totals)?;
    // Even a single total takes this step, so that no length is the first to compile it.
    loop {
        let (pieces, load) = ((totals.len(), largest), elements(&totals));
        if totals.len() <= largest {
            return level::<V, IN_ORDER>(runner, pieces, load, (identity, op), result);
        }
        let mut fewer = runner.queue.scratch(totals.len().div_ceil(largest))?;
        level::<V, IN_ORDER>(runner, pieces, load, (identity, op), &mut fewer)?;
        totals = fewer;
    }
}

/// Writes the total of each piece of `size`.
pub fn level<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    (len, size): (usize, usize),
    load: DeviceFn<'_, impl FnMut(usize) -> V>,
    (identity, op): (V, &DeviceFn<'_, impl Fn(V, V) -> V>),
    totals: &mut DeviceSlice<V>,
) -> Result<()> {
    if IN_ORDER {
        return total_pieces(runner, (len, size), load, op, totals);
    }
    let variant = match (runner.tiling(size_of::<V>()), runner.items_of_run()) {
        (Some(tiling), _) => Reduce { group: tiling.group, rows: ROWS },
        (None, group) if group > 1 && size_of::<V>() <= LARGEST_LANE => Reduce { group, rows: 1 },
        (None, _) => Reduce { group: 1, rows: ROWS },
    };
    variant.reduce(
        &runner.queue,
        totals.len() * variant.group,
        len,
        size,
        load,
        identity,
        op.by_ref(),
        totals,
    )
}

kernel_variant! {
    struct Reduce {
        group: usize = 1,
        rows: usize = 1,
    }
}

#[device]
impl Reduce {
    #[kernel]
    #[work_group(self.group)]
    fn reduce<V: ClType>(
        &self,
        len: usize,
        size: usize,
        mut load: impl FnMut(usize) -> V,
        identity: V,
        op: impl Fn(V, V) -> V,
        totals: &mut [V],
    ) {
        let (start, count) = piece(group_id(0), size, len);
        let mut total = identity;
        if self.group == 1 {
            let (mut lanes, whole) = (private_array(identity, self.rows), count - count % self.rows);
            for first in (0..whole).step_by(self.rows) {
                #[unroll]
                for lane in 0..self.rows {
                    // SAFETY: there are `rows` lanes.
                    let lane_total = unsafe { lanes.get_unchecked_mut(lane) };
                    *lane_total = op(*lane_total, load(start + first + lane));
                }
            }
            #[unroll]
            for lane_total in lanes.iter() {
                total = op(total, *lane_total);
            }
            for slot in whole..count {
                total = op(total, load(start + slot));
            }
        } else {
            for_each_slot(self.rows, count, |slot| total = op(total, load(start + slot)));
            total = group_reduce(total, &op);
        }
        if let (0, Some(place)) = (local_id(0), totals.get_mut(group_id(0))) {
            *place = total;
        }
    }
}
