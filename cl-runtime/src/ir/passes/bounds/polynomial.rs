//! Polynomials with whole coefficients, in exact arithmetic: nothing here wraps.
//!
//! One that grows too large is *lost*, and so is all that is computed from it. A lost polynomial says nothing, so
//! nothing is learned from it and nothing is proved of it.

use std::cmp::Reverse;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::ir::Scalar;

const MOST_TERMS: usize = 16;
const HIGHEST_DEGREE: usize = 5;

/// A whole number that the analysis has a name for. Those that a launch fixes come first in the order, and within
/// each kind the older ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    /// The same for the whole launch, and known to the host.
    Launch(u16),
    /// Known only to a work-item.
    Item(u16),
}

/// Its factors, the last in the order first.
type Product = [Option<Atom>; HIGHEST_DEGREE];

type Term = (Product, i128);

const ONE: Product = [None; HIGHEST_DEGREE];

/// The terms are sorted, with the constant last. No two have the same product, and none is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Polynomial(Option<Arc<[Term]>>);

/// The numbers from `min` to `max`. An end at a limit of `i128` stands for infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Interval {
    pub min: i128,
    pub max: i128,
}

impl Interval {
    const ALL: Self = Self::new(i128::MIN, i128::MAX);

    pub const fn new(min: i128, max: i128) -> Self {
        Self { min, max }
    }

