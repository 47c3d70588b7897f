//! Variables: making them, copying values into them, and converting between shapes of one Rust type.
//!
//! A `Value` is only expressions, which mean whatever their variables hold when they are finally used. Three
//! steps copy one into variables where that matters: `snapshot` if a later statement could change it,
//! `repeatable` if it is costly or unsafe to write twice, and `pinned` for either reason.
//!
//! ```text
//! (a, b) = (b, a)     both sides are read before either is written, through copies where that needs them
//! ```
//!
//! Invariants:
//!
//! - `store` reads all of a value before it writes any of the place.
//! - Two shapes of one Rust type may differ, as `None` and `Some(x)` do, so a value is `converted` to the
//!   shape of its place.

use std::sync::{Arc, OnceLock};

use super::builder::Builder;
use super::shape::{Payload, RecordKind, Shape, Value};
use super::state::{Flow, Translator};
use super::syntax::Coercion;
use crate::ir::{Builtin, Expr, Memory, Op, Stmt, StmtKind, Type, Variable};

/// An expression of more nodes than this is computed once, where it would be written twice.
const LARGEST_REPEATED: usize = 12;

const MIXED_MEMORY: &str = "this may refer to either of two kinds of memory (global, constant, local or \
    private), but on a device a reference has one; branch around the code that uses it, or copy the value";

impl Translator {
    /// A new cell that holds the value.
    pub fn stored(&mut self, job: &'static str, value: Value, is_mutable: bool) -> Flow<Value> {
        let cell = self.builder.cell(job, &value, is_mutable);
        self.store(&cell, value).map(|()| cell)
    }

    pub fn store(&mut self, place: &Value, value: Value) -> Flow<()> {
        if let Shape::Elements(..) = place.shape {
            let source = self.borrow(value, false)?;
            return self.copy_array(place, &source);
        }
        let mut leaves = self.converted(value, &place.shape)?.leaves;
        // All of the value is read before any of the place is written.
        for (index, leaf) in leaves.iter_mut().enumerate() {
            let written = &place.leaves[..index + usize::from(leaf.ty.is_array() && leaf.memory().is_none())];
            if written.iter().any(|place| may_read(leaf, place)) {
                *leaf = self.builder.temporary("value", leaf.clone());
            }
        }
        let mut places = place.leaves.clone();
        if places.len() > 1 {
            for place in places.iter_mut().filter(|place| !place.is_stable_place()) {
                *place = self.builder.temporary("place", place.clone().address()).pointee();
            }
        }
        for (place, value) in places.into_iter().zip(leaves) {
            match place.memory() {
                _ if place.ty.is_handle() && place.id() == value.id() => {}
                _ if place.ty.is_handle() => return self.unsupported("choosing between images or samplers"),
                None | Some(Memory::Constant) => return self.unsupported("assigning to this"),
                Some(_) => self.builder.emit(StmtKind::Assign { place, value }),
            }
        }
        Ok(())
    }

    /// Applies what a written type does to a reference: dereferences it, or makes it shared.
    pub fn coerced(&mut self, mut value: Value, Coercion { depth, is_shared }: Coercion) -> Flow<Value> {
        while depth > 0 && value.shape.depth() > depth {
            value = self.builder.deref(value)?;
        }
        match &value.shape {
            Shape::Reference(to) | Shape::Slice(to, _) if is_shared && to.is_mutable => {
                let place = self.builder.deref(value)?;
                self.borrow(place, false)
            }
            _ => Ok(value),
        }
    }

