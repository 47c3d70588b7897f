//! The size of a problem, as part of a result's key.

pub trait Dimensions: Copy + 'static {
    fn dimensions(self) -> Vec<u64>;
    fn map(self, change: fn(usize) -> usize) -> Self;
}

/// The size of a problem: `usize`, `[usize; N]`, or `()` if it has none. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a problem",
    note = "use `usize`, `[usize; N]` or `()`; convert other integers with `as usize`"
)]
pub trait ProblemSize: Dimensions {}

impl ProblemSize for () {}

impl Dimensions for () {
    fn dimensions(self) -> Vec<u64> {
        Vec::new()
    }

    fn map(self, _: fn(usize) -> usize) {}
}

impl ProblemSize for usize {}

impl Dimensions for usize {
    fn dimensions(self) -> Vec<u64> {
        vec![self as u64]
    }

    fn map(self, change: fn(usize) -> usize) -> Self {
        change(self)
    }
}

impl<const N: usize> ProblemSize for [usize; N] {}

impl<const N: usize> Dimensions for [usize; N] {
    fn dimensions(self) -> Vec<u64> {
        self.iter().map(|&length| length as u64).collect()
    }

    fn map(self, change: fn(usize) -> usize) -> Self {
        <[usize; N]>::map(self, change)
    }
}

/// A length that fits the same buffers and that few tiles divide: the first prime from two thirds down.
pub(super) fn awkward(length: usize) -> usize {
    let is_prime = |n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    (3..=length - length / 3).rev().find(is_prime).unwrap_or(length.min(1))
}

/// How far apart two sizes are, by ratio. `None` if they have different numbers of dimensions.
pub(super) fn distance(a: &[u64], b: &[u64]) -> Option<f64> {
    let gap = |(a, b): (&u64, &u64)| ((*a as f64).max(0.5) / (*b as f64).max(0.5)).ln().abs();
    (a.len() == b.len()).then(|| a.iter().zip(b).map(gap).sum())
}

/// Such as `1024x768`; empty for no size.
pub(crate) fn text(dimensions: &[u64]) -> String {
    dimensions.iter().map(u64::to_string).collect::<Vec<_>>().join("x")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_size_is_odd_and_never_larger() {
        assert_eq!([0, 1, 2, 3, 4, 96, 1024, 4096].map(awkward), [0, 1, 1, 1, 3, 61, 683, 2731]);
    }

    #[test]
    fn nearness_goes_by_ratio() {
        assert!(distance(&[3000], &[8000]) < distance(&[3000], &[1000]));
        assert_eq!(
            (distance(&[], &[]), distance(&[0], &[0]), distance(&[1], &[1, 1])),
            (Some(0.0), Some(0.0), None)
        );
    }
}
