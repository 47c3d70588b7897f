//! The tokens that the device's compiler is sure to see, before their macros are expanded.
//!
//! A line under a condition that only the driver can settle is left out, so whatever is concluded from these
//! tokens holds on every driver.

use std::ops::Range;
use std::sync::Arc;

use cl_syntax::lexer;
use cl_syntax::names::{is_identifier, split_word, words};

use super::includes::Includer;
use super::tracker::{Macro, Predefined, Reach, Tracker};
use crate::info::DeviceInfo;

pub(in crate::source) struct Token {
    pub text: String,
    /// What it expands to, if it is a macro. A macro with parameters stays as it is.
    pub expansion: Option<String>,
    /// The user's file that it was copied from.
    pub file: Option<Arc<str>>,
    /// Where its line starts in the text.
    offset: usize,
}

impl Token {
    pub fn expanded(&self) -> &str {
        self.expansion.as_deref().unwrap_or(&self.text)
    }
}

pub(in crate::source) struct LiveCode {
    tokens: Vec<Token>,
    /// Each condition, with where its line starts. That of a computed include names its macros too.
    conditions: Vec<(usize, String)>,
}

impl LiveCode {
    pub fn read(includer: &Includer, flags: &str, device: &DeviceInfo) -> Self {
        let mut tracker = Tracker::new(Predefined::Reserved, flags);
        device.extensions.iter().for_each(|name| tracker.presume(name, Macro::DefinedSomehow));
        let mut code = Self { tokens: Vec::new(), conditions: Vec::new() };
        for line in lexer::lines(includer.out.as_str()) {
            let offset = line.span.start;
            if let Some((keyword, rest)) = line.directive().map(split_word) {
                if keyword == "ifndef" && includer.is_guard(rest.trim()) {
                    tracker.presume(rest.trim(), Macro::Undefined);
                }
                if keyword.starts_with("if") || keyword.starts_with("elif") {
                    code.conditions.push((offset, rest.replace("clrt_choice_", "")));
                }
                tracker.read(&line);
            } else if tracker.reach() == Reach::Surely {
                let file = includer.out.copied_from(line.rows.start).map(|place| place.file);
                code.tokens.extend(lexer::tokens(&line.code).map(|text| {
                    let is_macro = is_identifier(text) && tracker.state(text).is_defined() == Some(true);
                    let expansion = is_macro.then(|| tracker.expanded(text).unwrap_or_default());
                    Token { text: text.to_owned(), expansion, file: file.clone(), offset }
                }));
            }
        }
        code
    }

    pub fn tokens_in(&self, bytes: &Range<usize>) -> &[Token] {
        let index = |offset| self.tokens.partition_point(|token| token.offset < offset);
        &self.tokens[index(bytes.start)..index(bytes.end)]
    }

    /// Whether a condition within these bytes names the macro.
    pub fn tests(&self, bytes: &Range<usize>, name: &str) -> bool {
        let mut conditions = self.conditions.iter().filter(|(offset, _)| bytes.contains(offset));
        conditions.any(|(_, condition)| words(condition).any(|word| word == name))
    }
}
