//! The file of results: its format, and what happens when it cannot be read or written.

use std::fs;
use std::time::Duration;

use cl_runtime::Error;
use cl_runtime::prelude::*;
use cl_runtime::tune::Outcome;
use serde_json::Value;

use crate::support::*;

/// Never edit or regenerate it: every release must read what the first one wrote.
const VERSION_1: &str = include_str!("version-1.json");

fn results(text: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(text).unwrap()["results"].as_array().unwrap().clone()
}

#[test]
fn a_file_of_version_1_opens_and_keeps_its_results() {
    let (_folder, path) = results_file();
    fs::write(&path, VERSION_1).unwrap();
    let (tuning, _) = run_watched(tuner(&path, LEN).max_trials(1));
    let rewritten = results(&fs::read_to_string(&path).unwrap());
    assert_eq!((tuning.trials.len(), &rewritten[..2]), (1, &results(VERSION_1)[..]));

    // The sample as if it were from this device.
    let (sample, own) = (&rewritten[0], &rewritten[2]);
    let places = ["/source", "/problem/platform", "/problem/device", "/problem/driver"];
    let text = places.iter().fold(VERSION_1.to_owned(), |text, place| {
        text.replace(&sample.pointer(place).unwrap().to_string(), &own.pointer(place).unwrap().to_string())
    });
    fs::write(&path, text).unwrap();
    let (tuning, added) = run_watched(tuner(&path, LEN).max_trials(4));
    assert_eq!((added, tuning.winner.idle, tuning.time), (vec![], 1, Duration::from_nanos(12_345)));
    assert!(matches!(tuning.trials[2].outcome, Outcome::Wrong(_)));
    assert!(matches!(tuning.trials[3].outcome, Outcome::Failed(_)));
    let (tuning, added) = run_watched(tuner(&path, 48).max_trials(2));
    assert_eq!((tuning.trials.len(), added), (2, vec![Grow::default().with_idle(4)]));
}

#[test]
fn a_damaged_newer_or_foreign_file_is_an_error_and_is_left_alone() {
    let (folder, path) = results_file();
    let newer = r#"{"format": "cl-runtime tuning", "version": 2, "results": {"new": "shape"}}"#;
    let cases = [
        (Vec::new(), "damaged"),
        (VERSION_1[..VERSION_1.len() / 2].into(), "damaged"),
        (vec![0xff; 99], "damaged"),
        (VERSION_1.replace("0.012345", "-1").into(), "not a time"),
        (VERSION_1.replace("0.012345", "1e300").into(), "not a time"),
        (VERSION_1.replace("\"finished\"", "\"note\": 1, \"finished\"").into(), "unknown field `note`"),
        (VERSION_1.replace("\"outcome\"", "\"note\": 1, \"outcome\"").into(), "unknown field `note`"),
        (br#"{"name": "a package"}"#.into(), "not a file of tuning results"),
        (newer.into(), "format version 2, but this release reads version 1"),
    ];
    for (bytes, expected) in cases {
        fs::write(&path, &bytes).unwrap();
        for error in [tuner(&path, LEN).lookup().unwrap_err(), run(tuner(&path, LEN)).unwrap_err()] {
            assert!(matches!(error, Error::File { .. }));
            assert_has(error, &["tuned.json", expected]);
        }
        assert_eq!((fs::read(&path).unwrap(), file_names(folder.path()).len()), (bytes, 1));
    }
}

#[test]
fn a_file_that_is_damaged_during_a_search_is_left_alone_too() {
    let (device, (_folder, path)) = (device(), results_file());
    let mut values = ramp(&device, LEN);
    let tuner = tuner(&path, LEN).on_progress(|_| fs::write(&path, "my notes").unwrap());
    assert_has(tuner.run(&mut values, Grow::launch).unwrap_err(), &["damaged"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
    assert_eq!(device.queue().unwrap().download(&values).unwrap()[1], 1);
}

#[test]
fn a_named_file_must_be_writable_but_the_cache_need_not_be() {
    let (folder, blocker) = results_file();
    fs::write(&blocker, "a file where a folder should be").unwrap();
    let unwritable =
        tuner(&blocker.join("x.json"), LEN).run(&mut ramp(&device(), LEN), |_, _, _, _| panic!("it ran"));
    assert_has(unwritable.unwrap_err(), &["x.json", "cannot be written"]);

    let device = device().separate();
    for directory in [Some(blocker.clone()), None] {
        device.configure_cache(|cache| cache.directory = directory);
        let tuner = || Tuner::new(&device, Grow::default(), LEN).fix("fault").filter(|grow| grow.idle == 5);
        assert_eq!(tuner().run(&mut ramp(&device, LEN), Grow::launch).unwrap().winner.idle, 5);
        assert_eq!((tuner().lookup().unwrap().idle, file_names(folder.path()).len()), (3, 1));
    }
}

#[test]
fn only_the_latest_searches_of_one_problem_are_kept() {
    let (folder, _) = results_file();
    let path = folder.path().join("a new folder/tuned.json");
    for second_size in 1..=6 {
        plant(tuner(&path, LEN).second_size(second_size), 0);
    }
    let kept = results(&fs::read_to_string(&path).unwrap());
    assert_eq!(kept.len(), 4);
    assert_has(&kept[0]["checks"], &["also at 3"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let (folder, path) = results_file();
    let link = folder.path().join("link.json");
    fs::write(&path, VERSION_1).unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let winner = plant(tuner(&link, LEN), 5);
    assert!(link.is_symlink());
    assert_eq!(tuner(&path, LEN).lookup().unwrap(), winner);
}
