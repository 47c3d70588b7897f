//! What the test programs share.

#![allow(dead_code, reason = "each test program uses a part")]

use std::ffi::OsString;
use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex};

use cl_runtime::algorithms::Strategy;
use cl_runtime::prelude::*;

/// Khronos's loader cuts this variable short in place, so a child would lose all drivers but the first.
pub static DRIVER_LIST: LazyLock<Option<OsString>> = LazyLock::new(|| std::env::var_os("OCL_ICD_FILENAMES"));

/// Runs the test program again, with the same drivers.
pub fn this_program() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.envs(DRIVER_LIST.iter().map(|list| ("OCL_ICD_FILENAMES", list)));
    command
}

/// The device under test. It leaves the user's cache folder alone.
pub fn device() -> &'static Device {
    static DEVICE: LazyLock<Device> = LazyLock::new(|| {
        LazyLock::force(&DRIVER_LIST);
        let device = Device::best().unwrap();
        device.configure_cache(|cache| cache.directory = None);
        announce(format_args!("testing on {device}"));
        device
    });
    &DEVICE
}

pub fn queue() -> Queue {
    device().queue().unwrap()
}

/// The device as a new process sees it, with its disk cache in `folder`.
pub fn cached_in(folder: &Path) -> Device {
    let device = device().separate();
    device.configure_cache(|cache| cache.directory = Some(folder.into()));
    device
}

/// The entries of the disk cache in `folder`.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let files =
        std::fs::read_dir(folder.join("programs")).into_iter().flatten().map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "bin")).collect()
}

/// Whether the device has a capability, as in [`offers`].
pub fn has(capability: &str) -> bool {
    let info = device().info();
    let has = match capability {
        "driver" | "opencl-c" => !info.is_host(),
        "fp64" => info.fp64,
        "fp16" => info.fp16,
        "images" => info.images,
        "svm" => info.supports(MemoryKind::SvmCoarse),
        "fine-svm" => info.supports(MemoryKind::SvmFine),
        "usm" => info.supports(MemoryKind::UsmDevice),
        "subgroups" => info.has_extension("cl_khr_subgroups") || info.has_extension("cl_intel_subgroups"),
        _ => panic!("unknown capability {capability}"),
    };
    offers(capability, has)
}

/// Returns `is_there`. A lack is announced, or is a failure if `CL_TEST_REQUIRE` lists the capability.
pub fn offers(capability: &str, is_there: bool) -> bool {
    if !is_there {
        let required = std::env::var("CL_TEST_REQUIRE").unwrap_or_default();
        assert!(!required.split(',').any(|name| name == capability), "{capability} is required, but missing");
        skip(&format!("it needs the capability `{capability}`"));
    }
    is_there
}

pub fn skip(reason: &str) {
    announce(format_args!("skipping in {}: {reason}", std::thread::current().name().unwrap_or("a test")));
}

/// Prints a line once, past the test harness's capture.
fn announce(text: std::fmt::Arguments<'_>) {
    static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let (line, mut said) = (format!("{text}\n"), SAID.lock().unwrap());
    if !said.contains(&line) {
        std::io::stderr().write_all(line.as_bytes()).unwrap();
        said.push(line);
    }
}

/// The kinds of memory that the device has.
pub fn memory_kinds() -> Vec<MemoryKind> {
    let mut kinds = vec![MemoryKind::Buffer];
    kinds.extend(has("svm").then_some(MemoryKind::SvmCoarse));
    kinds.extend(has("fine-svm").then_some(MemoryKind::SvmFine));
    if has("usm") {
        kinds.extend([MemoryKind::UsmHost, MemoryKind::UsmDevice, MemoryKind::UsmShared]);
    }
    kinds
}

/// The algorithms' strategies that the device can run. Any with look-back has sub-groups of 32 consecutive
/// items.
pub fn strategies() -> Vec<Strategy> {
    let info = device().info();
    let has_own_sub_groups =
        info.has_extension("cl_khr_subgroups") || info.has_extension("cl_intel_subgroups");
    let looks_back = matches!(info.vendor, Vendor::Nvidia | Vendor::Host)
        || info.vendor == Vendor::Pocl && !has_own_sub_groups;
    let last = offers("look-back", looks_back).then_some(Strategy::LookBack);
    [Strategy::Runs, Strategy::Tiles].into_iter().chain(last).collect()
}

/// Asserts that a call failed with a message that has all of `parts`, and returns the error.
#[track_caller]
pub fn fails_with<T: Debug>(outcome: cl_runtime::Result<T>, parts: &[&str]) -> cl_runtime::Error {
    let error = outcome.unwrap_err();
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "no `{part}` in: {message}");
    }
    error
}

/// What this crate logs while `work` runs.
pub fn logs_of(work: impl FnOnce()) -> String {
    #[derive(Clone, Default)]
    struct Log(Arc<Mutex<Vec<u8>>>);

    impl Write for Log {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    // With a single subscriber, `tracing` lets a thread that has none switch an event off for all threads.
    static SECOND: LazyLock<tracing::Dispatch> =
        LazyLock::new(|| tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).finish().into());
    LazyLock::force(&SECOND);

    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    tracing::subscriber::with_default(subscriber.with_writer(move || writer.clone()).finish(), work);
    String::from_utf8(log.0.lock().unwrap().clone()).unwrap()
}
