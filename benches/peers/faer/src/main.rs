//! Times faer on all cores, for the cases that the matmul benchmark gives a CPU.
//!
//!     cargo run --release --manifest-path benches/peers/faer/Cargo.toml

use std::time::Instant;

use faer::linalg::matmul::matmul;
use faer::traits::ComplexField;
use faer::traits::math_utils::{from_f64, one};
use faer::{Accum, Mat, Par};

const ROUNDS: usize = 8;

fn report<T: ComplexField>([m, n, k]: [usize; 3]) {
    let filled = |rows, columns| Mat::from_fn(rows, columns, |y, x| from_f64::<T>(((y + 3 * x) % 7) as f64));
    // Its matrices lie column by column, so the transposes lie as the benchmark's factors do.
    let (b, a, mut c) = (filled(n, k), filled(k, m), Mat::<T>::zeros(n, m));
    let mut least = f64::INFINITY;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        matmul(&mut c, Accum::Replace, &b, &a, one::<T>(), Par::rayon(0));
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("f{}:{m}x{n}x{k}: {:.0} GFLOP/s", 8 * size_of::<T>(), 2e-9 * (m * n * k) as f64 / least);
}

fn main() {
    report::<f32>([1024; 3]);
    report::<f64>([1024; 3]);
    report::<f32>([1000, 3001, 777]);
    report::<f32>([16, 4096, 4096]);
}
