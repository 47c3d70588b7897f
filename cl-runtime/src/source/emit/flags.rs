//! Puts a program's compiler flags together.
//!
//! The result is part of the key of stored binaries, so its order and spacing must not change.

use super::plan::Plan;
use crate::error::{Error, Result};

/// The flags of the components and the program, with those that the device needs.
pub(super) fn assemble(plan: &Plan) -> Result<String> {
    let mut flags: Vec<&str> = Vec::new();
    for given in plan.sources().flat_map(|source| &source.flags) {
        if let Some(problem) = problem_with(given) {
            return Err(Error::declaration(
                format_args!("the flags {given:?} of {}", plan.source.label),
                problem,
            ));
        }
        if !flags.contains(&given.trim()) {
            flags.push(given.trim());
        }
    }
    if !flags.iter().any(|flags| flags.contains("-cl-std=")) {
        flags.insert(0, default_language(plan));
    }
    let quirks = plan.device.quirks();
    if quirks.needs_image_feature_macro && flags.contains(&"-cl-std=CL1.2") {
        flags.push("-D__opencl_c_images");
    }
    if quirks.miscompiles_misaligned_doubles
        && let Some(packed) = plan.types.named.iter().find(|layout| layout.misaligns_doubles(usize::MAX))
    {
        tracing::warn!(
            program = plan.source.label,
            "NVIDIA's optimiser mixes up the lanes of a misaligned vector of f64, so it is turned off; \
             in `{packed}`, use an array or remove the packing"
        );
        flags.push("-cl-opt-disable");
    }
    Ok(flags.join(" ").replace(char::is_whitespace, " "))
}

fn problem_with(flags: &str) -> Option<&'static str> {
    let reads_files = |flag: &str| ["-I", "-include", "-isystem"].iter().any(|form| flag.starts_with(form));
    if flags.contains('\0') {
        Some("they hold a NUL character")
    } else if flags.split_whitespace().any(reads_files) {
        Some("the cache would not see those files; use include_dir")
    } else {
        None
    }
}

/// Only 1.2 works on every driver, but it forbids pointers inside a kernel's arguments.
fn default_language(plan: &Plan) -> &'static str {
    match plan.device.opencl_version.0 {
        2 if plan.types.has_pointers => "-cl-std=CL2.0",
        3.. if plan.types.has_pointers => "-cl-std=CL3.0",
        _ => "-cl-std=CL1.2",
    }
}
