//! Builds from source or from a binary, and explains a failure.

use super::context::Context;
use super::kernel::Kernel;
use super::line_directives;
use super::program::Program;
use super::ptx;
use super::status::refusal;
use super::warp_groups;
use crate::backend::descriptions::Refusal;
use crate::backend::interface::{Compile, Executable, Launch};
use crate::error::{Error, Result, Severity};
use crate::info::DeviceInfo;
use crate::source::{Rebuild, Rendered, log};

impl Compile<Program> for Context {
    fn compile(&self, rendered: &Rendered, device: &DeviceInfo) -> Result<Program> {
        let program = from_source(self, device, rendered)?;
        if !device.driver_quirks().assembles_ptx {
            return Ok(program);
        }
        let binary = program.binary().map_err(|error| during_build(error, rendered))?;
        let Some(text) = ptx::mended(&binary) else { return Ok(program) };
        // SAFETY: it is PTX.
        unsafe { Program::of_binary(self, &text, &rendered.flags) }
            .map_err(|error| during_build(error, rendered))
    }

    unsafe fn load(&self, binary: &[u8], rendered: &Rendered) -> Result<Program> {
        // A stored binary may be from a release that did not mend it.
        let mended = ptx::mended(binary);
        // SAFETY: the caller's promise.
        let program =
            unsafe { Program::of_binary(self, mended.as_deref().unwrap_or(binary), &rendered.flags) }?;
        // Some drivers refuse a binary only when a kernel is made from it. Find out while compiling is still
        // an option.
        rendered.entries.iter().try_for_each(|entry| Kernel::new(&program, &entry.symbol).map(drop))?;
        Ok(program)
    }

    fn trial_build(&self, text: &str, flags: &str) -> String {
        let Ok(program) = Program::with_source(self, text) else { return String::new() };
        _ = program.build(flags);
        program.log().unwrap_or_default()
    }
}

fn from_source(context: &Context, device: &DeviceInfo, rendered: &Rendered) -> Result<Program> {
    if device.driver_quirks().is_simulator
        && std::env::var_os("OCLGRIND_INTERACTIVE").is_some_and(|on| on == "1")
    {
        return for_debugger(context, rendered).or_else(|_| as_generated(context, device, rendered));
    }
    let is_for_gdb = rendered.kernels.iter().any(|kernel| kernel.is_for_debugger());
    if (is_for_gdb || device.driver_quirks().reports_by_line_directives)
        && let Ok(program) = Program::with_source(context, &line_directives::added_to(rendered))
        && program.build(&rendered.flags).is_ok()
    {
        // The line map is for the source as it was generated, so that is built too if there are warnings to
        // log.
        if program.log().is_ok_and(|log| !log.trim().is_empty()) {
            as_generated(context, device, rendered)?;
        }
        return Ok(program);
    }
    if device.matrix_units().is_some_and(|units| units.asynchronous)
        && let Some(program) = warp_groups::build(context, rendered)
    {
        return Ok(program);
    }
    as_generated(context, device, rendered)
}

/// Oclgrind's debugger lists the text that it was given, so that has no `#line`. It refuses a kernel whose
/// labels have debug information, and the only way to leave that out is to leave out the variables' too.
fn for_debugger(context: &Context, rendered: &Rendered) -> Result<Program> {
    let text = rendered.text.compiler_input();
    let has_labels = cl_syntax::names::words(&text).any(|word| word == "goto");
    let lines_only = if has_labels { " -debug-info-kind=line-tables-only" } else { "" };
    let program = Program::with_source(context, &text)?;
    program.build(&format!("{}{lines_only}", rendered.flags)).map(|()| program)
}

