//! Sub-groups: where an item stands in its own, and how the hardware passes values between lanes.
//!
//! If all sub-groups have one known width they are runs of consecutive items, and everything about them is arithmetic
//! on the item's number. Otherwise the driver is asked.

use super::groups::fixed_size;
use super::{Outcome, Request, reinterpreted};
use crate::ir::{BinaryOp, Builtin, Effect, Expr, Number, Op, Scalar, Type};
use crate::translate::shape::Value;
use crate::translate::state::{Flow, Translator};

/// The width of a sub-group where the hardware has none to use.
const PORTABLE_WIDTH: usize = 32;

fn ask(function: &'static str) -> Expr {
    Expr::builtin(Builtin::SubGroup(function), Vec::new(), Type::U32).cast(Scalar::Usize)
}

impl Translator {
    pub(super) fn sub_group_function(&mut self, request: &Request<'_>) -> Outcome {
        let width = self.target.sub_group_width.or((!self.target.has_sub_groups).then_some(PORTABLE_WIDTH));
        let or_ask = |known: Option<Expr>, function| Value::from(known.unwrap_or_else(|| ask(function)));
        let item_by_width = |op| width.map(|width| self.item_in_group().binary(op, fixed_size(width)));
        Ok(Some(match (request.name, &request.args[..]) {
            ("has_sub_groups", []) => Expr::fixed(Number::truth(self.target.has_sub_groups)).into(),
            ("sub_group_width", []) => or_ask(width.map(fixed_size), "get_max_sub_group_size"),
            ("sub_group_id", []) => or_ask(item_by_width(BinaryOp::Divide), "get_sub_group_id"),
            ("sub_group_lane", []) => or_ask(item_by_width(BinaryOp::Remainder), "get_sub_group_local_id"),
            ("lanes_in_sub_group", []) => {
                width.map_or_else(|| self.lanes_by_driver(), |width| self.lanes(width)).into()
            }
            ("sub_groups_in_group", []) => {
                let count = |width: usize| {
                    let rounded_up = self.items_in_group().plus(Expr::size(width - 1));
                    rounded_up.binary(BinaryOp::Divide, fixed_size(width))
                };
                or_ask(width.map(count), "get_num_sub_groups")
            }
            ("sub_group_capacity", []) => {
                fixed_size(self.group_capacity().div_ceil(width.unwrap_or(1))).into()
            }
            ("hardware_ballot", [condition]) => {
                let args = vec![self.leaf(condition)?, self.lane_mask()];
                self.effect(Effect::Ballot, args, Some(Type::Scalar(Scalar::U64)))
            }
            ("hardware_shuffle", [value, lane]) => {
                self.refuse_references(&value.shape)?;
                let (lane, mask) = (self.leaf(lane)?.cast(Scalar::U32), self.lane_mask());
                let route = [self.pinned("lane", lane), self.pinned("lanes", mask)];
                let Value { shape, leaves } = self.pinned_value("value", value.clone());
                let leaves =
                    leaves.into_iter().map(|leaf| self.shuffled(leaf, &route)).collect::<Flow<_>>()?;
                Value { shape, leaves }
            }
            _ => return Ok(None),
        }))
    }

    /// The number of lanes in the item's sub-group. Only the last may not be full.
    fn lanes(&self, width: usize) -> Expr {
        let items = self.items_in_group();
        if items.as_whole().is_some_and(|items| items % width as i128 == 0) {
            return fixed_size(width);
        }
        let first = self.item_in_group().binary(BinaryOp::Divide, Expr::size(width)).times(Expr::size(width));
        items.minus(first).binary(BinaryOp::Min, Expr::size(width))
    }

    /// The same where the width is the driver's choice. Rusticl says that a group's last sub-group is full when it is not.
    fn lanes_by_driver(&self) -> Expr {
        let first = self.item_in_group().minus(ask("get_sub_group_local_id"));
        self.items_in_group().minus(first).binary(BinaryOp::Min, ask("get_sub_group_size"))
    }

    /// A bit for each lane of the item's sub-group, for hardware of a fixed width.
    fn lane_mask(&self) -> Expr {
        let all = Expr::whole(Scalar::U32, u32::MAX.into());
        match self.target.sub_group_width {
            Some(width) => all.binary(BinaryOp::ShiftRight, Expr::size(32).minus(self.lanes(width))),
            None => all,
        }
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
            _ => return self.refuse("a pointer or a union cannot be given to another work-item"),
        };
        let parts = parts.into_iter().map(|part| self.shuffled(part, route)).collect::<Flow<_>>()?;
        Ok(Expr::new(Op::Compose, parts, value.ty.clone()))
    }
}
