//! Runs variants on the device, each from the same inputs: to check their outputs, and to time them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::outputs::Outputs;
use super::repeats::is_enough;
use crate::device::{Device, Queue};
use crate::error::{Error, Result};
use crate::tune::report::results::Outcome;
use crate::tune::size::{self, ProblemSize};
use crate::variant::text::family_name;
use crate::variant::{Tolerance, Variant};

pub(in crate::tune) type Launch<'a, V, S, O> = &'a mut dyn FnMut(&V, &Queue, S, &mut O) -> Result<()>;
pub(in crate::tune) type Reference<'a, S, O> = &'a mut dyn FnMut(&Queue, S, &mut O) -> Result<()>;

/// The inner error is the variant's fault, and is recorded. The outer one ends the search.
pub(in crate::tune) type Verdict<T> = Result<Result<T>>;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::tune) enum At {
    Size,
    SecondSize,
}

pub(in crate::tune) struct Stopwatch<'a, V, S, O: Outputs + ?Sized> {
    queue: Queue,
    outputs: &'a mut O,
    saved: O::Saved,
    launch: Launch<'a, V, S, O>,
    tolerance: Tolerance,
    /// The size and, if it differs, the second size, each with the reference's output.
    cases: Vec<(S, O::Contents)>,
    /// The options of the first variant that ran, and the programs that the closure launched for it.
    first: Option<([Vec<u128>; 2], Programs)>,
}

type Programs = BTreeSet<Arc<str>>;

impl<'a, V: Variant, S: ProblemSize, O: Outputs + ?Sized> Stopwatch<'a, V, S, O> {
    pub fn new(
        device: &Device,
        outputs: &'a mut O,
        launch: Launch<'a, V, S, O>,
        tolerance: Tolerance,
    ) -> Result<Self> {
        let queue = device.profiling_queue()?;
        Ok(Self {
            saved: outputs.save(&queue)?,
            queue,
            outputs,
            launch,
            tolerance,
            cases: Vec::new(),
            first: None,
        })
    }

    /// Takes the right answer at one more size, from `reference` or else from the variant `start`.
    pub fn learn(&mut self, size: S, reference: Option<&mut Reference<'_, S, O>>, start: &V) -> Verdict<()> {
        self.restore()?;
        let ran = match reference {
            Some(reference) => reference(&self.queue, size, self.outputs),
            None => (self.launch)(start, &self.queue, size, self.outputs),
        };
        let expected = match ran.and_then(|()| self.outputs.contents(&self.queue)) {
            Ok(expected) => expected,
            Err(error) => return Ok(Err(error)),
        };
        if self.cases.is_empty() {
            self.restore()?;
            self.check_that_it_differs(&expected)?;
        }
        self.cases.push((size, expected));
        Ok(Ok(()))
    }

    fn check_that_it_differs(&self, expected: &O::Contents) -> Result<()> {
        const PROBLEM: &str = "the reference leaves the outputs as they were, within the tolerance, so a variant \
            that did nothing would win; have the closure write the outputs that it is given, and clear them first or \
            use inputs that it changes";
        match O::compare(self.tolerance, &self.outputs.contents(&self.queue)?, expected) {
            Ok(()) => Err(Error::argument("the tuner", PROBLEM)),
            Err(Error::Mismatch { .. }) => Ok(()),
            Err(other) => Err(other),
        }
    }

    /// Puts the outputs back as the caller had them, and forgets the timings so far.
    pub fn restore(&mut self) -> Result<()> {
        self.outputs.restore(&self.queue, &self.saved)?;
        self.queue.take_profile().map(drop)
    }

    /// Runs the variant once and compares its output. That is also its warm-up.
    pub fn check(&mut self, variant: &V, at: At) -> Verdict<()> {
        let Some(&(size, _)) = self.cases.get(at as usize) else { return Ok(Ok(())) };
        let got = self.run(variant, size)?.and_then(|_| self.outputs.contents(&self.queue));
        let checked = got.and_then(|got| O::compare(self.tolerance, &got, &self.cases[at as usize].1));
        Ok(checked.map_err(|error| match error {
            Error::Mismatch { difference } if at == At::SecondSize => {
                let size = size::text(&size.dimensions());
                Error::Mismatch { difference: format!("at the second size, {size}, {difference}") }
            }
            other => other,
        }))
    }

    /// The variant's fastest run. Noise only ever adds time, so that is steadier than a mean or a median.
    pub fn time(&mut self, variant: &V, best: Option<Duration>) -> Verdict<Duration> {
        let mut runs = Vec::new();
        while !is_enough(&runs, best) {
            match self.time_once(variant)? {
                Ok(time) => runs.insert(runs.partition_point(|run| *run < time), time),
                failed => return Ok(failed),
            }
        }
        Ok(Ok(runs[0]))
    }

    pub fn time_once(&mut self, variant: &V) -> Verdict<Duration> {
        self.run(variant, self.cases[0].0)
    }

    fn run(&mut self, variant: &V, size: S) -> Verdict<Duration> {
        self.restore()?;
        let ran = (self.launch)(variant, &self.queue, size, self.outputs);
        let profile = match ran.and_then(|()| self.queue.take_profile()) {
            Ok(profile) => profile,
            Err(error) => return Ok(Err(error)),
        };
        let programs = profile.entries().iter().filter_map(|entry| entry.variant.clone()).collect();
        if let Some(problem) = self.closure_problem(variant, programs) {
            return Ok(Err(Error::argument("the tuner", problem)));
        }
        let on_device = profile
            .entries()
            .iter()
            .filter(|entry| !matches!(&*entry.name, "read" | "write") || entry.variant.is_some());
        Ok(Ok(on_device.map(|entry| entry.duration).sum::<Duration>().max(Duration::from_nanos(1))))
    }

    fn closure_problem(&mut self, variant: &V, programs: Programs) -> Option<&'static str> {
        if programs.is_empty() {
            return Some(
                "the closure launched no kernel on the queue that it was given, so nothing can be timed",
            );
        }
        // Two variants with different keys cannot launch the same programs of this family, unless the closure ignores
        // the variant that it is given. Both keys count, since `Auto` launches what `Constant` or `Global` does.
        let keys = [false, true].map(|auto_is_constant| variant.__key(auto_is_constant).as_ref().to_vec());
        let (first_keys, first_programs) = self.first.get_or_insert_with(|| (keys.clone(), programs.clone()));
        let family = format!("{}(", family_name::<V>());
        let is_stuck = programs == *first_programs && programs.iter().any(|label| label.starts_with(&family));
        (is_stuck && !keys.iter().any(|key| first_keys.contains(key)))
            .then_some("the closure launched another variant; launch the one that it is given")
    }
}

/// A search that ends in order restores the outputs itself, so that it can report a failure to do so.
impl<V, S, O: Outputs + ?Sized> Drop for Stopwatch<'_, V, S, O> {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Err(error) = self.outputs.restore(&self.queue, &self.saved)
        {
            tracing::warn!(%error, "the tuner's outputs could not be restored after a panic");
        }
    }
}

pub(in crate::tune) fn outcome(result: Result<Duration>) -> Outcome {
    match result {
        Ok(time) => Outcome::Timed(time),
        Err(error @ Error::Mismatch { .. }) => Outcome::Wrong(error.to_string()),
        // A compiler's log can be very long, and each trial's is stored.
        Err(error) => Outcome::Failed(error.to_string().chars().take(1000).collect()),
    }
}
