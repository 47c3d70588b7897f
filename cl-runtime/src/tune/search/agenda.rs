//! The order of a search's trials, and when to stop.

use std::collections::VecDeque;
use std::time::Duration;

use super::candidates::Candidates;
use super::proposals::Search;
use crate::variant::Variant;

#[derive(Clone, Copy)]
pub(in crate::tune) struct Budget {
    pub time: Duration,
    pub trials: usize,
}

impl Budget {
    /// The first trial is always made, so that there is a winner.
    pub fn allows(self, trials: usize, elapsed: Duration) -> bool {
        trials == 0 || (trials < self.trials && elapsed < self.time)
    }
}

/// The variants still to try.
pub(in crate::tune) struct Agenda<'a, V> {
    pub candidates: &'a Candidates<'a, V>,
    /// These go first, and need not be points of the search.
    pub urgent: VecDeque<V>,
    pub search: Search<'a>,
}

impl<V: Variant> Agenda<'_, V> {
    /// The next variant that `is_new` accepts. Repeats do come up: a value may be listed twice, and the
    /// search also proposes the urgent variants.
    pub fn next(&mut self, is_new: impl Fn(&V) -> bool) -> Option<V> {
        let urgent = std::iter::from_fn(|| self.urgent.pop_front());
        let proposed =
            std::iter::from_fn(|| self.search.propose()).map(|point| self.candidates.axes.at(&point));
        urgent.chain(proposed).find(is_new)
    }

    pub fn record(&mut self, variant: &V, time: Option<Duration>) {
        if let Some(point) = self.candidates.point_of(variant) {
            self.search.record(&point, time.map(|time| time.as_secs_f64()));
        }
    }
}
