//! What panics on the host comes back from the device as `Error::Fault`, at the next call that waits.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Fault, Result};

use crate::support::{device, logs_of, queue};

const GATHER_LINE: u32 = line!() + 4;
#[kernel]
fn gather(indices: &[u32], values: &[u32], out: &mut [u32]) {
    let i = global_id(1) * global_size(0) + global_id(0);
    out[i] = values[indices[i] as usize];
}

const SHARE_LINE: u32 = line!() + 3;
#[device]
fn share(total: i32, parts: i32) -> i32 {
    total / parts
}

#[kernel]
fn panics(how: u32, a: i32, b: i32, out: &mut [i32]) {
    out[0] = match how {
        0 => share(a, b),
        1 => {
            assert!(a < b, "{a} is not below {:.1}", b as f32);
            0
        }
        2 => a.checked_add(b).unwrap(),
        _ => out[a as usize..b as usize].len() as i32,
    };
}

#[kernel]
fn search(wanted: u32, values: &[u32], out: &mut [u32]) {
    let mut i = 0;
    while values[i] != wanted {
        i += 1;
    }
    out[0] = i as u32;
}

#[track_caller]
pub fn fault_of<T>(outcome: Result<T>) -> Fault {
    match outcome {
        Err(Error::Fault(fault)) => *fault,
        Err(other) => panic!("this is no fault: {other}"),
        Ok(_) => panic!("there was no fault"),
    }
}

/// Launches `gather` with an index that is too large, and gives its output.
fn launch_bad(queue: &Queue, [indices, values]: &[Buffer<u32>; 2]) -> Result<Buffer<u32>> {
    let mut out = queue.zeros(4)?;
    gather(queue, [2, 2], indices, values, &mut out).map(|()| out)
}

fn bad_inputs() -> Result<[Buffer<u32>; 2]> {
    let queue = queue();
    Ok([queue.upload(&[2, 1, 7, 0])?, queue.upload(&[10, 20, 30])?])
}

#[test]
fn a_fault_names_its_line_its_item_and_its_index() -> Result<()> {
    let queue = queue();
    let fault = fault_of(queue.download(&launch_bad(&queue, &bad_inputs()?)?));
    assert_eq!((&*fault.kernel, &*fault.file, fault.line), ("gather", file!(), GATHER_LINE));
    assert_eq!((fault.work_item, fault.index, fault.len), ([0, 1, 0], Some(7), Some(3)));
    assert_eq!(fault.message, "index out of bounds: the len is 3 but the index is 7");
    assert!(fault.to_string().contains(&format!("{}:{GATHER_LINE}", file!())), "{fault}");
    Ok(())
}

#[test]
fn each_kind_of_panic_has_the_hosts_message() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(3)?;
    let mut run = |how, a, b| panics(&queue, 1, how, a, b, &mut out).and_then(|()| queue.finish());
    let by_zero = fault_of(run(0, 1, 0));
    assert_eq!(
        (&*by_zero.message, by_zero.line, by_zero.index),
        ("attempt to divide by zero", SHARE_LINE, None)
    );
    assert_eq!(fault_of(run(0, i32::MIN, -1)).message, "attempt to divide with overflow");
    assert_eq!(fault_of(run(1, -2, -3)).message, "-2 is not below -3.0");
    assert_eq!(fault_of(run(2, i32::MAX, 1)).message, "called `Option::unwrap()` on a `None` value");
    assert_eq!(fault_of(run(3, 1, 4)).message, "range end index 4 out of range for slice of length 3");
    assert_eq!(fault_of(run(3, 2, 1)).message, "slice index starts at 2 but ends at 1");
    (0..4).try_for_each(|how| run(how, 1, 2))
}

