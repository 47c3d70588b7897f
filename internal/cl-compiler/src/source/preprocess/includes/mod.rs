//! Pastes included files into the program.
//!
//! A header that is missing inside an `#if` becomes an `#error`, which counts only if that branch is taken.
//! With a tracker, an include is left out where the tracker finds it dead or its guard defined. An `#error`
//! then stands where the text would have been compiled, so a wrong conclusion fails the build and never
//! changes its meaning.

mod headers;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use cl_syntax::directives::{Directive, Kind, Search, answer_probes, flag_definitions};
use cl_syntax::lexer;

use super::computed::Choices;
use super::files::{File, Files, check_size};
use super::guards::{Guards, Site};
use super::scenarios::Scenarios;
use super::tracker::Predefined;
use crate::error::Result;
use crate::source::describe::fragment::Fragment;
use crate::source::describe::place::Place;
use crate::source::diagnostics::hints::SKIPPED_INCLUDE;
use crate::source::diagnostics::text::Text;

/// What an include counts towards the size limit, so that a storm of empty files ends too.
const INCLUDE_COST: u64 = 512;

/// How much may be pasted before the includer gives up.
#[derive(Clone, Copy)]
pub(super) enum Allowance {
    /// 16 times the files read so far, and 64 KiB.
    InStep,
    Bytes(u64),
    Unlimited,
}

pub(in crate::source) struct Includer {
    pub out: Text,
    files: Files,
    flags: String,
    guards: Guards,
    choices: Choices,
    /// `None` for the plain way of pasting, which evaluates no condition.
    tracking: Option<Scenarios>,
    allowance: Allowance,
    has_given_up: bool,
    /// Each open file's id, and how many conditionals were open at its start.
    open_files: Vec<(usize, usize)>,
    entered_files: HashSet<usize>,
    /// Each file that was asked for, even if a guard then skipped it, with the length of the text at that
    /// time.
    requests: Vec<(usize, Arc<str>)>,
    /// The macros that the user's code defines.
    defined_in_code: HashSet<String>,
    includes_seen: u64,
    bytes_pasted: u64,
}

impl Includer {
    pub(super) fn new(
        files: Files,
        flags: &str,
        marked: BTreeSet<String>,
        tracking: Option<Scenarios>,
        allowance: Allowance,
    ) -> Self {
        let mut out = Text::default();
        let mut includer = Self {
            choices: Choices::new(marked, &mut out),
            out,
            files,
            flags: flags.to_owned(),
            guards: Guards::default(),
            tracking,
            allowance,
            has_given_up: false,
            open_files: Vec::new(),
            entered_files: HashSet::new(),
            requests: Vec::new(),
            defined_in_code: HashSet::new(),
            includes_seen: 0,
            bytes_pasted: 0,
        };
        flag_definitions(flags).for_each(|(name, text)| includer.note_define(name, &text, None));
        includer
    }

    /// Writes a `#define` that computed includes can use.
    pub fn define(&mut self, name: &str, text: &str) {
        self.out.line(format!("#define {name} {text}"));
        self.note_define(name, &format!(" {}", text.replace("\\\n", "")), None);
    }

    pub fn fragment(&mut self, fragment: &Fragment) -> Result<()> {
        let file = self.files.fragment(fragment)?;
        if fragment.text.is_none() {
            self.note_request(&file);
        }
        self.enter(&file)
    }

    /// Whether the code that was written to these bytes includes the file.
    pub fn includes_within(&self, bytes: &Range<usize>, file: &str) -> bool {
        self.requests
            .iter()
            .any(|(offset, name)| bytes.start < *offset && *offset <= bytes.end && **name == *file)
    }

    fn note_request(&mut self, file: &File) {
        self.requests.push((self.out.as_str().len(), file.name.clone()));
    }

    /// Whether the text is incomplete, and must be written again in another way.
    pub(super) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    pub(super) fn bytes_pasted(&self) -> u64 {
        self.bytes_pasted
    }

    pub(super) fn most_asked(&self) -> Option<&str> {
        self.tracking.as_ref()?.most_asked()
    }

    pub(super) fn marked(&self) -> &BTreeSet<String> {
        &self.choices.marked
    }

    pub(super) fn files(&self) -> &Files {
        &self.files
    }

    pub fn code_defines(&self, name: &str) -> bool {
        self.defined_in_code.contains(name)
    }

    pub(super) fn is_guard(&self, name: &str) -> bool {
        self.guards.is_guard(name) && !Predefined::Standard.may_have(name)
    }

    fn enter(&mut self, file: &File) -> Result<()> {
        let (id, outer) = (file.content.id, self.guards.depth());
        let is_repeat = !self.entered_files.insert(id);
        let pragma = file.content.directives.iter().find_map(|directive| match directive.kind {
            Kind::PragmaOnce { is_conditional } => Some(is_conditional),
            _ => None,
        });
        if let Some(is_conditional) = pragma {
            // Only a tracker can tell whether the pragma was reached. A guard around it makes that moot.
            self.has_given_up |= is_conditional && is_repeat && self.tracking.is_none() && !is_guarded(file);
            let name = once_macro(file);
            if self.skips_guard(&name, (id, None), &place(file, 0)) {
                return Ok(());
            }
            self.out.line(format!("#ifndef {name}"));
            if self.tracking.is_none() {
                self.out.line(format!("#define {name}"));
            }
            self.guards.open_guard(&name, (id, None), false);
        }
        self.open_files.push((id, outer));
        self.paste(file, is_repeat)?;
        self.open_files.pop();
        if pragma.is_some() {
            self.out.line("#endif");
        }
        while self.guards.depth() > outer {
            self.guards.close();
        }
        Ok(())
    }

