//! Runs variants on the device, each from the same inputs: to check their outputs, and to time them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::outputs::Outputs;
use super::report::Outcome;
use super::size::{self, ProblemSize};
use crate::device::{Device, Queue};
use crate::error::{Error, Result};
use crate::variant::text::family_name;
use crate::variant::{Tolerance, Variant};

/// After the first, second and third timed run, a variant this many times slower than the best is dropped.
const HOPELESS: [f64; 3] = [3.0, 1.6, 1.25];
/// One or two runs that are shorter than this together may have been slow by chance.
const LONGEST_HICCUP: Duration = Duration::from_millis(50);
/// The two fastest runs must agree this well, after this many runs and this much time on the device.
const AGREEMENT: f64 = 1.02;
const FEWEST_RUNS: usize = 4;
const SHORTEST_TIMING: Duration = Duration::from_millis(5);
/// Whatever the noise, timing one variant ends here.
const MOST_RUNS: usize = 32;
const LONGEST_TIMING: Duration = Duration::from_millis(500);

pub(super) type Launch<'a, V, S, O> = &'a mut dyn FnMut(&V, &Queue, S, &mut O) -> Result<()>;
pub(super) type Reference<'a, S, O> = &'a mut dyn FnMut(&Queue, S, &mut O) -> Result<()>;

/// The inner error is the variant's fault, and is recorded. The outer one ends the search.
pub(super) type Verdict<T> = Result<Result<T>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum At {
    Size,
    SecondSize,
}

pub(super) struct Stopwatch<'a, V, S, O: Outputs + ?Sized> {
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
        // `Auto` may settle to either space, and so launch what a variant with that space does.
        let keys = [false, true].map(|auto_is_constant| variant.__key(auto_is_constant).as_ref().to_vec());
        let (first_keys, first_programs) = self.first.get_or_insert_with(|| (keys.clone(), programs.clone()));
        let family = format!("{}(", family_name::<V>());
        let is_stuck = programs == *first_programs && programs.iter().any(|label| label.starts_with(&family));
        (is_stuck && !keys.iter().any(|key| first_keys.contains(key)))
            .then_some("the closure launched another variant; launch the one that it is given")
    }
}

pub(super) fn outcome(result: Result<Duration>) -> Outcome {
    match result {
        Ok(time) => Outcome::Timed(time),
        Err(error @ Error::Mismatch { .. }) => Outcome::Wrong(error.to_string()),
        // A compiler's log can be very long, and each trial's is stored.
        Err(error) => Outcome::Failed(error.to_string().chars().take(1000).collect()),
    }
}

/// `runs` are in ascending order.
fn is_enough(runs: &[Duration], best: Option<Duration>) -> bool {
    let Some(&fastest) = runs.first() else { return false };
    let total: Duration = runs.iter().sum();
    let is_telling = runs.len() >= HOPELESS.len() || total >= LONGEST_HICCUP;
    let factor = HOPELESS[runs.len().min(HOPELESS.len()) - 1];
    let is_hopeless = is_telling && best.is_some_and(|best| fastest > best.mul_f64(factor));
    let is_steady =
        runs.len() >= FEWEST_RUNS && total >= SHORTEST_TIMING && runs[1] <= fastest.mul_f64(AGREEMENT);
    is_hopeless || is_steady || runs.len() >= MOST_RUNS || (runs.len() >= 2 && total >= LONGEST_TIMING)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many runs are taken of a variant whose runs take these milliseconds, the last one ever after.
    fn runs_taken(times: &[f64], best: Option<f64>) -> usize {
        let duration = |ms: f64| Duration::from_secs_f64(ms / 1e3);
        let mut runs = Vec::new();
        while !is_enough(&runs, best.map(duration)) {
            runs.push(duration(times[runs.len().min(times.len() - 1)]));
            runs.sort();
        }
        runs.len()
    }

    #[test]
    fn the_clearer_a_loser_the_sooner_it_is_dropped() {
        assert_eq!([80.0, 40.0, 26.0, 22.0].map(|time| runs_taken(&[time], Some(20.0))), [1, 2, 3, 4]);
        assert_eq!(runs_taken(&[9.0, 1.0], Some(1.0)), FEWEST_RUNS, "one hiccup does not drop a variant");
    }

    #[test]
    fn noise_and_short_runs_are_repeated_within_bounds() {
        assert_eq!(runs_taken(&[20.0, 18.0, 16.0, 14.0, 12.0, 10.0], None), 7);
        assert_eq!((runs_taken(&[0.001], None), runs_taken(&[900.0], None)), (MOST_RUNS, 2));
    }
}
