//! Finds the preprocessor directives that matter to `#include`.
//!
//! It only reads: no condition is evaluated and no macro is expanded, so the result holds on every device.

use std::ops::Range;

use crate::lexer;
use crate::names::{is_identifier_char, split_word};

const HAS_INCLUDE: &str = "__has_include";

/// Where an include looks, in order.
#[derive(Clone, Copy)]
pub enum Search {
    /// Beside the including file, then in the folders.
    Quoted,
    /// In the folders, then beside the including file.
    Angled,
    /// In the folders after the one that holds the including file.
    Next,
}

pub struct Directive {
    /// Its bytes, with the line break that ends it.
    pub span: Range<usize>,
    /// Its physical lines, counted from 0.
    pub rows: Range<u32>,
    pub kind: Kind,
    /// The line's code, if it is a condition that asks whether a file exists.
    pub probe: Option<String>,
}

pub enum Kind {
    /// The text after `include`.
    Include(String),
    IncludeNext(String),
    /// The macro's name, and the text that follows it.
    Define(String, String),
    Undef(String),
    If,
    /// `#ifndef name`, `#define name`, and no `#else` before the `#endif` at index `end`.
    Guard {
        name: String,
        end: usize,
    },
    Else,
    Endif,
    PragmaOnce {
        /// Whether it is inside a conditional.
        is_conditional: bool,
    },
    PushMacro(String),
    PopMacro(String),
    /// `#line`, which would put some drivers' logs out of step with the line map.
    LineNumber,
}

/// The directives of normalised text, or the row of a comment that never ends.
pub fn scan(text: &str) -> Result<Vec<Directive>, u32> {
    let mut directives: Vec<Directive> = Vec::new();
    // For each open conditional: its index, and the macro whose absence it tests.
    let mut open: Vec<(usize, Option<String>)> = Vec::new();
    for line in lexer::lines(text) {
        if line.has_open_comment {
            return Err(line.rows.start);
        }
        let Some((keyword, rest)) = line.directive().map(split_word) else { continue };
        let (name, after_name) = split_word(rest.trim_start());
        let kind = match keyword {
            "include" | "import" => Kind::Include(rest.trim().to_owned()),
            "include_next" => Kind::IncludeNext(rest.trim().to_owned()),
            "define" => Kind::Define(name.to_owned(), after_name.to_owned()),
            "undef" => Kind::Undef(name.to_owned()),
            "if" | "ifdef" | "ifndef" => {
                open.push((directives.len(), absent_macro(keyword, rest)));
                Kind::If
            }
            "else" | "elif" | "elifdef" | "elifndef" => {
                if let Some((_, tested)) = open.last_mut() {
                    *tested = None;
                }
                Kind::Else
            }
            "endif" => {
                if let Some((start, Some(name))) = open.pop()
                    && let Some(Kind::Define(defined, _)) = directives.get(start + 1).map(|next| &next.kind)
                    && *defined == name
                {
                    directives[start].kind = Kind::Guard { name, end: directives.len() };
                }
                Kind::Endif
            }
            "pragma" => match (name, pushed_or_popped(after_name)) {
                ("once", _) => Kind::PragmaOnce { is_conditional: !open.is_empty() },
                ("push_macro", Some(name)) => Kind::PushMacro(name.to_owned()),
                ("pop_macro", Some(name)) => Kind::PopMacro(name.to_owned()),
                _ => continue,
            },
            "line" => Kind::LineNumber,
            _ if keyword.starts_with(|c: char| c.is_ascii_digit()) => Kind::LineNumber,
            _ => continue,
        };
        let probe = (matches!(keyword, "if" | "elif") && rest.contains(HAS_INCLUDE)).then_some(line.code);
        directives.push(Directive { span: line.span, rows: line.rows, kind, probe });
    }
    Ok(directives)
}

/// The `X` of the `("X")` that follows `push_macro` or `pop_macro`.
pub fn pushed_or_popped(argument: &str) -> Option<&str> {
    argument.split('"').nth(1)
}

/// The `X` of `#ifndef X` or `#if !defined(X)`.
fn absent_macro(keyword: &str, condition: &str) -> Option<String> {
    let name = match keyword {
        "ifndef" => condition,
        "if" => condition.trim_start().strip_prefix('!')?.trim_start().strip_prefix("defined")?,
        _ => return None,
    };
    let name = name.trim_matches([' ', '\t', '(', ')']);
    name.chars().all(is_identifier_char).then(|| name.to_owned())
}

/// The file that `"name"` or `<name>` names, and where that form looks for it.
pub fn header_name(operand: &str) -> Option<(&str, Search)> {
    match operand.split_at_checked(1)? {
        ("\"", rest) => Some((rest.split_once('"')?.0, Search::Quoted)),
        ("<", rest) => Some((rest.split_once('>')?.0, Search::Angled)),
        _ => None,
    }
}

/// A condition, with each `__has_include(operand)` replaced by what `answer` gives for the operand, if
/// anything.
pub fn answer_probes(condition: &str, mut answer: impl FnMut(&str) -> Option<String>) -> String {
    let mut parts = condition.split(HAS_INCLUDE);
    let mut answered = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match split_operand(part).and_then(|(operand, rest)| Some((answer(operand)?, rest))) {
            Some((answer, rest)) => answered += &format!(" {answer} {rest}"),
            None => answered += &format!("{HAS_INCLUDE}{part}"),
        }
    }
    answered
}

/// Splits `(operand) rest`. A header's name may hold parentheses that do not pair up.
fn split_operand(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('(')?.trim_start();
    let name_len = header_name(text).map_or(0, |(name, _)| name.len() + 2);
    let mut depth = 1;
    let close = text[name_len..].find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some((text[..name_len + close].trim_end(), &text[name_len + close + 1..]))
}

/// The macros that compiler flags define: each one's name, and the text that follows it.
pub fn flag_definitions(flags: &str) -> impl Iterator<Item = (&str, String)> {
    let mut words = flags.split_whitespace();
    std::iter::from_fn(move || {
        let attached = words.find_map(|word| word.strip_prefix("-D"))?;
        let definition = if attached.is_empty() { words.next()? } else { attached };
        let (head, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let (name, parameters) = split_word(head);
        Some((name, format!("{parameters} {value}")))
    })
}
