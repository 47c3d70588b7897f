//! The `cl-runtime` command, run as a process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use cl_runtime::Bundle;
use cl_runtime::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

kernel_variant! {
    struct Mark { value: u32 = 0 }
    unsafe extern "OpenCL" {
        safe fn mark(out: &mut [u32]) { "if (out_len > 0) out[0] = VALUE;" }
    }
}

fn command(cache: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl-runtime"));
    command.args(arguments).env("CL_RUNTIME_CACHE_DIR", cache).env_remove("CL_RUNTIME_CACHE");
    command
}

/// Whether it succeeded, and all that it printed.
fn printed(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn text(cache: &Path, arguments: &[&str]) -> (bool, String) {
    printed(&mut command(cache, arguments))
}

fn json(cache: &Path, arguments: &[&str]) -> (bool, Value) {
    let output = command(cache, arguments).arg("--json").output().unwrap();
    (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
}

/// A cache of three entries, the bundle of the same programs, and the entries' files by `value`.
fn filled_cache() -> (TempDir, Bundle, Vec<PathBuf>) {
    let cache = tempfile::Builder::new().prefix("my caché ").tempdir().unwrap();
    let (device, mut bundle) = (Device::best().unwrap().separate(), Bundle::new());
    device.configure_cache(|config| config.directory = Some(cache.path().into()));
    (0..3).for_each(|value| bundle.add(&device, &Mark { value }).unwrap());
    device.flush_cache();
    let mut entries = json(cache.path(), &["cache", "list"]).1.as_array().unwrap().clone();
    entries.sort_by_key(|entry| entry["program"].to_string());
    let files: Vec<PathBuf> = entries.iter().map(|entry| entry["path"].as_str().unwrap().into()).collect();
    for (days, file) in (1..).zip(&files) {
        let used = SystemTime::now() - Duration::from_secs(days * 86_400);
        fs::File::options().write(true).open(file).unwrap().set_modified(used).unwrap();
    }
    (cache, bundle, files)
}

#[test]
fn devices_lists_limits_and_marks_the_default() {
    let (cache, best) = (TempDir::new().unwrap(), Device::best().unwrap());
    let (succeeded, devices) = json(cache.path(), &["devices"]);
    let default = devices.as_array().unwrap().iter().find(|device| device["default"] == true).unwrap();
    assert!(succeeded);
    assert_eq!(default["max_work_group_size"], best.info().max_work_group_size);
    assert!(text(cache.path(), &["devices"]).1.contains(&format!("{} (default)", best.info().name)));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_says_what_to_install_when_there_are_none() {
    let empty = TempDir::new().unwrap();
    let mut devices = command(empty.path(), &["devices"]);
    let (succeeded, message) =
        printed(devices.env("OCL_ICD_VENDORS", empty.path()).env_remove("OCL_ICD_FILENAMES"));
    assert!(!succeeded && message.contains("apt install pocl-opencl-icd"), "{message}");
}

#[test]
fn entries_and_bundles_are_listed_shown_and_verified() {
    let (cache, bundle, files) = filled_cache();
    let cache = cache.path();
    let listed = json(cache, &["cache", "list"]).1;
    assert_eq!([&listed[0]["program"], &listed[2]["program"]], ["Mark(value=0)", "Mark(value=2)"]);
    assert!(text(cache, &["cache", "list"]).1.contains("3 days ago"));
    assert_eq!(json(cache, &["cache", "show"]).1["entries"], 3);
    let id = &listed[1]["id"].as_str().unwrap()[..8];
    assert_eq!(json(cache, &["cache", "show", id]), (true, listed[1].clone()));
    assert!(text(cache, &["cache", "show", "zz"]).1.contains("0 entries have an id"));

    assert_eq!(text(cache, &["cache", "verify"]), (true, "3 entries checked, 0 unusable\n".to_owned()));
    fs::write(&files[1], &fs::read(&files[1]).unwrap()[..100]).unwrap();
    let (succeeded, verified) = json(cache, &["cache", "verify"]);
    assert_eq!((succeeded, &verified["damaged"][0]["id"]), (false, &listed[1]["id"]));
    assert!(text(cache, &["cache", "list"]).1.contains("(unreadable)"));

    let file = cache.join("marks.bundle");
    bundle.save(&file).unwrap();
    assert_eq!(
        json(cache, &["bundle", "show", file.to_str().unwrap()]).1["programs"][2]["program"],
        "Mark(value=2)"
    );
    let (succeeded, refusal) = json(cache, &["bundle", "show", files[1].to_str().unwrap()]);
    assert!(!succeeded && refusal["error"].as_str().unwrap().contains("checksum"));
}

#[test]
fn prune_and_clear_remove_the_oldest_entries_and_nothing_else() {
    let (cache, _, files) = filled_cache();
    let (cache, strangers) =
        (cache.path(), ["notes.txt", "model.bin"].map(|name| files[0].with_file_name(name)));
    strangers.iter().for_each(|stranger| fs::write(stranger, "keep me").unwrap());
    let all_but_one_byte = (json(cache, &["cache", "show"]).1["bytes"].as_u64().unwrap() - 1).to_string();
    assert_eq!(json(cache, &["cache", "prune", "--max-size", "1.5 GiB"]).1["removed"], 0);
    assert!(text(cache, &["cache", "prune", "--max-size", "lots"]).1.contains("such as 4096"));
    assert_eq!(json(cache, &["cache", "prune", "--max-size", &all_but_one_byte]).1["removed"], 1);
    assert_eq!(files.iter().map(|file| file.exists()).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(json(cache, &["cache", "clear"]).1["removed"], 2);
    assert!(strangers.iter().all(|stranger| stranger.exists()));
}

#[test]
fn a_missing_cache_is_empty_and_is_not_created() {
    let parent = TempDir::new().unwrap();
    let cache = parent.path().join("missing");
    assert_eq!(text(&cache, &["cache", "list"]), (true, "the cache is empty\n".to_owned()));
    assert_eq!(json(&cache, &["cache", "clear"]).1["removed"], 0);
    assert!(!cache.exists());
}

/// Tunes `Mark` for a size, into `file` or else into `cache`.
fn tune(cache: &Path, file: Option<&Path>, size: usize) {
    let device = Device::best().unwrap().separate();
    device.configure_cache(|config| config.directory = Some(cache.into()));
    let mut out = device.queue().unwrap().zeros(1).unwrap();
    let tuner = file.into_iter().fold(Tuner::new(&device, Mark { value: 7 }, size), Tuner::file);
    tuner.run(&mut out, |mark, queue, _, out| mark.mark(queue, 1, out)).unwrap();
}

#[test]
fn tuning_results_are_listed_and_cleared() {
    let cache = TempDir::new().unwrap();
    let cache = cache.path();
    assert_eq!(text(cache, &["tuning", "list"]), (true, "there are no tuning results\n".to_owned()));
    [10, 20].into_iter().for_each(|size| tune(cache, None, size));
    assert!(text(cache, &["cache", "clear"]).0);

    let (succeeded, listed) = json(cache, &["tuning", "list"]);
    let second = &listed["results"][1];
    assert!(succeeded && second["ms"].as_f64().unwrap() > 0.0 && second["finished"] == true);
    assert_eq!([&second["family"], &second["winner"]], ["Mark", "value=7"]);
    assert_eq!([&second["size"][0], &second["trials"]], [20, 1]);
    let table = text(cache, &["tuning", "list", "Mark"]).1;
    assert!(table.lines().count() == 3 && table.ends_with("value=7\n"), "{table}");

    assert_eq!(json(cache, &["tuning", "clear", "Mar"]).1["removed"], 0);
    assert_eq!(text(cache, &["tuning", "clear"]), (true, "removed 2 searches\n".to_owned()));
    assert_eq!(cache.join("tuning").read_dir().unwrap().count(), 0);
}

#[test]
fn tuning_clear_leaves_unreadable_files_and_empties_a_named_one() {
    let cache = TempDir::new().unwrap();
    let (cache, named) = (cache.path(), cache.path().join("shipped.json"));
    tune(cache, None, 10);
    tune(cache, Some(&named), 10);
    let newer = cache.join("tuning/newer.json");
    fs::write(&newer, r#"{"format": "cl-runtime tuning", "version": 9}"#).unwrap();

    let (succeeded, listed) = text(cache, &["tuning", "list"]);
    assert!(!succeeded && listed.contains("value=7") && listed.contains("format version 9"), "{listed}");
    let (succeeded, cleared) = json(cache, &["tuning", "clear"]);
    assert!(!succeeded && cleared["removed"] == 1 && cleared["errors"][0].is_string() && newer.exists());

    let on_named = |verb| json(cache, &["tuning", verb, "--file", named.to_str().unwrap()]);
    assert_eq!(on_named("clear").1["removed"], 1);
    assert_eq!(on_named("list"), (true, serde_json::json!({ "results": [], "errors": [] })));
    fs::remove_file(&named).unwrap();
    assert!(on_named("list").1["error"].as_str().unwrap().contains("shipped.json"));
}
