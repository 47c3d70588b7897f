//! Operators and casts: the built-in ones with their checks, and those that a user's `impl` gives.
//!
//! ```text
//! a + b, on numbers      a + b, which wraps
//! a / b, on `u32`s       check b != 0;  a / b
//! a + b, on a struct     a call of its `#[device] impl Add`
//! ```
//!
//! Invariant: an operator faults exactly where a release build panics. So a division is checked, and an
//! overflowing sum is not.

use super::aggregates::SUCCESS;
use super::builder::Builder;
use super::callees::Target;
use super::definition::{Constant, Fact};
use super::function::Function;
use super::shape::{RecordKind, Shape, Value};
use super::shared_enums::opened;
use super::state::{Flow, Translator};
use super::syntax::{self, NodeId, Slot};
use super::{wide, wrapping};
use crate::ir::{BinaryOp, Expr, Op, Scalar, Type, UnaryOp};

fn binary_op(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        "&" => BinaryOp::And,
        "|" => BinaryOp::Or,
        "^" => BinaryOp::Xor,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        "==" => BinaryOp::Equal,
        "!=" => BinaryOp::NotEqual,
        "<" => BinaryOp::Less,
        "<=" => BinaryOp::LessOrEqual,
        ">" => BinaryOp::Greater,
        ">=" => BinaryOp::GreaterOrEqual,
        _ => return None,
    })
}

impl Translator {
    /// The function behind an operator, unless it is built in.
    fn operator_function(&mut self, slot: Option<Slot>) -> Flow<Option<std::rc::Rc<Function>>> {
        match slot.map(|slot| self.target_in(slot)).transpose()? {
            Some(Target::Function(function)) => Ok(Some(function)),
            _ => Ok(None),
        }
    }

    pub fn unary(&mut self, symbol: &str, slot: Option<Slot>, operand: &syntax::Expr) -> Flow<Value> {
        if let Some(function) = self.operator_function(slot)? {
            let value = self.value(operand)?;
            return self.call_function(&function, vec![value], self.scopes.origin(operand.id, symbol));
        }
        let op = if symbol == "-" { UnaryOp::Negate } else { UnaryOp::Not };
        let operand = self.value(operand).and_then(|operand| self.builder.peeled(operand))?;
        let number = match wrapping::inside(&operand) {
            Some(number) => number.clone(),
            None if op == UnaryOp::Negate => {
                self.builder.leaf(&operand).and_then(|leaf| self.negatable(leaf))?
            }
            None => self.builder.leaf(&operand)?,
        };
        let result = match wide::unary(&mut self.builder, op, &number) {
            Some(result) => result,
            None => self.field_by_field(&[number], &mut |_, fields| Ok(fields[0].clone().unary(op)))?,
        };
        Ok(Value { leaves: vec![result], ..operand })
    }

    pub fn binary(
        &mut self,
        symbol: &str,
        slot: Option<Slot>,
        left: &syntax::Expr,
        right: &syntax::Expr,
        node: NodeId,
    ) -> Flow<Value> {
        let Some(op) = binary_op(symbol) else { return self.unsupported("this operator") };
        let (function, origin) = (self.operator_function(slot)?, self.scopes.origin(node, ()));
        // A comparison takes its operands by reference, so they may be slices.
        let operand = |this: &mut Self, expr| match op.is_comparison() {
            true => this
                .place(expr, false)
                .and_then(|place| this.builder.peeled(place))
                .and_then(|place| this.borrow(place, false)),
            false => this.value(expr),
        };
        let (left, position) = (operand(self, left)?, self.builder.block.len());
        let right = operand(self, right)?;
        let left = self.builder.snapshot_at(position, left);
        let Some(function) = function else { return wrapping::binary(self, op, left, right) };
        let result = self.call_function(&function, vec![left, right], origin)?;
        Ok(match op {
            BinaryOp::NotEqual => self.builder.leaf(&result)?.negated().into(),
            BinaryOp::Less | BinaryOp::LessOrEqual | BinaryOp::Greater | BinaryOp::GreaterOrEqual => {
                // The function is `partial_cmp`, and an `Ordering` is -1, 0 or 1.
                let order =
                    result.payload(SUCCESS).and_then(|fields| fields.first()?.leaves.first().cloned());
                let holds =
                    order.map_or(Expr::truth(false), |order| order.clone().binary(op, Expr::zero(&order.ty)));
                self.builder.is_variant(&result, SUCCESS).and(holds).into()
            }
            _ => result,
        })
    }

