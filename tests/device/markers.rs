//! Waiting for, polling, awaiting and timing a queue's work.

use std::ptr::null_mut;
use std::task::{Context, Waker};
use std::time::Duration;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::kernels::{Basics, churned, slow_rounds};
use crate::support::{device, queue, skip};

/// Holds back a queue's later work until it is dropped.
struct Gate(opencl3::event::Event);

impl Gate {
    fn new(queue: &Queue) -> Self {
        let event = cl3::event::create_user_event(queue.device().raw_context().unwrap()).unwrap();
        let api = cl3::load_library().as_ref().unwrap();
        assert_eq!(api.clEnqueueBarrierWithWaitList(queue.raw(), 1, &raw const event, null_mut()), Some(0));
        Self(event.into())
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        cl3::event::set_user_event_status(self.0.get(), opencl3::event::CL_COMPLETE).unwrap();
    }
}

/// Oclgrind runs the queue inside the call that flushes it, so there a closed gate would hang.
fn has_gates() -> bool {
    let has_gates = device().info().vendor != Vendor::Oclgrind;
    if !has_gates {
        skip("the simulator cannot hold work back");
    }
    has_gates
}

#[test]
fn a_marker_covers_the_work_before_it_and_no_more() -> Result<()> {
    if !has_gates() {
        return Ok(());
    }
    let (queue, basics) = (queue(), Basics::default());
    let mut values = queue.zeros(64)?;
    basics.add(&queue, 64, 1, &mut values)?;
    let early = queue.marker()?;
    let gate = Gate::new(&queue);
    queue.fill(&mut values, 2)?;
    let mut late = queue.marker()?;

    early.wait()?;
    assert!(early.is_done() && !late.is_done());
    assert!(std::pin::pin!(&mut late).poll(&mut Context::from_waker(Waker::noop())).is_pending());
    drop(gate);
    pollster::block_on(&mut late)?;
    assert!(late.is_done());
    Ok(())
}

#[test]
fn polling_a_marker_ends_with_no_other_call() -> Result<()> {
    let (queue, rounds) = (queue(), slow_rounds());
    let mut values = queue.zeros(64)?;
    Basics::default().churn(&queue, 64, rounds, &mut values)?;
    let marker = queue.marker()?;
    let patience = std::time::Instant::now();
    while !marker.is_done() {
        assert!(patience.elapsed() < Duration::from_secs(120), "the work never started");
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(queue.download(&values)?, [churned(0, rounds); 64]);
    Ok(())
}

#[test]
fn timed_work_lasts_until_the_device_has_done_it() -> Result<()> {
    let queue = device().profiling_queue()?;
    let mut values = queue.zeros(64)?;
    let mut churn = || Basics::default().churn(&queue, 64, slow_rounds(), &mut values);
    churn()?;
    queue.take_profile()?;
    let time = queue.time(churn)?;
    // The two clocks need not tick quite alike.
    assert!(time >= queue.take_profile()?.entries()[0].duration / 2);
    Ok(())
}
