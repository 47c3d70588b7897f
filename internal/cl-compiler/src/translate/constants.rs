//! Values that the host has worked out: literals, `const` items, options and tables.
//!
//! ```text
//! const N: usize = 4;                the number 4, wherever `N` is used
//! const TAPS: [f32; 3] = [..];       `TAPS[1]` is a number; `TAPS[i]` reads an array in constant memory
//! ```
//!
//! Invariants:
//!
//! - A number from here is *fixed*: it may be the length of an array, and a function is translated anew for
//!   each value of it.
//! - Equal tables are stored once.

use std::rc::Rc;

use super::builder::Builder;
use super::definition::Constant;
use super::shape::{Origin, RecordKind, Value};
use super::state::{Flow, Translator};
use crate::ir::{Expr, Memory, Op};

impl Translator {
    pub fn constant(&mut self, constant: &Constant, origin: Origin) -> Flow<Value> {
        let mut all = |parts: &[Constant], is_uniform: bool| -> Flow<Vec<Value>> {
            let origin = |index| origin.rotate_left(5) ^ if is_uniform { 0 } else { index };
            (1..).zip(parts).map(|(index, part)| self.constant(part, origin(index))).collect()
        };
        Ok(match constant {
            Constant::Number(number) => Expr::fixed(*number).into(),
            Constant::Shared(ty, parts) if parts.is_empty() => Expr::zero(ty).into(),
            Constant::Shared(ty, parts) => {
                let parts = all(parts, true)?.into_iter().flat_map(|part| part.leaves);
                Expr::new(Op::Compose, parts.collect(), ty.clone()).into()
            }
            Constant::Array(elements) => {
                let elements = all(elements, true)?;
                self.array(elements)?
            }
            Constant::Tuple(parts) => Value::tuple(all(parts, false)?),
            Constant::Variant(outline, variant, fields) => {
                let fields = all(fields, false)?;
                let mut value = self.variant(&Rc::new(outline.clone()), *variant, fields, origin)?;
                if let Some(tag) = value.leaves.first().and_then(Expr::as_number) {
                    value.leaves[0] = Expr::fixed(tag);
                }
                value
            }
            Constant::Reference(target) => {
                let target = self.constant(target, origin)?;
                self.borrow(target, false)?
            }
            Constant::Text(text) => Value::record(RecordKind::Text(text.as_str().into()), Vec::new()),
            Constant::Unusable(reason) => Value::record(RecordKind::Unusable(reason), Vec::new()),
        })
    }
}

impl Builder {
    /// A place in constant memory that holds the value.
    pub fn table(&mut self, value: &Expr) -> Expr {
        if let Some((known, _)) = self.tables.iter().find(|(_, known)| is_same_constant(known, value)) {
            return Expr::variable(known);
        }
        let variable = self.variable("table", value.ty.clone(), Memory::Constant, false);
        self.tables.push((variable.clone(), value.clone()));
        Expr::variable(&variable)
    }
}

fn is_same_constant(a: &Expr, b: &Expr) -> bool {
    a.ty == b.ty
        && a.as_number() == b.as_number()
        && a.args.len() == b.args.len()
        && a.args.iter().zip(&b.args).all(|(a, b)| is_same_constant(a, b))
}
