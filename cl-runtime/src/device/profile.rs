//! Device time per launch and copy.
//!
//! A profiling queue keeps each command's event until its times are read. Finished ones are read early, so
//! that a long run does not fill the driver with events.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::backend::Event;
use crate::backend::ops::*;
use crate::error::{Error, Result};
use crate::info::{DeviceInfo, DriverQuirks};

/// How many events may wait unread. Each holds memory in the driver.
const MOST_PENDING: usize = 1024;

/// One command's time on the device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfileEntry {
    /// The kernel's name, or for a copy `read`, `write`, `copy` or `fill`.
    pub name: Arc<str>,
    /// The kernel's variant, with its options. `None` for a copy.
    pub variant: Option<Arc<str>>,
    /// When it started, on the device's clock.
    pub start: Duration,
    /// How long it ran.
    pub duration: Duration,
    device: Arc<str>,
    queue: u64,
}

/// The time of all the runs of one kernel in one variant, or of one kind of copy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfileTotal {
    /// As in [`ProfileEntry`].
    pub name: Arc<str>,
    /// As in [`ProfileEntry`].
    pub variant: Option<Arc<str>>,
    /// How often it ran.
    pub count: u64,
    /// The sum of its durations.
    pub duration: Duration,
}

/// The timings that [`Queue::take_profile`](super::Queue::take_profile) gives. It prints as a table of
/// totals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    entries: Vec<ProfileEntry>,
}

impl Profile {
    /// Every command, in each queue's order.
    pub fn entries(&self) -> &[ProfileEntry] {
        &self.entries
    }

    /// The totals per kernel and variant, longest first.
    pub fn totals(&self) -> Vec<ProfileTotal> {
        let mut sums = BTreeMap::<_, (u64, Duration)>::new();
        for entry in &self.entries {
            let (count, duration) = sums.entry((entry.name.clone(), entry.variant.clone())).or_default();
            (*count, *duration) = (*count + 1, *duration + entry.duration);
        }
        let total = |((name, variant), (count, duration))| ProfileTotal { name, variant, count, duration };
        let mut totals: Vec<_> = sums.into_iter().map(total).collect();
        totals.sort_by_key(|total| std::cmp::Reverse(total.duration));
        totals
    }

    /// Adds another queue's timings, to see them in one table or trace.
    pub fn merge(&mut self, other: Profile) {
        self.entries.extend(other.entries);
    }

    /// Writes a trace in Chrome's JSON format, which Perfetto opens: a process per device, a track per queue.
    pub fn write_trace(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut devices = BTreeMap::<&str, Vec<&ProfileEntry>>::new();
        self.entries.iter().for_each(|entry| devices.entry(&entry.device).or_default().push(entry));
        let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
        let mut events = Vec::new();
        for (pid, (device, entries)) in (1..).zip(devices) {
            events.push(json!({"ph": "M", "name": "process_name", "pid": pid, "args": {"name": device}}));
            for tid in entries.iter().map(|entry| entry.queue).collect::<std::collections::BTreeSet<_>>() {
                let name = format!("queue {tid}");
                events.push(
                    json!({"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": name}}),
                );
            }
            // Each device has its own clock.
            let origin = entries.iter().map(|entry| entry.start).min().unwrap_or_default();
            events.extend(entries.iter().map(|entry| {
                json!({
                    "ph": "X", "name": &*entry.name, "pid": pid, "tid": entry.queue,
                    "cat": if entry.variant.is_some() { "kernel" } else { "copy" },
                    "ts": microseconds(entry.start - origin), "dur": microseconds(entry.duration),
                    "args": {"variant": entry.variant.as_deref()},
                })
            }));
        }
        std::fs::write(&path, json!({"traceEvents": events}).to_string())
            .map_err(|error| Error::io(path, error))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>12} {:>8} {:>12}  command", "total ms", "runs", "mean us")?;
        self.totals().iter().try_for_each(|total| {
            let seconds = total.duration.as_secs_f64();
            write!(
                f,
                "\n{:>12.3} {:>8} {:>12.1}  {}",
                seconds * 1e3,
                total.count,
                seconds * 1e6 / total.count as f64,
                total.name
            )?;
            total.variant.iter().try_for_each(|variant| write!(f, " of {variant}"))
        })
    }
}

/// A command whose times are not read yet.
struct Command {
    name: Arc<str>,
    variant: Option<Arc<str>>,
    event: Arc<Event>,
}

pub(super) struct Recorder {
    device: Arc<str>,
    quirks: DriverQuirks,
    queue: u64,
    pending: VecDeque<Command>,
    profile: Profile,
}

impl Recorder {
    pub fn new(device: &DeviceInfo) -> Self {
        static QUEUES: AtomicU64 = AtomicU64::new(1);
        let queue = QUEUES.fetch_add(1, Ordering::Relaxed);
        Self {
            device: device.name.as_str().into(),
            quirks: device.driver_quirks(),
            queue,
            pending: VecDeque::new(),
            profile: Profile::default(),
        }
    }

    pub fn add(&mut self, name: Arc<str>, variant: Option<Arc<str>>, event: Arc<Event>) {
        self.pending.push_back(Command { name, variant, event });
        while self.pending.len() > MOST_PENDING && self.pending[0].event.is_complete() == Ok(true) {
            if self.read_oldest().is_err() {
                break;
            }
        }
    }

    pub fn take(&mut self) -> Result<Profile> {
        while !self.pending.is_empty() {
            self.read_oldest()?;
        }
        Ok(std::mem::take(&mut self.profile))
    }

    fn read_oldest(&mut self) -> Result<()> {
        let Some(Command { name, variant, event }) = self.pending.pop_front() else { return Ok(()) };
        let (start, end) = event.wait().and_then(|()| event.times())?;
        let [start, duration] =
            [start, end.saturating_sub(start)].map(|ticks| duration_of(ticks, &self.quirks));
        self.profile.entries.push(ProfileEntry {
            name,
            variant,
            start,
            duration,
            device: self.device.clone(),
            queue: self.queue,
        });
        Ok(())
    }
}

fn duration_of(ticks: u64, quirks: &DriverQuirks) -> Duration {
    let as_nanoseconds = Duration::from_nanos(ticks);
    if quirks.counts_time_in_mach_ticks { as_nanoseconds * 125 / 3 } else { as_nanoseconds }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::info::Vendor;

    #[test]
    fn only_apple_silicon_counts_in_mach_ticks() {
        let a_second = |name: &str| {
            let device = {
                let mut info = DeviceInfo::default();
                info.name = name.to_owned();
                info.vendor = Vendor::Apple;
                info
            };
            duration_of(24_000_000, &device.driver_quirks())
        };
        assert_eq!(a_second("Apple M2 Max"), Duration::from_secs(1));
        assert_eq!(a_second("AMD Radeon Pro 5500M Compute Engine"), Duration::from_millis(24));
    }
}
