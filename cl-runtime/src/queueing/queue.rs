//! In-order command queues, and how one waits for another.
//!
//! A launch makes no event, because events are slow. To wait for a launch, another queue has a numbered
//! marker put behind it, and later waits for the same launch share that marker.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::launch_set::LaunchSet;
use super::log::{LogTurn, show};
use super::overdue::Overdue;
use super::probes::{Probes, Purpose, Watch};
use super::suspects::Suspects;
use crate::backend::ops::*;
use crate::backend::{self, Context, Event, check_not_forked};
use crate::error::{Error, Result};
use crate::info::DriverQuirks;
use crate::source::{Messages, Printed};
use crate::sync::lock;

/// How many markers a queue remembers. A wait for an older one uses the oldest that is left, which is safe
/// but longer.
const KEPT_MARKERS: usize = 32;

/// The queues that may still have work, for the wait at exit.
static OPEN: Mutex<Vec<Weak<DriverQueue>>> = Mutex::new(Vec::new());

/// A back end's queue, with its markers and its faults. The buffers that it used keep it alive, to order
/// later work after it.
pub(crate) struct DriverQueue {
    backend: backend::Queue,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix waits at exit"))]
    pub quirks: DriverQuirks,
    /// Its owner has finished it and let it go, so it will never have work again.
    is_retired: AtomicBool,
    /// The latest markers that other queues have waited for, by their numbers.
    markers: Mutex<VecDeque<(u64, Arc<Event>)>>,
    next_marker: AtomicU64,
    watch: Watch,
    overdue: Overdue,
}

/// How much of a queue's work to wait for. Waiting for more than is needed would serialise a pipeline.
#[derive(Clone)]
pub(crate) enum QueuePosition {
    /// All that it has been given by the time of the wait.
    End,
    /// All that came before the marker of this number, which may not exist yet. A launch has no event.
    BeforeMarker(u64),
    /// One command, and so all that came before it.
    Command(Arc<Event>),
}

