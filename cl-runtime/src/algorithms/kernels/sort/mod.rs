//! A stable radix sort, a byte at a time from the lowest.
//!
//! Each pass counts the digits, and then scatters the elements to their places in a second array. With
//! look-back one count serves all the passes (Onesweep, by Adinets and Merrill). No user's code runs here and
//! the keys are borrowed exclusively, so the counts are true and every place is in bounds.

mod digits;
mod runs;
mod tiles;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use self::digits::{COUNTED_ROWS, CountDigits, DIGITS, Side};
use self::runs::ScatterRuns;
use self::tiles::{STAGES_OF_PASS, ScatterTiles};
use super::each::for_each_index;
use super::pieces::{elements, places};
use super::scan::scan;
use crate::algorithms::runner::Runner;
use crate::memory::Board;

/// Sorts by the keys' lowest `passes` bytes.
///
/// `values` is as long as `keys` if `HAS_VALUES`, and is otherwise left alone.
///
/// All memory is allocated, and every kernel compiled, before the first write to the caller's.
pub fn sort<K: Number, V: ClType, const HAS_VALUES: bool>(
    runner: &Runner,
    passes: usize,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    runner.fitted(|runner| try_sort::<K, V, HAS_VALUES>(runner, passes, keys, values))
}

fn try_sort<K: Number, V: ClType, const HAS_VALUES: bool>(
    runner: &Runner,
    passes: usize,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    let (queue, len) = (&runner.queue, keys.len());
    if len == 0 {
        return Ok(());
    }
    let (mut other_keys, mut other_values) = (queue.scratch(len)?, queue.scratch(values.len())?);
    let (mut from, mut to): (Side<'_, K, V>, Side<'_, K, V>) =
        ((keys, values), (&mut other_keys, &mut other_values));

    let tiles = ScatterTiles::suited::<K, V>(runner, HAS_VALUES);
    let runs = ScatterRuns::suited::<K, V>(runner.device(), HAS_VALUES);
    let group = tiles.as_ref().map_or(1, |tiles| tiles.group);
    let size = tiles.as_ref().map_or(runs.size, |tiles| tiles.size_for(len));
    let pieces = len.div_ceil(size);
    let looks_back = tiles.as_ref().is_some_and(|tiles| tiles.looks_back);
    let counter = CountDigits { group, counts_every_pass: looks_back };
    let entries = if looks_back { 0 } else { DIGITS * pieces };
    let (mut counts, mut starts) = (queue.scratch(entries)?, queue.scratch(entries)?);
    let words = ScatterTiles::board_len::<K>(pieces);
    let mut board = looks_back.then(|| queue.board(words, 1 + STAGES_OF_PASS * passes)).transpose()?;
    let stamp = board.as_ref().map_or(0, |board| board.stamp);
    if let Some(board) = &mut board {
        let share = runner.share(len, group, 256).next_multiple_of(group * COUNTED_ROWS);
        counter.count_digits(queue, len.div_ceil(share) * group, 0, share, from.0, board.words(), stamp)?;
    }

    for pass in 0..passes {
        if !looks_back {
            counter.count_digits(queue, pieces * group, pass, size, from.0, &mut counts, stamp)?;
            let (first, add) = (device_fn!(|| Some(0u64)), device_fn!(|a: u64, b: u64| a + b));
            scan(runner, counts.len(), elements(&counts), first, &add, places(&mut starts))?;
        }
        let table = board.as_mut().map_or(&mut *starts, Board::words);
        match &tiles {
            Some(tiles) => tiles.scatter_tiles(
                queue,
                pieces * group,
                pass,
                size,
                table,
                stamp,
                from.0,
                from.1,
                to.0,
                to.1,
            )?,
            None => runs.scatter_runs(queue, pieces, pass, table, from.0, from.1, to.0, to.1)?,
        }
        std::mem::swap(&mut from, &mut to);
    }

    if passes % 2 == 1 {
        // `Queue::copy` would take SVM and USM through the host.
        let ((keys, values), (keys_out, values_out)) = (from, to);
        let (keys, values) = (&*keys, &*values);
        let copy = device_fn!(|index: usize| {
            keys_out[index] = keys[index];
            if HAS_VALUES {
                values_out[index] = values[index];
            }
        });
        for_each_index(runner, len, copy)?;
    }
    Ok(())
}
