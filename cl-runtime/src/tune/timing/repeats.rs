//! How often to time a variant: until its time is steady, or it has clearly lost.

use std::time::Duration;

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

/// `runs` are in ascending order.
pub(super) fn is_enough(runs: &[Duration], best: Option<Duration>) -> bool {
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