impl DriverQueue {
    pub fn new(backend: backend::Queue, quirks: DriverQuirks) -> Arc<Self> {
        let queue = Arc::new(Self {
            backend,
            quirks,
            is_retired: AtomicBool::new(false),
            markers: Mutex::default(),
            next_marker: AtomicU64::new(0),
            watch: Watch::default(),
            overdue: Overdue::default(),
        });
        let mut open = lock(&OPEN);
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&queue));
        queue
    }

    /// Every queue of the process that is not retired.
    #[cfg(unix)]
    pub fn all_open() -> Vec<Arc<Self>> {
        lock(&OPEN).iter().filter_map(Weak::upgrade).collect()
    }

    /// The back end's queue, for a launch that has no event and for its raw handle.
    #[inline]
    pub fn backend(&self) -> &backend::Queue {
        &self.backend
    }

    /// The back end's queue, for a command that may be waited for. It fails while earlier work is overdue.
    #[inline]
    pub fn commands(&self) -> Result<&backend::Queue> {
        self.check_not_overdue().map(|()| &self.backend)
    }

    pub fn flush(&self) -> Result<()> {
        self.backend.flush()
    }

    pub fn finish(&self) -> Result<()> {
        self.commands()?.finish()
    }

    /// Gives up with `error` after `patience`. So then does whatever would wait for this queue, until its
    /// work ends.
    pub fn finish_within(self: &Arc<Self>, patience: Duration, error: impl FnOnce() -> Error) -> Result<()> {
        // The waiting thread keeps this queue among the open ones, so that an exit knows that a kernel still
        // runs.
        let queue = self.clone();
        self.overdue.wait(&self.backend, move || queue.finish(), patience, error)
    }

    #[inline]
    pub fn check_not_overdue(&self) -> Result<()> {
        self.overdue.check()
    }

    /// Hold it while enqueueing a kernel that can fault or print.
    #[inline]
    pub fn log_turn(&self, context: &Context, writer: &Arc<Messages>) -> Result<LogTurn<'_>> {
        Ok(self.watch.log(context, &self.backend)?.turn_of(writer))
    }

    /// Call before a wait that the user asked for, and collect them after it.
    pub fn probes(&self, purpose: Purpose, is_transfer: bool) -> Result<Probes> {
        check_not_forked()?;
        self.check_not_overdue()?;
        self.watch.probes(purpose, is_transfer)
    }

    /// Has waits here return the faults that spoil some memory which a command of this queue uses.
    #[inline]
    pub fn inherit(&self, used: &Suspects) {
        self.watch.inherit(used);
    }

    /// The launches whose outcome is not known yet.
    pub fn unexamined_launches(&self) -> Suspects {
        let mut suspects = Suspects::default();
        if let Some(log) = self.watch.log_if_any().filter(|log| log.examined() < log.launched()) {
            suspects.add_launches(log, LaunchSet::span(log.examined() + 1..=log.launched()));
        }
        suspects.unknown.retain(|(_, launches)| !launches.is_empty());
        suspects
    }

    /// Waits for all the work, keeps its faults for whoever is due to hear of them, and gives its prints.
    pub fn drain(&self) -> Result<Printed> {
        self.finish()?;
        self.watch.log_if_any().map_or(Ok(Printed::default()), |log| log.examine_all())
    }

    /// Waits for all the work, and keeps its faults from ever being returned or reported.
    pub fn dismiss_faults(&self) -> Result<()> {
        show(&self.drain()?);
        self.watch.log_if_any().inspect(|log| log.ledger.dismiss_all());
        Ok(())
    }

    /// Has each item of later launches fault after this many turns of its watched loops. 0 sets no limit.
    pub fn limit_turns(&self, context: &Context, most_turns: u64) -> Result<()> {
        show(&self.drain()?);
        self.watch.log(context, &self.backend)?.limit_turns(most_turns)
    }

    /// Finishes a queue that will get no more work, so that nothing needs to wait for it again.
    pub fn retire(&self) -> Result<()> {
        let printed = self.drain()?;
        self.is_retired.store(true, Ordering::Release);
        lock(&OPEN).retain(|other| !std::ptr::eq(other.as_ptr(), self));
        self.watch.log_if_any().inspect(|log| log.retire());
        show(&printed);
        Ok(())
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Acquire)
    }

    pub fn marker(&self) -> Result<Event> {
        self.commands()?.marker()
    }

    /// The end of the commands whose enqueues have returned.
    #[inline]
    pub fn now(&self) -> QueuePosition {
        QueuePosition::BeforeMarker(self.next_marker.load(Ordering::SeqCst))
    }

    fn event_at(&self, position: &QueuePosition) -> Result<Arc<Event>> {
        let earliest = match position {
            QueuePosition::Command(event) => return Ok(event.clone()),
            QueuePosition::BeforeMarker(number) => *number,
            QueuePosition::End => u64::MAX,
        };
        let mut markers = lock(&self.markers);
        if let Some((_, marker)) = markers.iter().find(|(number, _)| *number >= earliest) {
            return Ok(marker.clone());
        }
        // The number is taken before the marker is enqueued. So a launch that then calls `now` gets a higher
        // number, and is never taken to be covered by a marker that went into the queue before it.
        let number = self.next_marker.fetch_add(1, Ordering::SeqCst);
        let marker = Arc::new(self.marker()?);
        if markers.len() == KEPT_MARKERS {
            markers.pop_front();
        }
        markers.push_back((number, marker.clone()));
        Ok(marker)
    }

    /// Makes later commands here wait until `other` has reached `position`.
    pub fn follow(&self, other: &DriverQueue, position: &QueuePosition) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_retired() {
            return Ok(());
        }
        other.check_not_overdue()?;
        // A probe that was started only by the wait which needs it would stand behind the other queue's later
        // work.
        if let Some(log) = other.watch.log_if_any() {
            log.probe(log.launched())?;
        }
        let event = other.event_at(position)?;
        // A queue that was never flushed may never start, and the wait would not end.
        other.flush()?;
        self.backend.wait_for(&event)
    }
}