    pub fn of(ty: Scalar) -> Self {
        Self::new(ty.min(), ty.max())
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn contains(self, other: Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// What a function gives that rises or falls with each of its arguments.
    pub fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Self {
        let at = |a, b| Self::new(function(a, b), function(a, b));
        let [low, high] = [self.min, self.max].map(|end| at(end, other.min).hull(at(end, other.max)));
        low.hull(high)
    }

    fn plus(self, other: Self) -> Self {
        let end = |a: i128, b: i128, infinity| match a == infinity || b == infinity {
            true => infinity,
            false => a.saturating_add(b),
        };
        Self::new(end(self.min, other.min, i128::MIN), end(self.max, other.max, i128::MAX))
    }

    fn times(self, other: Self) -> Self {
        let product = self.corners(other, i128::saturating_mul);
        // Negating `MAX` gives `MIN + 1`, which must stay infinite.
        let min = if product.min <= -i128::MAX { i128::MIN } else { product.min };
        Self::new(min, product.max)
    }
}

impl Polynomial {
    /// `None` among the terms is one that overflowed.
    fn of(terms: impl Iterator<Item = Option<Term>>) -> Self {
        let sum = || {
            let mut terms: SmallVec<[Term; 8]> = terms.collect::<Option<_>>()?;
            terms.sort_unstable_by_key(|(product, _)| Reverse(*product));
            let mut sum = SmallVec::<[Term; 8]>::new();
            for (product, coefficient) in terms {
                match sum.last_mut() {
                    Some((last, total)) if *last == product => *total = total.checked_add(coefficient)?,
                    _ => sum.push((product, coefficient)),
                }
            }
            sum.retain(|(_, coefficient)| *coefficient != 0);
            (sum.len() <= MOST_TERMS).then(|| Arc::from(&sum[..]))
        };
        Self(sum())
    }

    /// Each term, and for a lost polynomial one `None`.
    fn terms(&self) -> impl Iterator<Item = Option<Term>> + Clone {
        let lost = self.is_lost().then_some(None);
        self.0.as_deref().unwrap_or_default().iter().copied().map(Some).chain(lost)
    }

    fn only(&self, keep: impl Fn(&Product) -> bool) -> Self {
        Self::of(self.terms().filter(|term| term.is_none_or(|(product, _)| keep(&product))))
    }

    pub fn is_lost(&self) -> bool {
        self.0.is_none()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms().flatten().flat_map(|(product, _)| product).flatten()
    }

    pub fn has(&self, atom: Atom) -> bool {
        self.0.as_deref().unwrap_or_default().iter().any(|(product, _)| product.contains(&Some(atom)))
    }

    /// The atom that comes last in the order.
    pub fn newest(&self) -> Option<Atom> {
        self.0.as_ref()?.first()?.0[0]
    }

    pub fn is_known_at_launch(&self) -> bool {
        !self.is_lost() && !matches!(self.newest(), Some(Atom::Item(_)))
    }

    pub fn as_constant(&self) -> Option<i128> {
        (!self.is_lost() && self.newest().is_none()).then(|| self.constant_term())
    }

    pub fn constant_term(&self) -> i128 {
        self.terms().flatten().find(|(product, _)| *product == ONE).map_or(0, |(_, constant)| constant)
    }

    pub fn without_constant(&self) -> Self {
        self.only(|product| *product != ONE)
    }

    /// Whether the first term is added.
    pub fn starts_positive(&self) -> bool {
        self.terms().flatten().next().is_some_and(|(_, coefficient)| coefficient > 0)
    }

    /// The `a` of `a * atom + b`, where `b` is free of the atom.
    pub fn slope(&self, atom: Atom) -> Self {
        Self::of(self.terms().filter_map(|term| {
            let Some((mut product, coefficient)) = term else { return Some(None) };
            let position = product.iter().position(|factor| *factor == Some(atom))?;
            product[position] = None;
            product[position..].rotate_left(1);
            Some(Some((product, coefficient)))
        }))
    }

    /// The polynomial with `value` for one factor `atom` of each term.
    pub fn with(&self, atom: Atom, value: &Self) -> Self {
        self.only(|product| !product.contains(&Some(atom))) + &(self.slope(atom) * value)
    }

    /// The `(factor, part, rest)` of `factor * part + rest`, where `rest` has all that a launch fixes, if there is
    /// such a factor above 1.
    pub fn item_factor(&self) -> Option<(i128, Self, Self)> {
        let is_item = |product: &Product| matches!(product[0], Some(Atom::Item(_)));
        let terms = self.terms().flatten().filter(|(product, _)| is_item(product));
        let divisor = terms.clone().fold(0, |so_far, (_, next)| common_divisor(so_far, next.unsigned_abs()));
        let factor = i128::try_from(divisor).ok().filter(|factor| *factor > 1)?;
        let part = Self::of(terms.map(|(product, coefficient)| Some((product, coefficient / factor))));
        Some((factor, part, self.only(|product| !is_item(product))))
    }

    /// Holds every value that it has while each atom is in its interval.
    pub fn interval(&self, of_atom: impl Fn(Atom) -> Interval) -> Interval {
        self.terms().fold(Interval::new(0, 0), |sum, term| {
            let Some((product, coefficient)) = term else { return Interval::ALL };
            let factors = product.into_iter().flatten().map(&of_atom);
            sum.plus(factors.fold(Interval::new(coefficient, coefficient), Interval::times))
        })
    }

    /// Its value, given those of the launch's atoms. `None` if it needs another atom, or overflows.
    #[inline]
    pub fn value(&self, launch: &[i128]) -> Option<i128> {
        self.0.as_deref()?.iter().try_fold(0i128, |sum, (product, coefficient)| {
            let mut factors = product.iter().map_while(|factor| *factor);
            let term = factors.try_fold(*coefficient, |term, atom| match atom {
                Atom::Launch(index) => exact_product(term, *launch.get(usize::from(index))?),
                Atom::Item(_) => None,
            });
            sum.checked_add(term?)
        })
    }
}

#[inline]
fn exact_product(a: i128, b: i128) -> Option<i128> {
    // The usual case is one instruction.
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

fn common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn term_product((left, a): Term, (right, b): Term) -> Option<Term> {
    let mut product = ONE;
    for (index, factor) in left.into_iter().chain(right).flatten().enumerate() {
        *product.get_mut(index)? = Some(factor);
    }
    product.sort_unstable_by_key(|factor| Reverse(*factor));
    Some((product, exact_product(a, b)?))
}

fn negated(term: Option<Term>) -> Option<Term> {
    term.and_then(|(product, coefficient)| Some((product, coefficient.checked_neg()?)))
}

impl From<i128> for Polynomial {
    fn from(constant: i128) -> Self {
        Self::of([Some((ONE, constant))].into_iter())
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        let mut product = ONE;
        product[0] = Some(atom);
        Self(Some(Arc::new([(product, 1)])))
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        Polynomial::of(self.terms().map(negated))
    }
}

/// Each operator takes a polynomial or a reference on its left, and a reference or a number on its right.
macro_rules! operators {
    ($($trait:ident $method:ident |$left:ident, $right:ident| $terms:expr;)*) => {$(
        operators!(@for Polynomial, $trait $method |$left, $right| $terms);
        operators!(@for &Polynomial, $trait $method |$left, $right| $terms);
    )*};
    (@for $type:ty, $trait:ident $method:ident |$left:ident, $right:ident| $terms:expr) => {
        impl $trait<&Polynomial> for $type {
            type Output = Polynomial;

            fn $method(self, right: &Polynomial) -> Polynomial {
                let ($left, $right) = (self.terms(), right.terms());
                Polynomial::of($terms)
            }
        }

        impl $trait<i128> for $type {
            type Output = Polynomial;

            fn $method(self, right: i128) -> Polynomial {
                let ($left, $right) = (self.terms(), [Some((ONE, right))].into_iter());
                Polynomial::of($terms)
            }
        }
    };
}

operators! {
    Add add |left, right| left.chain(right);
    Sub sub |left, right| left.chain(right.map(negated));
    Mul mul |left, right| left.flat_map(|a| right.clone().map(move |b| term_product(a?, b?)));
}
