//! Groups that wait for each other through atomics, and what wide atomics need of a device.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::faults::fault_of;
use crate::support::{fails_with, queue};

const ITEMS: usize = 64;

kernel_variant! {
    struct Relay;
}

#[device]
impl Relay {
    /// Each group takes a ticket, waits for the total of the one before, and passes on its own.
    #[kernel]
    #[work_group(1)]
    fn relay(&self, values: &[u32], tickets: &mut u32, flags: &mut [u32], totals: &mut [u32]) {
        let ticket = atomic_add(tickets, 1) as usize;
        let mut total = values[ticket] * 100 / values[ticket];
        if ticket > 0 {
            while atomic_load(&mut flags[ticket - 1]) == 0 {}
            memory_fence();
            total += atomic_load(&mut totals[ticket - 1]);
        }
        atomic_swap(&mut totals[ticket], total);
        memory_fence();
        atomic_swap(&mut flags[ticket], 1);
    }
}

#[test]
fn groups_can_wait_for_each_other_and_a_fault_ends_the_wait() -> Result<()> {
    let (queue, mut values) = (queue(), [1; ITEMS]);
    let good = queue.upload(&values)?;
    values[3] = 0;
    let bad = queue.upload(&values)?;
    let run = |values: &Buffer<u32>| -> Result<Buffer<u32>> {
        let mut totals = queue.zeros(ITEMS)?;
        Relay::default().relay(
            &queue,
            ITEMS,
            values,
            &mut queue.zeros(1)?,
            &mut queue.zeros(ITEMS)?,
            &mut totals,
        )?;
        Ok(totals)
    };
    // The second launch runs while the first one's fault is still in the log.
    let (_, totals) = (run(&bad)?, run(&good)?);
    assert_eq!(fault_of(queue.finish()).message, "attempt to divide by zero");
    assert_eq!(queue.download(&totals)?, Vec::from_iter((1..=ITEMS as u32).map(|count| 100 * count)));
    Ok(())
}

kernel_variant! {
    struct Wide;
}

#[device]
impl Wide {
    #[kernel]
    fn largest(&self, cell: &mut u64) {
        atomic_max(cell, global_id(0) as u64);
    }
}

#[test]
fn wide_atomics_need_the_base_extension_alone() -> Result<()> {
    let mut device = DeviceInfo::default();
    fails_with(Wide::default().source(&device), &["cl_khr_int64_base_atomics", "unsupported"]);
    device.extensions.push("cl_khr_int64_base_atomics".to_owned());
    assert!(Wide::default().source(&device)?.contains("atom_cmpxchg"));
    device.extensions.push("cl_khr_int64_extended_atomics".to_owned());
    assert!(Wide::default().source(&device)?.contains("atom_max"));
    Ok(())
}
