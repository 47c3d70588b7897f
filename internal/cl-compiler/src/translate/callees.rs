//! The functions that a kernel has been found to call, and the IR functions that have been made of them.
//!
//! One Rust function may give several, one for each *instance* (monomorphisation):
//!
//! ```text
//! sum(a_global_slice) + sum(a_local_slice) + sum(another_global_slice)
//!     is two functions, of which one is called twice
//! ```
//!
//! Invariants:
//!
//! - Each definition is read once, so two `Rc`s of one function are equal as pointers.
//! - A function comes after all that it calls, which is the order that C needs.

use std::any::TypeId;
use std::collections::HashMap;
use std::rc::Rc;

use cl_syntax::intrinsics::Intrinsic;

use super::backtrace::BodyId;
use super::definition::{Callee, ExternFunction, Lazy, OwnIterator};
use super::effects::Effects;
use super::function::Function;
use super::shape::{RecordKind, Shape};
use crate::ir::{self, FunctionId, Number, Type};

/// A callee, once it has been described.
pub(super) enum Target {
    Function(Rc<Function>),
    Intrinsic(Option<Intrinsic>, Option<Type>),
    Extern(ExternFunction),
}

/// What tells one instance of a function from another.
#[derive(PartialEq)]
pub(super) struct Signature {
    /// Those of the arguments.
    pub shapes: Vec<Shape>,
    /// For each of their leaves, its value if that follows from constants and options alone.
    pub fixed: Vec<Option<Number>>,
}

/// An instance that is a function of its own.
#[derive(Clone)]
pub(super) struct Outlined {
    pub id: FunctionId,
    pub body: BodyId,
    /// `None` if it never returns.
    pub result: Option<Shape>,
}

#[derive(Default)]
pub(super) struct Callees {
    definitions: HashMap<TypeId, Rc<Function>>,
    /// The user's iterators that those definitions mention, by their types.
    iterators: HashMap<TypeId, OwnIterator>,
    /// An instance that is to be inlined has `None`.
    instances: HashMap<TypeId, Vec<(Signature, Option<Outlined>)>>,
    pub functions: Vec<ir::Function>,
    /// For each function, whether a call of it can be an expression.
    pub is_pure: Vec<bool>,
    /// For each function, what a call of it does besides giving a value.
    pub effects: Vec<Effects>,
    /// Each call of a C function, with the types that it passes.
    pub externs: Vec<(ExternFunction, Vec<Type>)>,
    /// How many calls of users' functions have been inlined.
    pub inlined_calls: usize,
    /// See `Program::has_unsafe_code`.
    pub has_unsafe_code: bool,
}

impl Callees {
    /// What a new translation of the kernel starts from. The definitions stay, because what has been learned
    /// may name closures, which are told apart by the addresses of their trees.
    pub fn restarted(self) -> Self {
        Self { definitions: self.definitions, iterators: self.iterators, ..Self::default() }
    }

    /// What a call leads to, or why a device cannot make it.
    pub fn target_of(&mut self, lazy: Lazy) -> Result<Target, String> {
        let id = (lazy.id)();
        if let Some(known) = self.definitions.get(&id) {
            return Ok(Target::Function(known.clone()));
        }
        match (lazy.describe)() {
            Callee::Function(definition) => {
                for own in &definition.iterators {
                    // Generic code may know less of a type than other code does.
                    let known = self.iterators.entry(own.id).or_insert(*own);
                    known.next_back = known.next_back.or(own.next_back);
                }
                let function = Function::read(id, definition)
                    .ok_or("this function was expanded by another version of `cl-macros`")?;
                Ok(Target::Function(self.definitions.entry(id).or_insert(Rc::new(function)).clone()))
            }
            Callee::Intrinsic(intrinsic, ty) => Ok(Target::Intrinsic(intrinsic, ty)),
            Callee::Extern(function) => Ok(Target::Extern(function)),
            Callee::Refused(problem) => Err(problem),
        }
    }

    /// The methods of a value's type, if that is a user's iterator.
    pub fn own_iterator(&self, shape: &Shape) -> Option<OwnIterator> {
        let id = match (shape, shape.record_kind()) {
            (Shape::Leaf(Type::Struct(layout)), _) => layout.type_id(),
            (Shape::Enum(choice), _) => choice.outline.id,
            (_, Some(RecordKind::Struct(outline))) => outline.id,
            _ => None,
        };
        self.iterators.get(&id?).copied()
    }

    /// Whether a function that has been called is an `unsafe fn`.
    pub fn is_unsafe(&self, lazy: Lazy) -> bool {
        self.definitions.get(&(lazy.id)()).is_some_and(|function| function.header.is_unsafe)
    }

    /// What was made of this instance, if it has been met before.
    pub fn instance(&self, function: &Function, signature: &Signature) -> Option<&Option<Outlined>> {
        self.instances.get(&function.id)?.iter().find(|(known, _)| known == signature).map(|(_, made)| made)
    }

    pub fn add_instance(&mut self, function: &Function, signature: Signature, made: Option<Outlined>) {
        self.instances.entry(function.id).or_default().push((signature, made));
    }

    /// The function's own variables are those from `first_variable` on.
    pub fn add_function(
        &mut self,
        function: ir::Function,
        first_variable: usize,
        is_pure: bool,
    ) -> FunctionId {
        self.effects.push(Effects::of(&function.body, first_variable, &self.effects));
        self.is_pure.push(is_pure);
        self.functions.push(function);
        self.functions.len() - 1
    }
}
