//! The sub-buffers through which existing kernels are given views of one buffer.
//!
//! PoCL 7 goes through a buffer's sub-buffers at every command on it, and aborts if one is being destroyed
//! just then. A sub-buffer that is released while in use is destroyed later, on a driver's thread, at a
//! moment that nothing here controls. So they are kept. Spare ones are released only when no command holds
//! them, and only while the buffer's record is locked, which keeps other commands away. The rest go with the
//! buffer.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::backend::Storage;
use crate::backend::ops::*;
use crate::error::Result;

/// How many are kept for reuse. There are more for as long as more are in use.
const KEPT: usize = 16;

#[derive(Default)]
pub(super) struct SubBuffers {
    /// Oldest first.
    parts: VecDeque<(Range<usize>, Arc<Storage>)>,
    /// One of the whole buffer, which no kernel is given.
    cover: Option<Storage>,
}

impl SubBuffers {
    /// Leaves no gap for the driver to fill with sub-buffers of its own. Call before the first `get`.
    pub fn cover(&mut self, whole: &Storage, bytes: usize) -> Result<()> {
        if self.cover.is_none() {
            self.cover = Some(whole.sub_buffer(0..bytes)?);
        }
        Ok(())
    }

    /// Call with the buffer's record locked, and hold the result until its launch is enqueued.
    pub fn get(&mut self, whole: &Storage, range: &Range<usize>) -> Result<Arc<Storage>> {
        if let Some((_, known)) = self.parts.iter().rev().take(KEPT).find(|(known, _)| known == range) {
            return Ok(known.clone());
        }
        // Two are looked at for each that is added, so that the list shrinks again after a burst.
        self.release_oldest_if_spare();
        self.release_oldest_if_spare();
        let created = Arc::new(whole.sub_buffer(range.clone())?);
        self.parts.push_back((range.clone(), created.clone()));
        Ok(created)
    }

    fn release_oldest_if_spare(&mut self) {
        if self.parts.len() < KEPT {
            return;
        }
        let (_, oldest) = &self.parts[0];
        if Arc::strong_count(oldest) > 1 || oldest.is_shared() {
            self.parts.rotate_left(1);
        } else {
            self.parts.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Device;

    #[test]
    fn they_are_reused_and_only_those_in_use_outstay_the_limit() -> Result<()> {
        let buffer = Device::best()?.queue()?.zeros::<u8>(1000)?;
        let whole = buffer.region().storage();
        let mut kept = SubBuffers::default();
        let in_use = (1..=100).map(|end| kept.get(whole, &(0..end))).collect::<Result<Vec<_>>>()?;
        assert_eq!(kept.parts.len(), 100);
        assert!(Arc::ptr_eq(&kept.get(whole, &(0..100))?, &in_use[99]));
        drop(in_use);
        (101..1000).try_for_each(|end| kept.get(whole, &(0..end)).map(drop))?;
        assert_eq!(kept.parts.len(), KEPT);
        Ok(())
    }
}
