//! Faults that need a process of their own: too little memory, an old loader, and a kernel that leaves its
//! view.

use std::path::Path;
use std::process::{Command, Stdio};

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Kernel, Layout, Param, Result};
use libtest_mimic::Trial;

use crate::children::{child, run};
use crate::support::{device, has, offers, skip};

/// The line of the first kernel's body. Those of the others follow, three apart.
const BODY_LINE: u32 = line!() + 6;
kernel_variant! {
    struct Straying;

    unsafe extern "OpenCL" {
        fn past_the_end(values: &mut [u32]) {
            "values[60] = 1;"
        }
        fn before_the_start(values: &[u32], out: &mut [u32]) {
            "out[0] = values[-1];"
        }
        fn after_skipped_code(values: &mut [u32]) {
            r#"
            #if 0
            #include "../device/kernels/headers/scale.h"
            #endif
            values[values_len] = 1;
            "#
        }
    }
}

pub fn play(role: &str) -> Result<()> {
    let device = Device::best()?;
    match role {
        "list kinds" => {
            println!("{:?}", device.info().memory_kinds);
            Ok(())
        }
        "call a helper with no body" => {
            let code =
                "\nint helper(int x);\n__kernel void k(__global int* out) { out[0] = helper(out[0]); }";
            let kernel = Kernel::existing("k").param(Param::slice_mut("out", Layout::of::<i32>()));
            let source = Source::new("ported").fragment(Fragment::new("code.cl", code)).kernel(kernel);
            println!("{}", device.compile(&source).unwrap_err());
            Ok(())
        }
        "stray" => {
            let queue = device.queue()?;
            let (mut values, mut out, kernels) = (queue.zeros(100)?, queue.zeros(1)?, Straying::default());
            // SAFETY: this role runs only on the simulator, which reports these accesses and does not make
            // them.
            unsafe {
                kernels.past_the_end(&queue, 1, &mut values.slice_mut(..4)?)?;
                kernels.before_the_start(&queue, 1, &values.slice(8..12)?, &mut out)?;
                kernels.after_skipped_code(&queue, 1, &mut values.slice_mut(50..50)?)?;
            }
            queue.finish()
        }
        #[cfg(target_os = "linux")]
        "starve" => starve(&device.queue()?),
        _ => panic!("there is no role `{role}`"),
    }
}

/// Asks for more than the process may have, in each way that allocates.
#[cfg(target_os = "linux")]
fn starve(queue: &Queue) -> Result<()> {
    const SIDE: usize = 4096;
    const PIXEL: usize = 16;
    let (pixels, bytes) = (vec![Float4::default(); SIDE * SIDE], SIDE * SIDE * PIXEL);
    assert_eq!(queue.download(&queue.zeros::<u8>(1)?)?, [0]);
    let figures = std::fs::read_to_string("/proc/self/statm").unwrap();
    // SAFETY: `sysconf` has no preconditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let allowed = figures.split(' ').next().unwrap().parse::<u64>().unwrap() * page + bytes as u64 * 3 / 4;
    let limit = libc::rlimit64 { rlim_cur: allowed, rlim_max: allowed };
    // SAFETY: the pointer is to a value of the type that the call reads.
    assert_eq!(unsafe { libc::setrlimit64(libc::RLIMIT_AS, &limit) }, 0);

    // OpenCL has three codes for a lack of memory.
    let assert_lack = |outcome: Result<()>| {
        assert!(matches!(outcome, Err(cl_runtime::Error::Driver { code: -6..=-4, .. })), "{outcome:?}");
    };
    for kind in &queue.device().info().memory_kinds {
        assert_lack(queue.zeros_in::<u8>(*kind, bytes).and_then(|_kept| queue.finish()));
    }
    assert_lack(queue.upload(&pixels).map(drop));
    assert_lack(queue.upload_image([SIDE, SIDE], &pixels).map(drop));
    assert_lack(queue.device().pinned::<u8>(bytes).map(drop));
    assert_eq!(queue.download(&queue.upload(&[7u8])?)?, [7]);
    Ok(())
}

fn a_lack_of_memory_is_an_error(cache: &Path) {
    let info = device().info();
    // A smaller device would refuse the requests by its own limit.
    let takes_them = info.is_cpu() && info.max_mem_alloc_size >= 256 << 20;
    if offers("memory-limit", cfg!(target_os = "linux") && takes_them) {
        run(&mut child("fault: starve", cache));
    }
}

fn memory_that_the_loader_has_no_functions_for_is_unsupported(cache: &Path) {
    if !cfg!(target_os = "linux") || std::env::var_os("OPENCL_DYLIB_PATH").is_some() {
        return skip("the stand-in loader is for Linux, and passes its calls on to the system's");
    }
    if !has("svm") {
        return;
    }
    let loader = cache.join("old_loader.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/processes/old_loader.c");
    run(Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&loader));
    assert!(run(&mut child("fault: list kinds", cache)).contains("SvmCoarse"));
    assert_eq!(run(child("fault: list kinds", cache).env("OPENCL_DYLIB_PATH", loader)), "[Buffer]\n");
}

fn the_simulator_reports_an_access_outside_a_view_at_the_users_line(cache: &Path) {
    if !offers("bounds-reports", device().info().vendor == Vendor::Oclgrind) {
        return;
    }
    for source in ["the compiler", "the disk cache"] {
        let output = child("fault: stray", cache).stderr(Stdio::piped()).output().unwrap();
        let reports = String::from_utf8(output.stderr).unwrap();
        // The reports themselves would make the script that runs this test fail it.
        let places: Vec<&str> =
            reports.lines().filter_map(|line| line.trim().strip_prefix("At line ")).collect();
        let lines: Vec<u32> =
            places.iter().map(|place| place.split(' ').next().unwrap().parse().unwrap()).collect();
        for line in [BODY_LINE, BODY_LINE + 3, BODY_LINE + 10] {
            assert!(lines.contains(&line), "from {source}, nothing at line {line}: {places:?}");
        }
        assert!(
            output.status.success() && places.iter().all(|place| place.ends_with("faults.rs:")),
            "{places:?}"
        );
    }
}

fn a_helper_with_no_body_is_named(cache: &Path) {
    // Oclgrind's own complaint would make the script that runs this test fail it.
    let error = run(child("fault: call a helper with no body", cache).stderr(Stdio::null()));
    assert!(
        error.contains("code.cl:2") && error.contains("`helper` is declared but never defined"),
        "{error}"
    );
}

pub fn trials() -> Vec<Trial> {
    trials! {
        a_helper_with_no_body_is_named
        a_lack_of_memory_is_an_error
        memory_that_the_loader_has_no_functions_for_is_unsupported
        the_simulator_reports_an_access_outside_a_view_at_the_users_line
    }
}
