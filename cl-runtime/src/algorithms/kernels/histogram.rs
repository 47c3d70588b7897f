//! Counts how often each bin is named.
//!
//! A group counts in local memory if the bins fit there, and adds to the whole at its end. A 64-bit count is
//! kept as two words with a carry, since many devices have no 64-bit atomics.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::pieces::{for_each_slot, piece};
use crate::algorithms::runner::Runner;

const MOST_LOCAL_BINS: usize = 4096;
const LOW_WORD: usize = cfg!(target_endian = "big") as usize;

pub fn histogram(
    runner: &Runner,
    len: usize,
    mut load: DeviceFn<'_, impl FnMut(usize) -> Option<u64>>,
    bins: usize,
) -> Result<Buffer<u64>> {
    let mut counts = runner.queue.zeros::<u64>(bins)?;
    let mut words = counts.cast_mut::<u32>()?;
    let local_bins = (runner.device().local_mem_size / 8).min(MOST_LOCAL_BINS as u64) as usize;
    runner.fitted(|runner| {
        let group = runner.tiling(1).map_or(1, |tiling| tiling.group);
        // A piece is short enough for 32-bit counts.
        let size = runner.share(len, group, if group == 1 { 1 << 20 } else { 256 }).max(local_bins);
        let grid = len.div_ceil(size) * group;
        Histogram { group, local_bins }.histogram(&runner.queue, grid, len, size, load.by_mut(), &mut words)
    })?;
    drop(words);
    Ok(counts)
}

kernel_variant! {
    struct Histogram {
        group: usize = 1,
        local_bins: usize = 1,
    }
}

#[device]
impl Histogram {
    #[kernel]
    #[work_group(self.group)]
    fn histogram(
        &self,
        len: usize,
        size: usize,
        mut load: impl FnMut(usize) -> Option<u64>,
        words: &mut [u32],
    ) {
        let (start, count) = piece(group_id(0), size, len);
        let (bins, of_group) = (words.len() / 2, local_array::<u32>(self.local_bins));
        for_each_slot(4, count, |slot| {
            if let Some(bin) = load(start + slot) {
                assert!(bin < bins as u64, "a histogram of {} bins has no bin {}", bins, bin as i64);
                if bins > self.local_bins {
                    add_to_bin(words, bin as usize, 1);
                } else if self.group == 1 {
                    of_group[bin as usize] += 1;
                } else {
                    atomic_add(&mut of_group[bin as usize], 1);
                }
            }
        });
        barrier();
        for_each_slot(1, bins.min(self.local_bins), |bin| {
            if of_group[bin] != 0 {
                add_to_bin(words, bin, of_group[bin]);
            }
        });
    }
}

#[device]
fn add_to_bin(words: &mut [u32], bin: usize, amount: u32) {
    if atomic_add(&mut words[2 * bin + LOW_WORD], amount) > u32::MAX - amount {
        atomic_add(&mut words[2 * bin + 1 - LOW_WORD], 1);
    }
}
