//! Asks the compiler for a variant's warnings.
//!
//! The variant's own build cannot be relied on for them: a cached binary has no log, and some drivers keep
//! one only when a build fails. So the source is built once more, with `-Werror`, and that program is thrown
//! away.

use std::collections::HashMap;

use super::declared::{self, Declared};
use crate::backend::ops::*;
use crate::device::Device;
use crate::error::{Diagnostic, Error, Result, Severity};
use crate::source::{Reading, Rendered, log};

pub(super) struct Inspector<'a> {
    device: &'a Device,
    /// The log for each program so far, since variants that differ only on the host share theirs.
    logs: HashMap<[u128; 2], String>,
}

/// A program that drew warnings.
pub(super) struct Warned {
    pub warnings: Vec<Diagnostic>,
    rendered: Rendered,
    device: String,
    log: String,
}

impl<'a> Inspector<'a> {
    pub fn new(device: &'a Device) -> Self {
        Self { device, logs: HashMap::new() }
    }

    /// Those of the variant's forms that draw warnings. The variant must have built.
    pub fn inspect<V: Declared>(&mut self, variant: &V) -> Result<Vec<Warned>> {
        let (info, mut found) = (self.device.info(), Vec::new());
        for auto_is_constant in [false, true] {
            let source = declared::describe(variant, info, auto_is_constant);
            // One form may be ruled out, or be too large for the device.
            let Ok(rendered) = source.and_then(|source| source.rendered(info, Reading::Embedded)) else {
                continue;
            };
            let log = self.log_of(&rendered)?;
            let warnings = warnings_in(&log, &rendered);
            if !warnings.is_empty() {
                found.push(Warned { warnings, rendered, device: info.name.clone(), log });
            }
        }
        Ok(found)
    }

    fn log_of(&mut self, rendered: &Rendered) -> Result<String> {
        let context = self.device.context()?;
        let log = self.logs.entry(rendered.fingerprint()).or_insert_with(|| {
            // NVIDIA gives no log for a text that its own cache has seen.
            let text = format!("{}// {}\n", rendered.text.compiler_input(), fastrand::u64(..));
            let build = |flags: &str| context.trial_build(&text, flags);
            if self.device.info().driver_quirks().keeps_warnings_as_errors {
                return build(&rendered.flags);
            }
            let strict = build(&format!("{} -Werror", rendered.flags));
            // PoCL stops at the preprocessor's errors, which would hide the other warnings.
            if warnings_in(&strict, rendered).is_empty() {
                strict
            } else {
                strict + "\n" + &build(&rendered.flags)
            }
        });
        Ok(log.clone())
    }
}

/// The program builds, so every error in the log is a warning that `-Werror` raised.
fn warnings_in(build_log: &str, rendered: &Rendered) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for mut warning in log::diagnostics(build_log, &rendered.text) {
        let is_note = warning.severity == Severity::Note;
        warning.severity = Severity::Warning;
        warning.message = warning.message.replace("-Werror,", "");
        if !is_note && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

impl Warned {
    pub fn denied(self) -> Error {
        let deny = |mut warning: Diagnostic| {
            warning.severity = Severity::Error;
            warning.message += " (a denied warning)";
            warning
        };
        Error::build(
            self.rendered.label,
            self.device,
            self.warnings.into_iter().map(deny).collect(),
            self.log,
            self.rendered.text.into_string(),
        )
    }
}
