//! The state of one search, written out at every step so that it can resume.

use std::time::{Duration, Instant};

use super::format::Entry;
use super::store::Store;
use crate::error::{Error, Result};
use crate::tune::report::results::{Outcome, Trial, Tuning};
use crate::tune::same::is_same;
use crate::tune::search::candidates::Candidates;
use crate::tune::size;
use crate::variant::Variant;

/// One end of the process may be the user's doing. After this many in one variant, the variant is blamed.
const MOST_ATTEMPTS: usize = 2;

pub(in crate::tune) struct Journal<'a, V> {
    candidates: &'a Candidates<'a, V>,
    pub store: Option<Store>,
    /// The search in the file's form. Its trials match `trials`, index for index.
    entry: Entry,
    trials: Vec<Trial<V>>,
    spent_by_earlier_runs: Duration,
    opened_at: Instant,
}

impl<'a, V: Variant> Journal<'a, V> {
    /// Takes up `entry`, less whatever no longer applies.
    pub fn open(candidates: &'a Candidates<'a, V>, store: Option<Store>, mut entry: Entry) -> Self {
        let (mut trials, stored) = (Vec::new(), entry.trials.len());
        entry.trials.retain(|stored| {
            let revived = candidates.revive(stored);
            let still_applies = revived.is_some();
            trials.extend(revived);
            still_applies
        });
        // The time of the trials that were dropped goes back to the budget.
        if trials.len() < stored {
            entry.elapsed = entry.elapsed.mul_f64(trials.len() as f64 / stored as f64);
            entry.finished = false;
        }
        let mut journal = Self {
            candidates,
            store,
            spent_by_earlier_runs: entry.elapsed,
            opened_at: Instant::now(),
            entry,
            trials,
        };
        if let Some(variant) = journal.interrupted().filter(|_| journal.entry.running.len() >= MOST_ATTEMPTS)
        {
            journal
                .note(variant, Outcome::Failed("the process ended twice while this variant ran".to_owned()));
        }
        journal
    }

    pub fn trials(&self) -> &[Trial<V>] {
        &self.trials
    }

    /// The right variants, fastest first.
    pub fn ranking(&self) -> Vec<&Trial<V>> {
        let mut timed: Vec<_> = self.trials.iter().filter(|trial| trial.time().is_some()).collect();
        timed.sort_by_key(|trial| trial.time());
        timed
    }

    pub fn elapsed(&self) -> Duration {
        self.spent_by_earlier_runs + self.opened_at.elapsed()
    }

    /// The variant that was on the device when an earlier process ended.
    pub fn interrupted(&self) -> Option<V> {
        self.candidates.parse(self.entry.running.first()?)
    }

    /// Call before a variant runs, in case the process does not survive it.
    pub fn begin(&mut self, variant: &V) -> Result<()> {
        let options = variant.to_string();
        self.entry.running.retain(|running| *running == options);
        self.entry.running.push(options);
        self.entry.finished = false;
        self.save()
    }

    /// Adds a trial, or replaces the variant's earlier one.
    pub fn record(&mut self, variant: V, outcome: Outcome) -> Result<()> {
        tracing::debug!(%variant, ?outcome, "variant tried");
        self.note(variant, outcome);
        self.save()
    }

    fn note(&mut self, variant: V, outcome: Outcome) {
        let trial = Trial { variant, outcome };
        let stored = self.candidates.to_stored(&trial);
        if trial.time().is_none() {
            self.entry.winner.take_if(|winner| winner.options == stored.options);
        }
        match self.entry.trials.iter().position(|earlier| earlier.options == stored.options) {
            Some(index) => (self.trials[index], self.entry.trials[index]) = (trial, stored),
            None => {
                self.trials.push(trial);
                self.entry.trials.push(stored);
            }
        }
        self.entry.running.clear();
    }

    /// The result, if the search was finished and its winner still applies.
    pub fn finished(&self) -> Option<Tuning<V>> {
        let winner = self.candidates.revive(self.entry.winner.as_ref().filter(|_| self.entry.finished)?)?;
        Some(Tuning { is_stored: true, ..self.tuning(winner.time()?, winner.variant) })
    }

    pub fn finish(&mut self, variant: V, time: Duration) -> Result<Tuning<V>> {
        let winner = Trial { variant, outcome: Outcome::Timed(time) };
        (self.entry.winner, self.entry.finished) = (Some(self.candidates.to_stored(&winner)), true);
        self.save().map(|()| self.tuning(time, winner.variant))
    }

    /// Forgets a search that found nothing: the fault may be the closure's, and mending that changes no key.
    pub fn abandon(&mut self) -> Result<()> {
        let forget = |entries: &mut Vec<Entry>| entries.retain(|other| !other.is_same_search(&self.entry));
        self.store.as_mut().map_or(Ok(()), |store| store.update(forget))
    }

    /// Why nothing won. `errors` has this run's; of earlier runs only the text is left.
    pub fn failure(&self, errors: &[(V, Error)]) -> Error {
        let failure = |trial: &Trial<V>| {
            let (Outcome::Wrong(problem) | Outcome::Failed(problem)) = &trial.outcome else { return None };
            let error = errors
                .iter()
                .find(|(variant, _)| is_same(variant, &trial.variant))
                .map(|(_, error)| error.clone());
            Some((
                trial.variant.to_string(),
                error.unwrap_or_else(|| Error::argument("in an earlier run", problem)),
            ))
        };
        Error::variants(self.trials.len(), self.trials.iter().filter_map(failure).collect())
    }

    fn tuning(&self, time: Duration, winner: V) -> Tuning<V> {
        let Entry { problem, size, elapsed, .. } = &self.entry;
        let size = if size.is_empty() { String::new() } else { format!("at {}", size::text(size)) };
        let words = [&problem.family, &problem.name, &size, "on", problem.device_name()];
        let title = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Tuning { winner, time, trials: self.trials.clone(), elapsed: *elapsed, title, is_stored: false }
    }

    fn save(&mut self) -> Result<()> {
        self.entry.elapsed = self.elapsed();
        self.store.as_mut().map_or(Ok(()), |store| store.save(&self.entry))
    }
}
