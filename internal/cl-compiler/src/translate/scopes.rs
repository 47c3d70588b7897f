//! The stack of bodies that are being translated: what their variables stand for, and where their jumps lead.
//!
//! It is the call stack of an interpreter. A body gets a frame whether it is inlined or becomes a function of
//! its own.
//!
//! ```text
//! let n = 4;          binds `n` to the constant 4, and emits nothing
//! let mut sum = x;    emits `sum = x`, and binds `sum` to that variable
//! ```
//!
//! Invariants:
//!
//! - There is a frame whenever a body is being translated.
//! - Code sees only the innermost frame. What a closure has captured is bound in its own.
//! - A function has at most one frame as a function, since recursion is refused. Its closures may have more.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::function::Function;
use super::shape::{Origin, Value};
use super::syntax::{LabelIndex, NodeId};
use crate::ir::{Label, Line};

/// The function or closure whose body is being translated.
pub(super) struct Frame {
    pub function: Rc<Function>,
    /// What each variable stands for. One that is declared without a value has `None` until it gets one.
    pub bindings: Vec<Option<Value>>,
    /// The loops and blocks that a jump can name. The first is the function itself.
    pub exits: Vec<Exit>,
    /// A hash of the chain of calls that led here.
    pub path: u64,
    pub called_at: Line,
    pub is_closure: bool,
}

impl Frame {
    /// Whether it is not inlined.
    pub fn is_own_function(&self) -> bool {
        self.exits.first().is_some_and(|exit| exit.label.is_none())
    }
}

pub(super) struct Exit {
    pub name: Option<LabelIndex>,
    /// `None` for a function of its own, which is left by returning.
    pub label: Option<Label>,
    /// Where the value goes. It is made by the first jump.
    pub cell: Option<Value>,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// The innermost is last.
    frames: Vec<Frame>,
}

impl Scopes {
    /// Starts a body of this function, in which no variable has a value yet.
    pub fn enter(&mut self, function: &Rc<Function>, path: Origin, called_at: Line) {
        let bindings = vec![None; function.tree.variables.len()];
        self.frames.push(Frame {
            function: function.clone(),
            bindings,
            exits: Vec::new(),
            path,
            called_at,
            is_closure: false,
        });
    }

    pub fn leave(&mut self) {
        self.frames.pop();
    }

    pub fn is_running(&self, function: &Rc<Function>) -> bool {
        self.frames.iter().any(|frame| Rc::ptr_eq(&frame.function, function))
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code is translated only inside a function")
    }

    /// Tells what is made at this node from what is made anywhere else, the same way in each pass.
    pub fn origin(&self, node: NodeId, more: impl Hash) -> Origin {
        FxBuildHasher.hash_one((self.frames.last().map(|frame| frame.path), node, more))
    }

    pub fn innermost_exit(&mut self) -> usize {
        self.frame().exits.len() - 1
    }

    /// The lines of the user's inlined calls that led here, innermost first.
    pub fn inlined_calls(&self) -> Vec<Line> {
        let mut calls = Vec::new();
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            // What calls a `device_fn!` is not its author's code.
            let is_from_outside =
                || self.frames[..depth].iter().all(|outer| outer.function.id != frame.function.id);
            if frame.is_own_function() || frame.is_closure && is_from_outside() {
                break;
            }
            calls.extend((!frame.is_closure && !frame.function.header.is_builtin).then_some(frame.called_at));
        }
        calls
    }
}
