//! The spare blocks of a queue's scratch memory.

use std::sync::Mutex;

use super::region::Region;
use crate::sync::lock;

/// The blocks that are not on loan, each a whole allocation, from the smallest to the largest.
#[derive(Default)]
pub(crate) struct Pool(pub Mutex<Vec<Region>>);

impl Pool {
    /// The smallest spare block of at least `bytes`. If there is none, the largest is freed to make room.
    pub fn take(&self, bytes: usize) -> Option<Region> {
        let mut spare = lock(&self.0);
        let index = spare.partition_point(|block| block.range.len() < bytes);
        if index == spare.len() {
            spare.pop();
            return None;
        }
        Some(spare.remove(index))
    }

    pub fn put_back(&self, block: Region) {
        let mut spare = lock(&self.0);
        let index = spare.partition_point(|other| other.range.len() < block.range.len());
        spare.insert(index, block);
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}
