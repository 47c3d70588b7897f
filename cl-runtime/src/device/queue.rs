//! [`Queue`]: the user's handle on a command queue. `memory` adds the methods that copy.
//!
//! Dropping the last clone finishes the work. The [`DriverQueue`] may live on in the records of the buffers
//! that it used, but it is marked as retired, so nothing waits for it again.

use std::ffi::c_void;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::allocation::{Pool, Region};
use super::checks::{CheckSettings, RemainingCheck};
use super::handle::Device;
use super::profile::{Profile, Recorder};
use super::watch_mode::{WatchMode, WatchSetting};
use super::watchdog::Watchdog;
use crate::backend::{self, Active, Backend, Event, is_forked};
use crate::error::{Error, Result};
use crate::queueing::{DriverQueue, Purpose};
use crate::sync::lock;

/// An in-order queue of launches and copies. Clones are the same queue; dropping the last waits for its work.
///
/// Work on several queues is ordered by the memory that it uses: a command waits for the earlier ones, on any
/// queue, that wrote what it reads or used what it writes.
#[derive(Clone)]
pub struct Queue(Arc<Owner>);

struct Owner {
    driver_queue: Arc<DriverQueue>,
    recorder: Option<Mutex<Recorder>>,
    scratch: Arc<Pool>,
    /// The memory of watched launches, which is kept apart so that no loan ever shows their records.
    shadows: Pool,
    /// The last board that was lent, and its highest stamp.
    board: Mutex<Option<(Region, u64)>>,
    checks: CheckSettings,
    watch: WatchSetting,
    watchdog: Watchdog,
    device: Device,
}

impl Device {
    /// A new queue.
    ///
    /// # Errors
    ///
    /// [`Error::Driver`] if the driver cannot open the device or make a queue, and [`Error::Argument`] if
    /// `CL_RUNTIME_WATCH` has a value that means nothing.
    pub fn queue(&self) -> Result<Queue> {
        Queue::new(self, Active::queue(self.context()?, false)?, None)
    }

    /// A new queue that records the device time of each launch and copy. See [`Queue::take_profile`].
    pub fn profiling_queue(&self) -> Result<Queue> {
        Queue::new(self, Active::queue(self.context()?, true)?, Some(Recorder::new(self.info())))
    }
}

impl Queue {
    fn new(device: &Device, queue: backend::Queue, recorder: Option<Recorder>) -> Result<Self> {
        Ok(Self(Arc::new(Owner {
            watch: WatchSetting::from_environment()?,
            shadows: Pool::default(),
            board: Mutex::default(),
            driver_queue: DriverQueue::new(queue, device.info().driver_quirks()),
            recorder: recorder.map(Mutex::new),
            scratch: Arc::default(),
            checks: CheckSettings::new(),
            watchdog: Watchdog::default(),
            device: device.clone(),
        })))
    }

    /// Uses an existing, in-order `cl_command_queue` of `device`. It is retained, so the caller keeps theirs.
    ///
    /// # Safety
    ///
    /// `queue` must be valid.
    pub unsafe fn from_raw(device: &Device, queue: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::new(device, unsafe { backend::Queue::retain(device.context()?, queue) }?, None)
    }

    /// Its `cl_command_queue`, which lives as long as the queue.
    pub fn raw(&self) -> *mut c_void {
        self.0.driver_queue.backend().raw()
    }

    /// The device that it feeds.
    #[inline]
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Starts the queued work, without waiting for it.
    pub fn flush(&self) -> Result<()> {
        self.0.driver_queue.flush()
    }

    /// Waits for all the queued work.
    ///
    /// # Errors
    ///
    /// [`Error::Fault`] if a Rust kernel has faulted since the last wait. So does every other call that
    /// waits, and so does the first read of what that kernel could write. [`Error::Driver`] if some of that
    /// work failed on the device.
    pub fn finish(&self) -> Result<()> {
        let probes = self.0.driver_queue.probes(Purpose::Finish, false)?;
        self.0.driver_queue.finish()?;
        probes.collect()
    }

    /// Waits for a profiling queue's work, and takes its timings since the last call.
    ///
    /// ```
    /// let queue = cl_runtime::Device::best()?.profiling_queue()?;
    /// queue.upload(&[1u32, 2, 3])?;
    /// assert_eq!(&*queue.take_profile()?.entries()[0].name, "write");
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if this is not a profiling queue.
    pub fn take_profile(&self) -> Result<Profile> {
        let Some(recorder) = &self.0.recorder else {
            return Err(Error::argument(
                "take_profile",
                "this queue records nothing; use `Device::profiling_queue`",
            ));
        };
        self.finish()?;
        lock(recorder).take()
    }

