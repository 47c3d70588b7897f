//! Mistakes that do not compile, with their messages.
//!
//! The folders of `tests/ui` have a file for each message of the macros. The files beside them show that several
//! mistakes are reported together, and what Rust itself refuses. One `cargo check` goes through them all.

mod support;

/// The compiler whose wording the `.stderr` files have.
const COMPILER: &str = "rustc 1.95.";

#[test]
fn each_mistake_gets_its_message() {
    let version = std::process::Command::new("rustc").arg("--version").output().unwrap().stdout;
    if support::offers("messages", version.starts_with(COMPILER.as_bytes())) {
        trybuild::TestCases::new().compile_fail("tests/ui/**/*.rs");
    }
}
