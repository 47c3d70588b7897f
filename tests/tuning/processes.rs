//! Searches that are killed, and searches that run side by side.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use crate::support::*;

/// Starts this program again, to run `child`.
fn spawn(path: &Path, len: usize, stalls_at: Option<u32>) -> Child {
    let mut command = crate::shared::this_program();
    command.args(["--exact", "processes::child", "--ignored", "--nocapture"]).stdout(Stdio::piped());
    command.env("TUNING_FILE", path).env("TUNING_LEN", len.to_string());
    command.env("TUNING_STALLS_AT", stalls_at.map(|idle| idle.to_string()).unwrap_or_default());
    command.spawn().unwrap()
}

#[test]
#[ignore = "the other tests here run it as a process"]
fn child() {
    let variable = |name| std::env::var(name).ok();
    let Some(path) = variable("TUNING_FILE") else { return };
    let len = variable("TUNING_LEN").unwrap().parse().unwrap();
    let stalls_at = variable("TUNING_STALLS_AT").unwrap().parse().ok();
    let tuner = tuner(path.as_ref(), len).on_progress(|_| println!("one trial"));
    let tuning = tuner.run(&mut ramp(&device(), LEN), |grow, queue, len, values| {
        if Some(grow.idle) == stalls_at {
            println!("stalled");
            std::thread::sleep(std::time::Duration::from_secs(120));
        }
        grow.launch(queue, len, values)
    });
    assert_eq!(tuning.unwrap().trials.len(), 6);
}

/// Kills a search while it runs the variant with this `idle`.
fn kill_at(path: &Path, idle: u32) {
    let mut child = spawn(path, LEN, Some(idle));
    let has_stalled =
        BufReader::new(child.stdout.take().unwrap()).lines().any(|line| line.unwrap().ends_with("stalled"));
    child.kill().unwrap();
    assert!(has_stalled && !child.wait().unwrap().success());
}

fn idles(variants: &[Grow]) -> Vec<u32> {
    variants.iter().map(|grow| grow.idle).collect()
}

#[test]
fn a_killed_search_resumes_where_it_was() {
    let (folder, path) = results_file();
    kill_at(&path, 2);
    assert_eq!(tuner(&path, LEN).lookup().unwrap(), Grow::default(), "an unfinished search has no winner");

    let (tuning, added) = run_watched(tuner(&path, LEN));
    assert_eq!(idles(&added), [2, 4, 5]);
    assert_eq!(tuning.trials.iter().filter_map(|trial| trial.time()).count(), 6);
    assert_eq!(file_names(folder.path()), ["tuned.json"], "no lock is left");
}

#[test]
fn a_variant_that_ends_the_process_twice_is_skipped() {
    let (_folder, path) = results_file();
    kill_at(&path, 2);
    kill_at(&path, 2);
    let (tuning, added) = run_watched(tuner(&path, LEN));
    assert_eq!(idles(&added), [4, 5]);
    assert_has(problem(&tuning, &Grow::default().with_idle(2)), &["failed: the process ended twice"]);
}

#[test]
fn processes_share_a_file_and_search_each_problem_once() {
    let (folder, path) = results_file();
    let children = [32, 32, 64, 64, LEN].map(|len| spawn(&path, len, None));
    let outputs = children.map(|child| child.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()), "{outputs:?}");
    let trials =
        outputs.iter().map(|output| String::from_utf8_lossy(&output.stdout).matches("one trial").count());
    assert_eq!(trials.sum::<usize>(), 3 * 6);
    for len in [32, 64, LEN] {
        assert_eq!(run_watched(tuner(&path, len)).1, []);
    }
    assert_eq!(file_names(folder.path()), ["tuned.json"]);
}