    /// The same value with the leaves of another shape of its type.
    pub fn converted(&mut self, value: Value, shape: &Shape) -> Flow<Value> {
        let leaves = match (&value.shape, shape) {
            (from, to) if from == to => return Ok(value),
            (from, to) if from.depth() > to.depth() && to.depth() > 0 => {
                let inner = self.builder.deref(value)?;
                return self.converted(inner, shape);
            }
            (Shape::Record(from), Shape::Record(to)) if from.fields.len() == to.fields.len() => {
                if from.kind != to.kind && matches!(from.kind, RecordKind::Text(_) | RecordKind::Closure(_)) {
                    return self.unsupported("choosing between strings or closures");
                }
                self.all_converted(value.parts(), to.fields.iter().map(|(_, shape)| shape))?
            }
            (Shape::Enum(from), Shape::Enum(to)) if from.outline == to.outline => {
                let mut leaves = vec![value.leaves[0].clone()];
                for (variant, payload) in to.payloads.iter().enumerate() {
                    leaves.extend(self.converted_payload(&value, variant, payload)?);
                }
                leaves
            }
            (Shape::Array(_, from), Shape::Array(_, to)) if from != to => {
                return self.refuse(format_args!(
                    "an array of {from} elements cannot take the place of one of {to}"
                ));
            }
            (Shape::Array(_, len), Shape::Array(element, _)) => {
                let mut elements = Vec::new();
                for index in 0..*len {
                    let old = self.builder.element(&value, Expr::size(index))?;
                    elements.push(self.converted(old, element)?);
                }
                self.builder.array_of(element, elements).leaves
            }
            (Shape::Reference(_), Shape::Reference(to)) if !to.is_mutable => {
                let target = self.builder.deref(value)?;
                let target = self.converted(target, &to.target)?;
                let reference = self.borrow(target, false)?;
                if reference.shape != *shape {
                    return self.refuse(MIXED_MEMORY);
                }
                reference.leaves
            }
            (Shape::Reference(from), Shape::Reference(to)) | (Shape::Slice(from, _), Shape::Slice(to, _)) => {
                if from.target != to.target {
                    self.learn_both_ways(&from.target, &to.target)?;
                }
                if value.shape.leaf_types() != shape.leaf_types() {
                    return self.refuse(MIXED_MEMORY);
                }
                value.leaves
            }
            (Shape::Leaf(Type::Pointer(..)), Shape::Leaf(Type::Pointer(..))) => {
                return self.refuse(MIXED_MEMORY);
            }
            _ => return self.unsupported("this conversion"),
        };
        Ok(Value { shape: shape.clone(), leaves })
    }

    fn all_converted<'a>(
        &mut self,
        parts: Vec<Value>,
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> Flow<Vec<Expr>> {
        let mut leaves = Vec::new();
        for (part, shape) in parts.into_iter().zip(shapes) {
            leaves.extend(self.converted(part, shape)?.leaves);
        }
        Ok(leaves)
    }

    fn converted_payload(&mut self, value: &Value, variant: usize, to: &Payload) -> Flow<Vec<Expr>> {
        match (value.payload(variant), to) {
            (Some(fields), Payload::Known(shapes)) => self.all_converted(fields, shapes.iter()),
            (None, _) => Ok(to.fields().iter().flat_map(|shape| blank(shape).leaves).collect()),
            (Some(fields), Payload::Open(origin)) => {
                self.inference.learn(*origin, fields.into_iter().map(|field| field.shape).collect());
                Ok(Vec::new())
            }
        }
    }

    /// What is behind a pointer cannot be converted, so both sides must come to have one shape.
    fn learn_both_ways(&mut self, a: &Shape, b: &Shape) -> Flow<()> {
        self.nested(|this| this.converted(blank(a), b).and_then(|_| this.converted(blank(b), a))).map(drop)
    }
}

impl Builder {
    pub fn variable(
        &mut self,
        job: &'static str,
        ty: Type,
        memory: Memory,
        is_mutable: bool,
    ) -> Arc<Variable> {
        self.variable_count += 1;
        Arc::new(Variable { id: self.variable_count - 1, name: OnceLock::new(), job, ty, memory, is_mutable })
    }

    pub fn private(&mut self, job: &'static str, ty: Type, is_mutable: bool) -> Expr {
        Expr::variable(&self.variable(job, ty, Memory::Private, is_mutable))
    }

    /// A new variable that holds the value as it is now.
    pub fn temporary(&mut self, job: &'static str, value: Expr) -> Expr {
        let place = self.private(job, value.ty.clone(), false);
        self.emit(StmtKind::Assign { place: place.clone(), value });
        place
    }