    /// `place += value` and its kin. Rust evaluates the place first, unless it knows both sides for
    /// primitives.
    pub fn update(
        &mut self,
        symbol: &str,
        [slot, order]: [Option<Slot>; 2],
        place: &syntax::Expr,
        value: &syntax::Expr,
        node: NodeId,
    ) -> Flow<Value> {
        if let Some(function) = self.operator_function(slot)? {
            let target = self.place(place, true).and_then(|place| self.borrow(place, true))?;
            let args = self.operands_after(Some(target), [value])?;
            return self.call_function(&function, args, self.scopes.origin(node, ()));
        }
        let Some(op) = binary_op(symbol) else { return self.unsupported("this operator") };
        let order = order.map(|order| self.constant_in(order)).transpose()?;
        let is_place_first = matches!(order, Some(Constant::Number(truth)) if truth.bits != 0);
        let (place, value) = if is_place_first {
            let (place, position) = (
                self.place(place, true).and_then(|place| self.builder.peeled(place))?,
                self.builder.block.len(),
            );
            let value = self.value(value)?;
            (self.builder.pinned_place_at(position, place), value)
        } else {
            let (value, position) = (self.value(value)?, self.builder.block.len());
            let place = self.place(place, true).and_then(|place| self.builder.peeled(place))?;
            (place, self.builder.snapshot_at(position, value))
        };
        let result = wrapping::binary(self, op, place.clone(), value)?;
        self.store(&place, result).map(|()| Value::unit())
    }

    pub fn indexed(
        &mut self,
        slot: Option<Slot>,
        base: &syntax::Expr,
        index: &syntax::Expr,
        is_mutable: bool,
    ) -> Flow<Value> {
        let (function, origin) = (self.operator_function(slot)?, self.scopes.origin(base.id, "index"));
        let (mut sequence, position) = (
            self.place(base, is_mutable).and_then(|base| self.builder.peeled(base))?,
            self.builder.block.len(),
        );
        let index = self.value(index)?;
        if let Shape::Elements(..) = sequence.shape {
            sequence = self.builder.snapshot_at(position, sequence);
        } else {
            sequence = self.builder.pinned_place_at(position, sequence);
        }
        let Some(function) = function else { return self.checked_part(sequence, &index, is_mutable) };
        let is_index_mut = function.header.name == "index_mut";
        if is_mutable && !is_index_mut {
            return self.refuse("this changes an element through `IndexMut`; say so with `(&mut x[i])`");
        }
        let receiver = self.borrow(sequence, is_index_mut)?;
        self.call_function(&function, vec![receiver, index], origin)
            .and_then(|element| self.builder.deref(element))
    }

