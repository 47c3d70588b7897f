//! Takes over the results of Rust families from the first release that had them.
//!
//! That release stored a hash of the generated C, which cannot be made again. So its latest search of each
//! task is taken to be of the kernel as it is today, and its trials are given today's hashes. Once those are
//! written back, an edit to the kernel invalidates them like any others.

use super::format::{C_MARK, Entry, Measured, Problem, RUST_MARK};
use crate::tune::search::candidates::Candidates;
use crate::variant::{Variant, declared};

impl<V: Variant> Candidates<'_, V> {
    /// Takes over what `entries`, oldest first, have for this problem. Returns whether any has changed.
    pub fn migrate(&self, problem: &Problem, entries: &mut [Entry]) -> bool {
        if !self.has_rust() {
            return false;
        }
        // Where a task has a result with today's hashes, the older ones are of earlier edits.
        let known = entries.iter().filter(|entry| entry.problem == *problem && !entry.is_unmarked());
        let known: Vec<_> = known.map(|entry| entry.size.clone()).collect();
        let (mut searches, mut has_changed) = (Vec::new(), false);
        for entry in entries.iter_mut().rev() {
            let search = (entry.size.clone(), entry.checks.clone());
            if entry.problem == *problem && !known.contains(&entry.size) && !searches.contains(&search) {
                searches.push(search);
                entry
                    .trials
                    .iter_mut()
                    .chain(&mut entry.winner)
                    .for_each(|trial| has_changed |= self.mark(trial));
            }
        }
        has_changed
    }

    fn has_rust(&self) -> bool {
        // Describing a variant is quick, whereas hashing each trial of a family in C would write all their
        // texts.
        let describe = |constant| declared::describe(&self.axes.base, self.device, constant);
        let source = describe(false).or_else(|_| describe(true));
        source.map_or(true, |source| source.0.kernels.iter().any(|kernel| kernel.is_translated()))
    }

    fn mark(&self, trial: &mut Measured) -> bool {
        let today = self.parse(&trial.options).map(|variant| self.source_hash(&variant));
        today.filter(|hash| hash.ends_with(RUST_MARK)).map(|hash| trial.source = hash).is_some()
    }
}

impl Entry {
    /// Whether it is as an earlier release left it.
    fn is_unmarked(&self) -> bool {
        !self.has_marked_start() && !self.has_rust_trials()
    }

    fn has_marked_start(&self) -> bool {
        self.source.ends_with(RUST_MARK) || self.source.ends_with(C_MARK)
    }

    fn has_rust_trials(&self) -> bool {
        self.trials.iter().any(|trial| trial.source.ends_with(RUST_MARK))
    }

    /// Whether it was migrated, and may be the search that `blank` starts. No file says which variant a
    /// search started from, so the hash of that one could not be migrated.
    pub(in crate::tune) fn is_migrated_search(&self, blank: &Self) -> bool {
        self.is_same_task(blank)
            && self.checks == blank.checks
            && !self.has_marked_start()
            && self.has_rust_trials()
    }
}
