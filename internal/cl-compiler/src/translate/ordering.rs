//! The order of values that have parts, as `derive(PartialOrd)` and std's tuples and arrays have it.
//!
//! ```text
//! (a, b) < (c, d)        a == c ? b < d : a < c
//! Line(x) < other        the tags differ ? their order : x < other's x
//! ```
//!
//! Invariants:
//!
//! - The first parts that are not equal decide, so a NaN there makes every comparison false.
//! - Only the payload of the variant that both values have is read.

use std::cmp::Ordering;

use super::shape::{RecordKind, Shape, Value};
use super::shared_enums::opened;
use super::state::{Flow, Translator};
use crate::ir::{BinaryOp, Expr, Scalar, Type};

impl Translator {
    /// A type that derives a comparison may also have a plain `impl` of it with another type, which rustc
    /// takes for built in.
    pub fn require_alike(&self, left: &Shape, right: &Shape) -> Flow<()> {
        let kind = |shape: &Shape| match shape {
            Shape::Leaf(Type::Pointer(..)) => (0, None, None),
            Shape::Leaf(ty) => (1, Some(ty.clone()), None),
            Shape::Enum(choice) => (2, None, choice.outline.id),
            _ => match shape.record_kind() {
                Some(RecordKind::Struct(outline)) => (3, None, outline.id),
                Some(_) => (4, None, None),
                None => (5, None, None),
            },
        };
        match kind(left) == kind(right) {
            true => Ok(()),
            false => self.refuse("a device compares a type that derives its comparison only with itself"),
        }
    }

    /// `<` and its kin, on two values that are no numbers and no references.
    pub fn ordered(&mut self, op: BinaryOp, left: Value, right: Value) -> Flow<Expr> {
        let [left, right] = [left, right].map(|side| opened(self.builder.snapshot(side)));
        self.require_alike(&left.shape, &right.shape)?;
        match &left.shape {
            Shape::Enum(_) => self.ordered_variants(op, &left, &right),
            Shape::Record(record) => match &record.kind {
                RecordKind::Struct(outline) if outline.id.is_none() && outline.name == "Reverse" => {
                    self.by_first_unequal(op, &right.parts(), &left.parts())
                }
                RecordKind::Tuple | RecordKind::Struct(_) => {
                    self.by_first_unequal(op, &left.parts(), &right.parts())
                }
                _ => self.unsupported("ordering these"),
            },
            Shape::Leaf(Type::Struct(_)) => {
                self.by_first_unequal(op, &left.leaf_fields(), &right.leaf_fields())
            }
            Shape::Array(..) | Shape::Elements(..) => self.ordered_elements(op, &left, &right),
            _ => self.unsupported("ordering these"),
        }
    }

    fn by_first_unequal(&mut self, op: BinaryOp, left: &[Value], right: &[Value]) -> Flow<Expr> {
        let mut holds = Expr::truth(op.accepts(Some(Ordering::Equal)));
        for (a, b) in left.iter().zip(right).rev() {
            holds = self.equal(a.clone(), b.clone())?.select(holds, self.built_in(op, a.clone(), b.clone())?);
        }
        Ok(holds)
    }

    fn ordered_variants(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Flow<Expr> {
        let Shape::Enum(shape) = &left.shape else { return self.unsupported("ordering these") };
        let [mut first, mut second] = [left, right].map(|side| match &side.leaves[0] {
            tag if tag.ty == Type::BOOL => tag.clone().cast(Scalar::U8),
            tag => tag.clone(),
        });
        // Here its tag says whether it is `Ok`, and std has that variant first.
        if shape.outline.id.is_none() && shape.outline.name == "Result" {
            std::mem::swap(&mut first, &mut second);
        }
        let mut holds = first.binary(op, second);
        for variant in 0..shape.payloads.len() {
            let Some((a, b)) =
                left.payload(variant).zip(right.payload(variant)).filter(|(a, _)| !a.is_empty())
            else {
                continue;
            };
            let are_both =
                self.builder.is_variant(left, variant).and(self.builder.is_variant(right, variant));
            let by_fields = self.and_then(are_both.clone(), &mut |this| this.by_first_unequal(op, &a, &b))?;
            holds = are_both.select(by_fields, holds);
        }
        Ok(holds)
    }

    /// Where one sequence is the start of the other, their lengths decide.
    fn ordered_elements(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Flow<Expr> {
        let (left_len, right_len) = (self.builder.len(left)?, self.builder.len(right)?);
        let holds = self.stored("holds", left_len.clone().binary(op, right_len.clone()).into(), true)?;
        let is_open = self.stored("is_equal", Expr::truth(true).into(), true)?;
        self.for_each_index(left_len.binary(BinaryOp::Min, right_len), &mut |this, index| {
            let (a, b) = (this.builder.element(left, index.clone())?, this.builder.element(right, index)?);
            let mut decide = |this: &mut Self| {
                let decided = this.built_in(op, a.clone(), b.clone())?;
                this.store(&holds, decided.into())?;
                this.store(&is_open, Expr::truth(false).into()).map(|()| Value::unit())
            };
            let differs = this.equal(a.clone(), b.clone())?.negated();
            this.branch(is_open.leaves[0].clone().and(differs), &mut decide, &mut |_| Ok(Value::unit()))
                .map(drop)
        })?;
        Ok(self.builder.snapshot(holds).leaves.swap_remove(0))
    }
}
