//! Finds a stored winner, without touching the device.

use super::size::{self, ProblemSize};
use super::stored::format::Entry;
use super::tuner::Tuner;
use crate::error::Result;
use crate::variant::Variant;

impl<V: Variant, S: ProblemSize> Tuner<'_, V, S> {
    /// The stored winner for this size, or else for the nearest size, or else the starting variant.
    ///
    /// It builds and runs nothing, but it reads a file, so keep its answer. It ignores the results of other
    /// devices and drivers, and those of a kernel that has been edited since.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if the file of results is damaged, or of a newer version.
    pub fn lookup(&self) -> Result<V> {
        Ok(self.stored_winner()?.unwrap_or_else(|| self.start.clone()))
    }

    /// As [`lookup`](Self::lookup), but `None` where that would fall back to the starting variant.
    pub fn stored_winner(&self) -> Result<Option<V>> {
        let candidates = self.candidates()?;
        let problem = candidates.problem(&self.name);
        let known = self.known(&candidates, self.store(&problem).as_ref(), false)?;
        let found = nearest_first(&known, &self.size.dimensions())
            .filter(|entry| entry.problem == problem)
            .find_map(|entry| Some((candidates.revive(entry.winner.as_ref()?)?.variant, &entry.size)));
        match &found {
            Some((winner, size)) => {
                tracing::debug!(
                    family = problem.family, %winner, tuned_at = size::text(size), "stored winner found"
                )
            }
            None => tracing::debug!(family = problem.family, "no stored winner"),
        }
        Ok(found.map(|(winner, _)| winner))
    }
}

/// The entries with as many dimensions as `size`. Equally near ones keep their order.
pub(super) fn nearest_first<'e>(
    entries: &'e [Entry],
    size: &[u64],
) -> impl Iterator<Item = &'e Entry> + use<'e> {
    let mut near: Vec<_> =
        entries.iter().filter_map(|entry| Some((size::distance(&entry.size, size)?, entry))).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().map(|(_, entry)| entry)
}
