//! Adds the fix to those of a compiler's errors that come from this crate's conventions.

use crate::error::{Diagnostic, Severity};
use cl_syntax::names::split_word;

/// A note to follow `error`, if there is something to say. `source` is the generated source.
pub(in crate::source) fn hint(error: &Diagnostic, source: &str) -> Option<Diagnostic> {
    let message = &*error.message;
    let advice = if message.contains("undeclared identifier") || message.contains("is not defined") {
        let nearest = nearest_macro(message.split('\'').nth(1)?, source)?;
        (!message.contains("did you mean")).then(|| format!("did you mean `{nearest}`?"))?
    } else if message.contains("is ambiguous") || message.contains("greater rank") {
        let literal = macros(source).find(|name| name.ends_with("_LIT"))?;
        format!("a bare `0.5` is a double, and a bare `1` an int; write constants as `{literal}(0.5)`")
    } else {
        return None;
    };
    let note = Diagnostic { severity: Severity::Note, message: advice, ..error.clone() };
    (error.severity == Severity::Error).then_some(note)
}

fn macros(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| Some(split_word(line.strip_prefix("#define ")?).0))
}

/// Options are upper case in C, so case does not count.
fn nearest_macro<'a>(unknown: &str, source: &'a str) -> Option<&'a str> {
    let upper = unknown.to_uppercase();
    let distances = macros(source)
        .filter(|name| *name != unknown)
        .map(|name| (strsim::damerau_levenshtein(&upper, &name.to_uppercase()), name));
    distances.filter(|(distance, _)| *distance <= unknown.len() / 4).min().map(|(_, name)| name)
}
