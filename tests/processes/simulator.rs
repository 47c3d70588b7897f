//! Oclgrind's settings that the usage of `scripts/with-driver` speaks of.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use libtest_mimic::Trial;

use crate::children::{await_end, child, output};
use crate::support::{device, skip};

/// Every item writes one value to one place. The index is loaded, so the check stays.
#[kernel]
fn all_agree(indices: &[u32], out: &mut [u32]) {
    out[indices[0] as usize] = 4321;
}

pub fn play(items: &str) -> Result<()> {
    let queue = Device::best()?.queue()?;
    let mut out = queue.zeros(1)?;
    all_agree(&queue, items.parse::<usize>().unwrap(), &queue.zeros(1)?, &mut out)?;
    println!("the result is {:?}", queue.download(&out)?);
    Ok(())
}

fn is_oclgrind() -> bool {
    let is_oclgrind = device().info().vendor == Vendor::Oclgrind;
    if !is_oclgrind {
        skip("it is about Oclgrind");
    }
    is_oclgrind
}

fn the_debugger_steps_through_a_rust_kernel_and_shows_its_c(cache: &Path) {
    if !is_oclgrind() {
        return;
    }
    let commands = cache.join("commands");
    std::fs::write(&commands, "step\nbacktrace\nlist\nlist\ncontinue\n").unwrap();
    let mut command = child("simulator: 1", cache);
    let printed =
        output(await_end(command.env("OCLGRIND_INTERACTIVE", "1").stdin(File::open(commands).unwrap())));
    for part in ["all_agree(indices_buffer=", "= 4321", "the result is [4321]"] {
        assert!(printed.contains(part), "{printed}");
    }
}

fn two_writes_of_one_value_are_a_race_only_on_request(cache: &Path) {
    if !is_oclgrind() {
        return;
    }
    for (setting, is_reported) in [("0", false), ("1", true)] {
        let mut command = child("simulator: 2", cache);
        command
            .env("OCLGRIND_DATA_RACES", "1")
            .env("OCLGRIND_UNIFORM_WRITES", setting)
            .stderr(Stdio::piped());
        let reports = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert_eq!(reports.contains("data race"), is_reported, "{reports}");
    }
}

pub fn trials() -> Vec<Trial> {
    trials! {
        the_debugger_steps_through_a_rust_kernel_and_shows_its_c
        two_writes_of_one_value_are_a_race_only_on_request
    }
}