    /// An operator of Rust's own, on numbers or vectors, or references to them.
    pub fn built_in(&mut self, op: BinaryOp, left: Value, right: Value) -> Flow<Expr> {
        let (left, right) = (self.builder.peeled(left)?, self.builder.peeled(right)?);
        if let Some((left, right)) = left.as_leaf().zip(right.as_leaf())
            && let Some(result) = wide::binary(self, op, left, right)?
        {
            return Ok(result);
        }
        match op {
            BinaryOp::Equal => return self.equal(left, right),
            BinaryOp::NotEqual => return self.equal(left, right).map(Expr::negated),
            _ if op.is_comparison()
                && !matches!(left.shape, Shape::Leaf(Type::Scalar(_) | Type::Vector(..))) =>
            {
                return self.ordered(op, left, right);
            }
            _ => {}
        }
        let (left, right) = (self.builder.leaf(&left)?, self.builder.leaf(&right)?);
        match (&left.ty, &right.ty) {
            (Type::Scalar(_), Type::Scalar(_)) => self.arithmetic(op, left, right),
            (Type::Vector(lane, _), _) | (_, Type::Vector(lane, _)) if left.ty.lane() == right.ty.lane() => {
                let ty = if left.ty.as_scalar().is_some() { right.ty.clone() } else { left.ty.clone() };
                let [left, right] = [&left, &right].map(|side| {
                    if side.ty == ty {
                        side.clone()
                    } else {
                        Expr::new(Op::Repeat, vec![side.clone()], ty.clone())
                    }
                });
                if op == BinaryOp::Remainder || op == BinaryOp::Divide && lane.is_integer() {
                    return self.lane_by_lane(&[left, right], &mut |this, lanes| match lane.is_integer() {
                        true => this.wrapping_division(op, lanes[0].clone(), lanes[1].clone()),
                        false => Ok(lanes[0].clone().binary(op, lanes[1].clone())),
                    });
                }
                Ok(left.binary(op, right))
            }
            (Type::Struct(_), _) | (_, Type::Struct(_)) => self
                .field_by_field(&[left, right], &mut |this, fields| {
                    this.arithmetic(op, fields[0].clone(), fields[1].clone())
                }),
            _ => self.refuse("this operator has no device code; put `#[device]` on its `impl`"),
        }
    }