    /// The value in a form that costs nothing to use again, and that later statements cannot change.
    pub fn pinned(&mut self, job: &'static str, value: Expr) -> Expr {
        let is_plain = match &value.op {
            Op::Variable(variable) => !variable.is_mutable && variable.memory == Memory::Private,
            Op::Address => value.is_stable() && !value.is_larger_than(LARGEST_REPEATED),
            // An item that has faulted skips assignments of pointers, but still reads a group operation's
            // result.
            Op::Cast if matches!(value.args[0].op, Op::Address) => {
                value.args[0].is_stable() && !value.args[0].is_larger_than(LARGEST_REPEATED)
            }
            _ => value.is_constant() || value.ty.is_handle(),
        };
        if is_plain { value } else { self.temporary(job, value) }
    }

    /// The value in a form that may be written several times before the next statement. A load is copied, so
    /// that a check and the access after it see one index even if another item is writing it.
    pub fn repeatable(&mut self, job: &'static str, value: Expr) -> Expr {
        let mut reads_memory = false;
        let is_small = !value.is_larger_than(LARGEST_REPEATED);
        if is_small {
            value.walk(&mut |part| {
                reads_memory |= part.is_load()
                    || part.memory() == Some(Memory::Local)
                    || matches!(
                        part.op,
                        Op::Call(_)
                            | Op::Builtin(Builtin::LoadVector | Builtin::Math(_) | Builtin::ImageSize(_))
                    );
            });
        }
        if is_small && !reads_memory { value } else { self.pinned(job, value) }
    }

    pub fn pinned_value(&mut self, job: &'static str, mut value: Value) -> Value {
        value.leaves = value.leaves.into_iter().map(|leaf| self.pinned(job, leaf)).collect();
        value
    }

    /// The value, with what later statements could change copied.
    pub fn snapshot(&mut self, mut value: Value) -> Value {
        for leaf in value.leaves.iter_mut().filter(|leaf| !leaf.is_stable()) {
            *leaf = self.temporary("value", leaf.clone());
        }
        value
    }

    /// Keeps a value that was complete when the block had `position` statements from seeing the later ones.
    pub fn snapshot_at(&mut self, position: usize, value: Value) -> Value {
        if !self.block[position..].iter().any(|stmt| stmt.any(&changes_something)) {
            return value;
        }
        let later = self.block.split_off(position);
        let value = self.snapshot(value);
        self.block.extend(later);
        value
    }

    /// New variables for a value like this one. An image cannot be stored, so it stands for itself.
    pub fn cell(&mut self, job: &'static str, like: &Value, is_mutable: bool) -> Value {
        let mut place = |leaf: &Expr| match leaf.ty.is_handle() {
            true => leaf.clone(),
            false => self.private(job, leaf.ty.clone(), is_mutable),
        };
        Value { shape: like.shape.clone(), leaves: like.leaves.iter().map(&mut place).collect() }
    }

    /// Gives the user's name to those of a value's variables that have none.
    pub fn name(&self, name: &str, value: &Value) {
        let unnamed = |leaf: &Expr| leaf.as_variable().is_some_and(|variable| variable.name.get().is_none());
        if value.leaves.iter().any(unnamed) {
            for (leaf, (suffix, _)) in value.leaves.iter().zip(value.shape.named_leaves()) {
                leaf.as_variable().map(|variable| variable.name.get_or_init(|| format!("{name}{suffix}")));
            }
        }
    }
}

/// A value for a variant that is not there.
pub(super) fn blank(shape: &Shape) -> Value {
    Value { shape: shape.clone(), leaves: shape.leaf_types().iter().map(Expr::zero).collect() }
}

/// Whether the statement can change the value of an expression that was built before it.
fn changes_something(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Assign { place, .. } => place.root().is_none_or(|variable| variable.is_mutable),
        StmtKind::Effect { .. } | StmtKind::Call { .. } | StmtKind::Barrier => true,
        _ => false,
    }
}

fn may_read(value: &Expr, place: &Expr) -> bool {
    let mut found = false;
    match place.root() {
        _ if value.is_stable() => {}
        Some(root) if !root.is_mutable => {}
        Some(root) => value.walk(&mut |part| {
            let is_root = part.as_variable().is_some_and(|variable| variable.id == root.id);
            found |= is_root
                || part.ty.element() != part.ty && matches!(part.ty, Type::Pointer(Memory::Private, _));
        }),
        None => found = true,
    }
    found
}
