//! A set of one queue's launches, by their numbers, in a fixed amount of memory.
//!
//! A program may launch a million times without a wait, and a launch must not allocate. So only the latest
//! 128 numbers are held exactly. Older ones are held as one range, which may take in launches that were never
//! added. That can blame a buffer for a fault that did not touch it, but can never hide one that did.

use std::ops::RangeInclusive;

/// Launches are numbered from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LaunchSet {
    newest: u64,
    /// Bit `i` stands for launch `newest - i`.
    recent: u128,
    /// The first and the last of those that have left `recent`.
    older: Option<(u64, u64)>,
}

impl LaunchSet {
    #[inline]
    pub fn of(launch: u64) -> Self {
        Self { newest: launch, recent: 1, older: None }
    }

    pub fn span(launches: RangeInclusive<u64>) -> Self {
        let older = (!launches.is_empty()).then(|| (*launches.start(), *launches.end()));
        Self { newest: *launches.end(), recent: 0, older }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.recent == 0 && self.older.is_none()
    }

    /// No launch in the set is later than this.
    pub fn newest(&self) -> u64 {
        self.newest
    }

    /// `u64::MAX` if the set is empty.
    #[inline]
    pub fn oldest(&self) -> u64 {
        let recent = self.recent.checked_ilog2().map_or(u64::MAX, |age| self.newest - u64::from(age));
        self.older.map_or(recent, |(first, _)| first.min(recent))
    }

    #[inline]
    pub fn add(&mut self, mut other: Self) {
        let newest = self.newest.max(other.newest);
        self.advance_to(newest);
        other.advance_to(newest);
        self.recent |= other.recent;
        if let Some((first, last)) = other.older {
            self.add_older(first, last);
        }
    }

    pub fn has_any_of(&self, launches: &RangeInclusive<u64>) -> bool {
        let (first, last) = (*launches.start(), *launches.end());
        self.recent & self.bits_from(first) & !self.bits_from(last + 1) != 0
            || self.older.is_some_and(|older| older.0 <= last && first <= older.1)
    }

    pub fn remove_through(&mut self, last_removed: u64) {
        self.recent &= self.bits_from(last_removed + 1);
        let older = self.older.map(|(first, last)| (first.max(last_removed + 1), last));
        self.older = older.filter(|(first, last)| first <= last);
    }

    /// The bits of `recent` that stand for `first` and later launches.
    #[inline]
    fn bits_from(&self, first: u64) -> u128 {
        match (self.newest + 1).saturating_sub(first) {
            count @ ..128 => (1 << count) - 1,
            _ => u128::MAX,
        }
    }

    #[inline]
    fn advance_to(&mut self, newest: u64) {
        let staying = self.recent & self.bits_from(newest.saturating_sub(127));
        let leaving = self.recent & !staying;
        if leaving != 0 {
            let [first, last] = [leaving.ilog2(), leaving.trailing_zeros()].map(u64::from);
            self.add_older(self.newest - first, self.newest - last);
        }
        self.recent = staying << (newest - self.newest).min(127);
        self.newest = newest;
    }

    #[inline]
    fn add_older(&mut self, first: u64, last: u64) {
        self.older = Some(self.older.map_or((first, last), |old| (old.0.min(first), old.1.max(last))));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_never_loses_a_launch_and_is_exact_for_the_latest() {
        for step in [1, 2, 3, 50, 127, 128, 129, 300] {
            let (mut set, mut model) = (LaunchSet::default(), BTreeSet::new());
            for turn in 1..40 {
                // Every third one is out of order.
                let launch = turn * step / if turn % 3 == 0 { 2 } else { 1 };
                set.add(LaunchSet::of(launch));
                model.insert(launch);
                if turn % 10 == 0 {
                    set.remove_through(launch / 2);
                    model.retain(|kept| *kept > launch / 2);
                }
                assert!(model.iter().all(|launch| set.has_any_of(&(*launch..=*launch))));
                assert!(set.oldest() <= *model.first().unwrap());
                for launch in set.newest().saturating_sub(127)..set.newest() + 2 {
                    assert_eq!(set.has_any_of(&(launch..=launch)), model.contains(&launch));
                }
            }
            set.remove_through(set.newest());
            assert!(set.is_empty());
        }
    }
}
