//! A device function, once its tree has been read.
//!
//! The macros hand over a `Definition`, whose tree is text and whose facts are in the order in which rustc
//! came to know them. Here the tree is nodes, and the fact of slot `n` is `facts[n]`.

use std::any::TypeId;

use super::definition::{Definition, Fact, Header};
use super::syntax;

pub(super) struct Function {
    pub id: TypeId,
    pub header: Header,
    pub tree: syntax::Function,
    pub facts: Vec<Fact>,
}

impl Function {
    /// `None` if the tree's text cannot be read.
    pub fn read(id: TypeId, definition: Definition) -> Option<Self> {
        let tree = syntax::Function::from_text(definition.tree)?;
        let mut facts: Vec<_> = definition.facts.into_iter().enumerate().collect();
        facts.sort_by_key(|(index, _)| tree.fact_slots.get(*index));
        let facts = facts.into_iter().map(|(_, fact)| fact).collect();
        Some(Self { id, header: definition.header, tree, facts })
    }
}
