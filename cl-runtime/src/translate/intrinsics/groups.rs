//! Work-items, barriers and local memory, and what the group operations in `language` are made of.

use std::rc::Rc;

use super::{Outcome, Request, reinterpreted};
use crate::ir::{
    BinaryOp, Builtin, Effect, Expr, Memory, Number, Op, Position, Scalar, StmtKind, Type, Variable,
};
use crate::translate::shape::{Shape, Value};
use crate::translate::state::{Flow, Translator};
use crate::translate::storage::blank;

/// The width of a sub-group where the hardware has none to use.
const PORTABLE_WIDTH: usize = 32;

fn position_named(name: &str) -> Option<Position> {
    Some(match name {
        "global_id" => Position::GlobalId,
        "global_size" => Position::GlobalSize,
        "local_id" => Position::LocalId,
        "local_size" => Position::LocalSize,
        "group_id" => Position::GroupId,
        "group_count" => Position::GroupCount,
        _ => return None,
    })
}

fn fixed_size(size: usize) -> Expr {
    Expr::fixed(Number::wrapping(Scalar::Usize, size as i128))
}

impl Translator {
    pub(super) fn group_function(&mut self, request: &Request<'_>) -> Outcome {
        let Request { name, args, ty, .. } = request;
        if let (Some(position), [dimension]) = (position_named(name), &args[..]) {
            let dimension = self.scalars(std::slice::from_ref(dimension))?.swap_remove(0);
            // Past the third dimension, a grid has one item.
            let is_size =
                matches!(position, Position::GlobalSize | Position::LocalSize | Position::GroupCount);
            let along = |so_far, axis| {
                dimension.clone().equals(Expr::size(axis)).select(self.position(position, axis), so_far)
            };
            return Ok(Some((0..3).rev().fold(Expr::size(is_size.into()), along).into()));
        }
        let width = self.target.sub_group_width.or((!self.target.has_sub_groups).then_some(PORTABLE_WIDTH));
        let hardware =
            |name| Expr::builtin(Builtin::SubGroup(name), Vec::new(), Type::U32).cast(Scalar::Usize);
        let part = |op, width| self.item_in_group().binary(op, fixed_size(width));
        Ok(Some(match (*name, &args[..]) {
            ("barrier", []) => {
                self.emit(StmtKind::Barrier);
                Value::unit()
            }
            ("local_array", [len]) => {
                let Some(element) = ty else { return Ok(None) };
                let array =
                    self.local_slice("shared", &Shape::of(element), self.known_length(len, "local_array")?)?;
                // In a loop, other items may still be reading what this array held in the last turn.
                if self.loop_depth > 0 {
                    self.emit(StmtKind::Barrier);
                }
                self.zero_together(&array).map(|()| array)?
            }
            ("scratch", [like, len]) => {
                self.local_slice(Variable::SCRATCH, &like.shape, self.known_length(len, "scratch")?)?
            }
            ("assume_uniform", [value]) => {
                let mut assume = |leaf: &Expr| {
                    self.temporary(
                        "shared",
                        Expr::builtin(Builtin::AssumeUniform, vec![leaf.clone()], leaf.ty.clone()),
                    )
                };
                Value { leaves: value.leaves.iter().map(&mut assume).collect(), shape: value.shape.clone() }
            }
            ("item_in_group", []) => self.item_in_group().into(),
            ("items_in_group", []) => self.items_in_group().into(),
            ("group_capacity", []) => {
                self.limits_group |= self.work_group.is_none();
                fixed_size(self.work_group.map_or(self.target.largest_group, |size| size.iter().product()))
                    .into()
            }
            ("has_sub_groups", []) => Expr::fixed(Number::truth(self.target.has_sub_groups)).into(),
            ("narrowest_sub_group", []) => fixed_size(width.unwrap_or(1)).into(),
            ("sub_group_width", []) => width.map_or(hardware("get_max_sub_group_size"), fixed_size).into(),
            ("sub_group_id", []) => {
                width.map_or(hardware("get_sub_group_id"), |width| part(BinaryOp::Divide, width)).into()
            }
            ("sub_group_lane", []) => width
                .map_or(hardware("get_sub_group_local_id"), |width| part(BinaryOp::Remainder, width))
                .into(),
            ("hardware_ballot", [_]) => {
                let args = vec![self.leaf(&args[0])?, self.lane_mask()];
                self.effect(Effect::Ballot, args, Some(Type::Scalar(Scalar::U64)))
            }
            ("hardware_shuffle", [value, lane]) => {
                let (lane, mask) = (self.leaf(lane)?.cast(Scalar::U32), self.lane_mask());
                let route = [self.pinned("lane", lane), self.pinned("lanes", mask)];
                let value = self.pinned_value("value", value.clone());
                let leaves = value
                    .leaves
                    .iter()
                    .map(|leaf| self.shuffled(leaf.clone(), &route))
                    .collect::<Flow<_>>()?;
                Value { leaves, shape: value.shape }
            }
            _ => return Ok(None),
        }))
    }

