//! Finding a compiled variant, beside the cache that a program would write by hand.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::{Barrier, Mutex};
use std::time::Instant;

use cl_runtime::prelude::*;

use crate::ours::Axpy;

/// The nanoseconds that one call holds a core for, while `threads` make it at once.
fn per_call(threads: usize, calls: usize, call: impl Fn() + Sync) -> f64 {
    let (start_line, cores) =
        (Barrier::new(threads + 1), std::thread::available_parallelism().map_or(1, usize::from));
    let start = std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                start_line.wait();
                (0..calls).for_each(|_| call());
            });
        }
        let start = Instant::now();
        start_line.wait();
        start
    });
    start.elapsed().as_secs_f64() * 1e9 * threads.min(cores) as f64 / (threads * calls) as f64
}

pub fn report(device: &Device) {
    let variant = Axpy::<f32>::default();
    // The usual cache by hand: programs by their flags, under a lock.
    let flags =
        |v: &Axpy<f32>| format!("-DA_POWER={} -DX_POWER={} -DOFFSET={}", v.a_power, v.x_power, v.offset);
    let programs = Mutex::new(HashMap::from([(flags(&variant), 0)]));
    for threads in [1, 16] {
        let best = |calls, call: &(dyn Fn() + Sync)| {
            (0..5).map(|_| per_call(threads, calls, call)).fold(f64::MAX, f64::min)
        };
        let ours = best(1_000_000, &|| black_box(&variant).compile(device).unwrap());
        let by_hand = best(50_000, &|| {
            let key = flags(black_box(&variant));
            black_box(programs.lock().unwrap()[&key]);
        });
        println!(
            "cached variant, {threads:2} threads {ours:6.1} ns  {:.2}x a map by flags ({by_hand:.0} ns)",
            ours / by_hand
        );
    }
}
