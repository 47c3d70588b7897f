//! Refuses code that the device's compiler would accept, but with another meaning than the Rust side's.
//!
//! That is a second `#define` of an option, which only draws a warning, and a byte that is not UTF-8, which
//! would reach the device as three others. A line that is surely compiled fails the rendering. One that
//! depends on the driver's macros is given to the compiler as an `#error`, so that it counts only where it is
//! live.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use cl_syntax::directives::flag_definitions;
use cl_syntax::lexer::{self, Line};
use cl_syntax::names::split_word;

use super::condition;
use super::includes::Includer;
use super::tracker::{Macro, Predefined, Reach, Tracker};
use crate::error::{Error, Result};
use crate::source::describe::place::Place;

/// A macro whose value the Rust side relies on.
pub(in crate::source) struct Reliance {
    /// `None` if it relies on the macro being undefined.
    pub text: Option<String>,
    /// Such as "Blur sets the option `GROUP` to `64`".
    pub claim: String,
}

pub(in crate::source) type Reliances = BTreeMap<String, Reliance>;

struct Objection {
    bytes: Range<usize>,
    place: Place,
    problem: String,
    is_sure: bool,
}

pub(in crate::source) fn review(includer: &mut Includer, reliances: &Reliances, flags: &str) -> Result<()> {
    for (name, text) in flag_definitions(flags) {
        let Some(Reliance { text: own, claim }) = reliances.get(name) else { continue };
        if !own.as_ref().is_some_and(|own| is_same_value(own, &text)) {
            let problem =
                format!("{claim}, but this flag defines it as `{}`; remove one of them", text.trim());
            return Err(Error::declaration(format_args!("the flag `-D{name}`"), problem));
        }
    }
    if includer.files().not_utf8.is_empty() && !reliances.keys().any(|name| includer.code_defines(name)) {
        return Ok(());
    }
    let likely = objections(includer, reliances, Predefined::Reserved, flags);
    if let Some(Objection { place, problem, .. }) = likely.into_iter().find(|objection| objection.is_sure) {
        return Err(Error::declaration(place, problem));
    }
    for Objection { bytes, problem, .. } in objections(includer, reliances, Predefined::Any, flags) {
        includer.out.compile_as(bytes, format!("#error {}", lexer::quoted(&problem)));
    }
    Ok(())
}

fn objections(
    includer: &Includer,
    reliances: &Reliances,
    predefined: Predefined,
    flags: &str,
) -> Vec<Objection> {
    let (mut tracker, mut undefined, mut found) =
        (Tracker::new(predefined, flags), HashSet::new(), Vec::new());
    for line in lexer::lines(includer.out.as_str()) {
        let (keyword, rest) = split_word(line.directive().unwrap_or_default());
        let (name, text) = split_word(rest.trim_start());
        if keyword == "ifndef" && predefined == Predefined::Reserved && includer.is_guard(name) {
            tracker.presume(name, Macro::Undefined);
        }
        let is_live = tracker.reach() != Reach::Never;
        let Some(place) = includer.out.copied_from(line.rows.start).filter(|_| is_live) else {
            tracker.read(&line);
            continue;
        };
        if keyword == "undef" {
            undefined.insert(name.to_owned());
        }
        let reliance = reliances.get(name).filter(|_| keyword == "define" && !undefined.contains(name));
        let problem = if includer.files().not_utf8.contains(&place.file) && has_replaced_bytes(&line, keyword)
        {
            Some(
                "this line has a character that is not UTF-8, outside a comment; save the file as UTF-8"
                    .to_owned(),
            )
        } else {
            reliance.and_then(|reliance| conflict(reliance, name, text, &place, &tracker))
        };
        match problem {
            Some(problem) => found.push(Objection {
                bytes: line.span,
                place,
                problem,
                is_sure: tracker.reach() == Reach::Surely,
            }),
            None => tracker.read(&line),
        }
    }
    found
}

/// Only code and macros count. A message such as that of `#warning` does no harm.
fn has_replaced_bytes(line: &Line, keyword: &str) -> bool {
    ["", "define"].contains(&keyword) && line.code.contains(char::REPLACEMENT_CHARACTER)
}

/// The problem with `#define name text`, if it changes what the Rust side relies on.
fn conflict(reliance: &Reliance, name: &str, text: &str, place: &Place, tracker: &Tracker) -> Option<String> {
    let is_harmless = match &reliance.text {
        Some(own) => [Some(text.to_owned()), tracker.expanded(text)]
            .iter()
            .flatten()
            .any(|text| is_same_value(own, text)),
        // Code that tests the macro first knows of the option, and gives it a default.
        None => tracker.is_tested(name),
    };
    let advice =
        format!("remove that line, put it under `#ifndef {name}`, or write `#undef {name}` before it");
    // The place is repeated because the compiler may quote the message apart from its line.
    let line = format!("line {} of {}", place.line, place.file);
    (!is_harmless)
        .then(|| format!("{}, but {line} defines it as `{}`; {advice}", reliance.claim, text.trim()))
}

/// Whether two texts of a macro mean the same, as `64` and `(0x40u)` do.
fn is_same_value(own: &str, other: &str) -> bool {
    let plain = |text: &str| text.replace("\\\n", "").replace(char::is_whitespace, "");
    let (own, other) = (plain(own), plain(other));
    let integer = |text| {
        condition::evaluate(text, &|name| {
            ["false", "true"].iter().position(|word| *word == name).map(|value| value as i64)
        })
    };
    // `global` is `__global`, and a macro that is only tested with `#ifdef` needs no text.
    own.trim_start_matches("__") == other.trim_start_matches("__")
        || (own == "1" && other.is_empty())
        || match (integer(&own), integer(&other)) {
            (Some(own), Some(other)) => own == other,
            _ => float(&own).is_some_and(|own| float(&other) == Some(own)),
        }
}

/// The value of a float literal, perhaps negative and in parentheses.
fn float(text: &str) -> Option<f64> {
    let text = text.trim_matches(['(', ')']);
    if let Some(magnitude) = text.strip_prefix('-') {
        return float(magnitude).map(|magnitude| -magnitude);
    }
    let digits = text.trim_end_matches(['f', 'F']);
    let Some(hexadecimal) = digits.strip_prefix("0x") else {
        let is_single = digits.len() < text.len();
        return if is_single { digits.parse::<f32>().ok().map(f64::from) } else { digits.parse().ok() };
    };
    let (mantissa, exponent) = hexadecimal.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    Some(mantissa / 16f64.powi(fraction.len() as i32) * 2f64.powi(exponent.parse().ok()?))
}
