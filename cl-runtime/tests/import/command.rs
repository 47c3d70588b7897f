//! A folder of a user's, and the command run in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my kernel café ").tempdir().unwrap())
    }

    /// A project whose `a.cl` holds this code.
    pub fn with(code: impl AsRef<[u8]>) -> Self {
        let project = Self::new();
        project.add("a.cl", code);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn add(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cl-runtime"));
        command.current_dir(self.0.path()).arg("import").args(arguments.split_whitespace());
        command
    }

    /// All that it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        printed(&mut self.command(arguments), true)
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str) -> String {
        printed(&mut self.command(arguments), false)
    }

    /// Imports `a.cl`, and returns what was printed and what was written.
    #[track_caller]
    pub fn import(&self, more: &str) -> (String, String) {
        (self.succeeds(&format!("a.cl --name A --out a.rs {more}")), self.read("a.rs"))
    }
}

#[track_caller]
pub fn printed(command: &mut Command, succeeds: bool) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), succeeds, "{text}");
    assert!(!text.contains("panicked"), "{text}");
    text
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
