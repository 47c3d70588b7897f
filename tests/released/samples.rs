//! The files that the release wrote, and how today's output is compared with them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use cl_runtime::Result;
use cl_runtime::prelude::*;
use tempfile::TempDir;

use crate::support::device;

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

/// Whether this run is to write a sample that is not there yet.
pub fn should_record(sample: &Path) -> bool {
    std::env::var_os("CL_TEST_RECORD").is_some() && !sample.exists()
}

/// Whether the device under test is the one that the stored binaries and tuning results are for.
pub fn is_samples_device() -> bool {
    let info = device().info();
    info.vendor == Vendor::Oclgrind && info.driver_version == "Oclgrind 21.10"
}

/// A cache folder of this test's own, with the release's files in it.
pub fn copy_of_cache(sample: &Path) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for part in ["programs", "tuning"] {
        create_private_folder(&copy.path().join(part));
        for file in fs::read_dir(sample.join(part)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.path().join(part).join(file.file_name())).unwrap();
        }
    }
    copy
}

/// The cache refuses a folder that others can write to, which a lax umask would give.
fn create_private_folder(folder: &Path) {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).unwrap();
}

/// A made-up GPU with doubles and without half arithmetic.
pub fn gpu() -> DeviceInfo {
    let mut device = DeviceInfo::default();
    (device.fp64, device.fp16) = (true, false);
    device
}

pub fn gpu_with_halves() -> DeviceInfo {
    let mut device = gpu();
    device.fp16 = true;
    device
}

/// Asserts that `source` is `sources/NAME.cl`, byte for byte. A snapshot library would forgive white space.
#[track_caller]
pub fn assert_released(name: &str, source: Result<String>) {
    let (sample, source) = (path(&format!("sources/{name}.cl")), source.unwrap());
    if should_record(&sample) {
        File::create_new(&sample).unwrap().write_all(source.as_bytes()).unwrap();
    }
    let released = fs::read_to_string(&sample).unwrap();
    let (mut then, mut now) = (released.split_inclusive('\n'), source.split_inclusive('\n'));
    for line in 1.. {
        match (then.next(), now.next()) {
            (None, None) => break,
            (then, now) => assert!(
                then == now,
                "{source}\n{}:{line}: the source above is not the release's\n released: {then:?}\n    today: \
                 {now:?}",
                sample.display()
            ),
        }
    }
}