fn as_generated(context: &Context, device: &DeviceInfo, rendered: &Rendered) -> Result<Program> {
    let mut program = Program::with_source(context, &rendered.text.compiler_input())
        .map_err(|error| during_build(error, rendered))?;
    let outcome = program.build(&rendered.flags);
    let log = program.log().unwrap_or_default();
    if let Err(error) = outcome {
        return Err(explain(error, log, device, rendered, &|text| {
            context.trial_build(text, &rendered.flags)
        }));
    }
    let mut warnings = log::diagnostics(&log, &rendered.text);
    warnings.retain(|diagnostic| diagnostic.severity == Severity::Warning);
    for warning in &warnings {
        tracing::warn!(program = rendered.label, "{warning}");
    }
    if device.driver_quirks().aborts_on_binary_during_launch {
        program = program.with_binary_apart_from_launches();
    }
    Ok(program)
}

fn during_build(error: Error, rendered: &Rendered) -> Error {
    error.during(format_args!("building {}", rendered.label))
}

/// The most telling error for a failed build: a missing feature, a limit, or else the compiler's own
/// messages.
fn explain(
    error: Error,
    log: String,
    device: &DeviceInfo,
    rendered: &Rendered,
    rebuild: Rebuild<'_>,
) -> Error {
    let diagnostics = rendered.explain_failure(&log, rebuild);
    let log = match refusal(&error) {
        Some(Refusal::Code) => log,
        Some(Refusal::Flags) => format!("the driver refuses the flags `{}`\n{log}", rendered.flags),
        _ if log.trim().is_empty() => return during_build(error, rendered),
        _ => format!("{error}\n{log}"),
    };
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    if let Some((feature, place)) =
        errors.find_map(|error| Some((missing_feature(&error.message, device)?, error)))
    {
        return device
            .unsupported(format_args!("{}, at {}:{},", rendered.label, place.file, place.line), feature);
    }
    let limit = device.local_array_limit();
    let subject = || format!("{}: local memory, in bytes,", rendered.label);
    if let Err(error) = Error::check_limit(local_memory_asked(&log).unwrap_or(0), limit, subject) {
        return error;
    }
    Error::build(
        rendered.label.clone(),
        device.name.clone(),
        diagnostics,
        log,
        rendered.text.as_str().to_owned(),
    )
}

/// The feature behind an error in code that uses halves or doubles without any parameter saying so.
fn missing_feature(message: &str, device: &DeviceInfo) -> Option<&'static str> {
    let is_about_halves = message.contains("cl_khr_fp16")
        || message.contains("type 'half") && !message.contains("incompatible")
        || message.contains("half' is not allowed")
        || message.contains("undeclared identifier 'half");
    if !device.fp16 && is_about_halves {
        Some("f16 arithmetic (cl_khr_fp16)")
    } else if !device.fp64 && message.contains("cl_khr_fp64") {
        Some("f64 (cl_khr_fp64)")
    } else {
        None
    }
}

/// Reads NVIDIA's `uses too much shared data (0x10000 bytes, 0xc000 max)`.
fn local_memory_asked(log: &str) -> Option<u64> {
    let digits = log.split_once("uses too much shared data (0x")?.1.split_once(' ')?.0;
    u64::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{Reading, Source};

    #[test]
    fn the_log_is_kept_whatever_code_the_driver_fails_with() {
        const INVALID_COMPILER_OPTIONS: i32 = -66;
        const INVALID_LINKER_OPTIONS: i32 = -67;
        const OUT_OF_RESOURCES: i32 = -5;
        let device = DeviceInfo::default();
        let rendered = Source::new("Flagged").flags("-bad").rendered(&device, Reading::Embedded).unwrap();
        let explained = |code, log: &str| {
            let error = Error::driver("clBuildProgram".to_owned(), code, String::new());
            explain(error, log.to_owned(), &device, &rendered, &|_| String::new())
        };
        for code in [INVALID_COMPILER_OPTIONS, INVALID_LINKER_OPTIONS] {
            let message = explained(code, "Invalid option: -bad").to_string();
            assert!(
                message.contains("refuses the flags") && message.contains("Invalid option: -bad"),
                "{message}"
            );
        }
        assert!(explained(OUT_OF_RESOURCES, "too many registers").to_string().contains("too many registers"));
        assert!(matches!(explained(OUT_OF_RESOURCES, ""), Error::Driver { .. }));
    }
}
