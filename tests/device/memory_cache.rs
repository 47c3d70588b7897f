//! The memory tier: lazy, single-flight, bounded, and free of allocation when warm.

#[path = "../support/allocations.rs"]
mod allocations;

use std::sync::Barrier;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use self::allocations::ALLOCATIONS;
use crate::kernels::{Basics, Mark, run_mark};
use crate::support::device;

#[test]
fn one_of_a_thousand_variants_costs_one_compile() -> Result<()> {
    let device = device().separate();
    assert_eq!((Mark::all().len(), device.cache_stats().compiles), (1000, 0));
    run_mark(&device, 777);
    run_mark(&device, 777);
    Mark { value: 777, note: 1 }.compile(&device)?;
    assert_eq!((device.cache_stats().compiles, device.cache_stats().resident), (1, 1));
    Ok(())
}

#[test]
fn many_threads_share_one_compile() {
    let (device, start) = (device().separate(), Barrier::new(8));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                start.wait();
                run_mark(&device, 1);
            });
        }
    });
    assert_eq!(device.cache_stats().compiles, 1);
}

#[test]
fn a_launch_uses_what_prefetch_built() {
    let device = device().separate();
    (1..=2).for_each(|value| Mark::default().with_value(value).prefetch(&device));
    run_mark(&device, 1);
    device.flush_cache();
    assert_eq!(device.cache_stats().compiles, 2);
    run_mark(&device, 2);
    assert_eq!(device.cache_stats().compiles, 2);
}

#[test]
fn the_least_recently_used_variant_goes_first() {
    let device = device().separate();
    device.configure_cache(|cache| cache.memory_limit = 2);
    [1, 2, 1, 3, 1].into_iter().for_each(|value| run_mark(&device, value));
    let stats = device.cache_stats();
    assert_eq!((stats.compiles, stats.evictions, stats.resident), (3, 1, 2));
    device.configure_cache(|cache| cache.memory_limit = 0);
    run_mark(&device, 2);
    assert_eq!((device.cache_stats().compiles, device.cache_stats().resident), (4, 0));
}

static GATE: Barrier = Barrier::new(2);

/// Holds a build open between two visits to the gate.
fn stall() -> u32 {
    GATE.wait();
    GATE.wait();
    1
}

kernel_variant! {
    #[define(STALLED = stall())]
    struct Stalled;

    unsafe extern "OpenCL" {
        safe fn nothing() { "" }
    }
}

#[test]
fn a_build_does_not_block_hits_on_other_variants() {
    let device = device().separate();
    run_mark(&device, 1);
    std::thread::scope(|scope| {
        scope.spawn(|| Stalled::default().compile(&device).unwrap());
        GATE.wait();
        run_mark(&device, 1);
        GATE.wait();
    });
    assert_eq!(device.cache_stats().compiles, 2);
}

#[test]
fn opening_a_device_twice_shares_it() -> Result<()> {
    assert_eq!(&Device::best()?, device());
    assert!(Device::all()?.contains(device()) && device().separate() != *device());
    Ok(())
}

#[test]
fn a_warm_launch_allocates_nothing() -> Result<()> {
    let queue = device().separate().queue()?;
    let (input, mut out) = (queue.upload(&[1, 2, 3])?, queue.zeros(3)?);
    // On the simulator, a part of a buffer is copied for each launch so that its bounds are checked.
    let start = usize::from(device().info().vendor != cl_runtime::Vendor::Oclgrind);
    let mut allocations = |launches| -> Result<u64> {
        let before = ALLOCATIONS.get();
        for _ in 0..launches {
            Basics::default().mix(&queue, 2, &input, &input.slice(start..)?, &mut out)?;
        }
        Ok(ALLOCATIONS.get() - before)
    };
    assert_ne!(allocations(1)?, 0);
    assert_eq!(allocations(100)?, 0);
    Ok(())
}
