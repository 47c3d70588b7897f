//! Turns the operand of an `#include` or a `__has_include` into a file, or into the reason why there is none.

use cl_syntax::directives::{Search, header_name};
use cl_syntax::{lexer, paths};

use super::Includer;
use crate::error::{Error, Result};
use crate::source::describe::place::Place;
use crate::source::diagnostics::hints::SKIPPED_INCLUDE;
use crate::source::preprocess::files::File;

/// How often a file may be open at once. Some headers include themselves on purpose, under an `#if`.
const MOST_REENTRIES: usize = 16;
/// The limit of GCC and Clang.
const DEEPEST_INCLUDE: usize = 200;

impl Includer {
    /// A condition that holds if the operand of a `__has_include` names a file.
    pub(super) fn answer_probe(&mut self, operand: &str, from: &File) -> Option<String> {
        let mut exists = |operand: &str| {
            header_name(operand)
                .map(|(name, search)| !matches!(self.files.find(name, search, from), Ok(None)))
        };
        if let Some(exists) = exists(operand) {
            return Some(u8::from(exists).to_string());
        }
        let mut cases = self.choices.cases(operand);
        cases.retain(|case| exists(&case.header) == Some(true));
        // A driver finds no such file either, so the plain text can keep the question. A tracker needs the
        // answer.
        if cases.is_empty() {
            return self.tracking.is_some().then(|| "0".to_owned());
        }
        let conditions = cases.iter().map(|case| case.mark(&mut self.choices));
        conditions.reduce(|all, next| format!("{all} || {next}")).map(|any| format!("({any})"))
    }

    /// `search` overrides the one that the operand's quotes or angles ask for.
    pub(super) fn include(
        &mut self,
        operand: &str,
        search: Option<Search>,
        from: &File,
        here: &Place,
    ) -> Result<()> {
        self.includes_seen += 1;
        if self.scenarios().is_some_and(|scenarios| scenarios.is_dead()) {
            self.out.line_for(here, format!("#error {SKIPPED_INCLUDE}"));
            return Ok(());
        }
        let Some((name, usual)) = header_name(operand) else {
            return self.computed_include(operand, search, from, here);
        };
        let search = search.unwrap_or(usual);
        let file = match self.files.find(name, search, from) {
            Ok(Some(file)) => file,
            Ok(None) => return self.refuse_missing(name, search, from, here),
            // The file's path differs between machines, so it stays out of the source.
            Err(Error::File { problem, .. } | Error::Declaration { problem, .. })
                if !self.guards.is_unconditional() =>
            {
                return self.refuse(here, &format!("`{name}`: {problem}"));
            }
            Err(unreadable) => return Err(unreadable),
        };
        self.note_request(&file);
        match self.why_too_deep(name, file.content.id) {
            Some(problem) => self.refuse(here, &problem),
            None => self.enter(&file),
        }
    }

    fn why_too_deep(&self, name: &str, id: usize) -> Option<String> {
        let reentries = self.open_files.iter().filter(|(open, _)| *open == id).count();
        let is_at_limit = self.open_files.len() >= DEEPEST_INCLUDE;
        // With no conditional opened since its last start, nothing can stop it.
        let is_endless = self.open_files.contains(&(id, self.guards.depth()));
        if is_endless || reentries >= MOST_REENTRIES || (is_at_limit && reentries > 0) {
            Some(format!(
                "`{name}` is included recursively without end; give it an include guard or `#pragma once`"
            ))
        } else if is_at_limit {
            let advice =
                "include the innermost headers first, from a file nearer the top, and give them guards";
            Some(format!(
                "`{name}` would nest includes more than {DEEPEST_INCLUDE} deep, \
                 which C compilers refuse too; {advice}"
            ))
        } else {
            None
        }
    }

    fn computed_include(
        &mut self,
        operand: &str,
        search: Option<Search>,
        from: &File,
        here: &Place,
    ) -> Result<()> {
        let cases = self.choices.cases(operand);
        let problem =
            format!("`{operand}` does not expand to a file name; define it in the code or as an option");
        if cases.is_empty() {
            return self.refuse(here, &problem);
        }
        for (index, case) in cases.iter().enumerate() {
            let keyword = if index == 0 { "if" } else { "elif" };
            self.out.line_for(here, format!("#{keyword} {}", case.mark(&mut self.choices)));
            self.guards.open_branch();
            self.include(&case.header, search, from, here)?;
            self.guards.close();
        }
        self.out.line_for(here, format!("#else\n#error {}\n#endif", lexer::quoted(&problem)));
        Ok(())
    }

    fn refuse_missing(&mut self, name: &str, search: Search, from: &File, here: &Place) -> Result<()> {
        let usual =
            format!("cannot find `{name}`; put it beside this file, or add its folder with include_dir");
        let Some(actual) = self.files.find_in_other_case(name, search, from) else {
            return self.refuse(here, &usual);
        };
        let problem = format!("cannot find `{name}`; {}", paths::case_advice(&actual));
        if self.guards.is_unconditional() {
            return Err(Error::declaration(here, problem));
        }
        // The source must not depend on files that it does not use, so only the compiler sees this message.
        let start = self.out.as_str().len();
        self.refuse(here, &usual)?;
        self.out.compile_as(start..self.out.as_str().len(), format!("#error {}", lexer::quoted(&problem)));
        Ok(())
    }

    /// Fails now if this line is sure to be compiled, and else only if the compiler reaches it.
    fn refuse(&mut self, here: &Place, problem: &str) -> Result<()> {
        if self.guards.is_unconditional() {
            return Err(Error::declaration(here, problem));
        }
        self.out.line_for(here, format!("#error {}", lexer::quoted(problem)));
        Ok(())
    }
}