#[test]
fn every_call_that_waits_returns_it_once_and_the_queue_goes_on() -> Result<()> {
    type Wait = fn(&Queue, &mut Buffer<u32>) -> Result<()>;
    let waits: [Wait; 7] = [
        |queue, _| queue.finish(),
        |queue, _| queue.take_profile().map(drop),
        |queue, out| queue.read(out, &mut [0; 4]),
        |queue, out| queue.write(&mut *out.slice_mut(2..3)?, &[0]),
        |queue, out| queue.map(out).map(drop),
        |queue, out| queue.download_async(out)?.wait().map(drop),
        |queue, out| pollster::block_on(queue.download_async(out)?).map(drop),
    ];
    let (queue, inputs) = (device().profiling_queue()?, bad_inputs()?);
    for wait in waits {
        let mut out = launch_bad(&queue, &inputs)?;
        assert_eq!(fault_of(wait(&queue, &mut out)).index, Some(7));
        wait(&queue, &mut out)?;
        assert_eq!(queue.download(&out)?, [30, 20, 0, 10]);
    }
    Ok(())
}

#[test]
fn a_dropped_transfer_leaves_the_fault_for_the_next_wait() -> Result<()> {
    let queue = queue();
    drop(queue.download_async(&launch_bad(&queue, &bad_inputs()?)?)?);
    assert_eq!(fault_of(queue.finish()).index, Some(7));
    Ok(())
}

#[test]
fn it_reaches_whoever_reads_the_results_by_way_of_other_queues() -> Result<()> {
    let ([first, second, third], inputs) = ([(); 3].map(|()| queue()), bad_inputs()?);
    let mut copy = third.zeros(4)?;
    let out = launch_bad(&first, &inputs)?;
    assert_eq!(third.download(&inputs[1])?, [10, 20, 30], "the launch only reads this");
    second.copy(&out, &mut copy)?;
    assert_eq!(fault_of(third.download(&copy)).index, Some(7));
    [first, second, third].iter().try_for_each(Queue::finish)
}

#[test]
fn it_outlives_its_queue_and_is_logged_if_nobody_collects_it() -> Result<()> {
    let inputs = bad_inputs()?;
    let collected = logs_of(|| _ = fault_of(queue().download(&launch_bad(&queue(), &inputs).unwrap())));
    assert!(!collected.contains("index out of bounds"), "{collected}");
    let dropped = logs_of(|| drop((launch_bad(&queue(), &inputs).unwrap(), inputs)));
    assert!(dropped.contains("ERROR") && dropped.contains("the len is 3 but the index is 7"), "{dropped}");
    Ok(())
}

#[test]
fn of_several_launches_the_first_fault_is_returned_and_it_ends_its_loop() -> Result<()> {
    let (queue, inputs) = (queue(), bad_inputs()?);
    let mut out = queue.zeros(1)?;
    search(&queue, 1, 30, &inputs[1], &mut out)?;
    search(&queue, 1, 40, &inputs[1], &mut out)?;
    launch_bad(&queue, &inputs)?;
    let fault = fault_of(queue.finish());
    assert_eq!((&*fault.kernel, fault.index), ("search", Some(3)));
    assert_eq!(queue.download(&out)?, [2]);
    Ok(())
}

