//! Which launches are watched: by the build, by the queue and by the environment.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, fails_with, queue, this_program};
use crate::{IS_DEBUG, assert_no_alarm, fresh_device, race_in, race_of};

/// It is proved free of races unless the stride is 0.
#[kernel]
fn number(stride: usize, out: &mut [u32]) {
    out[global_id(0) * stride] = global_id(0) as u32;
}

fn launch(queue: &Queue, stride: usize) -> Result<()> {
    number(queue, 4, stride, &mut queue.zeros(4)?)?;
    queue.finish()
}

#[test]
fn a_release_build_watches_the_first_launch_that_is_not_proved() -> Result<()> {
    let device = fresh_device();
    let (queue, dump) = (device.queue()?, tempfile::tempdir().unwrap());
    device.configure_cache(|cache| cache.dump_directory = Some(dump.path().into()));
    launch(&queue, 1)?;
    let texts = std::fs::read_dir(dump.path()).unwrap().map(|file| std::fs::read_to_string(file?.path()));
    let texts: Vec<String> = texts.map(std::io::Result::unwrap).collect();
    assert!(texts.len() == 1 && !texts[0].contains("shadow"), "{texts:?}");

    race_in(|| launch(&queue, 0));
    assert_eq!(race_of(launch(&device.queue()?, 0)).is_some(), IS_DEBUG);
    Ok(())
}

#[test]
fn a_queue_may_watch_every_launch_or_none() -> Result<()> {
    let queue = fresh_device().queue()?;
    queue.watch(false);
    launch(&queue, 0)?;
    queue.watch(true);
    for _ in 0..3 {
        race_in(|| launch(&queue, 0));
        assert_no_alarm(|| launch(&queue, 1));
    }
    Ok(())
}

#[test]
#[ignore = "the next test runs it"]
fn prints_which_launches_race() {
    match device().queue() {
        Ok(queue) => println!("races: {:?}", [(); 2].map(|()| race_of(launch(&queue, 0)).is_some())),
        Err(error) => println!("{error}"),
    }
}

#[test]
fn the_environment_overrides_the_build() {
    let expected =
        [("1", "races: [true, true]"), ("0", "races: [false, false]"), ("yes", "`yes` is none of")];
    for (value, text) in expected {
        let mut child = this_program();
        child.args(["--ignored", "--nocapture", "prints_which_launches_race"]).env("CL_RUNTIME_WATCH", value);
        let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(output.contains(text), "{value}: {output}");
    }
}

#[test]
fn a_launch_that_is_too_large_to_watch_whole_is_watched_at_both_ends() -> Result<()> {
    /// Two neighbours write one element, which is far into the buffer for a late item.
    #[kernel]
    fn spread(odd_one: usize, places: &[u32], out: &mut [u32]) {
        let i = global_id(0);
        let at = places[0] as usize * if i == odd_one { i - 1 } else { i };
        out[at] += i as u32 + 1;
    }

    // A simulator is slow, and has so little memory that a few items overfill the shadow.
    let (items, stride) = match device().info().vendor {
        Vendor::Oclgrind => (1024, 2048),
        // It watches any launch whole.
        Vendor::Host => (1 << 14, 16),
        _ => (1 << 21, 16),
    };
    for odd_one in [3, items - 2] {
        let queue = fresh_device().queue()?;
        let (places, mut out) = (queue.upload(&[stride as u32])?, queue.zeros(items * stride)?);
        let fault =
            race_in(|| spread(&queue, items, odd_one, &places, &mut out).and_then(|()| queue.finish()));
        let parts = [odd_one, odd_one - 1].map(|item| format!("work-item [{item}, 0, 0]"));
        assert!(parts.iter().all(|part| fault.message.contains(part)), "{fault}");
        assert!(fault.message.contains(&format!("`out[{}]`", (odd_one - 1) * stride)), "{fault}");
    }
    Ok(())
}

#[test]
fn a_race_stops_no_item_and_spoils_no_later_launch() -> Result<()> {
    #[kernel]
    fn count_and_copy(count: &mut u32, out: &mut [u32]) {
        *count += 1;
        out[global_id(0)] = 7;
    }

    let queue = queue();
    queue.watch(true);
    let (mut out, mut other) = (queue.zeros(100)?, queue.zeros(1)?);
    count_and_copy(&queue, 100, &mut queue.zeros(1)?, &mut out)?;
    fails_with(queue.finish(), &["a race on `count[0]`"]);
    assert_eq!(queue.download(&out)?, [7; 100]);
    // One item cannot race, but with every check forced it gets the same shadow.
    queue.force_checks(true);
    count_and_copy(&queue, 1, &mut queue.zeros(1)?, &mut other)?;
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| queue.download(&other)).join().unwrap())?, [7]);
    Ok(())
}

#[test]
fn watching_leaves_nothing_in_a_profile() -> Result<()> {
    let queue = device().profiling_queue()?;
    let mut out = queue.zeros(4)?;
    queue.take_profile()?;
    queue.watch(true);
    queue.force_checks(true);
    number(&queue, 4, 1, &mut out)?;
    assert_eq!(Vec::from_iter(queue.take_profile()?.entries().iter().map(|entry| &*entry.name)), ["number"]);
    Ok(())
}
