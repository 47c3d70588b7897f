//! A fault names the calls that led to it.

use cl_runtime::Error;
use cl_runtime::prelude::*;

use crate::support::queue;

#[device]
fn look_up(table: &[u32], index: u32) -> u32 {
    table[index as usize] // fault
}

/// Its closure has it inlined.
#[device]
fn changed(table: &[u32], index: u32, change: impl Fn(u32) -> u32) -> u32 {
    change(look_up(table, index)) // changed
}

#[device]
fn both(table: &[u32], first: u32, second: u32) -> u32 {
    let found = look_up(table, first); // first
    found + changed(table, second, |found| found + 1) // second
}

#[kernel]
fn deep(table: &[u32], indices: [u32; 4], out: &mut u32) {
    *out = both(table, indices[0], indices[1]); // early
    *out += both(table, indices[2], indices[3]); // late
}

fn line_marked(mark: &str) -> u32 {
    let mut lines = (1..).zip(include_str!("backtraces.rs").lines());
    lines.find(|(_, line)| line.ends_with(&format!("// {mark}"))).unwrap().0
}

#[test]
fn a_fault_in_a_helper_names_its_callers_and_the_kernel_once() {
    let queue = queue();
    let (table, mut out) = (queue.zeros(2).unwrap(), queue.zeros(1).unwrap());
    let routes: [&[&str]; 4] = [
        &["first", "early"],
        &["changed", "second", "early"],
        &["first", "late"],
        &["changed", "second", "late"],
    ];
    for (wrong, marks) in routes.into_iter().enumerate() {
        deep(&queue, 1, &table, std::array::from_fn(|at| if at == wrong { 9 } else { 0 }), &mut out).unwrap();
        let Err(Error::Fault(fault)) = queue.finish() else { panic!("index {wrong} is out of bounds") };
        let lines = Vec::from_iter(marks.iter().map(|mark| line_marked(mark)));
        assert_eq!(fault.line, line_marked("fault"));
        assert_eq!(Vec::from_iter(fault.called_from.iter().map(|(_, line)| *line)), lines);
        let text = fault.to_string();
        assert!(text.starts_with("kernel `deep` faulted at"), "{text}");
        assert!(text.ends_with(&format!("\n  called from {}:{}", file!(), lines[lines.len() - 1])), "{text}");
    }
}
