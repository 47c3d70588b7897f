//! Waiting for a part of a queue's work, and timing it, on any queue.
//!
//! A launch has no event, because events are slow. A marker is the event that a user asks for when one is
//! worth it.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use super::completion::Completion;
use super::queue::Queue;
use crate::backend::Event;
use crate::backend::ops::*;
use crate::error::{Error, Result};
use crate::queueing::{Probes, Purpose};

/// The end of the work that a queue had when [`Queue::marker`] was called. It is a `Future` under any
/// executor.
///
/// It keeps its queue alive. Dropping it waits for nothing, unless that drops the queue.
#[must_use = "a marker does nothing unless it is waited for or polled"]
pub struct Marker {
    event: Arc<Event>,
    probes: Probes,
    completion: Completion,
    queue: Queue,
}

impl Queue {
    /// Starts the work that is queued so far, and marks its end. Work that is queued later is no part of it.
    ///
    /// ```no_run
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// // One frame's launches go here.
    /// let frame = queue.marker()?;
    /// // The next frame's go here, and keep the device busy.
    /// frame.wait()?;
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn marker(&self) -> Result<Marker> {
        let probes = self.driver_queue().probes(Purpose::Finish, false)?;
        let event = Arc::new(self.driver_queue().marker()?);
        self.flush()?;
        Ok(Marker { event, probes, completion: Completion::default(), queue: self.clone() })
    }

    /// How long it takes to run `work` and to finish what it queues here, by the host's clock.
    ///
    /// Earlier work is finished first, and does not count. A kernel's first launch includes its build, so
    /// launch it once beforehand. For the device's own time for each launch, use a [profiling
    /// queue](super::Device::profiling_queue).
    ///
    /// ```no_run
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// let mut values = queue.zeros(1 << 20)?;
    /// let time = queue.time(|| queue.fill(&mut values, 1.0f32))?;
    /// println!("the fill took {time:?}");
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `work`, and those of [`finish`](Self::finish).
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
        self.finish()?;
        let start = Instant::now();
        work()?;
        self.finish().map(|()| start.elapsed())
    }
}

impl Marker {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.event.is_complete() != Ok(false)
    }

    /// Blocks until the work before the marker is done.
    ///
    /// # Errors
    ///
    /// [`Error::Driver`] if that work failed on the device, and [`Error::Fault`] if a Rust kernel in it
    /// faulted.
    pub fn wait(&self) -> Result<()> {
        self.event.wait().and_then(|()| self.probes.collect())
    }
}

impl Future for Marker {
    type Output = Result<(), Error>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        let marker = self.get_mut();
        marker.completion.poll(&marker.event, context).map(|()| marker.wait())
    }
}

impl fmt::Debug for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Marker").field("queue", &self.queue).field("is_done", &self.is_done()).finish()
    }
}
