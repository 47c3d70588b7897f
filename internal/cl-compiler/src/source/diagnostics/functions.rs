//! Finds functions that the code declares and calls, but never defines.
//!
//! Linkers name such a function without a line, and Oclgrind only says that the calling kernel does not
//! exist. This reads the text as it stands, so it misses whatever a macro declares.

use std::collections::{HashMap, HashSet};

use cl_syntax::lexer;
use cl_syntax::names::is_identifier;

use super::text::Text;

pub(in crate::source) struct Functions {
    pub defined: HashSet<String>,
    /// Each with the line of its prototype in the generated source, counted from 1.
    pub undefined: Vec<(String, u32)>,
}

pub(in crate::source) fn advice(name: &str) -> String {
    format!("`{name}` is declared but never defined; add its body, or include the file that has it")
}

pub(in crate::source) fn scan(text: &Text) -> Functions {
    let (mut defined, mut declared, mut uses) = (HashSet::new(), Vec::new(), HashMap::<_, usize>::new());
    // The name before the last parameter list at file scope, with its row.
    let mut function: Option<(String, u32)> = None;
    let (mut depth, mut previous) = (0, String::new());
    for line in lexer::lines(text.as_str()) {
        for token in lexer::tokens(&line.code) {
            if depth > 0 || line.directive().is_some() {
                *uses.entry(token.to_owned()).or_default() += 1;
            }
            if line.directive().is_some() {
                continue;
            }
            match token {
                "(" if depth == 0 && is_identifier(&previous) && previous != "__attribute__" => {
                    function = Some((previous.clone(), line.rows.start));
                }
                "{" if depth == 0 => defined.extend(function.take().map(|(name, _)| name)),
                ";" if depth == 0 => declared.extend(function.take()),
                _ => {}
            }
            depth += i32::from("({".contains(token)) - i32::from(")}".contains(token));
            token.clone_into(&mut previous);
        }
    }
    let is_missing = |(name, row): &(String, u32)| {
        !defined.contains(name) && uses.contains_key(name) && text.copied_from(*row).is_some()
    };
    let undefined = declared.into_iter().filter(is_missing).map(|(name, row)| (name, row + 1)).collect();
    Functions { defined, undefined }
}
