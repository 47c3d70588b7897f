//! Who is told of a fault: the first call that waits, and every thread whose launch it could have been.
//!
//! A log keeps only one fault between two waits. If the first call alone got it, another thread that shares the queue
//! would take a faulted launch's results for good ones.

use smallvec::SmallVec;

use crate::error::Error;
use crate::sync::thread_number;

#[derive(Default)]
pub(super) struct Recipients {
    /// The threads that have launched since the log was last known to be empty.
    launchers: SmallVec<[usize; 2]>,
    /// A fault that no call has returned yet.
    unclaimed: Option<Error>,
    /// For each thread, the first fault that it has yet to hear of.
    owed: Vec<(usize, Error)>,
}

impl Recipients {
    #[inline]
    pub fn note_launch(&mut self) {
        let thread = thread_number();
        if !self.launchers.contains(&thread) {
            self.launchers.push(thread);
        }
    }

    /// Call when every launch so far has ended, with the fault that they left.
    pub fn settle(&mut self, fault: Option<Error>) {
        for thread in self.launchers.drain(..) {
            if let Some(fault) = &fault
                && !self.owed.iter().any(|(owed_to, _)| *owed_to == thread)
            {
                self.owed.push((thread, fault.clone()));
            }
        }
        self.unclaimed = self.unclaimed.take().or(fault);
    }

    pub fn owes_this_thread(&self) -> bool {
        self.owed.iter().any(|(thread, _)| *thread == thread_number())
    }

    /// The fault for a call on this thread to return.
    pub fn claim(&mut self) -> Option<Error> {
        let own = self.owed.extract_if(.., |(thread, _)| *thread == thread_number()).next();
        own.map(|(_, fault)| fault).or(self.unclaimed.take())
    }

    pub fn unclaimed(&self) -> Option<&Error> {
        self.unclaimed.as_ref()
    }
}
