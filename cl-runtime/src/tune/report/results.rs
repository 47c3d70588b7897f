//! What a tuning found, as plain data.

use std::time::Duration;

/// What became of one variant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was right, and its fastest run took this long on the device.
    Timed(Duration),
    /// Its output differed from the reference, in this way.
    Wrong(String),
    /// It did not build, exceeded a limit or did not run, for this reason.
    Failed(String),
}

/// One variant that was tried.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial<V> {
    /// The variant.
    pub variant: V,
    /// What became of it.
    pub outcome: Outcome,
}

impl<V> Trial<V> {
    /// Its time, if it was right.
    pub fn time(&self) -> Option<Duration> {
        if let Outcome::Timed(time) = self.outcome { Some(time) } else { None }
    }
}

/// What [`Tuner::on_progress`](crate::tune::Tuner::on_progress) is told after each trial.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a, V> {
    /// The share of the budget or of the space that is used, whichever is greater: from 0 to 1.
    pub fraction: f64,
    /// Every trial so far, those of an interrupted search too. The last is the new one.
    pub trials: &'a [Trial<V>],
    /// The fastest right one.
    pub best: Option<&'a Trial<V>>,
}

/// A finished search. It prints as a table of the fastest variants; with `{:#}`, of all, with each failure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning<V> {
    /// The fastest right variant.
    pub winner: V,
    /// Its time on the device.
    pub time: Duration,
    /// Every variant that was tried, in order.
    pub trials: Vec<Trial<V>>,
    /// How long the search took, over all the runs that shared it.
    pub elapsed: Duration,
    /// Whether it is an earlier run's result, so that nothing ran now.
    pub is_stored: bool,
    /// The family, the size and the device.
    pub(in crate::tune) title: String,
}

/// Exact to the nanosecond, and as short as that allows when printed.
pub(in crate::tune) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
