//! Variants that never end.

use std::path::Path;
use std::time::Duration;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use cl_runtime::tune::Tuning;

use crate::shared::{skip, this_program};
use crate::support::*;

/// An odd multiple of 7, which takes more turns to reach than a stoppable kernel is allowed at first.
const GOAL: u32 = 1029;

kernel_variant! {
    /// Counts up to a number in steps, and so misses it for ever with a step of 2.
    struct Stride {
        #[values(1, 7, 2)]
        step: u32 = 1,
    }

    unsafe extern "OpenCL" {
        safe fn in_c(goal: u32, out: &mut [u32]) {
            "if (out_len > 0) { out[0] = 0; while (atomic_add(out, STEP) + STEP != goal) atomic_and(out, \
             0xffff); }"
        }
    }
}

#[device]
fn walk(step: u32, goal: u32) -> u32 {
    let mut at = 0u32;
    while at != goal {
        at = at.wrapping_add(step) & 0xffff;
    }
    at
}

#[device]
impl Stride {
    #[kernel]
    fn in_a_helper(&self, goal: u32, out: &mut [u32]) {
        out[global_id(0)] = walk(self.step, goal);
    }

    #[kernel]
    #[work_group(8)]
    fn with_barriers(&self, goal: u32, out: &mut [u32]) {
        let mut at = 0u32;
        while at != goal {
            barrier();
            at = at.wrapping_add(self.step) & 0xffff;
        }
        out[global_id(0)] = at;
    }

    #[kernel]
    fn in_a_range(&self, goal: u32, out: &mut [u32]) {
        for turn in 0..u64::MAX {
            let at = (turn as u32).wrapping_mul(self.step) & 0xffff;
            if at == goal {
                out[global_id(0)] = at;
                break;
            }
        }
    }
}

type Launch = fn(&Stride, &Queue, &mut Buffer<u32>) -> Result<()>;

/// The closure waits for its launch, so the tuner cannot rely on getting control back first.
fn tune(path: &Path, out: &mut Buffer<u32>, launch: Launch) -> Result<Tuning<Stride>> {
    let tuner = Tuner::new(&device(), Stride::default(), ()).file(path).time_limit(Duration::from_secs(100));
    tuner.run(out, |variant, queue, (), out| launch(variant, queue, out).and_then(|()| queue.finish()))
}

#[test]
fn a_rust_kernel_is_stopped_and_recorded_as_failed() -> Result<()> {
    let launches: [(&str, Launch); 3] = [
        ("in_a_helper", |variant, queue, out| variant.in_a_helper(queue, 8, GOAL, out)),
        ("with_barriers", |variant, queue, out| variant.with_barriers(queue, 8, GOAL, out)),
        ("in_a_range", |variant, queue, out| variant.in_a_range(queue, 8, GOAL, out)),
    ];
    // A simulator takes long over each, and longest over barriers.
    let count = if device().info().vendor == Vendor::Oclgrind { 1 } else { launches.len() };
    for (name, launch) in launches.into_iter().take(count) {
        let ((_folder, path), mut out) = (results_file(), ramp(&device(), 8));
        let tuning = tune(&path, &mut out, launch)?;
        assert_has(problem(&tuning, &Stride { step: 2 }), &["failed", name, "step=2", "stopped in a loop"]);
        assert_eq!(tuning.trials.iter().filter_map(|trial| trial.time()).count(), 2, "{tuning:#}");
        assert_eq!(device().queue()?.download(&out)?, Vec::from_iter(0..8));
    }
    Ok(())
}

/// A sort would write out of bounds after a wait that was cut short. This loop is like such a wait, but is
/// long however the groups are scheduled.
#[test]
fn a_wait_in_the_algorithms_is_never_stopped() -> Result<()> {
    let ((_folder, path), mut out) = (results_file(), ramp(&device(), 1));
    let tuner = Tuner::new(&device(), Stride::default(), ()).file(&path).max_trials(1);
    tuner.run(&mut out, |_, queue, (), out| {
        let wait = device_fn!(|_| while atomic_add(&mut out[0], 1) < 5 * GOAL {});
        queue.range(0..1).for_each(wait)?;
        queue.finish().inspect_err(|error| panic!("{error}"))
    })?;
    Ok(())
}

#[test]
#[ignore = "the next test runs it as a process"]
fn child() -> Result<()> {
    let Some(path) = std::env::var_os("TUNING_FILE") else { return Ok(()) };
    let mut out = ramp(&device(), 1);
    match tune(path.as_ref(), &mut out, |variant, queue, out| variant.in_c(queue, 1, GOAL, out)) {
        Ok(tuning) => println!("skipped: {}", problem(&tuning, &Stride { step: 2 })),
        Err(error) => println!(
            "gave up: {error}\nthen: {:?}",
            device().queue().and_then(|queue| queue.download(&out)).is_err()
        ),
    }
    Ok(())
}

#[test]
fn a_kernel_in_c_is_named_in_an_error_and_the_next_run_skips_it() {
    if !device().info().is_cpu() && std::env::var_os("CL_TEST_ENDLESS").is_none() {
        return skip("an endless kernel could freeze a display; CL_TEST_ENDLESS=1 allows it");
    }
    let (_folder, path) = results_file();
    let run = || {
        let mut command = this_program();
        command.args(["--exact", "endless::child", "--ignored", "--nocapture"]).env("TUNING_FILE", &path);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert_has(run(), &["gave up: kernel `in_c` of Stride(step=2)", "has not ended", "then: true"]);
    assert_has(run(), &["skipped: failed", "has not ended"]);
}
