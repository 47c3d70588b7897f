//! Each pass alone, on a small program, with its result as printed IR.

mod analyses;
mod rewrites;
mod validation;

use crate::ir::builder::Kernel;
use crate::ir::{Program, validate};

/// Runs a pass, and compares the body of the kernel that it leaves with `expected`, whatever their
/// indentation.
#[track_caller]
fn assert_pass(kernel: Kernel, pass: impl FnOnce(&mut Program), expected: &str) {
    let mut program = kernel.program();
    validate(&program).expect("the test's own program");
    pass(&mut program);
    validate(&program).expect("the pass's result");
    let printed = program.to_string();
    let lines: Vec<&str> =
        printed.lines().skip_while(|line| !line.starts_with("kernel")).map(str::trim).collect();
    let expected: Vec<&str> = expected.trim().lines().map(str::trim).collect();
    assert!(lines[1..lines.len() - 1] == expected, "the pass left:\n{printed}");
}
