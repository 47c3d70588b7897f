//! Packs the elements that are there together, in order.
//!
//! Where it counts first, the second pass checks each piece's count. So a closure that changes its mind is a
//! fault, and cannot leave part of the output unwritten.

use std::ops::DerefMut;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::look_back::{look_back, new_board, take_ticket};
use super::pieces::{for_each_row, piece};
use super::reduce::level;
use super::scan::accumulate;
use crate::algorithms::runner::{Runner, WARP};

/// The bytes that a run gathers before it writes them out.
const BATCH_BYTES: usize = 1024;

/// Waits, and gives the output with the number of its elements that were written.
///
/// `room` is asked for memory of at least a given length. That is the exact count, unless `can_hold_all`
/// allows asking for `len`, which saves a pass on some devices.
pub fn compact<V: ClType, R: DerefMut<Target = DeviceSlice<V>>>(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> Option<V>>,
    can_hold_all: bool,
    room: impl FnOnce(usize) -> Result<R>,
) -> Result<(R, usize)> {
    if len == 0 {
        return Ok((room(0)?, 0));
    }
    // A second try takes over the output of the first.
    let (mut room, mut output) = (Some(room), None);
    let count = runner
        .fitted(|runner| try_compact(runner, len, load.by_mut(), can_hold_all, &mut room, &mut output))?;
    Ok((output.expect("a try that succeeds has asked for the output"), count))
}

fn try_compact<V: ClType, R: DerefMut<Target = DeviceSlice<V>>>(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> Option<V>>,
    can_hold_all: bool,
    room: &mut Option<impl FnOnce(usize) -> Result<R>>,
    output: &mut Option<R>,
) -> Result<usize> {
    let queue = &runner.queue;
    let (variant, size) = match runner.tiling(size_of::<V>()) {
        Some(tiling) => {
            let looks_back = runner.looks_back() && can_hold_all;
            (Compact { group: tiling.group, rows: tiling.rows, looks_back }, tiling.len())
        }
        None => {
            let rows = (BATCH_BYTES / size_of::<V>().max(1)).max(1);
            (Compact { group: 1, rows, looks_back: false }, runner.run(len))
        }
    };
    let pieces = len.div_ceil(size);
    let mut ends = queue.scratch::<u64>(pieces)?;
    let total = |ends: &DeviceSlice<u64>| Ok(queue.download(&*ends.slice(pieces - 1..)?)?[0] as usize);
    let mut counted = None;
    if !variant.looks_back {
        let (load, add) = (load.by_mut(), device_fn!(|a: u64, b: u64| a + b));
        let ones = device_fn!(move |index: usize| (load)(index).is_some() as u64);
        level::<u64, false>(runner, (len, size), ones, (&device_fn!(|| 0u64), &add), &mut ends)?;
        accumulate(runner, &add, &mut ends)?;
        counted = Some(total(&ends)?);
    }
    if let Some(room) = room.take() {
        *output = Some(room(counted.unwrap_or(len))?);
    }
    let output = output.as_mut().expect("no try follows one that got no output");
    let mut board = new_board::<u64>(runner, if variant.looks_back { pieces } else { 0 })?;
    let (grid, stamp) = (pieces * variant.group, board.stamp);
    variant.compact(queue, grid, len, size, load, &mut ends, board.words(), stamp, &mut **output)?;
    total(&ends)
}

kernel_variant! {
    struct Compact {
        /// 1 for runs.
        group: usize = 1,
        rows: usize = 1,
        looks_back: bool = false,
    }
}

#[device]
impl Compact {
    /// `ends` has the place at which each piece's output ends. A variant that looks back on `board` writes
    /// it.
    #[kernel]
    #[work_group(self.group)]
    fn compact<V: ClType>(
        &self,
        len: usize,
        size: usize,
        mut load: impl FnMut(usize) -> Option<V>,
        ends: &mut [u64],
        board: &mut [u64],
        stamp: u64,
        output: &mut [V],
    ) {
        let number = if self.looks_back { take_ticket(board, stamp, 0) } else { group_id(0) };
        let (start, count) = piece(number, size, len);
        let load = |slot| load(start + slot);
        if self.looks_back {
            // SAFETY: the board was made for this, and `ends` has an element for each tile.
            let place_of = |kept: u64| unsafe {
                let before = look_back(board, stamp, number, kept, &|a, b| a + b).unwrap_or(0);
                if local_id(0) == 0 {
                    *ends.get_unchecked_mut(number) = before + kept;
                }
                before as usize
            };
            self.pack_tile(count, load, place_of, output);
        } else {
            let first = if number == 0 { 0 } else { ends[number - 1] as usize };
            let kept = if self.group == 1 {
                self.pack_run(count, load, first, output)
            } else {
                self.pack_tile(count, load, |_| first, output)
            };
            assert!((first + kept) as u64 == ends[number], "a filter gave two answers for one item");
        }
    }

