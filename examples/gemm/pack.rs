//! Neighbouring elements of a row that are loaded, multiplied and stored as one.

use std::ops::{AddAssign, Mul};

use cl_runtime::Lanes;
use cl_runtime::prelude::*;

/// A vector of `R`, or a single one.
#[device]
pub trait Pack<R: Real>: ClType + Default + AddAssign + Mul<R, Output = Self> {
    const LANES: usize;

    /// The elements as packs, if they are aligned for that.
    fn all_in(elements: &[R]) -> Option<&[Self]>;
    fn all_in_mut(elements: &mut [R]) -> Option<&mut [Self]>;
    /// The pack that starts at any element.
    fn starting_at(elements: &[R], start: usize) -> Self;
    fn lane(self, lane: usize) -> R;
    fn set_lane(&mut self, lane: usize, value: R);
}

#[device]
impl<R: Real + Lanes<N>, const N: usize> Pack<R> for Vector<R, N> {
    const LANES: usize = N;

    fn all_in(elements: &[R]) -> Option<&[Self]> {
        Self::cast_slice(elements)
    }

    fn all_in_mut(elements: &mut [R]) -> Option<&mut [Self]> {
        Self::cast_slice_mut(elements)
    }

    fn starting_at(elements: &[R], start: usize) -> Self {
        Self::load(elements, start)
    }

    fn lane(self, lane: usize) -> R {
        self[lane]
    }

    fn set_lane(&mut self, lane: usize, value: R) {
        self[lane] = value;
    }
}

#[device]
impl<R: Real> Pack<R> for R {
    const LANES: usize = 1;

    fn all_in(elements: &[R]) -> Option<&[R]> {
        Some(elements)
    }

    fn all_in_mut(elements: &mut [R]) -> Option<&mut [R]> {
        Some(elements)
    }

    fn starting_at(elements: &[R], start: usize) -> R {
        elements[start]
    }

    fn lane(self, _: usize) -> R {
        self
    }

    fn set_lane(&mut self, _: usize, value: R) {
        *self = value;
    }
}

/// A row-major matrix that a kernel reads.
#[device]
#[derive(Clone, Copy)]
pub struct Matrix<'a, R> {
    pub elements: &'a [R],
    pub rows: usize,
    pub columns: usize,
}

#[device]
impl<'a, R: Real> Matrix<'a, R> {
    /// The elements as packs, if every row starts with an aligned one.
    pub fn packs<P: Pack<R>>(self) -> Option<&'a [P]> {
        P::all_in(self.elements).filter(|_| self.columns.is_multiple_of(P::LANES))
    }

    /// One of a row's packs, wherever it lies. Elements outside the matrix read as zero.
    pub fn padded<P: Pack<R>>(self, row: usize, pack: usize) -> P {
        let (mut found, first) = (P::default(), pack * P::LANES);
        if row < self.rows {
            let start = row * self.columns + first;
            if P::LANES > NARROW && first + P::LANES <= self.columns {
                return P::starting_at(self.elements, start);
            }
            each_lane_before(self.columns, first, P::LANES, |lane| {
                found.set_lane(lane, self.elements[start + lane])
            });
        }
        found
    }
}

/// One row of a matrix whose rows are `len` long.
#[device]
pub fn row_of<T>(matrix: &[T], len: usize, row: usize) -> &[T] {
    let start = row * len;
    &matrix[start..start + len]
}

/// Packs with up to so many lanes are quickest a lane at a time, without a loop. For the wide ones of a CPU
/// that is slow to compile and to run.
const NARROW: usize = 4;

/// Calls `visit` with each lane of the pack at the column `first` that lies before the column `end`.
#[device]
pub fn each_lane_before(end: usize, first: usize, lanes: usize, mut visit: impl FnMut(usize)) {
    if lanes <= NARROW {
        #[unroll]
        for lane in 0..lanes {
            if first + lane < end {
                visit(lane);
            }
        }
    } else {
        for column in first..end.min(first + lanes) {
            visit(column - first);
        }
    }
}
