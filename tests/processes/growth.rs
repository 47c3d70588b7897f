//! The driver's own memory, when a process goes through more variants than the cache keeps.

use std::path::Path;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use libtest_mimic::Trial;

use crate::children::{child, run};
use crate::support::{device, offers};

kernel_variant! {
    struct Add { amount: u32 = 0 }

    unsafe extern "OpenCL" {
        safe fn add(values: &mut [u32]) {
            "if (get_global_id(0) < values_len) values[get_global_id(0)] += AMOUNT;"
        }
    }
}

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// The role is the cache's bound and a number of rounds. Each round launches that many new variants, and then
/// prints the resident memory. The first round is only one variant, which loads the compiler.
pub fn play(role: &str) -> Result<()> {
    let [bound, rounds] = [0, 1].map(|word| role.split(' ').nth(word).unwrap().parse::<u32>().unwrap());
    let device = Device::best()?;
    device.configure_cache(|cache| cache.memory_limit = bound as usize);
    let queue = device.queue()?;
    let mut values = queue.zeros(64)?;
    for amount in 0..=bound * rounds {
        Add { amount }.add(&queue, 64, &mut values)?;
        queue.finish()?;
        if amount % bound == 0 {
            device.flush_cache();
            println!("{}", resident_kib());
        }
    }
    Ok(())
}

fn memory_levels_off_at_the_caches_bound(cache: &Path) {
    // It is Intel's runtime that holds megabytes for each program.
    if !offers("large-programs", cfg!(target_os = "linux") && device().info().vendor == Vendor::Intel) {
        return;
    }
    let printed = run(&mut child("growth: 16 5", cache));
    let kib: Vec<u64> = printed.lines().map(|line| line.parse().unwrap()).collect();
    let (to_fill, in_three_more_rounds) = (kib[1] - kib[0], kib[5].saturating_sub(kib[2]));
    assert!(in_three_more_rounds < to_fill, "{kib:?}");
}

pub fn trials() -> Vec<Trial> {
    trials! { memory_levels_off_at_the_caches_bound }
}