    fn position(&self, position: Position, axis: usize) -> Expr {
        match (position, self.work_group.map(|size| size[axis])) {
            (Position::LocalSize, Some(size)) => fixed_size(size),
            (Position::LocalId, Some(1)) => Expr::size(0),
            _ => Expr::builtin(Builtin::Position(position, axis), Vec::new(), Type::USIZE),
        }
    }

    /// The item's number in its group, with the first dimension changing fastest.
    fn item_in_group(&self) -> Expr {
        let inward = |outer: Expr, axis| {
            outer.times(self.position(Position::LocalSize, axis)).plus(self.position(Position::LocalId, axis))
        };
        (0..3).rev().fold(Expr::size(0), inward)
    }

    fn items_in_group(&self) -> Expr {
        (0..3).map(|axis| self.position(Position::LocalSize, axis)).fold(Expr::size(1), Expr::times)
    }

    /// A bit for each lane of the item's sub-group, for hardware of a fixed width. The last may not be full.
    fn lane_mask(&self) -> Expr {
        let (all, items) = (Expr::whole(Scalar::U32, u32::MAX.into()), self.items_in_group());
        match self.target.sub_group_width {
            Some(width) if items.as_whole().is_none_or(|items| items % width as i128 != 0) => {
                let first =
                    self.item_in_group().binary(BinaryOp::Divide, Expr::size(width)).times(Expr::size(width));
                let lanes = items.minus(first).binary(BinaryOp::Min, Expr::size(width));
                all.binary(BinaryOp::ShiftRight, Expr::size(32).minus(lanes))
            }
            _ => all,
        }
    }

    /// A new array in local memory, whose elements have no value yet.
    fn local_slice(&mut self, job: &'static str, element: &Shape, len: usize) -> Flow<Value> {
        let mut array = blank(&Shape::Array(Rc::new(element.clone()), len));
        for leaf in &mut array.leaves {
            if matches!(leaf.ty.element(), Type::Pointer(..)) {
                return self
                    .refuse("a reference cannot be given to another work-item; pass an index or the value");
            }
            *leaf = Expr::variable(&self.variable(job, leaf.ty.clone(), Memory::Local, true));
        }
        self.borrow(array, true)
    }

    /// Has the items of a group share the zeroing of local memory, and wait for each other.
    pub fn zero_together(&mut self, slice: &Value) -> Flow<()> {
        let bounds = [self.item_in_group(), self.len(slice)?, self.items_in_group()];
        self.count(bounds, &mut |this, index| {
            this.element(slice, index).and_then(|place| this.store(&place, blank(&place.shape)))
        })?;
        self.emit(StmtKind::Barrier);
        Ok(())
    }

    /// Another lane's value of any type, which travels as 32-bit words.
    fn shuffled(&mut self, value: Expr, route: &[Expr; 2]) -> Flow<Expr> {
        let word = |this: &mut Self, word: Expr| {
            let args = vec![word.cast(Scalar::U32), route[0].clone(), route[1].clone()];
            this.effect(Effect::Shuffle, args, Some(Type::U32)).leaves.swap_remove(0)
        };
        let parts: Vec<Expr> = match &value.ty {
            Type::Scalar(Scalar::Bool) => return Ok(word(self, value).equals(Expr::whole(Scalar::U32, 1))),
            &Type::Scalar(scalar) => {
                let (unsigned, half) = (scalar.unsigned(), Expr::whole(Scalar::U32, 32));
                let bits = if scalar.is_float() {
                    reinterpreted(value, Type::Scalar(unsigned))
                } else {
                    value.cast(unsigned)
                };
                let mut moved = word(self, bits.clone()).cast(unsigned);
                if scalar.bits() == 64 {
                    let high = word(self, bits.binary(BinaryOp::ShiftRight, half.clone())).cast(unsigned);
                    moved = moved.or(high.binary(BinaryOp::ShiftLeft, half));
                }
                return Ok(if scalar.is_float() {
                    reinterpreted(moved, Type::Scalar(scalar))
                } else {
                    moved.cast(scalar)
                });
            }
            Type::Vector(_, count) | Type::Array(_, count) => {
                (0..*count).map(|index| value.clone().index(Expr::size(index))).collect()
            }
            Type::Struct(_) if !value.ty.is_union() => {
                (0..value.ty.fields().len()).map(|index| value.clone().field(index)).collect()
            }
            _ => return self.refuse("a reference or a union cannot be given to another work-item"),
        };
        let parts = parts.into_iter().map(|part| self.shuffled(part, route)).collect::<Flow<_>>()?;
        Ok(Expr::new(Op::Compose, parts, value.ty.clone()))
    }
}
