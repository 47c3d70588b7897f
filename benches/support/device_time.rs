//! Times work on a GPU as CUDA's libraries are timed: between two marks in the queue.
//!
//! A profile gives each command a pair of marks of its own, which on NVIDIA's cards add about 3 µs to it.

use std::time::Duration;

use cl_runtime::Result;
use cl_runtime::prelude::*;

#[kernel]
fn mark() {}

/// A queue that profiles, and a second handle on it that does not.
pub struct Marks {
    profiled: Queue,
    pub plain: Queue,
}

impl Marks {
    pub fn new(profiled: &Queue) -> Result<Self> {
        // SAFETY: the queue is alive.
        let plain = unsafe { Queue::from_raw(profiled.device(), profiled.raw()) }?;
        Ok(Self { profiled: profiled.clone(), plain })
    }

    /// The device's time for what `work` puts in the plain queue.
    pub fn around(&self, work: impl FnOnce(&Queue) -> Result<()>) -> Result<Duration> {
        self.profiled.take_profile()?;
        mark(&self.profiled, 1)?;
        work(&self.plain)?;
        mark(&self.profiled, 1)?;
        let profile = self.profiled.take_profile()?;
        let [before, after] = profile.entries() else { unreachable!("only the marks are profiled") };
        self.plain.finish().map(|()| after.start - (before.start + before.duration))
    }
}
