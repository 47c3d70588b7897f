//! Each way to transform a length, with the kernels for CPUs and with those for GPUs.

use cl_numerics::{FftStrategy, with_fft_strategy};
use cl_runtime::{Queue, RemainingCheck};

use super::cases::Method::{self, *};
use super::cases::{check, quick_queue, random, setting};
use crate::support::{device, has, queue};

/// One of the other methods, and doubles.
fn check_more(len: usize, turn: usize) {
    check::<f32, 2>(&queue(), [Rfft, Irfft, IfftInPlace][turn % 3], [2, len], &[1]);
    if has("fp64") {
        check::<f64, 2>(&queue(), Fft, [2, len], &[1]);
    }
}

#[test]
fn every_length_to_300() {
    let asked = std::env::var("CL_TEST_LENGTHS").ok().map(|range| {
        let (start, end) = range.split_once("..").expect("a range such as 1..301");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let (queue, drawn) = (queue(), random().usize(2..=300));
    let usual = if FftStrategy::suiting(device().info()).in_groups { drawn..drawn + 1 } else { 1..301 };
    for len in asked.clone().unwrap_or(usual) {
        for method in [Fft, Ifft] {
            let unproved = check::<f32, 2>(&queue, method, [9, len], &[1]);
            // Where some items lack a butterfly, a group's local memory may be watched instead of proved.
            let is_safe = |check: &RemainingCheck| {
                check.may_race_on.as_deref().is_none_or(|name| name == "words")
                    && check.unwatched_because.is_none()
            };
            assert!(unproved.iter().all(is_safe), "{len}: {unproved:?}");
        }
        if asked.is_some() {
            check_more(len, len);
        }
    }
}

/// Nearly every long length has a large prime, so every other one is made of small factors.
fn long_length(random: &mut fastrand::Rng, turn: usize) -> usize {
    let (most, mut len) = (2f64.powf(8.0 + 12.0 * random.f64()) as usize, 1);
    while turn.is_multiple_of(2) {
        let factor = [2, 2, 2, 3, 3, 5, 7, random.usize(2..32)][random.usize(..8)];
        if len * factor > most {
            return len;
        }
        len *= factor;
    }
    most
}

#[test]
#[ignore = "it compiles several programs for each length"]
fn a_sample_of_lengths_to_a_million() {
    let mut random = random();
    for turn in 0..setting("CL_TEST_SAMPLE").unwrap_or(12) as usize {
        let len = long_length(&mut random, turn);
        check::<f32, 2>(&queue(), Fft, [2, len], &[1]);
        check_more(len, turn);
    }
}

/// With so little memory that short lengths take several passes. Each transforms the middle axis.
fn check_cramped(queue: &Queue, in_groups: bool, cases: &[(Method, [usize; 3])]) {
    let strategy = FftStrategy::default().with_in_groups(in_groups).with_radix(8).with_group(16);
    let strategy = strategy.with_row_kib(1).with_column_kib(1);
    for (method, shape) in cases {
        let unproved = with_fft_strategy(&strategy, || check::<f32, 3>(queue, *method, *shape, &[1]));
        let is_proved = unproved.iter().all(|check| check.may_race_on.is_none() && !check.spoils_proof);
        assert!(is_proved, "{method:?} of {shape:?}: {unproved:?}");
    }
}

#[test]
fn groups_take_a_line_in_one_pass() {
    // In the first the last group is not full. The second splits its trades, and some items lack a butterfly.
    check_cramped(&queue(), true, &[(Rfft, [5, 48, 1]), (IfftInPlace, [2, 140, 1])]);
    check_cramped(&quick_queue(), true, &[(Irfft, [5, 8, 1])]);
}

#[test]
fn groups_pool_short_lines() {
    // With one item a line, and with two. The last group is never full.
    check_cramped(&queue(), true, &[(Rfft, [21, 14, 1])]);
    check_cramped(&quick_queue(), true, &[(FftInPlace, [19, 7, 1]), (Irfft, [9, 10, 1]), (Ifft, [5, 34, 1])]);
}

#[test]
fn groups_take_long_lines_and_large_primes() {
    check_cramped(&quick_queue(), true, &[(Ifft, [2, 256, 1]), (Irfft, [3, 37, 1])]);
}

#[test]
fn items_take_real_signals_and_long_lines() {
    let cases = [(Rfft, [9, 12, 1]), (Irfft, [2, 37, 2]), (FftInPlace, [2, 35, 3])];
    check_cramped(&quick_queue(), false, &cases);
}

#[test]
fn doubles_keep_their_precision() {
    if has("fp64") {
        with_fft_strategy(&FftStrategy::default(), || check::<f64, 2>(&queue(), Fft, [3, 30], &[1]));
    }
}
