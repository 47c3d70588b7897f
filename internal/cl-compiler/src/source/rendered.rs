//! A finished program, as the cache and the driver get it.

use cl_syntax::names::words;

use super::describe::kernel::Kernel;
use super::diagnostics::conflicts::{Prototype, Rebuild};
use super::diagnostics::text::Text;
use super::diagnostics::{functions, hints, log};
use super::emit::ingredients::Ingredients;
use super::entry::{Entry, Form};
use crate::error::{Diagnostic, Severity};

/// All that the driver is given, and what it takes to explain its answer.
pub struct Rendered {
    pub name: String,
    pub label: String,
    pub text: Text,
    pub flags: String,
    pub kernels: Vec<Kernel>,
    /// One for each kernel.
    pub entries: Vec<Entry>,
    pub(super) prototypes: Vec<Prototype>,
    /// The one form that its kernels are written in, if it is a [part](Self::part).
    pub(super) only: Option<Form>,
    /// Present in the whole text of a program that has Rust kernels.
    pub(super) ingredients: Option<Box<Ingredients>>,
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
        for diagnostic in self.diagnostics_of_failure(build_log) {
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
            let is_in_log = |name: &str| words(build_log).any(|word| word == name);
            let undefined =
                functions::scan(&self.text).undefined.into_iter().filter(|(name, _)| is_in_log(name));
            explained
                .extend(undefined.filter_map(|(name, line)| self.error_at(line, functions::advice(&name))));
        }
        explained
    }

    /// Older compilers let a call of an unknown function pass, and only their linker names it, with no line.
    fn diagnostics_of_failure(&self, build_log: &str) -> Vec<Diagnostic> {
        let mut diagnostics = log::diagnostics(build_log, &self.text);
        if diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            let first_use = |name: &str| {
                let (row, _) = (0..).zip(self.text.as_str().lines()).find(|(row, line)| {
                    words(line).any(|word| word == name) && self.text.copied_from(*row).is_some()
                })?;
                self.error_at(row + 1, format!("'{name}' is not defined"))
            };
            diagnostics
                .extend(words(build_log).filter(|word| hints::is_newer_name(word)).find_map(first_use));
        }
        diagnostics
    }

    /// An error of our own, at a line of the generated source.
    fn error_at(&self, line: u32, message: String) -> Option<Diagnostic> {
        let (place, text) = self.text.locate(line)?;
        let (file, text) = (place.file.to_string(), text.to_owned());
        Some(Diagnostic { severity: Severity::Error, message, file, line: place.line, text })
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

#[cfg(test)]
mod tests {
    use crate::info::DeviceInfo;
    use crate::source::describe::fragment::Fragment;
    use crate::source::describe::source::Source;
    use crate::source::preprocess::files::Reading;

    #[test]
    fn a_newer_function_that_only_the_linker_misses_gets_its_line_and_the_flag() {
        let code = Fragment::new("code.cl", "\nint sum(int x) { return work_group_reduce_add(x); }");
        let mut source = Source::new("p");
        source.fragments.push(code);
        let rendered = source.rendered(&DeviceInfo::default(), Reading::Embedded).unwrap();
        let log = "ptxas fatal   : Unresolved extern function 'work_group_reduce_add'";
        let explained = rendered.explain_failure(log, &|_| String::new());
        assert_eq!((&*explained[0].file, explained[0].line), ("code.cl", 2));
        assert!(explained[1].message.contains("-cl-std=CL2.0"), "{explained:?}");
    }
}
