//! Starting this program again in a role, and reading what it prints.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Far longer than any role takes on a busy machine. It only turns a hang into a failure.
const HUNG_AFTER: Duration = Duration::from_secs(50);

pub fn child(role: &str, cache: &Path) -> Command {
    let mut command = crate::support::this_program();
    command.env("CL_TEST_ROLE", role).env("CL_RUNTIME_CACHE_DIR", cache).env_remove("CL_RUNTIME_CACHE");
    command.stdout(Stdio::piped());
    command
}

#[track_caller]
pub fn output(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}: {text}", output.status);
    text
}

#[track_caller]
pub fn run(command: &mut Command) -> String {
    output(command.spawn().unwrap())
}

/// Reads a child's lines up to one that has `words`.
pub fn wait_for(child: &mut Child, words: &str) {
    // Unbuffered, so that the later lines stay in the pipe.
    let mut lines = BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(words)), "the child never said `{words}`");
}

/// Starts a child that prints little and might hang, and returns it once it has ended.
#[track_caller]
pub fn await_end(command: &mut Command) -> Child {
    let (mut child, start) = (command.spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > HUNG_AFTER {
            child.kill().and_then(|()| child.wait()).unwrap();
            panic!("it hangs: {command:?}");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}