    /// An operator on two numbers, after the checks that Rust makes in release mode too.
    pub fn arithmetic(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Flow<Expr> {
        let Some(scalar) = left
            .ty
            .as_scalar()
            .filter(|scalar| scalar.is_integer() && matches!(op, BinaryOp::Divide | BinaryOp::Remainder))
        else {
            return Ok(left.binary(op, right));
        };
        let right = self.nonzero(op, right)?;
        let is_minus_one = right.clone().equals(Expr::whole(scalar, -1));
        if !scalar.is_signed() || is_minus_one.as_truth() == Some(false) {
            return Ok(left.binary(op, right));
        }
        let left = self.builder.repeatable("dividend", left);
        let fits =
            is_minus_one.negated().or(left.clone().equals(Expr::whole(scalar, scalar.min())).negated());
        match op {
            BinaryOp::Divide => self.require(fits, |_| "attempt to divide with overflow".to_owned()),
            _ => self.require(fits, |_| "attempt to calculate the remainder with overflow".to_owned()),
        }?;
        Ok(left.binary(op, right))
    }

    fn nonzero(&mut self, op: BinaryOp, divisor: Expr) -> Flow<Expr> {
        let divisor = self.builder.repeatable("divisor", divisor);
        let holds = divisor.clone().equals(Expr::zero(&divisor.ty)).negated();
        match op {
            BinaryOp::Divide => self.require(holds, |_| "attempt to divide by zero".to_owned()),
            _ => self
                .require(holds, |_| "attempt to calculate the remainder with a divisor of zero".to_owned()),
        }?;
        Ok(divisor)
    }

    /// Division in which `MIN / -1` is `MIN`, as is `MIN / 1`.
    pub fn wrapping_division(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Flow<Expr> {
        let (left, right) = (self.builder.repeatable("dividend", left), self.nonzero(op, right)?);
        let Some(scalar) = left.ty.as_scalar().filter(|scalar| scalar.is_signed()) else {
            return Ok(left.binary(op, right));
        };
        let overflows = left
            .clone()
            .equals(Expr::whole(scalar, scalar.min()))
            .and(right.clone().equals(Expr::whole(scalar, -1)));
        Ok(left.binary(op, overflows.select(Expr::whole(scalar, 1), right)))
    }

    /// Applies `each` to the first lanes of some vectors, then to the second, and so on. A scalar is its one
    /// lane.
    pub fn lane_by_lane(
        &mut self,
        args: &[Expr],
        each: &mut dyn FnMut(&mut Self, &[Expr]) -> Flow<Expr>,
    ) -> Flow<Expr> {
        let Some(&Type::Vector(_, count)) = args.first().map(|first| &first.ty) else {
            return each(self, args);
        };
        let args: Vec<Expr> = args.iter().map(|arg| self.builder.pinned("vector", arg.clone())).collect();
        let mut lanes = Vec::new();
        for lane in 0..count {
            let pick = |arg: &Expr| {
                if arg.ty.as_scalar().is_some() { arg.clone() } else { arg.clone().index(Expr::size(lane)) }
            };
            let result = each(self, &args.iter().map(pick).collect::<Vec<_>>())?;
            lanes.push(self.builder.snapshot(result.into()).leaves.swap_remove(0));
        }
        let ty = Type::Vector(lanes[0].ty.lane().unwrap_or(Scalar::U32), count);
        Ok(Expr::new(Op::Compose, lanes, ty))
    }

    /// The same for the numbers in other crates' structs, such as a `Complex` or a matrix. An operand that is
    /// no struct goes with every field of the other.
    fn field_by_field(
        &mut self,
        args: &[Expr],
        each: &mut dyn FnMut(&mut Self, &[Expr]) -> Flow<Expr>,
    ) -> Flow<Expr> {
        let is_struct = |arg: &Expr| matches!(arg.ty, Type::Struct(_));
        let Some(ty) = args.iter().find(|arg| is_struct(arg)).map(|arg| arg.ty.clone()) else {
            return each(self, args);
        };
        // Each field of a literal is used once, so it needs no variable.
        let keep = |arg: &Expr| match arg.op {
            Op::Compose => arg.clone(),
            _ => self.builder.repeatable("operand", arg.clone()),
        };
        let (args, mut fields): (Vec<Expr>, _) = (args.iter().map(keep).collect(), Vec::new());
        for field in 0..ty.fields().len() {
            let pick = |arg: &Expr| if is_struct(arg) { arg.clone().field(field) } else { arg.clone() };
            fields.push(self.field_by_field(&args.iter().map(pick).collect::<Vec<_>>(), each)?);
        }
        Ok(Expr::new(Op::Compose, fields, ty))
    }

    /// Whether all the parts of two values are equal.
    pub fn equal(&mut self, left: Value, right: Value) -> Flow<Expr> {
        let (left, right) = (opened(self.builder.peeled(left)?), opened(self.builder.peeled(right)?));
        if left.as_leaf().zip(right.as_leaf()).is_none_or(|(a, b)| a.ty.lane().and(b.ty.lane()).is_none()) {
            self.require_alike(&left.shape, &right.shape)?;
        }
        let all = |this: &mut Self, left: Vec<Value>, right: Vec<Value>| {
            let mut pairs = left.into_iter().zip(right);
            pairs.try_fold(Expr::truth(true), |all, (a, b)| {
                this.and_then(all, &mut |this| this.equal(a.clone(), b.clone()))
            })
        };
        match &left.shape {
            Shape::Leaf(Type::Scalar(_) | Type::Pointer(..)) => {
                Ok(left.leaves[0].clone().equals(self.builder.leaf(&right)?))
            }
            Shape::Leaf(Type::Vector(_, count)) => {
                let [left, right] =
                    [&left, &right].map(|side| self.builder.repeatable("vector", side.leaves[0].clone()));
                let lane =
                    |lane| left.clone().index(Expr::size(lane)).equals(right.clone().index(Expr::size(lane)));
                Ok((0..*count).map(lane).fold(Expr::truth(true), Expr::and))
            }
            Shape::Leaf(Type::Struct(_)) => all(self, left.leaf_fields(), right.leaf_fields()),
            Shape::Record(record)
                if matches!(
                    record.kind,
                    RecordKind::Tuple | RecordKind::Struct(_) | RecordKind::Range(_)
                ) =>
            {
                all(self, left.parts(), right.parts())
            }
            Shape::Enum(shape) if right.shape.leaf_count() > 0 => {
                let mut is_equal = left.leaves[0].clone().equals(right.leaves[0].clone());
                for variant in 0..shape.payloads.len() {
                    if let Some((a, b)) =
                        left.payload(variant).zip(right.payload(variant)).filter(|(a, _)| !a.is_empty())
                    {
                        let is_other = self.builder.is_variant(&left, variant).negated();
                        let differs = self
                            .and_then(is_equal.clone().and(is_other.negated()), &mut |this| {
                                all(this, a.clone(), b.clone()).map(Expr::negated)
                            })?;
                        is_equal = is_equal.and(differs.negated());
                    }
                }
                Ok(is_equal)
            }
            Shape::Array(..) | Shape::Elements(..) => {
                let [left, right] = [left.clone(), right].map(|side| self.builder.snapshot(side));
                let (len, is_equal) =
                    (self.builder.len(&left)?, self.builder.private("is_equal", Type::BOOL, true));
                self.store(&is_equal.clone().into(), len.clone().equals(self.builder.len(&right)?).into())?;
                let mut compare = |this: &mut Self, index: Expr| {
                    let (a, b) =
                        (this.builder.element(&left, index.clone())?, this.builder.element(&right, index)?);
                    let both =
                        this.and_then(is_equal.clone(), &mut |this| this.equal(a.clone(), b.clone()))?;
                    this.store(&is_equal.clone().into(), both.into())
                };
                self.for_each_index(len, &mut compare).map(|()| is_equal.clone())
            }
            _ => self.unsupported("comparing these"),
        }
    }

    pub fn cast(&mut self, slot: Slot, operand: &syntax::Expr) -> Flow<Value> {
        let to = self.fact(slot, |fact| if let Fact::Type(ty) = fact { Some(ty.clone()) } else { None })?;
        let value = self.value(operand)?;
        if let Some(result) = value.leaves.first().and_then(|leaf| wide::cast(&mut self.builder, leaf, &to)) {
            return Ok(result.into());
        }
        match (&value.shape, value.leaves.first(), to) {
            (Shape::Leaf(Type::Scalar(_)) | Shape::Enum(_), Some(leaf), Type::Scalar(to)) => {
                Ok(leaf.clone().cast(to).into())
            }
            (_, Some(leaf), Type::Pointer(_, target)) => match leaf.ty {
                Type::Pointer(memory, _) => {
                    Ok(Expr::new(Op::Cast, vec![leaf.clone()], Type::Pointer(memory, target)).into())
                }
                _ => self.refuse("this gives no pointer on a device; use `as_ptr` of a slice, or `&mut`"),
            },
            (Shape::Leaf(Type::Pointer(..)), Some(leaf), to) => {
                Ok(Expr::new(Op::Cast, vec![leaf.clone()], to).into())
            }
            _ => self.unsupported("this cast"),
        }
    }
}

impl Builder {
    /// Keeps a place that was found when the block had `position` statements from being moved by the later
    /// ones.
    fn pinned_place_at(&mut self, position: usize, mut place: Value) -> Value {
        if self.block.len() > position && !place.leaves.iter().all(Expr::is_stable_place) {
            let later = self.block.split_off(position);
            place.leaves = place.leaves.into_iter().map(|leaf| self.pinned_place(leaf)).collect();
            self.block.extend(later);
        }
        place
    }

    /// The same place, with the indices on the way to it copied.
    fn pinned_place(&mut self, place: Expr) -> Expr {
        match place.op {
            Op::Index if place.is_load() => self
                .pinned("pointer", place.args[0].clone())
                .index(self.pinned("index", place.args[1].clone())),
            Op::Index => {
                self.pinned_place(place.args[0].clone()).index(self.pinned("index", place.args[1].clone()))
            }
            Op::Field(field) => self.pinned_place(place.args[0].clone()).field(field),
            Op::Variable(_) => place,
            _ => self.pinned("value", place),
        }
    }
}
