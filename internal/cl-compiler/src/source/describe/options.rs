//! Sets of `#define`s that remember who gave each one.
//!
//! They are kept sorted, so that the order of setting them never changes the generated source.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::types::definition::Definition;
use crate::types::{Layout, names};
use cl_syntax::lexer;

/// A set of `#define`s from one part of a program. The order of setting them does not matter.
#[derive(Clone, Debug)]
pub struct Options {
    contributor: String,
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    text: Option<String>,
    needs: Option<Layout>,
    contributor: String,
}

impl Entry {
    fn claim(&self) -> String {
        match &self.text {
            Some(text) => format!("{} sets it to `{text}`", self.contributor),
            None => format!("{} leaves it undefined", self.contributor),
        }
    }
}

impl Options {
    /// An empty set. Conflicts call it `contributor`.
    pub fn new(contributor: impl Into<String>) -> Self {
        Self { contributor: contributor.into(), entries: BTreeMap::new() }
    }

    /// Sets one option. `definition` is what its value becomes in C, or why it cannot.
    pub fn define(&mut self, name: &str, definition: Result<Definition, String>) -> Result<()> {
        names::check("option", name)?;
        let fail =
            |problem| Error::declaration(format_args!("option `{name}` of {}", self.contributor), problem);
        let definition = definition.map_err(fail)?;
        let text = definition.text.as_deref().map(lexer::macro_text).transpose().map_err(fail)?;
        let entry = |text, needs| Entry { text, needs, contributor: self.contributor.clone() };
        let mut entries = BTreeMap::from([(name.to_owned(), entry(text, definition.needs))]);
        if let Some((suffix, text)) = definition.companion {
            entries.insert(format!("{name}{suffix}"), entry(Some(text.to_owned()), None));
        }
        self.absorb(&entries)
    }

    /// Adds another set. Equal values merge.
    pub fn merge(&mut self, other: &Options) -> Result<()> {
        self.absorb(&other.entries)
    }

    /// The C text of an option, if it is defined.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.entries.get(name)?.text.as_deref()
    }

    /// The defined options and their C text, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().filter_map(|(name, entry)| Some((name.as_str(), entry.text.as_deref()?)))
    }

    /// Every name, defined or not.
    pub(in crate::source) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Every name, with its text if it is defined, and who says so.
    pub(in crate::source) fn contributions(&self) -> impl Iterator<Item = (&str, Option<&str>, &str)> {
        self.entries.iter().map(|(name, entry)| (&**name, entry.text.as_deref(), &*entry.contributor))
    }

    pub(in crate::source) fn needed_types(&self) -> impl Iterator<Item = &Layout> {
        self.entries.values().filter_map(|entry| entry.needs.as_ref())
    }

    fn absorb(&mut self, entries: &BTreeMap<String, Entry>) -> Result<()> {
        for (name, new) in entries {
            if let Some(old) = self.entries.get(name).filter(|old| old.text != new.text) {
                let problem = format!("{}, but {}", old.claim(), new.claim());
                return Err(Error::declaration(format_args!("option `{name}`"), problem));
            }
        }
        for (name, new) in entries {
            let kept = self.entries.entry(name.clone()).or_insert_with(|| new.clone());
            kept.needs = kept.needs.take().or_else(|| new.needs.clone());
        }
        Ok(())
    }
}
