//! Tells integers from other operands, which a macro cannot do.
//!
//! Method lookup makes the choice: it takes a wrapper's inherent method if the bound holds, and else the
//! trait's.

use super::evaluation::Evaluation;
use super::number::{Exact, NoValue, Primitive, Whole};

/// An operand or a result of arithmetic.
pub struct Operand<T>(pub T);

impl<T: Whole> Operand<T> {
    pub fn widen(self) -> Exact {
        self.0.exact()
    }
}

impl Operand<Exact> {
    /// The result in the type that Rust would have given it.
    pub fn narrow<T: Primitive>(self, evaluation: &Evaluation) -> T {
        evaluation.narrow(self.0)
    }

    /// The operand of `as Target`. `own` is never a value, and only gives the type that Rust would have had.
    pub fn for_cast<Own: Primitive, Target: Primitive>(
        self,
        own: Option<Own>,
        _: Target,
        evaluation: &Evaluation,
    ) -> i128 {
        evaluation.cast_operand::<Own, Target>(own, self.0)
    }
}

pub trait Unchanged<T>: Sized {
    fn widen(self) -> T;

    fn narrow(self, _: &Evaluation) -> T {
        self.widen()
    }

    fn for_cast<Target>(self, _: Option<T>, _: Target, _: &Evaluation) -> T {
        self.widen()
    }
}

impl<T> Unchanged<T> for Operand<T> {
    fn widen(self) -> T {
        self.0
    }
}

/// One side of a comparison, which must not move it.
pub struct Compared<'a, T: ?Sized>(pub &'a T);

impl<T: Whole> Compared<'_, T> {
    pub fn side(self, evaluation: &Evaluation) -> Exact {
        let side = self.0.exact();
        side.0.err().into_iter().for_each(|reason| evaluation.note(reason));
        side
    }

    pub fn shown(self) -> Option<i128> {
        self.0.exact().0.ok()
    }
}

pub trait UnchangedSide<'a, T: ?Sized>: Sized {
    fn side(self, _: &Evaluation) -> &'a T;

    fn shown(self) -> Option<i128> {
        None
    }
}

impl<'a, T: ?Sized> UnchangedSide<'a, T> for Compared<'a, T> {
    fn side(self, _: &Evaluation) -> &'a T {
        self.0
    }
}

/// The end of a failed requirement's message: why it has no value, or both sides if it compares integers.
pub fn comparison_values(
    reason: Option<NoValue>,
    left: Option<i128>,
    operator: &str,
    right: Option<i128>,
) -> String {
    match (reason, left, right) {
        (Some(reason), ..) => format!(", because {reason}"),
        (None, Some(left), Some(right)) => format!(", which here is {left} {operator} {right}"),
        _ => String::new(),
    }
}
