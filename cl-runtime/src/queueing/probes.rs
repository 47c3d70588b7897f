//! Which fault a wait returns.
//!
//! | A wait returns the first of | See |
//! | --- | --- |
//! | if it reads memory, the faults that spoil that memory and are news to this thread | `suspects` |
//! | the faults of the queue's own launches so far that are due to this thread | `ledger` |
//! | the faults that nobody has heard of, and that spoil something which the queue has used | |
//!
//! The one error stands for all of them, so the next wait succeeds. Memory that the others have spoiled stays
//! marked.

use std::sync::{Arc, Mutex, Weak};

use once_cell::sync::OnceCell;
use smallvec::SmallVec;

use super::launch_set::LaunchSet;
use super::log::{Log, Probe, show};
use super::suspects::Suspects;
use crate::backend::{self, Context};
use crate::error::Result;
use crate::sync::lock;

/// What a queue keeps about faults.
#[derive(Default)]
pub(super) struct Watch {
    /// Made by the first launch that needs it.
    own_log: OnceCell<Arc<Log>>,
    /// Other queues' launches whose results this queue has used.
    inherited: Mutex<Suspects>,
    /// The latest asynchronous copy, for as long as it lives, and the last launch before it.
    last_transfer: Mutex<(Weak<()>, u64)>,
}

/// What a wait is for. A copy or a mapping brings the suspects of its memory.
pub(crate) enum Purpose {
    /// All of the queue's work so far.
    Finish,
    Read(Suspects),
    Write(Suspects),
}

/// The probes that cover a queue's work up to some moment. Collect them after waiting for that work.
#[must_use]
pub(crate) struct Probes {
    probes: SmallVec<[Probe; 1]>,
    purpose: Purpose,
    own_launches: Option<(Arc<Log>, LaunchSet)>,
    inherited: Suspects,
    /// The faults of the memory being read that its reader knew of at the start.
    excused: Suspects,
    /// Shows later transfers that this one is alive.
    _transfer: Option<Arc<()>>,
}

impl Watch {
    #[inline]
    pub fn log(&self, context: &Context, queue: &backend::Queue) -> Result<&Arc<Log>> {
        self.own_log.get_or_try_init(|| Log::new(context, queue))
    }

    pub fn log_if_any(&self) -> Option<&Arc<Log>> {
        self.own_log.get()
    }

    /// Call when a command of this queue uses memory with these suspects.
    #[inline]
    pub fn inherit(&self, used: &Suspects) {
        let is_own = |log| self.own_log.get().is_some_and(|own| Arc::ptr_eq(own, log));
        if !used.faults.is_empty() || !used.unknown.iter().all(|(log, _)| is_own(log)) {
            let mut inherited = lock(&self.inherited);
            inherited.inherit(used);
            keep_unannounced(&mut inherited);
        }
    }

    /// A transfer leaves to an earlier one, while that lives, the launches that came before that one. So each
    /// of several transfers has its own result, in whatever order they are waited for.
    pub fn probes(&self, mut purpose: Purpose, is_transfer: bool) -> Result<Probes> {
        let launched = self.own_log.get().map_or(0, |log| log.launched());
        let transfer = is_transfer.then(Arc::default);
        let left_to_earlier = transfer.as_ref().and_then(|transfer| {
            let this = (Arc::downgrade(transfer), launched);
            let (earlier, last_launch) = std::mem::replace(&mut *lock(&self.last_transfer), this);
            (earlier.strong_count() > 0).then_some(last_launch)
        });
        let launches = LaunchSet::span(left_to_earlier.unwrap_or(0) + 1..=launched);
        let own_launches = self.own_log.get().map(|log| (log.clone(), launches));
        let mut inherited = Suspects::default();
        if left_to_earlier.is_none() {
            inherited = keep_unannounced(&mut lock(&self.inherited)).clone();
        }

        let (mut excused, mut of_memory) = (Suspects::default(), &[][..]);
        if let Purpose::Read(memory) = &mut purpose {
            memory.settle();
            excused.faults.extend(memory.faults.extract_if(.., |fault| !fault.is_news_to_this_thread()));
            of_memory = &memory.unknown;
        }
        let mut probes = SmallVec::new();
        for (log, launches) in own_launches.iter().chain(&inherited.unknown).chain(of_memory) {
            probes.extend(log.probe(launches.newest())?);
        }
        Ok(Probes { probes, purpose, own_launches, inherited, excused, _transfer: transfer })
    }
}

fn keep_unannounced(inherited: &mut Suspects) -> &Suspects {
    inherited.settle();
    inherited.faults.retain(|fault| !fault.is_announced());
    inherited
}

impl Probes {
    pub fn are_done(&self) -> bool {
        self.probes.iter().all(Probe::is_done)
    }

    /// Shows what kernels have printed, and returns the first fault.
    pub fn collect(&self) -> Result<()> {
        self.probes.iter().try_for_each(|probe| probe.examine().map(|printed| show(&printed)))?;
        let mut due = self.own_launches.as_ref().map_or(Vec::new(), |(log, own)| log.ledger.among(own));
        due.retain(|fault| fault.is_due_to_this_thread());
        due.extend(keep_unannounced(&mut self.inherited.clone()).faults.iter().cloned());
        due.iter().for_each(|fault| fault.announce());

        let memory = self.memory();
        if let Purpose::Read(_) = self.purpose {
            memory.faults.iter().chain(&self.excused.faults).for_each(|fault| fault.note_read());
            memory.faults.iter().for_each(|fault| fault.inform_this_thread());
            if let Some(first) = memory.faults.first() {
                return Err(first.error.clone());
            }
        }
        let Some(first) = due.first() else { return Ok(()) };
        // The error of a copy of unrelated memory may go to a caller that knows nothing of the launch.
        if matches!(self.purpose, Purpose::Finish) || memory.has(first) {
            first.inform_this_thread();
        }
        Err(first.error.clone())
    }

    /// Whether the wait is a read of memory that a fault may have spoiled.
    pub fn reads_suspect_memory(&self) -> bool {
        matches!(&self.purpose, Purpose::Read(memory) if !memory.is_empty() || !self.excused.is_empty())
    }

    /// Call after collecting a read of all the memory that `record` is for. Later reads of it succeed.
    pub fn acquit(&self, record: &mut Suspects) {
        let memory = self.memory();
        record.settle();
        record.faults.retain(|fault| !memory.has(fault) && !self.excused.has(fault));
    }

    fn memory(&self) -> Suspects {
        let (Purpose::Read(memory) | Purpose::Write(memory)) = &self.purpose else {
            return Suspects::default();
        };
        let mut memory = memory.clone();
        memory.settle();
        memory
    }
}
