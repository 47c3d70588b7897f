//! A finished program, as the cache and the driver get it.

use std::sync::Arc;

use super::describe::kernel::Kernel;
use super::diagnostics::conflicts::{Prototype, Rebuild};
use super::diagnostics::text::Text;
use super::diagnostics::{functions, hints, log};
use super::emit::log_format::Messages;
use crate::error::{Diagnostic, Severity};

/// All that the driver is given, and what it takes to explain its answer.
pub(crate) struct Rendered {
    pub name: String,
    pub label: String,
    pub text: Text,
    pub flags: String,
    pub kernels: Vec<Kernel>,
    /// One for each kernel.
    pub entries: Vec<Entry>,
    pub(super) prototypes: Vec<Prototype>,
}

/// What a launch must know about a kernel's C function, beyond its declaration.
#[derive(Clone)]
pub(crate) struct Entry {
    pub symbol: String,
    /// Present if the function takes the queue's log, because it can fault or print.
    pub messages: Option<Arc<Messages>>,
    /// Whether its items ask if their own launch has faulted, so that each launch needs a number.
    pub numbers_launches: bool,
    /// The most items in a group, if it has room for fewer than the device allows.
    pub largest_group: Option<usize>,
}

impl Entry {
    /// That of a kernel in C.
    pub fn plain(kernel: &Kernel) -> Self {
        Self { symbol: kernel.symbol(), messages: None, numbers_launches: false, largest_group: None }
    }
}

impl Rendered {
    /// Equal only for programs that build and launch alike. It means nothing outside this process.
    pub fn fingerprint(&self) -> [u128; 2] {
        let declarations = format!("{:?}", (&self.label, &self.flags, &self.kernels));
        let hash = blake3::Hasher::new()
            .update(declarations.as_bytes())
            .update(self.text.compiler_input().as_bytes())
            .finalize();
        bytemuck::cast(*hash.as_bytes())
    }

    /// The messages of a failed build, each error followed by what is known of its cause and its fix.
    pub fn explain_failure(&self, build_log: &str, rebuild: Rebuild<'_>) -> Vec<Diagnostic> {
        let mut explained = Vec::new();
        for diagnostic in log::diagnostics(build_log, &self.text) {
            let advice = if diagnostic.severity == Severity::Error {
                self.advice(&diagnostic, rebuild)
            } else {
                Vec::new()
            };
            let note = |message| Diagnostic { severity: Severity::Note, message, ..diagnostic.clone() };
            explained.push(diagnostic.clone());
            explained.extend(advice.into_iter().map(note));
        }
        if explained.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            let is_in_log = |name: &str| cl_syntax::names::words(build_log).any(|word| word == name);
            let undefined =
                functions::scan(&self.text).undefined.into_iter().filter(|(name, _)| is_in_log(name));
            explained.extend(undefined.filter_map(|(name, line)| {
                let (place, text) = self.text.locate(line)?;
                let (message, file, text) =
                    (functions::advice(&name), place.file.to_string(), text.to_owned());
                Some(Diagnostic { severity: Severity::Error, message, file, line: place.line, text })
            }));
        }
        explained
    }

    fn advice(&self, error: &Diagnostic, rebuild: Rebuild<'_>) -> Vec<String> {
        let conflicts =
            |kernel: &&Prototype| error.message.contains(&format!("conflicting types for '{}'", kernel.name));
        match self.prototypes.iter().find(conflicts) {
            Some(kernel) => kernel.differences(&self.text.compiler_input(), rebuild),
            None => Vec::from_iter(hints::hint(error, self.text.as_str(), &self.flags)),
        }
    }

    /// Why the driver says that a program which built has no such kernel.
    pub fn why_missing(&self, kernel: &Kernel) -> String {
        let functions = functions::scan(&self.text);
        let cause = functions.undefined.first().filter(|_| functions.defined.contains(&kernel.symbol()));
        match cause.and_then(|(name, line)| Some((name, self.text.locate(*line)?.0))) {
            Some((name, place)) => format!("at {place}, {}", functions::advice(name)),
            None if kernel.is_generated() => {
                "the driver refuses it; see whether it calls a function that has no body".to_owned()
            }
            None => "the code defines no `__kernel` of this name".to_owned(),
        }
    }
}
