//! Calls a closure once for each index.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::pieces::{for_each_slot, piece};
use crate::algorithms::runner::Runner;

const ROWS: usize = 4;
const MOST_PER_ITEM: usize = 16;

pub fn for_each_index(runner: &Runner, len: usize, mut visit: DeviceFn<'_, impl FnMut(usize)>) -> Result<()> {
    runner.fitted(|runner| {
        let (each, size) = match runner.tiling(1) {
            Some(tiling) => {
                (Each { group: tiling.group, rows: ROWS }, runner.share(len, tiling.group, MOST_PER_ITEM))
            }
            None => (Each { group: runner.items_of_run(), rows: 1 }, runner.run(len)),
        };
        each.for_each(&runner.queue, len.div_ceil(size) * each.group, len, size, visit.by_mut())
    })
}

kernel_variant! {
    struct Each {
        group: usize = 1,
        rows: usize = 1,
    }
}

#[device]
impl Each {
    #[kernel]
    #[work_group(self.group)]
    fn for_each(&self, len: usize, size: usize, mut visit: impl FnMut(usize)) {
        let (start, count) = piece(group_id(0), size, len);
        for_each_slot(self.rows, count, |slot| visit(start + slot));
    }
}
