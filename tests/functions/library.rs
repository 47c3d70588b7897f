//! Device code in a crate of its own: what the random functions call, and a trait for another crate to implement.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

use cl_runtime::prelude::*;

/// Adds a word to a hash.
#[device]
pub fn mix(so_far: u64, word: u64) -> u64 {
    (so_far ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

macro_rules! floats {
    ($($float:ident $from:ident $bits:ident $word:ident;)*) => {$(
        /// An edge value, a moderate one, or any bits at all.
        #[device]
        pub fn $from(word: u64) -> $float {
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

        /// Its bits, with one pattern for every NaN.
        #[device]
        pub fn $bits(value: $float) -> u64 {
            if value.is_nan() { 1 } else { value.to_bits() as u64 }
        }
    )*};
}

floats! {
    f32 f32_from bits_of_f32 u32;
    f64 f64_from bits_of_f64 u64;
}

/// A rule for the next number of a series.
#[device]
pub trait Series {
    /// The number after `value`.
    fn next(&self, value: u64) -> u64;

    /// The number `steps` after `start`.
    fn after(&self, steps: usize, start: u64) -> u64 {
        (0..steps).fold(start, |value, _| self.next(private_step(value)))
    }
}

#[device]
fn private_step(value: u64) -> u64 {
    value + 1
}

/// Replaces each value with the one that comes `steps` later in a series that the caller's crate defines.
#[kernel]
pub fn advance<S: Series + ClType>(series: S, steps: usize, values: &mut [u64]) {
    let i = global_id(0);
    values[i] = series.after(steps, values[i]);
}
