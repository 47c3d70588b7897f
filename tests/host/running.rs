//! What the host device promises beyond a driver.

use std::time::Duration;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::queue;
use crate::support::{fails_with, this_program};

#[kernel]
fn scatter(places: &[u32], out: &mut [u32]) {
    out[places[global_id(0)] as usize] = global_id(0) as u32;
}

/// A driver's bounded watch has only the first groups and the last.
#[test]
fn one_race_in_the_middle_of_a_large_launch_is_found() -> Result<()> {
    let (queue, mut places) = (queue(), Vec::from_iter(0..1 << 18));
    places[150_000] = 110_000;
    scatter(&queue, places.len(), &queue.upload(&places)?, &mut queue.zeros(places.len())?)?;
    fails_with(queue.finish(), &["a race on `out[110000]`", "[110000, 0, 0]", "[150000, 0, 0]"]);
    Ok(())
}

#[test]
fn of_many_faults_the_first_groups_is_reported() -> Result<()> {
    let queue = queue();
    let places = queue.upload(&Vec::from_iter(0..20_000))?;
    for _ in 0..10 {
        scatter(&queue, places.len(), &places, &mut queue.zeros(5000)?)?;
        assert!(matches!(queue.finish(), Err(Error::Fault(fault)) if fault.work_item == [5000, 0, 0]));
    }
    Ok(())
}

#[kernel]
#[work_group(64)]
fn count_under_lock(lock: &mut u32, count: &mut u32) {
    while atomic_compare_exchange(lock, 0, 1) != 0 {}
    memory_fence();
    *count += 1;
    memory_fence();
    atomic_swap(lock, 0);
}

/// The items of a group run in step, but the one that has the lock must get ahead of those that wait for it.
#[test]
fn items_of_one_group_can_wait_for_each_other() -> Result<()> {
    let queue = queue();
    let mut count = queue.zeros(1)?;
    count_under_lock(&queue, 256, &mut queue.zeros(1)?, &mut count)?;
    assert_eq!(queue.download(&count)?, [256]);
    Ok(())
}

#[test]
#[ignore = "another test runs it, as a child"]
fn exit_during_an_endless_kernel() -> Result<()> {
    let queue = queue();
    count_under_lock(&queue, 1, &mut queue.upload(&[1])?, &mut queue.zeros(1)?)?;
    std::process::exit(7)
}

#[test]
fn an_endless_kernel_does_not_keep_the_process_from_exiting() {
    let mut command = this_program();
    command.args(["--ignored", "exit_during_an_endless_kernel"]).stdout(std::process::Stdio::null());
    let mut child = command.spawn().unwrap();
    let status = (0..600).find_map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        child.try_wait().unwrap()
    });
    _ = child.kill();
    child.wait().unwrap();
    assert_eq!(status.and_then(|status| status.code()), Some(7));
}

#[kernel]
fn leave_a_mark(#[racy] last: &mut u64, torn: &mut u32) {
    for _ in 0..20 {
        let seen = *last;
        atomic_add(torn, (seen as u32 != (seen >> 32) as u32) as u32);
        *last = global_id(0) as u64 * 0x1_0000_0001;
    }
}

#[test]
fn a_race_that_is_meant_never_tears_a_wide_number() -> Result<()> {
    let queue = queue();
    let (mut last, mut torn) = (queue.upload(&[u64::MAX])?, queue.zeros(1)?);
    leave_a_mark(&queue, 1 << 14, &mut last, &mut torn)?;
    assert!(queue.download(&last)?[0] / 0x1_0000_0001 < 1 << 14, "no item has left its mark");
    assert_eq!(queue.download(&torn)?, [0]);
    Ok(())
}
