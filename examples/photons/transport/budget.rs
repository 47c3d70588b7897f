//! How much to simulate, shared out among devices as each asks for more.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::kernel::RUN;

#[derive(Clone, Debug)]
pub enum Budget {
    /// The photons with these numbers. The first must start a run.
    Photons(Range<u64>),
    /// As many as there is time for.
    Time(Duration),
}

impl Budget {
    /// The share of `photons` that falls to one of several machines. No two shares have a random stream in
    /// common.
    pub fn share(photons: u64, machine: u64, machines: u64) -> Self {
        let runs_each = photons.div_ceil(RUN).div_ceil(machines);
        let start = |machine: u64| machine * runs_each * RUN;
        Self::Photons(start(machine)..start(machine + 1).min(photons))
    }
}

/// A budget that is being spent.
pub struct Allowance {
    budget: Budget,
    start: Instant,
    unclaimed: Mutex<Range<u64>>,
}

impl Allowance {
    pub fn start(budget: Budget) -> Self {
        let unclaimed = match &budget {
            Budget::Photons(numbers) => numbers.clone(),
            Budget::Time(_) => 0..u64::MAX,
        };
        Self { budget, start: Instant::now(), unclaimed: Mutex::new(unclaimed) }
    }

    /// The numbers of the photons in up to `runs` more runs, or none once the budget is spent.
    pub fn claim(&self, runs: u64) -> Option<Range<u64>> {
        let mut unclaimed = self.unclaimed.lock().unwrap();
        let claimed = unclaimed.start..unclaimed.end.min(unclaimed.start + runs * RUN);
        let is_late =
            matches!(self.budget, Budget::Time(limit) if claimed.start > 0 && self.elapsed() >= limit);
        if claimed.is_empty() || is_late {
            return None;
        }
        unclaimed.start = claimed.end;
        Some(claimed)
    }

    /// Makes every later claim fail.
    pub fn cancel(&self) {
        self.unclaimed.lock().unwrap().end = 0;
    }

    /// From 0 to 1.
    pub fn spent(&self) -> f64 {
        match &self.budget {
            Budget::Photons(all) => {
                (self.unclaimed.lock().unwrap().start - all.start) as f64 / (all.end - all.start) as f64
            }
            Budget::Time(limit) => self.elapsed().div_duration_f64(*limit).min(1.0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}

/// Reads a count such as `1000000` or `1e9`.
pub fn parse_photons(text: &str) -> Result<u64> {
    let count = text.parse::<f64>().ok().filter(|count| (1.0..=1e15).contains(count) && count.fract() == 0.0);
    count.map(|count| count as u64).context("the number of photons must be a whole number from 1 to 1e15")
}
