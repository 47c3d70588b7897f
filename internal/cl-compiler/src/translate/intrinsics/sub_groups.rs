//! Sub-groups: where an item stands in its own, and how the hardware passes values between lanes.
//!
//! Sub-groups are runs of consecutive items, so everything about them is arithmetic on the item's number and
//! their width. Where the hardware is wider than the 64 bits of a ballot, each 64 of its lanes count as one
//! sub-group.
//!
//! ```text
//! sub_group_lane()                  item_in_group % width
//! hardware_shuffle(a_u64, lane)     two shuffles of 32 bits
//! ```
//!
//! Invariant: the hardware moves only 32-bit words, and never a pointer.

use super::{Intrinsic, Outcome, Request, reinterpreted};
use crate::ir::{BinaryOp, Effect, Expr, Number, Op, Scalar, Type};
use crate::translate::group::fixed_size;
use crate::translate::shape::Value;
use crate::translate::state::{Flow, Translator};

impl Translator {
    pub(super) fn sub_group_function(&mut self, request: &Request) -> Outcome {
        let width = self.group.sub_group_width();
        Ok(Some(match (request.name, &request.args[..]) {
            (Intrinsic::HasSubGroups, []) => {
                Expr::fixed(Number::truth(self.group.target.has_sub_groups)).into()
            }
            (Intrinsic::SubGroupWidth, []) => width.into(),
            (Intrinsic::SubGroupId, []) => self.group.item_in_group().binary(BinaryOp::Divide, width).into(),
            (Intrinsic::SubGroupLane, []) => {
                self.group.item_in_group().binary(BinaryOp::Remainder, width).into()
            }
            (Intrinsic::LanesInSubGroup, []) => self.group.lanes().into(),
            (Intrinsic::SubGroupsInGroup, []) => {
                let rounded_up = self.group.items_in_group().plus(width.clone().minus(Expr::size(1)));
                rounded_up.binary(BinaryOp::Divide, width).into()
            }
            (Intrinsic::SubGroupCapacity, []) => {
                let narrowest = width.as_whole().map_or(1, |width| width as usize);
                fixed_size(self.group.group_capacity().div_ceil(narrowest)).into()
            }
            (Intrinsic::HardwareBallot, [condition]) => {
                let args = vec![self.builder.leaf(condition)?, self.group.lane_mask()];
                self.builder.effect(Effect::Ballot, args, Some(Type::Scalar(Scalar::U64)))
            }
            (Intrinsic::HardwareShuffle, [value, lane]) => {
                self.builder.refuse_references(&value.shape)?;
                let (lane, mask) = (self.builder.leaf(lane)?.cast(Scalar::U32), self.group.lane_mask());
                let route = [self.builder.pinned("lane", lane), self.builder.pinned("lanes", mask)];
                let Value { shape, leaves } = self.builder.pinned_value("value", value.clone());
                let leaves =
                    leaves.into_iter().map(|leaf| self.shuffled(leaf, &route)).collect::<Flow<_>>()?;
                Value { shape, leaves }
            }
            _ => return Ok(None),
        }))
    }

    /// Another lane's value of any type, which travels as 32-bit words.
    fn shuffled(&mut self, value: Expr, route: &[Expr; 2]) -> Flow<Expr> {
        let word = |this: &mut Self, word: Expr| {
            let args = vec![word.cast(Scalar::U32), route[0].clone(), route[1].clone()];
            this.builder.effect(Effect::Shuffle, args, Some(Type::U32)).leaves.swap_remove(0)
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
