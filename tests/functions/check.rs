//! Random functions give the same bits on the device as on the host. The workspace turns overflow checks off here,
//! since device code does what a release build does.

#[path = "../support/mod.rs"]
mod support;

use cl_runtime::prelude::*;
use opencl3::device::{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM};

const CASES: usize = 64;

#[device]
fn mix(so_far: u64, word: u64) -> u64 {
    (so_far ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

macro_rules! floats {
    ($($float:ident $from:ident $bits:ident $word:ident;)*) => {$(
        /// An edge value, a moderate one, or any bits at all.
        #[device]
        fn $from(word: u64) -> $float {
            const EDGES: [$float; 12] = [
                0.0, -0.0, 0.5, -1.5, 255.5, 2147483648.0, -9.3e18, 1.9e19, $float::MAX, $float::INFINITY, $float::NAN,
                $float::MIN_POSITIVE,
            ];
            match word % 3 {
                0 => EDGES[(word / 3 % 12) as usize],
                1 => word as i16 as $float * 0.125,
                _ => $float::from_bits(word as $word),
            }
        }

        #[device]
        fn $bits(value: $float) -> u64 {
            if value.is_nan() { 1 } else { value.to_bits() as u64 }
        }
    )*};
}

floats! {
    f32 f32_from bits_of_f32 u32;
    f64 f64_from bits_of_f64 u64;
}

/// Small numbers, those beside each power of two, and random ones.
fn inputs() -> Vec<[u64; 4]> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut word = move || match random.u8(..4) {
        0 => random.i64(-3..40) as u64,
        1 => (1u64 << [7, 8, 15, 16, 31, 32, 63][random.usize(..7)]) - random.u64(..2),
        2 => (-1i64 << [7, 15, 31, 63][random.usize(..4)]) as u64,
        _ => random.u64(..),
    };
    (0..CASES).map(|_| [(); 4].map(|()| word())).collect()
}

/// Whether the device's arithmetic can be the host's for these types.
fn can_run(floats: &[&str]) -> bool {
    let config = opencl3::device::Device::new(support::device().raw_id()).single_fp_config().unwrap();
    let needed = CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    (!floats.contains(&"f32") || support::offers("exact-floats", config & needed == needed))
        && (!floats.contains(&"f64") || support::has("fp64"))
}

macro_rules! batch {
    ($name:ident, $floats:expr, $($function:ident)*) => {
        #[test]
        fn $name() {
            const COUNT: usize = [$(stringify!($function)),*].len();

            #[kernel]
            fn run(inputs: &[[u64; 4]], results: &mut [[u64; COUNT]]) {
                let words = inputs[global_id(0)];
                results[global_id(0)] = [$($function(words)),*];
            }

            if !can_run(&$floats) {
                return;
            }
            let (queue, inputs) = (support::queue(), inputs());
            let mut results = queue.zeros(CASES).unwrap();
            run(&queue, CASES, &queue.upload(&inputs).unwrap(), &mut results).unwrap_or_else(|error| panic!("{error}"));
            let (results, mut differences) = (queue.download(&results).unwrap(), Vec::new());
            let functions: [(&str, fn([u64; 4]) -> u64); COUNT] = [$((stringify!($function), $function)),*];
            for (index, (name, function)) in functions.into_iter().enumerate() {
                let differs = inputs.iter().zip(&results).find(|(words, results)| function(**words) != results[index]);
                differences.extend(differs.map(|(words, _)| format!("{name}({words:?})")));
            }
            assert!(differences.is_empty(), "in {}/functions.rs: {differences:#?}", env!("OUT_DIR"));
        }
    };
}

#[allow(
    warnings,
    arithmetic_overflow,
    unconditional_panic,
    overflowing_literals,
    clippy::all,
    reason = "it is generated"
)]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}
