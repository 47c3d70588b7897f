//! Order between queues, and profiles.

use std::time::Duration;

use cl_runtime::{Result, Transfer, Vendor};
use opencl3::command_queue::enqueue_barrier_with_wait_list;
use opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};

use crate::kernels::{Basics, Mark, churned, slow_rounds};
use crate::support::{device, fails_with, memory_kinds, queue, skip};

#[test]
fn a_reader_on_another_queue_sees_the_write() -> Result<()> {
    let (writer, reader, rounds) = (queue(), queue(), slow_rounds());
    for kind in memory_kinds() {
        let mut values = writer.zeros_in(kind, 64)?;
        Basics::default().churn(&writer, 64, rounds, &mut values.slice_mut(..)?)?;
        assert_eq!(reader.download(&values)?, [churned(0, rounds); 64], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_writer_waits_for_every_reader() -> Result<()> {
    let (writer, basics) = (queue(), Basics::default());
    for kind in memory_kinds() {
        let mut shared = writer.upload_in(kind, &[1; 64])?;
        let mut readers = Vec::new();
        for reader in [queue(), queue()] {
            let mut out = reader.zeros(64)?;
            basics.churn(&reader, 64, slow_rounds(), &mut out)?;
            basics.mix(&reader, 64, &shared, &shared, &mut out)?;
            readers.push((reader, out));
        }
        writer.write(&mut shared, &[9; 64])?;
        for (reader, out) in readers {
            assert_eq!(reader.download(&out)?, [4; 64], "{kind:?}");
        }
    }
    Ok(())
}

#[test]
fn a_reader_that_goes_on_to_write_waits_for_the_last_writers_reads() -> Result<()> {
    let (first, second, basics) = (queue(), queue(), Basics::default());
    for kind in memory_kinds() {
        let (mut shared, mut out) = (first.upload_in(kind, &[1; 64])?, first.zeros(64)?);
        assert_eq!(second.download(&shared)?, [1; 64]);
        basics.churn(&first, 64, slow_rounds(), &mut out)?;
        basics.mix(&first, 64, &shared, &shared, &mut out)?;
        second.write(&mut shared, &[9; 64])?;
        assert_eq!(first.download(&out)?, [4; 64], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_buffer_is_reused_without_waiting_for_later_stages() -> Result<()> {
    if device().info().vendor == Vendor::Oclgrind {
        skip("Oclgrind runs a whole queue when it is flushed");
        return Ok(());
    }
    let ([up, compute, down], basics) = ([queue(), queue(), queue()], Basics::default());
    let (mut input, mut output) = (up.upload(&[1; 64])?, compute.zeros(64)?);
    basics.mix(&compute, 64, &input, &input, &mut output)?;
    assert_eq!(down.download(&output)?, [4; 64]);

    // Later work that cannot end until the gate opens.
    let gate = Event::new(create_user_event(device().raw_context()?).unwrap());
    for queue in [&compute, &down] {
        // SAFETY: the queue and the event are live.
        drop(Event::new(unsafe { enqueue_barrier_with_wait_list(queue.raw(), 1, &gate.get()) }.unwrap()));
    }
    let writes = [up.write_async(&mut input, vec![2; 64])?, up.write_async(&mut output, vec![3; 64])?];
    let is_done = || writes.iter().all(Transfer::is_done);
    let were_done = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_done()
    });
    set_user_event_status(gate.get(), CL_COMPLETE).unwrap();
    assert!(were_done);
    Ok(())
}

#[test]
fn a_profile_has_each_kernel_and_variant_and_writes_a_trace() -> Result<()> {
    let (first, second) = (device().profiling_queue()?, device().profiling_queue()?);
    let mut out = first.upload(&[0])?;
    for value in [1, 2, 2] {
        Mark::default().with_value(value).mark(&first, 1, &mut out)?;
    }
    Basics::default().churn(&second, 1, slow_rounds(), &mut out)?;
    let mut profile = first.take_profile()?;
    profile.merge(second.take_profile()?);
    assert!(first.take_profile()?.entries().is_empty());

    let totals = profile.totals();
    let runs =
        |variant| totals.iter().find(|total| total.variant.as_deref() == variant).map(|total| total.count);
    assert_eq!([Some("Mark(value=1)"), Some("Mark(value=2)"), None].map(runs), [Some(1), Some(2), Some(1)]);
    assert!(totals.iter().any(|total| &*total.name == "churn" && !total.duration.is_zero()));

    let file = tempfile::NamedTempFile::new().unwrap();
    profile.write_trace(&file)?;
    let trace: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let spans: Vec<_> =
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X").collect();
    assert_eq!(
        spans.iter().map(|span| &span["name"]).collect::<Vec<_>>(),
        ["write", "mark", "mark", "mark", "churn"]
    );
    assert_ne!(spans[0]["tid"], spans[4]["tid"]);
    fails_with(queue().take_profile(), &["profiling_queue"]);
    Ok(())
}
