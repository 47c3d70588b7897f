//! Pastes included files into the program.
//!
//! A driver would look for a leftover `#include` in the working directory, where no cache key sees it, so
//! every one is replaced. Conditions are left to the device's compiler: a header that is missing inside an
//! `#if` becomes an `#error`, which counts only if that branch is taken.

use std::collections::{BTreeSet, HashMap};

use super::computed::{self, Definitions};
use super::files::{File, Files, check_size};
use crate::error::{Error, Result};
use crate::source::Fragment;
use crate::source::describe::place::Place;
use crate::source::diagnostics::text::Text;
use cl_syntax::directives::{Kind, Search, answer_probes, flag_definitions, header_name};
use cl_syntax::{lexer, names};

/// How often a file may be open at once. Some headers include themselves on purpose, under an `#if`.
const MOST_REENTRIES: usize = 16;
const DEEPEST_INCLUDE: usize = 200;
/// What an include counts towards the size limit, so that a storm of empty files ends too.
const INCLUDE_COST: u64 = 512;

/// A guard: a file's id, and the index of its `#ifndef`, or `None` for `#pragma once`.
type Site = (usize, Option<usize>);

pub(in crate::source) struct Includer {
    pub out: Text,
    files: Files,
    flags: String,
    definitions: Definitions,
    /// The macros that computed includes depend on. `clrt_choice_NAME` says which definition holds.
    pub tracked: BTreeSet<String>,
    /// The guard that defines each macro, or `None` if anything else does.
    owners: HashMap<String, Option<Site>>,
    /// For each guard's macro, the branches inside which it is known to be defined.
    entered: HashMap<String, Vec<(Site, Vec<u32>)>>,
    /// The `#if` branches that are open and may be inactive, outermost first.
    branch: Vec<u32>,
    branches_seen: u32,
    /// Every open conditional: whether it added to `branch`.
    conditionals: Vec<bool>,
    /// Each open file's id, and how many conditionals were open at its start.
    open_files: Vec<(usize, usize)>,
    includes_seen: u64,
}

impl Includer {
    pub fn new(files: Files, flags: &str, tracked: BTreeSet<String>) -> Self {
        let mut out = Text::default();
        tracked.iter().for_each(|name| out.line(format!("#define clrt_choice_{name} 0")));
        let mut includer = Self {
            out,
            files,
            flags: flags.to_owned(),
            definitions: Definitions::new(),
            tracked,
            owners: HashMap::new(),
            entered: HashMap::new(),
            branch: Vec::new(),
            branches_seen: 0,
            conditionals: Vec::new(),
            open_files: Vec::new(),
            includes_seen: 0,
        };
        flag_definitions(flags).for_each(|(name, text)| includer.note_definition(name, Some(&text), None));
        includer
    }

    /// Writes a `#define` that computed includes can use.
    pub fn define(&mut self, name: &str, text: &str) {
        self.out.line(format!("#define {name} {text}"));
        self.note_definition(name, Some(&format!(" {}", text.replace("\\\n", ""))), None);
    }

    pub fn fragment(&mut self, fragment: &Fragment) -> Result<()> {
        let file = self.files.fragment(fragment)?;
        self.enter(&file)
    }

    fn enter(&mut self, file: &File) -> Result<()> {
        let outer = self.conditionals.len();
        let once = file.directives.iter().any(|directive| matches!(directive.kind, Kind::PragmaOnce));
        if once {
            let name = format!("clrt_once_{}", file.id);
            if self.is_entered(&name, (file.id, None)) {
                return Ok(());
            }
            self.out.line(format!("#ifndef {name}\n#define {name}"));
            self.open_guard(&name, (file.id, None));
        }
        self.open_files.push((file.id, outer));
        self.paste(file)?;
        self.open_files.pop();
        if once {
            self.out.line("#endif");
        }
        while self.conditionals.len() > outer {
            self.close_conditional();
        }
        Ok(())
    }

    fn paste(&mut self, file: &File) -> Result<()> {
        let place = |row| Place { file: file.name.clone(), line: file.first_line + row };
        let outer = self.conditionals.len();
        let (mut copied, mut row, mut index) = (0, 0, 0);
        while let Some(directive) = file.directives.get(index) {
            let site = (file.id, Some(index));
            let skipped_to = match &directive.kind {
                Kind::Guard { name, end } if self.is_entered(name, site) => Some(*end),
                Kind::Include(_) | Kind::IncludeNext(_) | Kind::PragmaOnce | Kind::LineNumber => Some(index),
                _ if directive.probe.is_some() => Some(index),
                _ => None,
            };
            let end = if skipped_to.is_some() { directive.span.start } else { directive.span.end };
            self.out.copy(place(row), &file.text[copied..end]);
            let here = || place(directive.rows.start);
            if let Some(condition) = &directive.probe {
                let exists = |name: &str, search| !matches!(self.files.find(name, search, file), Ok(None));
                self.out.line_for(&here(), answer_probes(condition, exists));
            }
            match &directive.kind {
                Kind::Include(operand) => self.include(operand, None, file, &here())?,
                Kind::IncludeNext(operand) => self.include(operand, Some(Search::Next), file, &here())?,
                Kind::Guard { name, .. } if skipped_to.is_none() => self.open_guard(name, site),
                Kind::If => self.open_conditional(true),
                Kind::Else if self.conditionals.len() > outer => {
                    self.close_conditional();
                    self.open_conditional(true);
                }
                Kind::Endif if self.conditionals.len() > outer => self.close_conditional(),
                Kind::Define(name, text) => {
                    self.note_definition(name, Some(text), Some((file.id, index.checked_sub(1))))
                }
                Kind::Undef(name) => self.note_definition(name, None, None),
                _ => {}
            }
            let last = &file.directives[skipped_to.unwrap_or(index)];
            (copied, row, index) = (last.span.end, last.rows.end, skipped_to.unwrap_or(index) + 1);
        }
        self.out.copy(place(row), &file.text[copied..]);
        check_size(self.out.as_str().len() as u64 + self.includes_seen * INCLUDE_COST, &file.name)
    }

