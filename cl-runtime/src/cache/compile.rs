//! Builds from source, and explains a failure.

use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BINARY, CL_INVALID_BUILD_OPTIONS};

use crate::driver::{Context, Program};
use crate::error::{BuildError, Error, Result, Severity};
use crate::info::DeviceInfo;
use crate::source::{Rendered, log};

pub(super) fn from_source(context: &Context, device: &DeviceInfo, rendered: &Rendered) -> Result<Program> {
    let during = |error: Error| error.during(format_args!("building {}", rendered.label));
    let program = Program::with_source(context, rendered.text.as_str()).map_err(during)?;
    let outcome = program.build(&rendered.flags);
    let log = program.log().unwrap_or_default();
    let diagnostics = log::diagnostics(&log, &rendered.text);
    let Err(error) = outcome else {
        for warning in diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning) {
            tracing::warn!(program = rendered.label, "{warning}");
        }
        return Ok(if device.quirks().aborts_on_binary_during_launch {
            program.with_binary_apart_from_launches()
        } else {
            program
        });
    };
    let log = match error.driver_code() {
        // NVIDIA reports its assembler's complaints as an invalid binary.
        Some(CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BINARY) => log,
        Some(CL_INVALID_BUILD_OPTIONS) => format!("the driver refuses the flags `{}`\n{log}", rendered.flags),
        _ => return Err(during(error)),
    };
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    if let Some((feature, place)) =
        errors.find_map(|error| Some((missing_feature(&error.message, device)?, error)))
    {
        return Err(device
            .unsupported(format_args!("{}, at {}:{},", rendered.label, place.file, place.line), feature));
    }
    if let Some(requested) = local_memory_asked(&log) {
        Error::check_limit(requested, ("the device's local_mem_size", device.local_mem_size), || {
            format!("{}: local memory, in bytes,", rendered.label)
        })?;
    }
    Err(Error::Build(Box::new(BuildError {
        program: rendered.label.clone(),
        device: device.name.clone(),
        diagnostics,
        log,
        generated_source: rendered.text.as_str().to_owned(),
    })))
}

/// The feature behind an error in code that uses halves or doubles without any parameter saying so.
fn missing_feature(message: &str, device: &DeviceInfo) -> Option<&'static str> {
    let is_about_halves = message.contains("cl_khr_fp16")
        || message.contains("type 'half") && !message.contains("incompatible")
        || message.contains("half' is not allowed")
        || message.contains("undeclared identifier 'half");
    match () {
        _ if !device.fp16 && is_about_halves => Some("f16 arithmetic (cl_khr_fp16)"),
        _ if !device.fp64 && message.contains("cl_khr_fp64") => Some("f64 (cl_khr_fp64)"),
        _ => None,
    }
}

/// Reads NVIDIA's `uses too much shared data (0x10000 bytes, 0xc000 max)`.
fn local_memory_asked(log: &str) -> Option<u64> {
    let digits = log.split_once("uses too much shared data (0x")?.1.split_once(' ')?.0;
    u64::from_str_radix(digits, 16).ok()
}
