//! Processes that share a cache, or find no driver.

use std::path::Path;
use std::process::{Child, Command};

use cl_runtime::Result;
use cl_runtime::prelude::*;
use libtest_mimic::Trial;
use tracing_subscriber::layer::{Context, SubscriberExt};

use crate::children::{child, output, run, wait_for};
use crate::support::{device, entries, skip};

kernel_variant! {
    struct Scale { factor: f32 = 1.0, offset: u32 = 0 }

    unsafe extern "OpenCL" {
        safe fn scale(values: &mut [f32]) { "if (values_len > 0) values[0] = values[0] * FACTOR + OFFSET;" }
    }
}

kernel_variant! {
    struct Defined;

    unsafe extern "OpenCL" {
        safe fn report(out: &mut [u32]) {
            r#"
            #if defined(__FAST_RELAXED_MATH__) || defined(FROM_OUTSIDE)
            if (out_len > 0) out[0] += 1;
            #endif
            #ifdef cl_khr_fp64
            if (out_len > 0) out[0] += 2;
            #endif
            "#
        }
    }
}

/// Stops its process for good once it has compiled, while it holds the entry's lock.
struct Freeze;

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Freeze {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        if event.fields().any(|field| field.name() == "miss") {
            println!("frozen");
            std::thread::sleep(std::time::Duration::MAX);
        }
    }
}

fn launch(variant: Scale) -> Result<()> {
    let device = Device::best()?;
    let queue = device.queue()?;
    let mut values = queue.upload(&[21.0])?;
    variant.scale(&queue, 1, &mut values)?;
    println!("result {}, compiles {}", queue.download(&values)?[0], device.cache_stats().compiles);
    Ok(())
}

pub fn play(role: &str) -> Result<()> {
    let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).finish();
    tracing::subscriber::set_global_default(logger.with((role == "freeze").then_some(Freeze))).unwrap();
    let variant = Scale::default().with_factor(2.0);
    match role {
        "source" => {
            print!("{}", Scale::default().with_offset(3).with_factor(1.0).source(&DeviceInfo::default())?)
        }
        "prefetch" => {
            let device = Device::best()?;
            (0..8).for_each(|offset| variant.clone().with_offset(offset).prefetch(&device));
            std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(..150)));
        }
        "defined" => {
            let queue = Device::best()?.queue()?;
            let mut out = queue.zeros(1)?;
            Defined::default().report(&queue, 1, &mut out)?;
            println!(
                "defined {}, compiles {}",
                queue.download(&out)?[0],
                queue.device().cache_stats().compiles
            );
        }
        "exit" => launch(variant).map(|()| std::process::exit(0))?,
        "thread" => std::thread::spawn(|| launch(variant)).join().unwrap()?,
        "discover" => {
            let threads: Vec<_> = (0..8).map(|_| std::thread::spawn(Device::best)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap().map(drop))?;
        }
        _ => launch(variant)?,
    }
    Ok(())
}

fn total_compiles(children: Vec<Child>) -> usize {
    let outputs: Vec<String> = children.into_iter().map(output).collect();
    assert!(outputs.iter().all(|text| text.contains("result 42")), "{outputs:?}");
    outputs.iter().filter(|text| !text.contains("compiles 0")).count()
}

fn eight_processes_compile_once(cache: &Path) {
    assert_eq!(total_compiles((0..8).map(|_| child("launch", cache).spawn().unwrap()).collect()), 1);
}

fn a_killed_builder_leaves_nothing_locked(cache: &Path) {
    let mut victim = child("freeze", cache).spawn().unwrap();
    wait_for(&mut victim, "frozen");
    let mut others: Vec<Child> = (0..7).map(|_| child("launch", cache).spawn().unwrap()).collect();
    others.iter_mut().for_each(|other| wait_for(other, "waiting for another process"));
    victim.kill().and_then(|()| victim.wait()).unwrap();
    assert_eq!(total_compiles(others), 1);
    assert_eq!(std::fs::read_dir(cache.join("programs")).unwrap().count(), 1);
}

fn a_short_program_has_stored_however_it_ends(cache: &Path) {
    for role in ["launch", "exit", "thread"] {
        let cache = cache.join(role);
        assert!(run(&mut child(role, &cache)).contains("result 42, compiles 1"), "{role}");
        assert!(run(&mut child(role, &cache)).contains("result 42, compiles 0"), "{role}");
    }
}

fn exiting_during_background_builds_does_not_crash(cache: &Path) {
    for round in 0..6 {
        let cache = cache.join(round.to_string());
        run(&mut child("prefetch", &cache));
        assert!(entries(&cache).iter().all(|entry| cl_runtime::Bundle::open(entry).is_ok()));
    }
}

