//! Times the four ways to run one kernel, and sees that they agree.

use std::time::Duration;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;

use crate::in_c::Unchecked;

/// The shortest device time of each.
pub struct Times {
    /// With the quicker of the two types of index.
    pub unchecked: Duration,
    pub rust: Duration,
    pub all_checks: Duration,
    /// How many lines of the Rust kernel kept a check.
    pub remaining: usize,
}

pub struct Race {
    pub queue: Queue,
    pub rounds: usize,
}

impl Race {
    /// `launch` runs the Rust kernel, or the C one of the variant that it is given. Its output starts as
    /// `len` zeros.
    pub fn run<T: ClType>(
        &self,
        len: usize,
        agree: impl Fn(&[T], &[T]) -> bool,
        launch: impl Fn(Option<&Unchecked>, &mut Buffer<T>) -> cl_runtime::Result<()>,
    ) -> Result<Times> {
        let queue = &self.queue;
        let [narrow, wide] = [false, true].map(|has_wide_indices| Some(Unchecked { has_wide_indices }));
        let contestants = [(narrow, false), (wide, false), (None, false), (None, true)];

        let (mut expected, mut remaining) = (None, 0);
        for (peer, is_forced) in &contestants {
            let mut out = queue.zeros(len)?;
            queue.force_checks(*is_forced);
            let checks = queue.remaining_checks(|| launch(peer.as_ref(), &mut out))?;
            remaining += if *is_forced { 0 } else { checks.len() };
            let found = queue.download(&out)?;
            ensure!(
                expected.as_ref().is_none_or(|expected: &Vec<T>| agree(expected, &found)),
                "the results differ"
            );
            expected.get_or_insert(found);
        }
        // Storing the new programs would compete for the processor.
        queue.device().flush_cache();

        let (mut out, mut best) = (queue.zeros(len)?, [Duration::MAX; 4]);
        queue.take_profile()?;
        for _ in 0..self.rounds {
            for ((peer, is_forced), best) in contestants.iter().zip(&mut best) {
                queue.force_checks(*is_forced);
                launch(peer.as_ref(), &mut out)?;
                *best = (*best).min(queue.take_profile()?.entries()[0].duration);
            }
        }
        Ok(Times { unchecked: best[0].min(best[1]), rust: best[2], all_checks: best[3], remaining })
    }
}