    fn paste(&mut self, file: &File, is_repeat: bool) -> Result<()> {
        let (text, directives) = (&file.content.text, &file.content.directives);
        let outer = self.guards.depth();
        let (mut copied, mut row, mut index) = (0, 0, 0);
        while let Some(directive) = directives.get(index).filter(|_| !self.has_given_up) {
            self.copy(place(file, row), &text[copied..directive.span.start], is_repeat);
            let here = place(file, directive.rows.start);
            match &directive.kind {
                Kind::Guard { name, end }
                    if self.skips_guard(name, (file.content.id, Some(index)), &here) =>
                {
                    index = *end
                }
                _ => {
                    self.write_directive(file, directive, &here);
                    self.follow_directive(file, index, outer, &here)?;
                }
            }
            (copied, row) = (directives[index].span.end, directives[index].rows.end);
            index += 1;
        }
        self.copy(place(file, row), &text[copied..], is_repeat);
        self.has_given_up |= match self.allowance {
            Allowance::InStep => self.bytes_pasted > 16 * self.files.bytes_read + (64 << 10),
            Allowance::Bytes(most) => self.bytes_pasted > most,
            Allowance::Unlimited => false,
        };
        let size = check_size(self.out.as_str().len() as u64 + self.includes_seen * INCLUDE_COST, &file.name);
        // Another way of writing the program may still fit.
        self.has_given_up |= size.is_err();
        if matches!(self.allowance, Allowance::Unlimited) { size } else { Ok(()) }
    }

    fn copy(&mut self, start: Place, lines: &str, is_repeat: bool) {
        // Such as the licence above a guard, which would otherwise come again with every include.
        let is_idle =
            is_repeat && self.tracking.is_some() && lexer::lines(lines).all(|line| line.code.is_empty());
        if !is_idle {
            self.bytes_pasted += lines.len() as u64;
            self.out.copy(start, lines);
        }
    }

    /// Writes the directive's own line, unless it is one that the compiler must not see.
    fn write_directive(&mut self, file: &File, directive: &Directive, here: &Place) {
        self.bytes_pasted += directive.span.len() as u64;
        match (&directive.kind, &directive.probe) {
            (Kind::PragmaOnce { .. }, _) if self.tracking.is_some() => {
                self.out.line(format!("#define {}", once_macro(file)))
            }
            (Kind::Include(_) | Kind::IncludeNext(_) | Kind::PragmaOnce { .. } | Kind::LineNumber, _) => {}
            (_, Some(condition)) => {
                let answered = answer_probes(condition, |operand| self.answer_probe(operand, file));
                self.out.line_for(here, answered);
            }
            _ => self.out.copy(here.clone(), &file.content.text[directive.span.clone()]),
        }
    }

    /// `outer` conditionals were open at the file's start, and the file cannot close those.
    fn follow_directive(&mut self, file: &File, index: usize, outer: usize, here: &Place) -> Result<()> {
        let id = file.content.id;
        match &file.content.directives[index].kind {
            Kind::Include(operand) => self.include(operand, None, file, here)?,
            Kind::IncludeNext(operand) => self.include(operand, Some(Search::Next), file, here)?,
            Kind::Guard { name, .. } => {
                let may_be_predefined = cl_syntax::names::is_builtin_macro(name) || self.flags.contains(name);
                self.guards.open_guard(name, (id, Some(index)), may_be_predefined);
            }
            Kind::If => self.guards.open_branch(),
            Kind::Else if self.guards.depth() > outer => {
                self.guards.close();
                self.guards.open_branch();
            }
            Kind::Endif if self.guards.depth() > outer => self.guards.close(),
            Kind::Define(name, text) => {
                self.defined_in_code.insert(name.clone());
                self.note_define(name, text, Some((id, index.checked_sub(1))));
            }
            Kind::Undef(name) => {
                self.guards.note_undef(name);
                self.choices.note_undef(name, &mut self.out);
            }
            Kind::PushMacro(name) => self.choices.note_pragma("push_macro", name, &mut self.out),
            Kind::PopMacro(name) => {
                self.guards.note_undef(name);
                self.choices.note_pragma("pop_macro", name, &mut self.out);
            }
            _ => {}
        }
        Ok(())
    }

    fn note_define(&mut self, name: &str, text: &str, site: Option<Site>) {
        self.guards.note_define(name, site);
        self.choices.note_define(name, text, &mut self.out);
    }

    /// The trackers, after they have read all that is written so far.
    fn scenarios(&mut self) -> Option<&mut Scenarios> {
        let scenarios = self.tracking.as_mut()?;
        scenarios.catch_up(self.out.as_str());
        Some(scenarios)
    }

    /// Whether the guard's block is left out here.
    fn skips_guard(&mut self, name: &str, site: Site, here: &Place) -> bool {
        let is_new = !self.guards.has_seen(name) && !Predefined::Standard.may_have(name);
        let Some(scenarios) = self.scenarios() else { return self.guards.is_passed(name, site) };
        if is_new {
            scenarios.presume_undefined(name);
        }
        let is_defined = scenarios.is_defined(name);
        if is_defined {
            self.out.line_for(here, format!("#ifndef {name}\n#error {SKIPPED_INCLUDE}\n#endif"));
        }
        is_defined
    }
}

fn place(file: &File, row: u32) -> Place {
    Place { file: file.name.clone(), line: file.first_line + row }
}

/// The macro that stands in for the file's `#pragma once`.
fn once_macro(file: &File) -> String {
    format!("clrt_once_{}", file.content.id)
}

/// Whether the file's directives end with a guard's `#endif`.
fn is_guarded(file: &File) -> bool {
    let directives = &file.content.directives;
    directives
        .iter()
        .any(|directive| matches!(directive.kind, Kind::Guard { end, .. } if end + 1 == directives.len()))
}
