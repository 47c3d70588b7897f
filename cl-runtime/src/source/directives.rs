//! Finds the preprocessor directives that matter to `#include`.

use std::ops::Range;

use super::lexer;
use crate::types::names::is_identifier_char;

pub(super) struct Directive {
    pub span: Range<usize>,
    pub rows: Range<u32>,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// The text after `include`.
    Include(String),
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
    PragmaOnce,
    /// `#line`, which would put some drivers' logs out of step with the line map.
    LineNumber,
}

/// The directives of normalised text, or the row of a comment that never ends.
pub(super) fn scan(text: &str) -> Result<Vec<Directive>, u32> {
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
            "include" | "include_next" | "import" => Kind::Include(rest.trim().to_owned()),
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
            "pragma" if name == "once" => Kind::PragmaOnce,
            "line" => Kind::LineNumber,
            _ if keyword.starts_with(|c: char| c.is_ascii_digit()) => Kind::LineNumber,
            _ => continue,
        };
        directives.push(Directive { span: line.span, rows: line.rows, kind });
    }
    Ok(directives)
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_identifier_char(c)).unwrap_or(text.len()))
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

/// The file that `"name"` or `<name>` names, and whether it is the quoted form.
pub(super) fn header_name(operand: &str) -> Option<(&str, bool)> {
    match operand.split_at_checked(1)? {
        ("\"", rest) => Some((rest.split_once('"')?.0, true)),
        ("<", rest) => Some((rest.split_once('>')?.0, false)),
        _ => None,
    }
}
