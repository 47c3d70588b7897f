//! From a tuner's settings to a finished search.
//!
//! A search that is stored and finished runs nothing. Any other takes its problem's lock first, because two
//! searches on one device would spoil each other's timings.

use std::time::Duration;

use super::lookup::nearest_first;
use super::report::results::{Progress, Tuning};
use super::same::is_same;
use super::search::agenda::{Agenda, Budget};
use super::search::candidates::Candidates;
use super::search::proposals::{Search, Strategy};
use super::session::{Session, build};
use super::size::{self, ProblemSize};
use super::stored::format::Entry;
use super::stored::journal::Journal;
use super::timing::outputs::Outputs;
use super::timing::patience::Patience;
use super::timing::stopwatch::{Launch, Reference, Stopwatch};
use super::tuner::Tuner;
use crate::device::Queue;
use crate::error::{Error, Result};
use crate::variant::Variant;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
/// With only a time limit, a space this small is expected to fit in it.
const SMALL_SPACE: usize = 16;
/// How many winners of other sizes, drivers or versions of the kernel are tried first.
const MOST_HINTS: usize = 3;

impl<V: Variant, S: ProblemSize> Tuner<'_, V, S> {
    /// Searches, or resumes a search, and stores the winner. If it is stored already, nothing runs.
    ///
    /// `launch` must run the variant on the given queue, for a problem of the given size, and write its
    /// results to `outputs`. They are restored before each call, and at the end, even after a panic.
    /// Every variant's are compared with the starting variant's. [`Tuner`] has an example.
    ///
    /// # Errors
    ///
    /// A variant that fails is recorded and skipped. If all do, or the reference does, the error is
    /// [`Error::Variants`]. A file of results that is damaged gives [`Error::File`]. A kernel that does not
    /// end and cannot be stopped gives an [`Error::Argument`] that names it, and the next run skips that
    /// variant.
    pub fn run<O: Outputs + ?Sized>(
        self,
        outputs: &mut O,
        mut launch: impl FnMut(&V, &Queue, S, &mut O) -> Result<()>,
    ) -> Result<Tuning<V>> {
        self.tune(outputs, None, &mut launch)
    }

    /// Like [`run`](Self::run), but the right answer is what `reference` leaves in the outputs.
    ///
    /// It is called once for each size. It may launch any kernel, or write what the host has computed.
    pub fn run_against<O: Outputs + ?Sized>(
        self,
        outputs: &mut O,
        mut reference: impl FnMut(&Queue, S, &mut O) -> Result<()>,
        mut launch: impl FnMut(&V, &Queue, S, &mut O) -> Result<()>,
    ) -> Result<Tuning<V>> {
        self.tune(outputs, Some(&mut reference), &mut launch)
    }

    fn tune<O: Outputs + ?Sized>(
        mut self,
        outputs: &mut O,
        reference: Option<Reference<'_, S, O>>,
        launch: Launch<'_, V, S, O>,
    ) -> Result<Tuning<V>> {
        let mut callback = self.callback.take().unwrap_or_else(|| Box::new(|_: &Progress<'_, V>| ()));
        let (candidates, budget) = (self.candidates()?, self.budget()?);
        let blank = self.blank_entry(&candidates);
        let resume = || {
            let store = self.store(&blank.problem);
            let known = self.known(&candidates, store.as_ref(), true)?;
            let is_same = |entry: &&Entry| entry.is_same_search(&blank) || entry.is_migrated_search(&blank);
            let earlier = known.iter().find(is_same).filter(|_| !self.is_fresh);
            let entry = Entry { source: blank.source.clone(), ..earlier.unwrap_or(&blank).clone() };
            let journal = Journal::open(&candidates, store, entry);
            let agenda = self.agenda(&candidates, &journal, &known, &blank);
            Ok::<_, Error>((journal, agenda))
        };

        // A stored result needs no lock, so it is also found in a file that cannot be written.
        let (mut journal, mut agenda) = resume()?;
        if let Some(tuning) = settled(&journal, &mut agenda, budget) {
            return Ok(tuning);
        }
        let mut store = journal.store;
        let _claim = store.as_mut().map(|store| store.claim(&blank)).transpose()?;
        // Another process may have held the claim, and done the work.
        (journal, agenda) = resume()?;
        if let Some(tuning) = settled(&journal, &mut agenda, budget) {
            return Ok(tuning);
        }
        journal.store = store;

        let stopwatch =
            Stopwatch::new(&self.device, outputs, launch, self.tolerance, Patience::new(self.time_limit))?;
        let mut session =
            Session { device: &self.device, journal: &mut journal, stopwatch, errors: Vec::new() };
        let decided = self
            .learn(&mut session.stopwatch, reference)
            .and_then(|()| session.search(&mut agenda, budget, &mut callback))
            .and_then(|()| session.decide());
        let restored = session.stopwatch.restore();
        match decided.and_then(|winner| restored.map(|()| winner))? {
            Some((winner, time)) => session.journal.finish(winner, time),
            None if session.journal.trials().is_empty() => {
                let problem = "no combination of its values passes #[require] and the filter on this device";
                Err(Error::argument(format_args!("tuning `{}`", blank.problem.family), problem))
            }
            None => session.journal.abandon().and(Err(session.journal.failure(&session.errors))),
        }
    }

    fn budget(&self) -> Result<Budget> {
        if self.max_trials == Some(0) {
            return Err(Error::argument("`Tuner::max_trials`", "it must be at least 1"));
        }
        let unlimited = if self.max_trials.is_some() { Duration::MAX } else { DEFAULT_TIME_LIMIT };
        Ok(Budget {
            time: self.time_limit.unwrap_or(unlimited),
            trials: self.max_trials.unwrap_or(usize::MAX),
        })
    }

    fn blank_entry(&self, candidates: &Candidates<'_, V>) -> Entry {
        let sizes: Vec<_> = self.sizes().into_iter().map(|size| size::text(&size.dimensions())).collect();
        let second_size = sizes.get(1).map(|size| format!(", also at {size}")).unwrap_or_default();
        Entry {
            problem: candidates.problem(&self.name),
            size: self.size.dimensions(),
            source: candidates.source_hash(&self.start),
            checks: format!("{}{second_size}", self.tolerance.text()),
            winner: None,
            finished: false,
            elapsed: Duration::ZERO,
            running: Vec::new(),
            trials: Vec::new(),
        }
    }

    fn agenda<'c>(
        &self,
        candidates: &'c Candidates<'c, V>,
        journal: &Journal<'_, V>,
        known: &[Entry],
        own: &Entry,
    ) -> Agenda<'c, V> {
        let relatives = nearest_first(known, &own.size).filter(|entry| {
            entry.problem.family == own.problem.family && entry.problem.device == own.problem.device
        });
        let hints =
            relatives.filter_map(|entry| candidates.parse(&entry.winner.as_ref()?.options)).take(MOST_HINTS);
        let start = Some(self.start.clone()).filter(|start| candidates.admits(start));
        let urgent = journal.interrupted().into_iter().chain(start).chain(hints).collect();

        let is_valid = |point: &[usize]| candidates.admits(&candidates.axes.at(point));
        let search = Search::new(&candidates.axes.sizes(), is_valid, self.seed);
        let fits = search.size().is_some_and(|size| match (self.time_limit, self.max_trials) {
            (None, Some(trials)) => size <= trials,
            (_, trials) => size <= SMALL_SPACE.min(trials.unwrap_or(usize::MAX)),
        });
        let search = search.strategy(if fits { Strategy::Exhaustive } else { Strategy::Guided });
        let mut agenda = Agenda { candidates, urgent, search };
        journal.trials().iter().for_each(|trial| agenda.record(&trial.variant, trial.time()));
        agenda
    }

    /// Takes the right answers. Another variant cannot stand in for a reference that fails: it may be wrong.
    fn learn<O: Outputs + ?Sized>(
        &self,
        stopwatch: &mut Stopwatch<'_, V, S, O>,
        mut reference: Option<Reference<'_, S, O>>,
    ) -> Result<()> {
        let name = match reference {
            Some(_) => "the reference".to_owned(),
            None => format!("{}, which is the reference", self.start),
        };
        let failed = |label: String, error| Error::variants(1, vec![(label, error)]);
        if reference.is_none() {
            build(&self.start, &self.device, stopwatch.forecast()).map_err(|error| match error {
                Error::Build(_) => failed(name.clone(), error),
                _ => failed(format!("{name}: start from another variant, or use `run_against`"), error),
            })?;
        }
        for (index, size) in self.sizes().into_iter().enumerate() {
            let label = match index {
                0 => name.clone(),
                _ => format!(
                    "{name}, at the second size, {}: see `second_size`",
                    size::text(&size.dimensions())
                ),
            };
            stopwatch.learn(size, reference.as_mut(), &self.start)?.map_err(|error| failed(label, error))?;
        }
        Ok(())
    }
}

/// The stored result, unless the budget and the space both allow another trial.
fn settled<V: Variant>(
    journal: &Journal<'_, V>,
    agenda: &mut Agenda<'_, V>,
    budget: Budget,
) -> Option<Tuning<V>> {
    let tuning = journal.finished()?;
    let is_new = |variant: &V| tuning.trials.iter().all(|trial| !is_same(&trial.variant, variant));
    if budget.allows(tuning.trials.len(), tuning.elapsed)
        && let Some(next) = agenda.next(is_new)
    {
        agenda.urgent.push_front(next);
        return None;
    }
    Some(tuning)
}