fn a_variable_that_changes_the_build_changes_the_key(cache: &Path) {
    let info = device().info();
    let (name, value) = match info.vendor {
        Vendor::Pocl => ("POCL_EXTRA_BUILD_FLAGS", "-cl-fast-relaxed-math"),
        Vendor::Oclgrind => ("OCLGRIND_BUILD_OPTIONS", "-DFROM_OUTSIDE"),
        Vendor::Amd => ("AMD_OCL_BUILD_OPTIONS_APPEND", "-DFROM_OUTSIDE"),
        // Under Wine, a child's variables do not reach the host's driver.
        _ if info.platform == "rusticl" && cfg!(unix) => ("RUSTICL_FEATURES", "fp64"),
        _ => return skip("no variable is known to change a macro on this driver"),
    };
    let answer = |command: &mut Command| {
        run(command).lines().find(|line| line.starts_with("defined")).unwrap().to_owned()
    };
    let with = || answer(child("defined", cache).env(name, value));
    let without = || answer(child("defined", cache).env_remove(name));
    let first = [with(), without()];
    assert!(first[0] != first[1] && first.iter().all(|line| line.ends_with("compiles 1")), "{first:?}");
    assert_eq!([with(), without()], first.map(|line| line.replace("compiles 1", "compiles 0")));
}

fn the_variables_switch_the_cache_off_and_dump_the_source(cache: &Path) {
    let (unused, dump) = (cache.join("unused"), cache.join("my dump"));
    let printed = run(child("launch", &unused).env("CL_RUNTIME_CACHE", "off").env("CL_RUNTIME_DUMP", &dump));
    assert!(printed.contains("result 42") && !unused.exists());
    let dumped = std::fs::read_dir(dump).unwrap().next().unwrap().unwrap().path();
    assert!(std::fs::read_to_string(dumped).unwrap().contains("#define FACTOR 0x1.0p1f"));
}

fn source_needs_no_driver_and_is_the_same_in_any_process_and_locale(cache: &Path) {
    let mut command = without_loader("source", cache);
    command.env("LC_ALL", "de_DE.UTF-8");
    let here = Scale::default().with_factor(1.0).with_offset(3).source(&DeviceInfo::default()).unwrap();
    assert!(here.contains("#define FACTOR 0x1.0p0f"));
    assert_eq!(run(&mut command), here);
}

/// A child whose loader library cannot be opened, on Linux.
fn without_loader(role: &str, cache: &Path) -> Command {
    std::fs::write(cache.join("libOpenCL.so.1"), "").unwrap();
    let mut command = child(role, cache);
    command.env("LD_LIBRARY_PATH", cache).env_remove("OPENCL_DYLIB_PATH");
    command
}

#[track_caller]
fn assert_fails(command: &mut Command, parts: [&str; 2]) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && parts.iter().all(|part| message.contains(part)), "{message}");
}

fn a_missing_loader_driver_or_device_says_what_to_do(cache: &Path) {
    assert_fails(
        child("launch", cache).env("CL_RUNTIME_DEVICE", "abacus"),
        ["`abacus`", "the devices are: 0: "],
    );
    if cfg!(target_os = "linux") {
        let mut driverless = child("launch", cache);
        driverless.env("OCL_ICD_VENDORS", cache).env_remove("OCL_ICD_FILENAMES");
        assert_fails(&mut driverless, ["no OpenCL driver", "apt install"]);
        assert_fails(&mut without_loader("launch", cache), ["no OpenCL loader", "apt install"]);
    }
}

fn eight_threads_all_find_the_device(cache: &Path) {
    assert_eq!(run(&mut child("discover", cache)), "");
}

fn a_home_that_cannot_be_written_gives_one_warning(cache: &Path) {
    let file = cache.join("file");
    std::fs::write(&file, "").unwrap();
    let mut command = child("launch", cache);
    command.env_remove("CL_RUNTIME_CACHE_DIR").env_remove("XDG_CACHE_HOME").env("HOME", file);
    let printed = run(command.env("POCL_CACHE_DIR", cache));
    assert!(printed.contains("result 42") && printed.matches("WARN").count() == 1, "{printed}");
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials! {
        eight_processes_compile_once
        a_killed_builder_leaves_nothing_locked
        a_short_program_has_stored_however_it_ends
        exiting_during_background_builds_does_not_crash
        a_variable_that_changes_the_build_changes_the_key
        the_variables_switch_the_cache_off_and_dump_the_source
        source_needs_no_driver_and_is_the_same_in_any_process_and_locale
        a_missing_loader_driver_or_device_says_what_to_do
        eight_threads_all_find_the_device
    };
    if cfg!(unix) {
        trials.extend(trials!(a_home_that_cannot_be_written_gives_one_warning));
    }
    trials
}
