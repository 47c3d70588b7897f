//! `std`'s integer methods, for an integer whose type is generic and for vectors of integers.

use cl_macros::device;

use super::number::{Number, bits_of, from_bits, magnitude, saturated};
use super::vectors::zipped;
use crate::types::{Integer, Lanes, Vector};

/// `std`'s integer methods for every [`Integer`], on the host and on a device.
///
/// Shift with [`wrapping_shl`](Self::wrapping_shl) and [`wrapping_shr`](Self::wrapping_shr). [`Number`] has
/// the wrapping sum, difference and product.
#[device(builtin)]
pub trait IntegerMath: Integer {
    /// As [`i32::wrapping_neg`].
    #[intrinsic]
    fn wrapping_neg(self) -> Self {
        self.lane_neg()
    }

    /// As [`i32::wrapping_abs`]. It leaves an unsigned integer as it is.
    #[intrinsic]
    fn wrapping_abs(self) -> Self {
        magnitude(self)
    }

    /// As [`i32::wrapping_pow`].
    #[intrinsic]
    fn wrapping_pow(self, exponent: u32) -> Self {
        from_bits(bits_of(self).wrapping_pow(exponent))
    }

    /// As [`i32::wrapping_shl`].
    #[intrinsic]
    fn wrapping_shl(self, by: u32) -> Self {
        from_bits(bits_of(self) << (by % Self::BITS))
    }

    /// As [`i32::wrapping_shr`].
    #[intrinsic]
    fn wrapping_shr(self, by: u32) -> Self {
        from_bits((whole(self) >> (by % Self::BITS)) as u64)
    }

    /// As [`i32::saturating_add`].
    #[intrinsic]
    fn saturating_add(self, other: Self) -> Self {
        saturated(whole(self) + whole(other))
    }

    /// As [`i32::saturating_sub`].
    #[intrinsic]
    fn saturating_sub(self, other: Self) -> Self {
        saturated(whole(self) - whole(other))
    }

    /// As [`i32::saturating_mul`].
    #[intrinsic]
    fn saturating_mul(self, other: Self) -> Self {
        saturated(whole(self).saturating_mul(whole(other)))
    }

    /// As [`i32::count_ones`].
    #[intrinsic]
    fn count_ones(self) -> u32 {
        bits_of(self).count_ones()
    }

    /// As [`i32::leading_zeros`].
    #[intrinsic]
    fn leading_zeros(self) -> u32 {
        bits_of(self).leading_zeros() - (64 - Self::BITS)
    }

    /// As [`i32::trailing_zeros`].
    #[intrinsic]
    fn trailing_zeros(self) -> u32 {
        bits_of(self).trailing_zeros().min(Self::BITS)
    }

    /// As [`i32::rotate_left`].
    #[intrinsic]
    fn rotate_left(self, by: u32) -> Self {
        self.wrapping_shl(by) | from_bits(bits_of(self) >> (by.wrapping_neg() % Self::BITS))
    }

    /// As [`i32::rotate_right`].
    #[intrinsic]
    fn rotate_right(self, by: u32) -> Self {
        self.rotate_left(by.wrapping_neg())
    }

    /// As [`i32::reverse_bits`].
    #[intrinsic]
    fn reverse_bits(self) -> Self {
        from_bits(bits_of(self).reverse_bits() >> (64 - Self::BITS))
    }

    /// As [`i32::swap_bytes`].
    #[intrinsic]
    fn swap_bytes(self) -> Self {
        from_bits(bits_of(self).swap_bytes() >> (64 - Self::BITS))
    }
}

impl<I: Integer> IntegerMath for I {}

fn whole<I: Integer>(integer: I) -> i128 {
    integer.into()
}

macro_rules! lane_by_lane {
    (
        of_one: $($unary:ident)*; of_two: $($binary:ident)*; by_amount: $($shift:ident)*;
        counts: $($count:ident)*;
    ) => {
        #[device(builtin)]
        impl<I: Integer + Lanes<N>, const N: usize> Vector<I, N> {
            $(
                #[doc = concat!("[`i32::", stringify!($unary), "`] of each lane.")]
                #[intrinsic]
                pub fn $unary(self) -> Self {
                    self.map(I::$unary)
                }
            )*

            $(
                #[doc = concat!("[`i32::", stringify!($binary), "`], lane by lane.")]
                #[intrinsic]
                pub fn $binary(self, other: Self) -> Self {
                    zipped(self, other, I::$binary)
                }
            )*

            $(
                #[doc = concat!("[`i32::", stringify!($shift), "`] of each lane.")]
                #[intrinsic]
                pub fn $shift(self, by: u32) -> Self {
                    self.map(|lane| lane.$shift(by))
                }
            )*

            $(
                #[doc = concat!("[`i32::", stringify!($count), "`] of each lane.")]
                #[intrinsic]
                pub fn $count(self) -> Vector<u32, N>
                where
                    u32: Lanes<N>,
                {
                    self.map(I::$count)
                }
            )*
        }
    };
}

lane_by_lane! {
    of_one: reverse_bits swap_bytes;
    of_two: wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul;
    by_amount: wrapping_shl wrapping_shr rotate_left rotate_right;
    counts: count_ones leading_zeros trailing_zeros;
}