    /// `search` overrides the one that the operand's quotes or angles ask for.
    fn include(&mut self, operand: &str, search: Option<Search>, from: &File, place: &Place) -> Result<()> {
        self.includes_seen += 1;
        let Some((name, usual)) = header_name(operand) else {
            return self.computed_include(operand, search, from, place);
        };
        let file = match self.files.find(name, search.unwrap_or(usual), from) {
            Ok(Some(file)) => file,
            Ok(None) => {
                let advice = "put it beside this file, or add its folder with include_dir";
                return self.refuse(place, &format!("cannot find `{name}`; {advice}"));
            }
            // The file's path differs between machines, so it stays out of the source.
            Err(Error::File { problem, .. } | Error::Declaration { problem, .. })
                if !self.branch.is_empty() =>
            {
                return self.refuse(place, &format!("`{name}`: {problem}"));
            }
            Err(unreadable) => return Err(unreadable),
        };
        let reentries = self.open_files.iter().filter(|(id, _)| *id == file.id).count();
        if self.open_files.contains(&(file.id, self.conditionals.len()))
            || reentries >= MOST_REENTRIES
            || self.open_files.len() >= DEEPEST_INCLUDE
        {
            let advice = "give it an include guard or `#pragma once`";
            return self.refuse(place, &format!("`{name}` is included recursively without end; {advice}"));
        }
        self.enter(&file)
    }

    fn computed_include(
        &mut self,
        operand: &str,
        search: Option<Search>,
        from: &File,
        place: &Place,
    ) -> Result<()> {
        let mut cases: Vec<(String, Vec<String>)> = Vec::new();
        for (choices, header) in computed::expansions(operand, &self.definitions) {
            if header_name(&header).is_none() {
                continue;
            }
            let tests: Vec<_> =
                choices.iter().map(|(name, choice)| format!("clrt_choice_{name} == {choice}")).collect();
            self.tracked.extend(choices.into_iter().map(|(name, _)| name));
            match cases.iter_mut().find(|(known, _)| *known == header) {
                Some((_, conditions)) => conditions.push(tests.join(" && ")),
                None => cases.push((header, vec![tests.join(" && ")])),
            }
        }
        let problem =
            format!("`{operand}` does not expand to a file name; define it in the code or as an option");
        if cases.is_empty() {
            return self.refuse(place, &problem);
        }
        for (index, (header, conditions)) in cases.iter().enumerate() {
            let keyword = if index == 0 { "if" } else { "elif" };
            self.out.line_for(place, format!("#{keyword} ({})", conditions.join(") || (")));
            self.open_conditional(true);
            self.include(header, search, from, place)?;
            self.close_conditional();
        }
        self.out.line_for(place, format!("#else\n#error {}\n#endif", lexer::quoted(&problem)));
        Ok(())
    }

    /// Fails now if this line is sure to be compiled, and else only if the compiler reaches it.
    fn refuse(&mut self, place: &Place, problem: &str) -> Result<()> {
        if self.branch.is_empty() {
            return Err(Error::declaration(place, problem));
        }
        self.out.line_for(place, format!("#error {}", lexer::quoted(problem)));
        Ok(())
    }

    /// Notes a `#define`, or with no text an `#undef`. `site` is the guard that it would belong to.
    fn note_definition(&mut self, name: &str, text: Option<&str>, site: Option<Site>) {
        if *self.owners.entry(name.to_owned()).or_insert(site) != site {
            self.owners.insert(name.to_owned(), None);
        }
        let choice = match text {
            Some(text) => {
                let known = self.definitions.entry(name.to_owned()).or_default();
                1 + known.iter().position(|known| known == text).unwrap_or_else(|| {
                    known.push(text.to_owned());
                    known.len() - 1
                })
            }
            None => {
                self.entered.remove(name);
                0
            }
        };
        if self.tracked.contains(name) {
            self.out.line(format!("#undef clrt_choice_{name}\n#define clrt_choice_{name} {choice}"));
        }
    }

    /// Whether the compiler is sure to have passed this guard already, so that its block can be left out.
    fn is_entered(&self, name: &str, site: Site) -> bool {
        let mut entries = self.entered.get(name).into_iter().flatten();
        entries.any(|(entered, branch)| *entered == site && self.branch.starts_with(branch))
    }

    fn open_guard(&mut self, name: &str, site: Site) {
        self.entered.entry(name.to_owned()).or_default().push((site, self.branch.clone()));
        // If only this guard defines its macro, the block is compiled now or was before. Counting it as
        // certain keeps a lattice of guarded headers from being pasted once for every path through it.
        let may_be_predefined =
            site.1.is_some() && (names::is_builtin_macro(name) || self.flags.contains(name));
        let is_sole_owner = self.owners.get(name).is_none_or(|owner| *owner == Some(site));
        self.open_conditional(may_be_predefined || !is_sole_owner);
    }

    fn open_conditional(&mut self, may_be_inactive: bool) {
        self.conditionals.push(may_be_inactive);
        if may_be_inactive {
            self.branches_seen += 1;
            self.branch.push(self.branches_seen);
        }
    }

    fn close_conditional(&mut self) {
        if self.conditionals.pop() == Some(true) {
            self.branch.pop();
        }
    }
}
