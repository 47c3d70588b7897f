//! What the code's directives say about its macros and headers.
//!
//! libclang shows only the branches that one parse took, but an option may be tested in any. So this reads
//! every directive of the files that were included, and evaluates none.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use cl_syntax::lexer::{self, Line};
use cl_syntax::names::{self, is_identifier, split_word};

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Directives {
    /// Every name that a condition tests.
    pub tested: BTreeMap<String, Tests>,
    /// The macros that the code defines, other than to give them a default.
    pub defined: HashSet<String>,
    /// The value of each macro that has `#ifndef NAME`, `#define NAME value` and `#endif` in a row.
    pub defaults: BTreeMap<String, String>,
    /// Every word of the code, and of the macros' texts.
    pub used: HashSet<String>,
    /// What follows each `#include`, with the file that holds it.
    pub includes: Vec<(PathBuf, String)>,
    /// The text of every `#define` that holds a quote or an angle, and so may name a header.
    pub quoting: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Tests {
    /// By `#ifdef` or `defined`.
    pub presence: bool,
    pub value: bool,
}

impl Directives {
    pub fn of(files: &[PathBuf]) -> Result<Self> {
        let (mut found, mut seen) = (Self::default(), HashSet::new());
        for file in files.iter().filter(|file| seen.insert(*file)) {
            let bytes = fs::read(file).map_err(|error| Error::io(file, error))?;
            let text = lexer::normalise(&String::from_utf8_lossy(&bytes));
            let lines: Vec<Line> = lexer::lines(&text).filter(|line| !line.code.is_empty()).collect();
            for (index, line) in lines.iter().enumerate() {
                let (keyword, rest) = directive(line);
                let (name, text) = split_word(rest);
                match keyword {
                    "" => found.note_words(&line.code),
                    "include" | "include_next" => found.includes.push((file.clone(), rest.to_owned())),
                    "ifdef" | "ifndef" | "elifdef" | "elifndef" => found.tests(name).presence = true,
                    "if" | "elif" => found.note_condition(rest),
                    "define" => found.note_define(name, text, gives_default(&lines, index, name)),
                    _ => {}
                }
            }
        }
        Ok(found)
    }

    fn tests(&mut self, name: &str) -> &mut Tests {
        self.tested.entry(name.to_owned()).or_default()
    }

    fn note_words(&mut self, code: &str) {
        for word in names::words(code) {
            if !self.used.contains(word) {
                self.used.insert(word.to_owned());
            }
        }
    }

    fn note_define(&mut self, name: &str, text: &str, is_default: bool) {
        self.note_words(text);
        if text.contains(['"', '<']) {
            self.quoting.push(text.to_owned());
        }
        if is_default && !text.starts_with('(') {
            self.defaults.entry(name.to_owned()).or_insert_with(|| text.trim().to_owned());
        } else {
            self.defined.insert(name.to_owned());
        }
    }

    fn note_condition(&mut self, condition: &str) {
        // Between single quotes there is a character, and no name.
        let condition: String = condition.split('\'').step_by(2).collect::<Vec<_>>().join(" ");
        let (mut rest, mut follows_defined) = (condition.as_str(), false);
        while let Some(start) = rest.find(names::is_identifier_char) {
            let (word, after) = split_word(&rest[start..]);
            rest = after;
            if std::mem::take(&mut follows_defined) {
                self.tests(word).presence = true;
            } else if word == "defined" {
                follows_defined = true;
            } else if word.starts_with("__has_") {
                rest = after.split_once(')').map_or("", |(_, after)| after);
            } else if is_identifier(word) && !after.trim_start().starts_with('(') {
                self.tests(word).value = true;
            }
        }
    }
}

/// A directive's keyword and the rest. Both are empty for a line of code.
fn directive(line: &Line) -> (&str, &str) {
    let (keyword, rest) = split_word(line.directive().unwrap_or_default());
    (keyword, rest.trim())
}

/// Whether the `#define` at `index` stands alone under a test for its own absence. An include guard has more
/// there.
fn gives_default(lines: &[Line], index: usize, name: &str) -> bool {
    let Some([before, _, after]) = index.checked_sub(1).and_then(|start| lines.get(start..start + 3)) else {
        return false;
    };
    let (keyword, condition) = directive(before);
    let condition = condition.replace([' ', '\t', '(', ')'], "");
    let tests_absence = match keyword {
        "ifndef" => condition == name,
        _ => keyword == "if" && condition.strip_prefix("!defined") == Some(name),
    };
    tests_absence && directive(after).0 == "endif"
}
