//! Sub-groups: where an item stands in its own, and how the hardware passes values between lanes.
//!
//! Sub-groups are runs of consecutive items, so everything about them is arithmetic on the item's number and their
//! width. Where the hardware is wider than the 64 bits of a ballot, each 64 of its lanes count as one sub-group.

use super::groups::fixed_size;
use super::{Intrinsic, Outcome, Request, reinterpreted};
use crate::ir::{BinaryOp, Builtin, Effect, Expr, Number, Op, Scalar, Type};
use crate::translate::shape::Value;
use crate::translate::state::{Flow, Translator};

/// The width of a sub-group where the hardware has none to use.
const PORTABLE_WIDTH: usize = 32;

const WIDEST: usize = 64;

fn ask(function: &'static str) -> Expr {
    Expr::builtin(Builtin::SubGroup(function), Vec::new(), Type::U32).cast(Scalar::Usize)
}

impl Translator {
    pub(super) fn sub_group_function(&mut self, request: &Request) -> Outcome {
        let width = self.sub_group_width();
        Ok(Some(match (request.name, &request.args[..]) {
            (Intrinsic::HasSubGroups, []) => Expr::fixed(Number::truth(self.target.has_sub_groups)).into(),
            (Intrinsic::SubGroupWidth, []) => width.into(),
            (Intrinsic::SubGroupId, []) => self.item_in_group().binary(BinaryOp::Divide, width).into(),
            (Intrinsic::SubGroupLane, []) => self.item_in_group().binary(BinaryOp::Remainder, width).into(),
            (Intrinsic::LanesInSubGroup, []) => self.lanes().into(),
            (Intrinsic::SubGroupsInGroup, []) => {
                let rounded_up = self.items_in_group().plus(width.clone().minus(Expr::size(1)));
                rounded_up.binary(BinaryOp::Divide, width).into()
            }
            (Intrinsic::SubGroupCapacity, []) => {
                let narrowest = width.as_whole().map_or(1, |width| width as usize);
                fixed_size(self.group_capacity().div_ceil(narrowest)).into()
            }
            (Intrinsic::HardwareBallot, [condition]) => {
                let args = vec![self.leaf(condition)?, self.lane_mask()];
                self.effect(Effect::Ballot, args, Some(Type::Scalar(Scalar::U64)))
            }
            (Intrinsic::HardwareShuffle, [value, lane]) => {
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

    fn sub_group_width(&self) -> Expr {
        match self.target.sub_group_width {
            Some(width) => fixed_size(width),
            None if self.target.has_sub_groups => {
                ask("get_max_sub_group_size").binary(BinaryOp::Min, Expr::size(WIDEST))
            }
            None => fixed_size(PORTABLE_WIDTH),
        }
    }

    /// The number of lanes in the item's sub-group. Only the last may not be full.
    fn lanes(&self) -> Expr {
        let (items, width) = (self.items_in_group(), self.sub_group_width());
        if items.as_whole().zip(width.as_whole()).is_some_and(|(items, width)| items % width == 0) {
            return width;
        }
        let first = self.item_in_group().binary(BinaryOp::Divide, width.clone()).times(width.clone());
        items.minus(first).binary(BinaryOp::Min, width)
    }

    /// A bit for each lane of the item's sub-group, which NVIDIA's instructions take.
    fn lane_mask(&self) -> Expr {
        let all = Expr::whole(Scalar::U32, u32::MAX.into());
        match self.target.sub_group_width {
            Some(32) => all.binary(BinaryOp::ShiftRight, Expr::size(32).minus(self.lanes())),
            _ => all,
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
