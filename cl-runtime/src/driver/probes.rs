//! The logs that a wait on a queue must look at: its own, and those of the queues that it has waited for.
//!
//! So a fault reaches whoever reads what the launch could have written, through any number of queues and copies.

use std::sync::{Arc, Mutex};

use once_cell::sync::OnceCell;
use smallvec::SmallVec;

use super::context::Context;
use super::event::QueueHandle;
use super::log::{Log, LogTurn, Probe};
use crate::error::Result;
use crate::source::Messages;
use crate::sync::lock;

#[derive(Default)]
pub(super) struct Watch {
    /// Made by the first launch that needs it.
    own_log: OnceCell<Arc<Log>>,
    /// The latest probe of each log, until it is collected here.
    pending: Arc<Mutex<Vec<Probe>>>,
}

/// The probes that cover a queue's work up to some moment. Collect them after waiting for that work.
#[must_use]
pub(crate) struct Probes {
    probes: SmallVec<[Probe; 1]>,
    /// The list that they are from.
    pending: Option<Arc<Mutex<Vec<Probe>>>>,
    /// The queue's own log, if it has a fault for this thread that needs no probe.
    owing: Option<Arc<Log>>,
}

impl Watch {
    #[inline]
    pub fn log_turn(
        &self,
        context: &Context,
        queue: &Arc<QueueHandle>,
        writer: &Arc<Messages>,
    ) -> Result<LogTurn<'_>> {
        Ok(self.own_log.get_or_try_init(|| Log::new(context, queue))?.turn_of(writer))
    }

    pub fn probes(&self) -> Result<Probes> {
        // Locked first, so that another thread cannot find the launches probed and the probe not yet listed.
        let mut pending = lock(&self.pending);
        if let Some(probe) = self.own_log.get().map(Log::probe).transpose()?.flatten() {
            add(&mut pending, probe);
        }
        Ok(Probes {
            probes: pending.iter().cloned().collect(),
            pending: (!pending.is_empty()).then(|| self.pending.clone()),
            owing: self.own_log.get().filter(|log| log.owes_this_thread()).cloned(),
        })
    }

    /// Has later waits here collect what another queue's work leaves in the logs.
    pub fn adopt(&self, other: Probes) {
        other.probes.into_iter().for_each(|probe| add(&mut lock(&self.pending), probe));
    }

    /// Call when the queue has finished for good, with all its launches probed.
    pub fn retire(&self) -> Result<()> {
        self.own_log.get().map_or(Ok(()), |log| log.retire())
    }
}

fn add(pending: &mut Vec<Probe>, probe: Probe) {
    match pending.iter_mut().find(|known| Arc::ptr_eq(&known.log, &probe.log)) {
        Some(known) if known.number < probe.number => *known = probe,
        Some(_) => {}
        None => pending.push(probe),
    }
}

impl Probes {
    pub fn are_done(&self) -> bool {
        self.probes.iter().all(|probe| probe.event.is_complete() != Ok(false))
    }

    /// Shows what kernels have printed, and returns the first fault. Any other is left for the next wait.
    pub fn collect(&self) -> Result<()> {
        self.owing.as_deref().map_or(Ok(()), Log::claim_fault)?;
        let Some(pending) = &self.pending else { return Ok(()) };
        self.probes.iter().try_for_each(|probe| {
            let outcome = probe.collect();
            lock(pending).retain(|other| !Arc::ptr_eq(&other.event, &probe.event));
            outcome
        })
    }
}
