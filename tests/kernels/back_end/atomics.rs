//! Every atomic operation, on each type, in global and in local memory, and loops that wait on one.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::faults::fault_of;
use crate::support::{device, fails_with, has, offers, queue};

const GROUP: usize = 16;
const ITEMS: usize = 4 * GROUP;
const CELLS: usize = 10;

/// The operands are small whole numbers, so that a float's sum too is the same in any order.
macro_rules! contention {
    ($($module:ident: $T:ident, $can_run:expr $(, $cell:literal $bitwise:ident)*;)*) => {$(
        mod $module {
            use super::*;

            /// Returns how many items came first.
            #[device]
            fn contend(cells: &mut [$T], item: usize) -> $T {
                let own = (item as i32 * 3 - 20) as $T;
                atomic_sub(&mut cells[1], own);
                atomic_min(&mut cells[2], own);
                atomic_max(&mut cells[3], own);
                let swapped_out = atomic_swap(&mut cells[4], own);
                atomic_add(&mut cells[5], swapped_out);
                loop {
                    let seen = atomic_load(&mut cells[6]);
                    if atomic_compare_exchange(&mut cells[6], seen, seen + 2 as $T) == seen {
                        break;
                    }
                }
                $($bitwise(&mut cells[$cell], own | 2);)*
                atomic_add(&mut cells[0], 1 as $T)
            }

            #[kernel]
            #[work_group(GROUP)]
            fn both(cells: &mut [$T], of_group: &mut [$T], places: &mut [$T]) {
                let shared = local_array::<$T>(CELLS);
                places[global_id(0)] = contend(cells, global_id(0));
                contend(shared, local_id(0));
                barrier();
                if global_id(0) < CELLS {
                    of_group[global_id(0)] = shared[global_id(0)];
                }
            }

            /// What the host's forms of the same functions give, one item after another.
            #[track_caller]
            fn assert_as_on_host(mut found: Vec<$T>, mut expected: [$T; CELLS], items: usize) {
                (0..items).for_each(|item| _ = contend(&mut expected, item));
                // Which item swaps last varies, but no number is lost.
                for cells in [&mut found[..], &mut expected[..]] {
                    let last = atomic_swap(&mut cells[4], 0 as $T);
                    atomic_add(&mut cells[5], last);
                }
                assert_eq!(found, expected);
            }

            #[test]
            fn no_update_is_lost() -> Result<()> {
                if !$can_run {
                    return Ok(());
                }
                let (queue, start) = (queue(), [0, 5, 30, 30, 5, 5, 5, 7, 0, 9].map(|number| number as $T));
                let (mut cells, mut of_group, mut places) = (queue.upload(&start)?, queue.zeros(CELLS)?, queue.zeros(ITEMS)?);
                both(&queue, ITEMS, &mut cells, &mut of_group, &mut places)?;
                assert_as_on_host(queue.download(&cells)?, start, ITEMS);
                assert_as_on_host(queue.download(&of_group)?, [0 as $T; CELLS], GROUP);
                let places = queue.download(&places)?;
                assert!((0..ITEMS).all(|place| places.contains(&(place as $T))), "{places:?}");
                Ok(())
            }
        }
    )*};
}

fn has_wide_atomics() -> bool {
    offers("wide-atomics", device().info().has_extension("cl_khr_int64_base_atomics"))
}

contention! {
    of_u32: u32, true, 7 atomic_and, 8 atomic_or, 9 atomic_xor;
    of_i32: i32, true, 7 atomic_and, 8 atomic_or, 9 atomic_xor;
    of_f32: f32, true;
    of_u64: u64, has_wide_atomics(), 7 atomic_and, 8 atomic_or, 9 atomic_xor;
    of_i64: i64, has_wide_atomics(), 7 atomic_and, 8 atomic_or, 9 atomic_xor;
    of_f64: f64, has_wide_atomics() && has("fp64");
}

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
