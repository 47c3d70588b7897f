//! The translator, which is made of parts that each keep their own state.
//!
//! A step that needs one part is a method of that part. `Translator` has those that tie parts together, and
//! the walk over the tree. `iterators` and `intrinsics` are plain functions that take it as their context,
//! `cx`. They keep no state: an iterator's is in its own `Value`.

use std::fmt::Display;

use super::builder::Builder;
pub(super) use super::builder::{Flow, Stop};
use super::callees::Callees;
use super::definition::Fact;
use super::group::Group;
use super::inference::Inference;
use super::inspection::Inspection;
use super::scopes::Scopes;
use super::sites::Sites;
use super::syntax::Slot;
use crate::ir::Stmt;

pub(super) struct Translator {
    pub builder: Builder,
    pub scopes: Scopes,
    pub callees: Callees,
    pub sites: Sites,
    pub group: Group,
    pub inference: Inference,
    pub inspection: Inspection,
}

impl Translator {
    pub fn refuse<T>(&self, problem: impl Display) -> Flow<T> {
        self.builder.refuse(problem)
    }

    pub fn unsupported<T>(&self, what: impl Display) -> Flow<T> {
        self.builder.unsupported(what)
    }

    /// Reads the fact in a slot of the current function.
    pub fn fact<T>(&mut self, slot: Slot, read: impl FnOnce(&Fact) -> Option<T>) -> Flow<T> {
        let function = self.scopes.frame().function.clone();
        function.facts.get(slot).and_then(read).map_or_else(|| self.unsupported("this expression"), Ok)
    }

    /// Notes an unsafe operation, unless it is the library's own.
    pub fn note_unsafe(&mut self) {
        self.callees.has_unsafe_code |= !self.scopes.frame().function.header.is_builtin;
    }

    /// Translates into a block of its own. The value is `None` if control does not come out of its end.
    pub fn nested<T>(
        &mut self,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Stmt>, Option<T>)> {
        self.appended(Vec::new(), translate)
    }

    /// Like `nested`, at the end of an existing block.
    pub fn appended<T>(
        &mut self,
        block: Vec<Stmt>,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Stmt>, Option<T>)> {
        let (outer, line) = (std::mem::replace(&mut self.builder.block, block), self.builder.line);
        let outcome = translate(self);
        let inner = std::mem::replace(&mut self.builder.block, outer);
        self.builder.line = line;
        match outcome {
            Ok(value) => Ok((inner, Some(value))),
            Err(Stop::Diverged) => Ok((inner, None)),
            Err(error) => Err(error),
        }
    }
}
