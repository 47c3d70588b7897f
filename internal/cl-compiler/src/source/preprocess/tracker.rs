//! Follows the macros and conditions of generated text, line by line, as far as the host can.
//!
//! Some macros are known only to the device's compiler. A branch that depends on one may or may not be taken,
//! and afterwards a macro is known only if all the branches agree on it. Nothing that the tracker concludes
//! is trusted blindly: where text is left out because of it, an `#error` stands in its place.

use std::collections::HashMap;
use std::rc::Rc;

use cl_syntax::directives::{flag_definitions, pushed_or_popped};
use cl_syntax::lexer::Line;
use cl_syntax::names::{self, split_word};

use super::{condition, expand};

/// Starts the name that stands for `defined(X)` when that is not known.
const IS_DEFINED: &str = "clrt_defined_";

/// Which macros the driver is thought to have, of those that the program has not defined. The rest are
/// undefined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predefined {
    Any,
    /// Those with a name that is the implementation's, such as `__NV_CL_C_VERSION` or `cl_khr_fp64`.
    Reserved,
    /// Those of the specification.
    Standard,
}

impl Predefined {
    pub fn may_have(self, name: &str) -> bool {
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_standard = names::is_builtin_macro(name) || has_prefix(&["cl_", "__opencl_c_"]);
        match self {
            _ if name.starts_with("clrt_") => false,
            Self::Any => true,
            Self::Reserved => is_standard || has_prefix(&["_", "CL_", "POCL_"]),
            Self::Standard => is_standard,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Macro {
    Undefined,
    /// With the text that follows its name.
    Defined(Rc<str>),
    DefinedSomehow,
    Unknown,
}

impl Macro {
    pub fn is_defined(&self) -> Option<bool> {
        match self {
            Self::Undefined => Some(false),
            Self::Defined(_) | Self::DefinedSomehow => Some(true),
            Self::Unknown => None,
        }
    }

    /// What is known of a macro that is either `self` or `other`.
    fn or(self, other: Self) -> Self {
        match (self.is_defined(), other.is_defined()) {
            _ if self == other => self,
            (Some(true), Some(true)) => Self::DefinedSomehow,
            _ => Self::Unknown,
        }
    }
}

/// Whether the compiler gets to a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Never,
    Maybe,
    Surely,
}

/// What holds inside one branch, beyond what holds around it.
#[derive(Clone, Default)]
struct Facts {
    macros: HashMap<String, Macro>,
    /// The truth of conditions that could not be evaluated, by their expanded text.
    conditions: HashMap<String, bool>,
}

impl Facts {
    fn assume(&mut self, condition: &str, holds: bool) {
        let plain = condition.replace([' ', '(', ')'], "");
        let tested = plain.trim_start_matches('!');
        match tested.strip_prefix(IS_DEFINED).filter(|name| names::is_identifier(name)) {
            Some(name) => {
                let is_negated = (plain.len() - tested.len()) % 2 == 1;
                let state = if holds == is_negated { Macro::Undefined } else { Macro::DefinedSomehow };
                self.macros.insert(name.to_owned(), state);
            }
            None => _ = self.conditions.insert(condition.to_owned(), holds),
        }
    }
}

/// An `#if` whose `#endif` is still to come.
#[derive(Clone)]
struct Conditional {
    /// That of the present branch, if the `#if` itself is reached.
    reach: Reach,
    facts: Facts,
    /// What holds if no branch so far was taken, or `None` if one surely was.
    otherwise: Option<Facts>,
    /// How each earlier branch that may have been taken left the macros.
    outcomes: Vec<Facts>,
    /// Its conditions so far, as they are written.
    written: String,
}

#[derive(Clone)]
pub(super) struct Tracker {
    predefined: Predefined,
    outermost: Facts,
    open: Vec<Conditional>,
    /// What `#pragma push_macro` has saved.
    pushed: HashMap<String, Vec<Macro>>,
    /// How often each condition that depends only on the driver's macros was in doubt, by its expanded text.
    questions: HashMap<String, usize>,
}

impl Tracker {
    pub fn new(predefined: Predefined, flags: &str) -> Self {
        let mut tracker = Self {
            predefined,
            outermost: Facts::default(),
            open: Vec::new(),
            pushed: HashMap::new(),
            questions: HashMap::new(),
        };
        flag_definitions(flags).for_each(|(name, text)| tracker.set(name, Macro::Defined(text.into())));
        tracker
    }

    /// Settles whether the driver defines a macro, unless the program has had its say already.
    pub fn presume(&mut self, name: &str, state: Macro) {
        self.outermost.macros.entry(name.to_owned()).or_insert(state);
    }

    /// Settles one of the [`questions`](Self::questions) that another tracker had.
    pub fn answer(&mut self, question: &str, holds: bool) {
        self.outermost.assume(question, holds);
    }

    pub fn questions(&self) -> impl Iterator<Item = (&str, usize)> {
        self.questions.iter().map(|(question, count)| (question.as_str(), *count))
    }

    pub fn reach(&self) -> Reach {
        self.open.iter().map(|conditional| conditional.reach).min().unwrap_or(Reach::Surely)
    }

    pub fn state(&self, name: &str) -> Macro {
        let unseen = if self.predefined.may_have(name) { Macro::Unknown } else { Macro::Undefined };
        self.facts().find_map(|facts| facts.macros.get(name)).cloned().unwrap_or(unseen)
    }

    /// Whether the present line is under a condition that names this macro.
    pub fn is_tested(&self, name: &str) -> bool {
        self.open.iter().any(|conditional| names::words(&conditional.written).any(|word| word == name))
    }

    /// The text with its known macros expanded.
    pub fn expanded(&self, text: &str) -> Option<String> {
        let definition = |name: &str| match self.state(name) {
            Macro::Defined(text) => Ok(Some(text)),
            _ => Ok(None),
        };
        expand::expand(text, &definition).ok()
    }

    pub fn read(&mut self, line: &Line) {
        let Some((keyword, rest)) = line.directive().map(split_word) else { return };
        let (name, after_name) = split_word(rest.trim_start());
        match keyword {
            "if" | "ifdef" | "ifndef" => {
                let otherwise = (self.reach() != Reach::Never).then(Facts::default);
                let (facts, outcomes, written) = Default::default();
                self.open.push(Conditional { reach: Reach::Never, facts, otherwise, outcomes, written });
                self.next_branch(&as_expression(keyword, rest));
            }
            "elif" | "elifdef" | "elifndef" | "else" => self.next_branch(&as_expression(keyword, rest)),
            "endif" => self.end_conditional(),
            _ if self.reach() == Reach::Never => {}
            "define" => self.set(name, Macro::Defined(after_name.into())),
            "undef" => self.set(name, Macro::Undefined),
            "pragma" => match (name, pushed_or_popped(after_name)) {
                ("push_macro", Some(name)) => {
                    let state = self.state(name);
                    self.pushed.entry(name.to_owned()).or_default().push(state);
                }
                ("pop_macro", Some(name)) => {
                    if let Some(state) = self.pushed.get_mut(name).and_then(Vec::pop) {
                        self.set(name, state);
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// The innermost first.
    fn facts(&self) -> impl Iterator<Item = &Facts> {
        self.open.iter().rev().map(|conditional| &conditional.facts).chain([&self.outermost])
    }

    fn set(&mut self, name: &str, state: Macro) {
        for facts in
            self.open.iter_mut().map(|conditional| &mut conditional.facts).chain([&mut self.outermost])
        {
            facts.conditions.retain(|condition, _| !condition.contains(name));
        }
        let innermost =
            self.open.last_mut().map_or(&mut self.outermost, |conditional| &mut conditional.facts);
        innermost.macros.insert(name.to_owned(), state);
    }

    fn next_branch(&mut self, condition: &str) {
        let Some(conditional) = self.open.last_mut() else { return };
        let ended =
            std::mem::replace(&mut conditional.facts, conditional.otherwise.clone().unwrap_or_default());
        if std::mem::replace(&mut conditional.reach, Reach::Never) != Reach::Never {
            conditional.outcomes.push(ended);
        }
        conditional.written += &format!(" {condition}");
        let Some(mut otherwise) = conditional.otherwise.take() else { return };
        let (expanded, truth) = self.evaluate(condition);
        if truth.is_none() && self.is_up_to_driver(&expanded) {
            *self.questions.entry(expanded.clone()).or_default() += 1;
        }
        let Some(conditional) = self.open.last_mut() else { return };
        conditional.reach = match truth {
            Some(false) => Reach::Never,
            Some(true) if conditional.outcomes.is_empty() => Reach::Surely,
            _ => Reach::Maybe,
        };
        if truth.is_none() {
            conditional.facts.assume(&expanded, true);
            otherwise.assume(&expanded, false);
        }
        conditional.otherwise = (truth != Some(true)).then_some(otherwise);
    }

    /// Whether no macro in the condition is in doubt because of the program's own `#define`s.
    fn is_up_to_driver(&self, expanded: &str) -> bool {
        let mut names = names::words(expanded).map(|word| word.trim_start_matches(IS_DEFINED));
        names.all(|name| self.predefined.may_have(name) || self.state(name) == Macro::Undefined)
    }

    fn end_conditional(&mut self) {
        // As if there were an empty `#else`, and then a branch that is never taken, to end that one.
        self.next_branch("1");
        self.next_branch("0");
        let Some(Conditional { outcomes, .. }) = self.open.pop() else { return };
        for name in outcomes.iter().flat_map(|facts| facts.macros.keys()) {
            let before = self.state(name);
            let states = outcomes.iter().map(|facts| facts.macros.get(name).unwrap_or(&before).clone());
            if let Some(after) = states.reduce(Macro::or).filter(|after| *after != before) {
                self.set(name, after);
            }
        }
    }

    /// The condition's expanded text, and its truth if that is known.
    fn evaluate(&self, condition: &str) -> (String, Option<bool>) {
        let answered = expand::replace_defined(condition, |name| match self.state(name).is_defined() {
            Some(is_defined) => u8::from(is_defined).to_string(),
            None => format!("{IS_DEFINED}{name}"),
        });
        let expanded = self.expanded(&answered).unwrap_or(answered);
        // An undefined name counts as 0. In OpenCL C `true` is a keyword.
        let value_of = |name: &str| match name {
            "true" => Some(1),
            _ if name.starts_with(IS_DEFINED) => None,
            _ => (self.state(name) == Macro::Undefined).then_some(0),
        };
        let value = condition::evaluate(&expanded, &value_of).map(|value| value != 0);
        let truth = value.or_else(|| self.facts().find_map(|facts| facts.conditions.get(&expanded).copied()));
        (expanded, truth)
    }
}

/// The condition of any conditional directive, as `#if` would have it.
fn as_expression(keyword: &str, rest: &str) -> String {
    match keyword {
        "ifdef" | "elifdef" => format!("defined {rest}"),
        "ifndef" | "elifndef" => format!("!defined {rest}"),
        "else" => "1".to_owned(),
        _ => rest.to_owned(),
    }
}
