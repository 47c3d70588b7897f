//! Which include guards the compiler is sure to have passed, judging by the nesting of conditionals alone.
//!
//! No condition is evaluated here. A guard that was passed inside an `#if` counts only until that branch
//! ends.

use std::collections::HashMap;

/// A guard: a file's id, and the index of its `#ifndef`, or `None` for `#pragma once`.
pub(super) type Site = (usize, Option<usize>);

/// Branches that may be inactive, outermost first. Each has a number of its own.
type Branches = Vec<u32>;

#[derive(Default)]
pub(super) struct Guards {
    /// The guard that defines each macro, or `None` if anything else does.
    owners: HashMap<String, Option<Site>>,
    /// For each guard's macro, the branches inside which it is known to be defined.
    passed: HashMap<String, Vec<(Site, Branches)>>,
    /// Whether an `#undef` has reopened a guard.
    has_reopened: bool,
    open_branches: Branches,
    branches_seen: u32,
    /// Every open conditional: whether it is among `open_branches`.
    conditionals: Vec<bool>,
}

impl Guards {
    /// How many conditionals are open.
    pub fn depth(&self) -> usize {
        self.conditionals.len()
    }

    /// Whether the compiler is sure to reach this point.
    pub fn is_unconditional(&self) -> bool {
        self.open_branches.is_empty()
    }

    /// Whether only a guard defines this macro.
    pub fn is_guard(&self, name: &str) -> bool {
        self.passed.contains_key(name) && self.owners.get(name).is_some_and(Option::is_some)
    }

    /// Whether some line of the program defines or undefines this macro.
    pub fn has_seen(&self, name: &str) -> bool {
        self.owners.contains_key(name)
    }

    /// Whether the guard's block can be left out.
    pub fn is_passed(&self, name: &str, site: Site) -> bool {
        let mut passes = self.passed.get(name).into_iter().flatten();
        passes.any(|(passed, branches)| *passed == site && self.open_branches.starts_with(branches))
    }

    /// `site` is the guard that the `#define` belongs to, if the directive before it is one.
    pub fn note_define(&mut self, name: &str, site: Option<Site>) {
        let owner = self.owners.entry(name.to_owned()).or_insert(site);
        if *owner != site {
            *owner = None;
        }
    }

    pub fn note_undef(&mut self, name: &str) {
        self.note_define(name, None);
        self.has_reopened |= self.passed.remove(name).is_some();
    }

    pub fn open_guard(&mut self, name: &str, site: Site, may_be_predefined: bool) {
        let passes = self.passed.entry(name.to_owned()).or_default();
        // If the block was compiled before, a guard inside it may have been reopened since.
        let may_be_stale = self.has_reopened && !passes.is_empty();
        passes.push((site, self.open_branches.clone()));
        // If only this guard defines its macro, the block is compiled now or was before. Either way the
        // guards inside it are passed afterwards, so it does not count as a branch that may be inactive.
        let is_sole_owner = self.owners.get(name).is_none_or(|owner| *owner == Some(site));
        self.open(may_be_predefined || may_be_stale || !is_sole_owner);
    }

    pub fn open_branch(&mut self) {
        self.open(true);
    }

    pub fn close(&mut self) {
        if self.conditionals.pop() == Some(true) {
            self.open_branches.pop();
        }
    }

    fn open(&mut self, may_be_inactive: bool) {
        self.conditionals.push(may_be_inactive);
        if may_be_inactive {
            self.branches_seen += 1;
            self.open_branches.push(self.branches_seen);
        }
    }
}
