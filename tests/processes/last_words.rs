//! What Rust kernels leave for the end of a process: faults that no call returned, prints, and programs to
//! store.

use std::path::Path;
use std::process::{Output, Stdio};

use cl_runtime::Result;
use cl_runtime::prelude::*;
use libtest_mimic::Trial;

use crate::children::{await_end, child};
use crate::support::{device, entries, offers};

#[kernel]
fn stumble(index: usize, out: &mut [u32]) {
    println!("about to write at {index}");
    out[dbg!(index + 1) - 1] = 1;
}

#[kernel]
fn long_chain(values: &mut [u32]) {
    let i = global_id(0);
    #[unroll]
    for turn in 0..2048u32 {
        values[i] = values[i].wrapping_mul(values[i]).wrapping_add(turn);
    }
}

pub fn play(role: &str) -> Result<()> {
    let queue = Device::best()?.queue()?;
    let mut out = queue.zeros(1)?;
    if role == "long chain" {
        long_chain(&queue, 1, &mut out)?;
        return queue.finish().map(|()| queue.device().flush_cache());
    }
    stumble(&queue, 1, 7, &mut out)?;
    match role {
        "return" => {}
        "forget" => std::mem::forget((queue, out)),
        "exit" => std::process::exit(0),
        "exit with stdout locked" => {
            let _locked = std::io::stdout().lock();
            std::process::exit(0)
        }
        "drop the queue, exit" => {
            drop(queue);
            std::process::exit(0)
        }
        "wait, exit" => std::process::exit(queue.finish().is_ok().into()),
        _ => panic!("there is no role `{role}`"),
    }
    Ok(())
}

/// The child's standard output and standard error.
fn run(role: &str, cache: &Path) -> [String; 2] {
    let ended = await_end(child(&format!("last words: {role}"), cache).stderr(Stdio::piped()));
    let Output { status, stdout, stderr } = ended.wait_with_output().unwrap();
    let texts = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(status.success(), "{role}: {status}: {texts:?}");
    texts
}

fn prints_and_a_fault_that_no_call_returned_are_shown_once(cache: &Path) {
    let mut roles = vec![("return", 1), ("wait, exit", 0)];
    if cfg!(unix) {
        roles.extend(
            ["forget", "exit", "exit with stdout locked", "drop the queue, exit"].map(|role| (role, 1)),
        );
    }
    for (role, reports) in roles {
        let [stdout, stderr] = run(role, cache);
        assert_eq!(stdout, "about to write at 7\n", "{role}");
        assert_eq!(stderr.matches("] index + 1 = 8\n").count(), 1, "{role}: {stderr}");
        assert_eq!(stderr.matches("the len is 1 but the index is 7").count(), reports, "{role}: {stderr}");
    }
}

fn a_program_that_needs_a_deep_stack_to_compile_is_stored(cache: &Path) {
    // Only PoCL compiles when it is asked for a binary.
    if !offers("late-compiles", device().info().vendor == Vendor::Pocl) {
        return;
    }
    let mut command = child("last words: long chain", cache);
    // With a warm cache of its own, PoCL would have nothing to compile.
    crate::children::run(command.env("POCL_CACHE_DIR", cache.join("pocl")));
    assert_eq!(entries(cache).len(), 1);
}

pub fn trials() -> Vec<Trial> {
    trials! {
        prints_and_a_fault_that_no_call_returned_are_shown_once
        a_program_that_needs_a_deep_stack_to_compile_is_stored
    }
}
