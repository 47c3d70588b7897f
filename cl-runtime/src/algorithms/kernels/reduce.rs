//! Combines all elements into one: each piece gives a total, and the totals are reduced in their turn.
//! Where groups may wait for each other, and the order does not matter, one launch does all of that.
//!
//! The grouping follows from the length and the device alone, so floats give the same bits on every run.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch};

use super::constant::with_constant;
use super::each::for_each_index;
use super::look_back::{new_board, total_of_grid};
use super::pieces::{elements, for_each_slot, piece, places};
use super::scan::{self, total_pieces};
use crate::algorithms::runner::{Runner, WARP};
use crate::algorithms::storable::StoredPair;

/// How many elements an item loads at a time. A CPU keeps a total for each, which it can hold in vector
/// registers.
const ROWS: usize = 16;
/// The bytes of the largest element that a CPU gains by holding in the lanes of vectors.
const LARGEST_LANE: usize = 8;
/// The bytes of the largest element that a run keeps several totals of.
const LARGEST_IN_ROWS: usize = 128;
/// The most that one total takes in on a GPU. A longer chain of additions would lose a float's low bits.
const MOST_PER_ITEM: usize = 64;

/// Leaves the total in `result`, which has one element.
///
/// If `IN_ORDER`, `start` counts once, before the elements. Otherwise the elements are combined in any
/// order, and it must be an identity, since it counts any number of times.
pub fn reduce<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    len: usize,
    load: DeviceFn<'_, impl FnMut(usize) -> V>,
    (start, op): (V, &DeviceFn<'_, impl Fn(V, V) -> V>),
    result: &mut DeviceSlice<V>,
) -> Result<()> {
    if len == 0 {
        return runner.queue.fill(result, start);
    }
    with_constant!(runner, start, V, |start| reduce_by_levels::<V, IN_ORDER>(
        runner,
        len,
        load,
        (&start, op),
        result
    ))
}

/// The same for a `start` that is on the device already. `len` must not be 0.
pub fn reduce_by_levels<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> V>,
    (start, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
    result: &mut DeviceSlice<V>,
) -> Result<()> {
    // Each level is fitted apart, since `load` may change what it reads and so must not run twice.
    let totals: Option<Scratch<V>> = runner.fitted(|runner| {
        let (size, _) = piece_sizes::<V, IN_ORDER>(runner, len);
        let variant = Reduce { is_only_level: true, ..Reduce::suited::<V>(runner) };
        if !IN_ORDER && runner.looks_back() && variant.group >= WARP {
            return variant.launch(runner, (len, size), load.by_mut(), (start, op), result).map(|()| None);
        }
        let mut totals = runner.queue.scratch(len.div_ceil(size))?;
        level::<V, IN_ORDER>(runner, (len, size), load.by_mut(), (start, op), &mut totals)?;
        Ok(Some(totals))
    })?;
    let Some(mut totals) = totals else { return Ok(()) };
    // Even a single total takes this step, so that no length is the first to compile it.
    loop {
        let fewer = runner.fitted(|runner| {
            let (_, size) = piece_sizes::<V, IN_ORDER>(runner, len);
            let is_last = totals.len() <= size;
            let (total, first, combine) = (elements(&totals), start.by_ref(), op.by_ref());
            let load = device_fn!(move |index: usize| {
                let total = (total)(index);
                if IN_ORDER && is_last && index == 0 { (combine)((first)(), total) } else { total }
            });
            let mut fewer =
                if is_last { None } else { Some(runner.queue.scratch(totals.len().div_ceil(size))?) };
            let target = fewer.as_deref_mut().unwrap_or(&mut *result);
            level::<V, IN_ORDER>(runner, (totals.len(), size), load, (start, op), target).map(|()| fewer)
        })?;
        let Some(fewer) = fewer else { return Ok(()) };
        totals = fewer;
    }
}