    /// With `true`, Rust kernels on this queue make every check from now on, also those that a launch could
    /// prove.
    ///
    /// The results are the same, only slower. `CL_RUNTIME_FORCE_CHECKS=1` makes every new queue start that
    /// way.
    pub fn force_checks(&self, is_forced: bool) {
        self.0.checks.force(is_forced);
    }

    /// Turns watching for races on or off for every launch on this queue, whatever the build.
    ///
    /// Left alone, a debug build watches each launch of a Rust kernel that is not proved free of races, and a
    /// release build the first. `CL_RUNTIME_WATCH=1` or `0` makes every new queue start on or off. While it
    /// is on, `debug_assert!` works in kernels, and [scratch memory](Self::scratch) starts as NaNs.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[kernel]
    /// fn sum(values: &[u32], total: &mut u32) {
    ///     *total += values[global_id(0)]; // this needs `atomic_add`
    /// }
    ///
    /// let queue = Device::best()?.queue()?;
    /// queue.watch(true);
    /// sum(&queue, 2, &queue.upload(&[1, 2])?, &mut queue.zeros(1)?)?;
    /// assert!(queue.finish().is_err_and(|error| error.to_string().contains("a race on `total[0]`")));
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn watch(&self, is_on: bool) {
        self.0.watch.set(if is_on { WatchMode::On } else { WatchMode::Off });
    }

    /// Runs `launches`, and lists the lines on which the Rust kernels that it gave this queue still check
    /// something. It also lists each array that a launch is not proved to be free of races on, with
    /// [`may_race_on`](RemainingCheck::may_race_on) set.
    ///
    /// ```no_run
    /// use cl_runtime::prelude::*;
    ///
    /// #[kernel]
    /// fn gather(from: &[f32], indices: &[u32], out: &mut [f32]) {
    ///     let i = global_id(0);
    ///     let index = indices[i] as usize;
    ///     out[i] = from[index]; // depends on data, so it is the one line that is listed
    /// }
    ///
    /// let queue = Device::best()?.queue()?;
    /// let (from, indices, mut out) = (queue.zeros(9)?, queue.upload(&[8, 0])?, queue.zeros(2)?);
    /// for check in queue.remaining_checks(|| gather(&queue, 2, &from, &indices, &mut out))? {
    ///     println!("{check}");
    /// }
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// That of `launches`.
    pub fn remaining_checks<T>(&self, launches: impl FnOnce() -> Result<T>) -> Result<Vec<RemainingCheck>> {
        self.0.checks.noted_during(launches)
    }

    #[inline]
    pub(crate) fn check_settings(&self) -> &CheckSettings {
        &self.0.checks
    }

    #[inline]
    pub(crate) fn watch_setting(&self) -> &WatchSetting {
        &self.0.watch
    }

    pub(crate) fn shadow_pool(&self) -> &Pool {
        &self.0.shadows
    }

    pub(crate) fn spare_board(&self) -> &Mutex<Option<(Region, u64)>> {
        &self.0.board
    }

    #[inline]
    pub(crate) fn watchdog(&self) -> &Watchdog {
        &self.0.watchdog
    }

    #[inline]
    pub(crate) fn driver_queue(&self) -> &Arc<DriverQueue> {
        &self.0.driver_queue
    }

    pub(crate) fn scratch_pool(&self) -> &Arc<Pool> {
        &self.0.scratch
    }

    #[inline]
    pub(crate) fn is_profiling(&self) -> bool {
        self.0.recorder.is_some()
    }

    pub(crate) fn record_launch(&self, kernel: &Arc<str>, variant: &Arc<str>, event: &Arc<Event>) {
        if let Some(recorder) = &self.0.recorder {
            lock(recorder).add(kernel.clone(), Some(variant.clone()), event.clone());
        }
    }

    pub(crate) fn record_copy(&self, name: &str, event: &Arc<Event>) {
        if let Some(recorder) = &self.0.recorder {
            lock(recorder).add(name.into(), None, event.clone());
        }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if !is_forked()
            && let Err(error) = self.driver_queue.retire()
        {
            tracing::warn!(%error, "a queue could not be finished");
        }
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Queue({})", self.device())
    }
}
