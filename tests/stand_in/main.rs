//! The algorithms and the group operations on devices that are not here.
//!
//! Each test runs itself again in a process whose loader, `loader.c`, makes PoCL pass for another device.

#[path = "../support/mod.rs"]
mod support;

mod lanes;
mod limits;

use std::process::Command;

use cl_runtime::Result;
use cl_runtime::prelude::*;

const IS_CHILD: &str = "STAND_IN_IS_LOADED";

/// Runs `check` on the device that these variables of the loader describe.
fn on_device(settings: &[(&str, &str)], check: impl FnOnce(&Queue) -> Result<()>) {
    if std::env::var_os(IS_CHILD).is_some() {
        return check(&support::queue()).unwrap();
    }
    let has_usual_loader = cfg!(target_os = "linux") && std::env::var_os("OPENCL_DYLIB_PATH").is_none();
    if !support::offers("stand-in", has_usual_loader && support::device().info().vendor == Vendor::Pocl) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let loader = folder.path().join("loader.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand_in/loader.c");
    let flags = ["-shared", "-fPIC", source, "-ldl", "-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-o"];
    assert!(Command::new("cc").args(flags).arg(&loader).status().unwrap().success());

    let mut child = support::this_program();
    child.args(["--exact", std::thread::current().name().unwrap()]);
    child
        .env(IS_CHILD, "1")
        .env("OPENCL_DYLIB_PATH", loader)
        .env("STAND_IN_PRELUDE", include_str!("lanes.cl"));
    // PoCL 7 would repeat the emulation's loads after later barriers.
    child.env("POCL_PREGION_VALUE_REMAT", "0");
    let output = child.envs(settings.iter().copied()).output().unwrap();
    let [said, complained] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success() && said.contains(" 1 passed"), "{}\n{said}\n{complained}", output.status);
}
