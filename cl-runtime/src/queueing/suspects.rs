//! The launches whose faults would spoil some memory: those that could write it, or write what it was made
//! from.
//!
//! Each allocation has such a record, and each command passes it on from what it uses to what it writes. A
//! read by the host fails if one of those launches has faulted, unless the reading thread had been told of
//! that fault beforehand. So a fault follows the data through any number of queues, copies and kernels,
//! whoever else has waited meanwhile.

use std::sync::Arc;

use smallvec::SmallVec;

use super::launch_set::LaunchSet;
use super::ledger::FaultedLaunch;
use super::log::{Log, LoggedLaunch};

/// A read returns only the first fault, so of the others the latest few are enough.
const MOST_FAULTS: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Suspects {
    /// The launches whose outcome was unknown when this record was last settled, by their queues' logs.
    pub(super) unknown: SmallVec<[(Arc<Log>, LaunchSet); 2]>,
    pub(super) faults: Vec<Arc<FaultedLaunch>>,
}

impl Suspects {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.unknown.is_empty() && self.faults.is_empty()
    }

    #[inline]
    pub fn add_launch(&mut self, launch: &LoggedLaunch<'_>) {
        self.add_launches(launch.log, LaunchSet::of(launch.number));
    }

    #[inline]
    pub(super) fn add_launches(&mut self, log: &Arc<Log>, launches: LaunchSet) {
        match self.unknown.iter_mut().find(|(known, _)| Arc::ptr_eq(known, log)) {
            Some((_, known)) => known.add(launches),
            None => self.unknown.push((log.clone(), launches)),
        }
    }

    /// Call when this memory is written by a command that uses `source`.
    pub fn inherit(&mut self, source: &Self) {
        source.unknown.iter().for_each(|(log, launches)| self.add_launches(log, *launches));
        source.faults.iter().filter(|fault| fault.spreads()).for_each(|fault| self.add_fault(fault));
    }

    fn add_fault(&mut self, fault: &Arc<FaultedLaunch>) {
        if !self.has(fault) {
            if self.faults.len() == MOST_FAULTS {
                self.faults.remove(1);
            }
            self.faults.push(fault.clone());
        }
    }

    pub(super) fn has(&self, fault: &Arc<FaultedLaunch>) -> bool {
        self.faults.iter().any(|known| Arc::ptr_eq(known, fault))
    }

    /// Replaces the launches whose outcome has become known by their faults. This lets go of finished queues'
    /// logs.
    #[inline]
    pub fn settle(&mut self) {
        if self.unknown.iter().any(|(log, launches)| launches.oldest() <= log.examined()) {
            self.look_up_outcomes();
        }
    }

    fn look_up_outcomes(&mut self) {
        let mut found = Vec::new();
        self.unknown.retain(|(log, launches)| {
            // Read first: the ledger is complete up to here, whatever another thread adds to it meanwhile.
            let examined = log.examined();
            found.extend(log.ledger.among(launches));
            launches.remove_through(examined);
            !launches.is_empty()
        });
        found.iter().for_each(|fault| self.add_fault(fault));
    }
}
