//! Words through which the groups of a launch tell each other things, and which need no clearing between
//! launches. For a short input that would take as long as the work.
//!
//! Each word has a *stamp* above its payload. A loan gets stamps that are higher than all on the board, so
//! whatever an earlier loan left there counts as not yet written.

use super::slice::DeviceSlice;
use crate::device::Queue;
use crate::device::allocation::{Region, checked_size};
use crate::error::Result;
use crate::sync::lock;

/// The lowest bit of a stamp. A payload is less than this.
pub(crate) const STAMP_UNIT: u64 = 1 << 40;

/// Dropping it gives it back to its queue, and may follow as soon as its last launch is queued.
pub(crate) struct Board<'a> {
    queue: &'a Queue,
    block: Region,
    /// The loan's first stamp. The others follow, each a unit higher.
    pub stamp: u64,
    last_stamp: u64,
}

impl Queue {
    /// Lends at least `len` words. The borrower must write none with a stamp that is not among its `stamps`.
    pub(crate) fn board(&self, len: usize, stamps: usize) -> Result<Board<'_>> {
        let bytes = checked_size::<u64>(self.device(), len)?;
        let reach = stamps as u64 * STAMP_UNIT;
        let spare = lock(self.spare_board()).take();
        let (block, highest) = match spare {
            Some((block, highest)) if block.range.len() >= bytes && highest <= u64::MAX - reach => {
                (block, highest)
            }
            _ => (self.zeroed_block(bytes)?, 0),
        };
        // An earlier launch's fault is of no concern to this one.
        lock(&block.allocation.usage).suspects = Default::default();
        Ok(Board { queue: self, block, stamp: highest + STAMP_UNIT, last_stamp: highest + reach })
    }
}

impl Board<'_> {
    pub fn words(&mut self) -> &mut DeviceSlice<u64> {
        DeviceSlice::of_mut(&mut self.block)
    }
}

impl Drop for Board<'_> {
    fn drop(&mut self) {
        let block = Region { range: self.block.range.clone(), allocation: self.block.allocation.clone() };
        *lock(self.queue.spare_board()) = Some((block, self.last_stamp));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Device;

    #[test]
    fn a_loan_outranks_every_word_even_once_the_stamps_have_run_out() -> Result<()> {
        let (queue, stamps) = (Device::best()?.queue()?, 5_000_000);
        let mut reused = 0;
        for len in [10, 10, 3, 10, 10, 5000, 10, 10, 10] {
            let mut board = queue.board(len, stamps)?;
            let (found, highest) = (queue.download(board.words())?, board.last_stamp + (STAMP_UNIT - 1));
            assert!(found.len() >= len && found.iter().all(|word| *word < board.stamp));
            reused += usize::from(found[0] != 0);
            queue.fill(board.words(), highest)?;
        }
        assert_eq!(reused, 5, "a board serves three such loans");
        Ok(())
    }
}
