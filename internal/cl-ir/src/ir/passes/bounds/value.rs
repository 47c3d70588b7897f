//! What the analysis knows of one value. A value never changes: it describes a result, not the variable that
//! has it.

use std::rc::Rc;

use super::interval::Interval;
use super::launch::{Formula, Operation};
use super::polynomial::Polynomial;
use super::prover::{Case, Definition, Prover};
use super::truth::Truth;
use crate::ir::{BinaryOp, Scalar, Type};

/// Of an array or a struct with more parts, nothing is known.
const MOST_PARTS: usize = 32;

/// The longest array of which an unknown element is taken case by case.
const MOST_CASES: usize = 8;

#[derive(Clone, PartialEq)]
pub(crate) enum Value {
    Unknown,
    Integer(Integer),
    Truth(Truth),
    /// A parameter that is null if this is 0.
    Pointer(Polynomial),
    /// Where a pointer leads, in bytes. Only a walk for races follows that.
    Address(Polynomial),
    /// Of a struct, a vector or an array; of an image, its sizes.
    Parts(Rc<[Value]>),
}

/// The polynomial, wrapped to the type. Sums and products keep that true, so only what reads the number needs
/// a proof that it has not wrapped.
#[derive(Clone, PartialEq)]
pub(crate) struct Integer {
    pub unwrapped: Polynomial,
    pub ty: Scalar,
    /// Whether wrapping is known to change nothing.
    pub is_exact: bool,
}

impl Value {
    pub fn exact(value: Polynomial, ty: Scalar) -> Self {
        Self::Integer(Integer { unwrapped: value, ty, is_exact: true })
    }

    pub fn address(address: Polynomial) -> Self {
        if address.is_lost() { Self::Unknown } else { Self::Address(address) }
    }

    pub fn into_truth(self) -> Truth {
        if let Self::Truth(truth) = self { truth } else { Truth::unknown() }
    }
}

/// The parts that the analysis follows, each with its offset in bytes.
pub(super) fn parts_of(ty: &Type) -> Vec<(Type, usize)> {
    match ty {
        Type::Struct(_) if !ty.is_union() => ty.placed_fields().take(MOST_PARTS).collect(),
        Type::Vector(_, count) | Type::Array(_, count) if *count <= MOST_PARTS => {
            let element = ty.element();
            let is_integer = element.as_scalar().is_some_and(Scalar::is_integer);
            let offsets = (0..*count).map(|index| index * element.size() as usize);
            offsets.filter(|_| is_integer).map(|offset| (element.clone(), offset)).collect()
        }
        _ => Vec::new(),
    }
}

impl Prover {
    pub fn any_in(&mut self, interval: Interval) -> Polynomial {
        self.atom(|_| Definition::new(interval, []))
    }

    /// A value of which only the type is known, with atoms so that more can be learned.
    pub fn any(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Scalar(ty) if ty.is_integer() => Value::exact(self.any_in(Interval::of(*ty)), *ty),
            Type::Image { .. } => {
                let sizes = Interval::new(0, i32::MAX.into());
                Value::Parts((0..3).map(|_| Value::exact(self.any_in(sizes), Scalar::I32)).collect())
            }
            _ => match parts_of(ty) {
                parts if parts.is_empty() => Value::Unknown,
                parts => Value::Parts(parts.iter().map(|(ty, _)| self.any(ty)).collect()),
            },
        }
    }

    /// The number that the device has.
    pub fn exact(&mut self, integer: &Integer) -> Polynomial {
        let (value, interval) = (&integer.unwrapped, Interval::of(integer.ty));
        if integer.is_exact {
            return value.clone();
        }
        let operation = Operation::Rust(BinaryOp::Add, integer.ty);
        let wrapped = Formula { operation, left: value.clone(), right: 0.into() };
        if !self.proves_within(value, interval) {
            return self.formula(wrapped, interval, |_| Default::default());
        }
        // Where it might still have wrapped, something may have been learned of it under its other name.
        if let Some(other) = self.known(&wrapped) {
            equal(value, &other).iter().for_each(|fact| self.learn(fact));
        }
        value.clone()
    }

    /// Runs `within` where these facts hold as well.
    pub fn assuming<T>(&mut self, facts: &[Polynomial], within: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.facts.len();
        self.facts.extend_from_slice(facts);
        let result = within(self);
        self.facts.truncate(outer);
        result
    }

    /// The integer that is one of these, each with the facts that hold if it is that one.
    pub fn one_of(&mut self, cases: Vec<Case>, ty: Scalar) -> Polynomial {
        let hull = cases.iter().map(|case| self.interval(&case.value)).reduce(Interval::hull);
        let interval = hull.map_or(Interval::of(ty), |hull| hull.meet(Interval::of(ty)));
        self.atom(|_| Definition { cases, ..Definition::new(interval, []) })
    }

    /// An element at an index that is not known.
    pub fn any_element(&mut self, elements: &[Value]) -> Value {
        match elements.first() {
            Some(Value::Integer(first)) => {
                let constant = |element: &Value| match element {
                    Value::Integer(integer) if integer.is_exact => integer.unwrapped.as_constant(),
                    _ => None,
                };
                let hull = elements.iter().try_fold(Interval::new(i128::MAX, i128::MIN), |hull, element| {
                    constant(element).map(|value| hull.hull(Interval::new(value, value)))
                });
                let Some(hull) = hull else { return self.one_of_few(elements, first.ty) };
                Value::exact(
                    self.atom(|atom| Definition::new(hull, [atom - hull.min, -atom + hull.max])),
                    first.ty,
                )
            }
            Some(Value::Parts(first)) if first.len() <= MOST_PARTS => {
                let column = |index| elements.iter().map(|element| part(element, index)).collect::<Vec<_>>();
                Value::Parts((0..first.len()).map(|index| self.any_element(&column(index))).collect())
            }
            _ => Value::Unknown,
        }
    }

    /// One of a few integers, as `j` is in `for j in [2 * i, 2 * i + 1]`.
    fn one_of_few(&mut self, elements: &[Value], ty: Scalar) -> Value {
        let case = |element: &Value| match element {
            Value::Integer(integer) if elements.len() <= MOST_CASES => {
                Some(Case { facts: Vec::new(), value: self.exact(integer) })
            }
            _ => None,
        };
        let cases: Option<_> = elements.iter().map(case).collect();
        cases.map_or(Value::Unknown, |cases| Value::exact(self.one_of(cases, ty), ty))
    }
}

pub(super) fn part(whole: &Value, index: usize) -> Value {
    match whole {
        Value::Parts(parts) => parts.get(index).cloned().unwrap_or(Value::Unknown),
        _ => Value::Unknown,
    }
}

/// The two facts which say that two numbers are equal.
pub(crate) fn equal(a: &Polynomial, b: &Polynomial) -> [Polynomial; 2] {
    [a - b, b - a]
}