    /// Writes from `start` on, and gives how many it kept.
    fn pack_run<V: ClType>(
        &self,
        count: usize,
        mut load: impl FnMut(usize) -> Option<V>,
        start: usize,
        output: &mut [V],
    ) -> usize {
        let mut place = start;
        let batch = local_array::<V>(self.rows);
        let blank = batch[0];
        for first in (0..count).step_by(self.rows) {
            // Every element is written, and only the count depends on it, which spares a CPU its wrong
            // guesses.
            let mut kept = 0;
            for slot in first..count.min(first + self.rows) {
                let element = load(slot);
                // SAFETY: fewer than `rows` are kept before the batch's last.
                unsafe { *batch.get_unchecked_mut(kept) = element.unwrap_or(blank) };
                kept += element.is_some() as usize;
            }
            if let Some(part) = output.get_mut(place..place + kept) {
                part.copy_from_slice(&batch[..kept]);
            }
            place += kept;
        }
        place - start
    }

    /// `place_of` is told how many the tile keeps, and says where they go. Gives that count too.
    fn pack_tile<V: ClType>(
        &self,
        count: usize,
        mut load: impl FnMut(usize) -> Option<V>,
        mut place_of: impl FnMut(u64) -> usize,
        output: &mut [V],
    ) -> usize {
        // Each warp packs its own stretch of the tile, a row at a time, and then copies that out.
        let (warp, lane) = (local_id(0) / WARP, local_id(0) % WARP);
        let (stretch, own_bit) = (warp * WARP * self.rows, 1u32 << lane);
        let tile = local_array::<V>(self.group * self.rows);
        // SAFETY: rows are below `rows`, which is below 32, and a warp keeps no more than its stretch holds.
        unsafe {
            let blank = *tile.get_unchecked(local_id(0));
            let (mut own, mut kept_rows) = (private_array(blank, self.rows), 0u32);
            for_each_row(self.rows, stretch + lane, WARP, count, |row, slot| {
                let element = load(slot);
                *own.get_unchecked_mut(row) = element.unwrap_or(blank);
                kept_rows |= (element.is_some() as u32) << row;
            });
            // A device that has no warps holds its ballots in memory.
            let ballots = local_array::<u32>(if self.looks_back { 1 } else { self.group });
            if !self.looks_back {
                for row in (0..self.rows).filter(|row| kept_rows >> *row & 1 != 0) {
                    atomic_or(ballots.get_unchecked_mut(warp * WARP + row), own_bit);
                }
                barrier();
            }
            let mut of_warp = 0;
            #[unroll]
            for row in 0..self.rows {
                let is_kept = kept_rows & 1 << row != 0;
                let ballot = match self.looks_back {
                    true => sub_group_ballot(is_kept) as u32,
                    false => *ballots.get_unchecked(warp * WARP + row),
                };
                if is_kept {
                    let rank = of_warp + (ballot & (own_bit - 1)).count_ones();
                    *tile.get_unchecked_mut(stretch + rank as usize) = *own.get_unchecked(row);
                }
                of_warp += ballot.count_ones();
            }
            let (before, kept) =
                group_exclusive_scan(if lane == WARP - 1 { of_warp } else { 0 }, 0, |a, b| a + b);
            let first = place_of(kept as u64) + before as usize;
            let fitting = output.len().saturating_sub(first).min(of_warp as usize) as u32;
            #[unroll]
            for row in 0..self.rows {
                let rank = row * WARP + lane;
                if (rank as u32) < fitting {
                    *output.get_unchecked_mut(first + rank) = *tile.get_unchecked(stretch + rank);
                }
            }
            kept as usize
        }
    }
}