/// The same for elements with gaps between them, and an operator that has no known identity. `first` counts
/// once.
pub fn reduce_with_gaps<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    len: usize,
    load: DeviceFn<'_, impl FnMut(usize) -> Option<V>>,
    (first, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
    result: &mut DeviceSlice<V>,
) -> Result<()> {
    /// An `Option` that device memory can hold: whether there is a value, and then the value.
    type Maybe<V> = StoredPair<u32, V>;

    let filler = first.by_ref();
    let nothing = device_fn!(move || StoredPair { first: 0u32, second: (filler)() });
    let (gap, combine) = (nothing.by_ref(), op.by_ref());
    let load = device_fn!(move |index: usize| match (load)(index) {
        Some(value) => StoredPair { first: 1u32, second: value },
        None => (gap)(),
    });
    let join = device_fn!(move |a: Maybe<V>, b: Maybe<V>| match (a.first, b.first) {
        (0, _) => b,
        (_, 0) => a,
        _ => StoredPair { first: 1, second: (combine)(a.second, b.second) },
    });
    let mut total = runner.queue.scratch(1)?;
    reduce_by_levels::<_, IN_ORDER>(runner, len, load, (&nothing, &join), &mut total)?;
    let (total, store, first, op) = (elements(&total), places(result), first.by_ref(), op.by_ref());
    let finish = device_fn!(move |index: usize| {
        let total = (total)(index);
        (store)(index, if total.first == 0 { (first)() } else { (op)((first)(), total.second) })
    });
    for_each_index(runner, 1, finish)
}

/// How many of `len` elements make a piece, and how many totals do in the later levels.
fn piece_sizes<V, const IN_ORDER: bool>(runner: &Runner, len: usize) -> (usize, usize) {
    match if IN_ORDER { scan::tiling::<V>(runner) } else { runner.tiling(size_of::<V>()) } {
        Some(tiling) if IN_ORDER => (tiling.len(), tiling.len()),
        Some(tiling) => (runner.share(len, tiling.group, MOST_PER_ITEM), tiling.group * MOST_PER_ITEM),
        None => (runner.run(len), 1 << 12),
    }
}

/// Writes the total of each piece of `size`.
pub fn level<V: ClType, const IN_ORDER: bool>(
    runner: &Runner,
    (len, size): (usize, usize),
    load: DeviceFn<'_, impl FnMut(usize) -> V>,
    (identity, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
    totals: &mut DeviceSlice<V>,
) -> Result<()> {
    if IN_ORDER {
        return total_pieces(runner, (len, size), load, op, totals);
    }
    Reduce::suited::<V>(runner).launch(runner, (len, size), load, (identity, op), totals)
}

kernel_variant! {
    struct Reduce {
        group: usize = 1,
        rows: usize = 1,
        /// Whether the groups go on to combine their totals, so that only one is written.
        is_only_level: bool = false,
    }
}

impl Reduce {
    fn suited<V>(runner: &Runner) -> Self {
        let (group, rows) = match (runner.tiling(size_of::<V>()), runner.items_of_run()) {
            (Some(tiling), _) => (tiling.group, ROWS),
            (None, group) if group > 1 && size_of::<V>() <= LARGEST_LANE => (group, 1),
            (None, _) if size_of::<V>() > LARGEST_IN_ROWS => (1, 1),
            (None, _) => (1, ROWS),
        };
        Self { group, rows, is_only_level: false }
    }

    fn launch<V: ClType>(
        &self,
        runner: &Runner,
        (len, size): (usize, usize),
        load: DeviceFn<'_, impl FnMut(usize) -> V>,
        (identity, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
        totals: &mut DeviceSlice<V>,
    ) -> Result<()> {
        let (pieces, identity, op) = (len.div_ceil(size), identity.by_ref(), op.by_ref());
        let mut board = new_board::<V>(runner, if self.is_only_level { pieces } else { 0 })?;
        let (grid, stamp) = (pieces * self.group, board.stamp);
        self.reduce(&runner.queue, grid, len, size, load, identity, op, board.words(), stamp, totals)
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
        identity: impl Fn() -> V,
        op: impl Fn(V, V) -> V,
        board: &mut [u64],
        stamp: u64,
        totals: &mut [V],
    ) {
        let (start, count) = piece(group_id(0), size, len);
        let mut total = identity();
        if self.group == 1 {
            let (mut lanes, whole) = (private_array(total, self.rows), count - count % self.rows);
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
        let (number, total) = match self.is_only_level {
            // SAFETY: `launch` made the board for this.
            true => (0, unsafe { total_of_grid(board, stamp, total, (identity(), &op)) }),
            false => (group_id(0), Some(total)),
        };
        if let (0, Some(total), Some(place)) = (local_id(0), total, totals.get_mut(number)) {
            *place = total;
        }
    }
}