#[test]
fn threads_with_their_own_queues_get_their_own_faults() -> Result<()> {
    let work = |len: usize| -> Result<()> {
        let queue = queue();
        let (values, mut out) = (queue.zeros(len)?, queue.zeros(1)?);
        for round in 0..20 {
            search(&queue, 1, round % 2, &values, &mut out)?;
            match round % 2 {
                0 => queue.finish()?,
                _ => assert_eq!(fault_of(queue.finish()).len, Some(len)),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = [1, 2, 3].map(|len| scope.spawn(move || work(len)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn a_thread_hears_of_its_fault_although_another_waited_first() -> Result<()> {
    let (queue, inputs) = (queue(), bad_inputs()?);
    let finish_elsewhere = || std::thread::scope(|scope| scope.spawn(|| queue.finish()).join().unwrap());
    let out = launch_bad(&queue, &inputs)?;
    assert_eq!(fault_of(finish_elsewhere()).index, Some(7));
    finish_elsewhere()?;
    assert_eq!(fault_of(queue.download(&out)).index, Some(7));
    assert_eq!(queue.download(&out)?, [30, 20, 0, 10]);
    Ok(())
}

fn on_another_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// Launches `gather` for one item, which faults at this index unless it is 0.
fn launch_with(queue: &Queue, inputs: &[Buffer<u32>; 2], index: usize) -> Result<Buffer<u32>> {
    let mut out = queue.zeros(1)?;
    gather(queue, 1, &inputs[0].slice(index..)?, &inputs[1], &mut out).map(|()| out)
}

/// The numbers below `count` as indices, and one value.
fn ramp_inputs(count: u32) -> Result<[Buffer<u32>; 2]> {
    Ok([queue().upload(&Vec::from_iter(0..count))?, queue().upload(&[10])?])
}

#[test]
fn each_transfer_has_its_own_result_in_whatever_order_they_are_waited_for() -> Result<()> {
    let (queue, inputs) = (queue(), ramp_inputs(4)?);
    for is_reversed in [false, true] {
        let start = |index| Ok((index, queue.download_async(&launch_with(&queue, &inputs, index)?)?));
        let mut transfers = [0, 1, 0, 2, 3, 0].into_iter().map(start).collect::<Result<Vec<_>>>()?;
        while !transfers.iter().all(|(_, transfer)| transfer.is_done()) {
            std::thread::yield_now();
        }
        if is_reversed {
            transfers.reverse();
        }
        for (index, transfer) in transfers {
            match index {
                0 => assert_eq!(transfer.wait()?, [10]),
                _ => assert_eq!(fault_of(transfer.wait()).index, Some(index)),
            }
        }
    }
    queue.finish()
}

#[test]
fn a_marker_knows_nothing_of_later_launches() -> Result<()> {
    let (queue, inputs) = (queue(), ramp_inputs(2)?);
    let good = launch_with(&queue, &inputs, 0).and_then(|_| queue.marker())?;
    let bad = launch_with(&queue, &inputs, 1).and_then(|_| queue.marker())?;
    while !bad.is_done() {
        std::thread::yield_now();
    }
    good.wait()?;
    assert_eq!(fault_of(bad.wait()).index, Some(1));
    Ok(())
}

#[test]
fn the_first_read_of_its_results_fails_whoever_else_was_told() -> Result<()> {
    let (queue, inputs) = (queue(), ramp_inputs(2)?);
    let out = launch_with(&queue, &inputs, 1)?;
    fault_of(on_another_thread(|| queue.upload(&[1u32])));
    assert_eq!(fault_of(on_another_thread(|| queue.download(&out))).index, Some(1));
    on_another_thread(|| queue.download(&out))?;
    fault_of(queue.finish());

    // One thread may serve several tasks, so the error of an unrelated copy does not count as telling it.
    let out = launch_with(&queue, &inputs, 1)?;
    fault_of(queue.upload(&[1u32]));
    assert_eq!(fault_of(queue.download(&out)).index, Some(1));
    Ok(())
}

#[test]
fn of_many_faults_between_two_waits_each_fails_the_read_of_its_own_results() -> Result<()> {
    // The larger count is more than the log has room for, or than the host keeps apart.
    for count in [20, 800] {
        let (queue, inputs) = (queue(), ramp_inputs(count)?);
        let outs = (0..count as usize).map(|index| launch_with(&queue, &inputs, index));
        let outs = outs.collect::<Result<Vec<_>>>()?;
        assert_eq!(fault_of(queue.finish()).index, Some(1));
        assert_eq!(queue.download(&outs[0])?, [10]);
        for (index, out) in outs.iter().enumerate().skip(2) {
            let fault = fault_of(on_another_thread(|| queue.download(out)));
            assert!(count > 20 || fault.index == Some(index), "{fault}");
        }
    }
    Ok(())
}

#[test]
fn memory_that_is_overwritten_or_lent_again_is_clean() -> Result<()> {
    let (queue, inputs) = (queue(), bad_inputs()?);
    let (mut filled, mut loan) = (launch_bad(&queue, &inputs)?, queue.scratch(4)?);
    gather(&queue, 4, &inputs[0], &inputs[1], &mut loan)?;
    fault_of(queue.finish());
    drop(loan);
    queue.fill(&mut filled, 1)?;
    on_another_thread(|| queue.download(&filled).and(queue.download(&queue.scratch::<u32>(4)?))).map(drop)
}
