//! The disk tier, with a separate device standing in for each new process.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Result};
use tempfile::TempDir;

use crate::kernels::run_mark;
use crate::support::{cached_in, entries, logs_of};

/// Runs a variant as a new process would. Returns the compiles and disk hits, and the log.
fn run_anew(folder: &Path, value: u32) -> ((u64, u64), String) {
    let device = cached_in(folder);
    let log = logs_of(|| run_mark(&device, value));
    device.flush_cache();
    ((device.cache_stats().compiles, device.cache_stats().disk_hits), log)
}

/// Changes the body of a file in the program format, and makes its checksum right again.
pub fn reseal(file: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = file[44..].to_vec();
    change(&mut body);
    [&file[..12], blake3::hash(&body).as_bytes(), &body].concat()
}

/// Where the binaries start in a body.
pub fn binaries_start(body: &[u8]) -> usize {
    8 + u64::from_le_bytes(*body.first_chunk().unwrap()) as usize
}

/// Changes the first letter of the driver's version in a body's index.
pub fn change_driver(body: &mut [u8]) {
    let label = b"\"driver\":\"";
    body[body.windows(label.len()).position(|bytes| bytes == label).unwrap() + label.len()] = b'~';
}

#[test]
fn the_second_run_compiles_nothing_and_says_so() {
    let folder = tempfile::Builder::new().prefix("my caché ").tempdir().unwrap();
    let ((first, first_log), (second, second_log)) = (run_anew(folder.path(), 1), run_anew(folder.path(), 1));
    assert_eq!((first, second), ((1, 0), (0, 1)));
    assert!(first_log.contains("tier=\"compiler\" miss=\"no earlier entry\""), "{first_log}");
    assert!(second_log.contains("tier=\"disk\""), "{second_log}");
    assert_eq!(run_anew(folder.path(), 2).0, (1, 0));
}

#[test]
fn a_miss_says_which_part_of_the_key_changed() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let header = folder.path().join("inner.h");
    let miss = |header_text: &str, flags: &str| {
        fs::write(&header, header_text).unwrap();
        let code = Fragment::new("outer.cl", "#include <inner.h>\n__kernel void k(void) {}");
        let source = Source::new("keyed").include_dir(folder.path()).flags(flags).fragment(code);
        let device = cached_in(folder.path());
        let log = logs_of(|| drop(device.compile(&source).unwrap()));
        device.flush_cache();
        log.split_once("miss=\"").map(|(_, rest)| rest.split('"').next().unwrap().to_owned())
    };
    miss("#define A 1", "");
    assert_eq!(miss("#define A 1", ""), None);
    assert_eq!(miss("#define A 2", "").as_deref(), Some("changed: source"));
    assert_eq!(miss("#define A 2", "-cl-mad-enable").as_deref(), Some("changed: flags"));
    Ok(())
}

#[test]
fn an_entry_of_another_driver_version_is_a_miss() {
    let folder = TempDir::new().unwrap();
    run_anew(folder.path(), 1);
    let entry = entries(folder.path()).remove(0);
    fs::write(&entry, reseal(&fs::read(&entry).unwrap(), |body| change_driver(body))).unwrap();
    assert_eq!(run_anew(folder.path(), 1).0, (1, 0));

    // The other driver would have stored it under a name of its own.
    let family = &entry.file_name().unwrap().to_str().unwrap()[..9];
    let elsewhere = entry.with_file_name(format!("{family}{}.bin", "0".repeat(32)));
    fs::write(elsewhere, reseal(&fs::read(&entry).unwrap(), |body| change_driver(body))).unwrap();
    fs::remove_file(entry).unwrap();
    let (counts, log) = run_anew(folder.path(), 1);
    assert!(counts == (1, 0) && log.contains("changed: driver"), "{log}");
}

#[test]
fn a_damaged_or_refused_entry_is_rebuilt_and_replaced() {
    let folder = TempDir::new().unwrap();
    run_anew(folder.path(), 1);
    let entry = entries(folder.path()).remove(0);
    let good = fs::read(&entry).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() - 9] ^= 4;
    let foreign = reseal(&good, |body| {
        let start = binaries_start(body);
        body[start..].fill(b'?');
    });
    let truncated = good[..good.len() / 2].to_vec();
    for (bytes, reason) in
        [(vec![], "not a file"), (truncated, "checksum"), (flipped, "checksum"), (foreign, "refused")]
    {
        fs::write(&entry, bytes).unwrap();
        let (counts, log) = run_anew(folder.path(), 1);
        assert!(counts == (1, 0) && log.contains(reason), "{log}");
        assert_eq!(run_anew(folder.path(), 1).0, (0, 1));
    }
}

#[test]
fn the_least_recently_used_entries_go_and_other_files_stay() {
    let folder = TempDir::new().unwrap();
    (1..=2).for_each(|value| drop(run_anew(folder.path(), value)));
    let (old, long_ago) = (entries(folder.path()), SystemTime::now() - Duration::from_secs(1_000_000));
    let stranger = folder.path().join("programs/thesis.txt");
    fs::write(&stranger, vec![0; 1 << 20]).unwrap();
    for file in old.iter().chain([&stranger]) {
        fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    }
    let device = cached_in(folder.path());
    device.configure_cache(|cache| cache.disk_limit = old[0].metadata().unwrap().len() * 5 / 2);
    run_mark(&device, 1);
    run_mark(&device, 3);
    device.flush_cache();
    assert!(entries(folder.path()).len() == 2 && stranger.exists());
    assert_eq!([1, 3, 2].map(|value| run_anew(folder.path(), value).0), [(0, 1), (0, 1), (1, 0)]);
}

#[test]
fn a_folder_that_cannot_be_used_gives_one_warning() {
    let parent = TempDir::new().unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut folders = vec![parent.path().join("a file/cache")];
    fs::write(parent.path().join("a file"), "").unwrap();
    #[cfg(unix)]
    {
        let open_to_all = parent.path().join("programs");
        fs::create_dir(&open_to_all).unwrap();
        fs::set_permissions(open_to_all, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
        folders.push(parent.path().into());
    }
    for folder in folders {
        let device = cached_in(&folder);
        let log = logs_of(|| [1, 2, 1].into_iter().for_each(|value| run_mark(&device, value)));
        device.flush_cache();
        assert_eq!((log.matches("WARN").count(), device.cache_stats().compiles), (1, 2), "{log}");
        assert!(entries(&folder).is_empty());
    }
}

#[test]
fn a_store_that_fails_gives_one_warning_and_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    (1..=2).for_each(|value| drop(run_anew(folder.path(), value)));
    // As on a full disk, the folder is fine until the entry is written.
    for entry in entries(folder.path()) {
        fs::remove_file(&entry).and_then(|()| fs::create_dir(&entry)).unwrap();
    }
    let device = cached_in(folder.path());
    let log = logs_of(|| {
        (1..=2).for_each(|value| run_mark(&device, value));
        device.flush_cache();
    });
    assert_eq!(log.matches("WARN").count(), 1, "{log}");
    assert_eq!(fs::read_dir(folder.path().join("programs")).unwrap().count(), 2);
}
