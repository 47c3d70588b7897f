//! `std`'s float methods, for a float whose type is generic and for vectors of floats.
//!
//! For scalars they are on a trait of their own. As methods of `Real` they would be ambiguous in code that has the
//! bound `R: Real + num_traits::Float`.

use std::cmp::Ordering;

use cl_macros::device;
use half::f16;

use super::number::{Number, clamped, larger, magnitude, smaller};
use super::vectors::zipped;
use crate::types::{Lanes, Real, Vector};

/// Calls `std`'s method in the number's own precision. `f16` has none, and takes that of `f64`.
macro_rules! in_own_precision {
    ($method:ident($($float:ident),* $(; $other:ident)?)) => {
        if Self::BITS == 32 {
            Self::from_f64(f32::$method($($float.to_f64() as f32),* $(, $other)?).into())
        } else {
            Self::from_f64(f64::$method($($float.to_f64()),* $(, $other)?))
        }
    };
}

macro_rules! real_math {
    (of_one: $($unary:ident)*; of_two: $($binary:ident)*; tests: $($test:ident)*;) => {
        /// `std`'s float methods for every [`Real`], on the host and on a device.
        ///
        /// ```
        /// use cl_runtime::prelude::*;
        ///
        /// #[device]
        /// fn gaussian<R: Real>(x: R) -> R {
        ///     (-x * x / R::from_f64(2.0)).exp()
        /// }
        ///
        /// assert_eq!(gaussian(2.0), (-2.0f64).exp());
        /// ```
        #[device(builtin)]
        pub trait RealMath: Real {
            $(
                #[doc = concat!("As [`f32::", stringify!($unary), "`].")]
                #[intrinsic]
                fn $unary(self) -> Self {
                    in_own_precision!($unary(self))
                }
            )*

            $(
                #[doc = concat!("As [`f32::", stringify!($binary), "`].")]
                #[intrinsic]
                fn $binary(self, other: Self) -> Self {
                    in_own_precision!($binary(self, other))
                }
            )*

            $(
                #[doc = concat!("As [`f32::", stringify!($test), "`].")]
                #[intrinsic]
                fn $test(self) -> bool {
                    self.to_f64().$test()
                }
            )*

            /// As [`f32::abs`].
            #[intrinsic]
            fn abs(self) -> Self {
                magnitude(self)
            }

            /// As [`f32::min`].
            #[intrinsic]
            fn min(self, other: Self) -> Self {
                smaller(self, other)
            }

            /// As [`f32::max`].
            #[intrinsic]
            fn max(self, other: Self) -> Self {
                larger(self, other)
            }

            /// As [`f32::clamp`].
            #[intrinsic]
            fn clamp(self, min: Self, max: Self) -> Self {
                clamped(self, min, max)
            }

            /// As [`f32::mul_add`].
            #[intrinsic]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                in_own_precision!(mul_add(self, factor, term))
            }

            /// As [`f32::powi`].
            #[intrinsic]
            fn powi(self, exponent: i32) -> Self {
                in_own_precision!(powi(self; exponent))
            }

            /// One over the square root. A GPU does it in one fast step, which may be off by two in the last place.
            #[intrinsic]
            fn rsqrt(self) -> Self {
                Self::ONE / self.sqrt()
            }

            /// As [`f32::sin_cos`].
            #[intrinsic]
            fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }

            /// As [`f32::total_cmp`].
            #[intrinsic]
            fn total_cmp(&self, other: &Self) -> Ordering {
                self.to_sort_key().cmp(&other.to_sort_key())
            }
        }

        #[device(builtin)]
        impl<R: Real + Lanes<N>, const N: usize> Vector<R, N> {
            $(
                #[doc = concat!("[`f32::", stringify!($unary), "`] of each lane.")]
                #[intrinsic]
                pub fn $unary(self) -> Self {
                    self.map(R::$unary)
                }
            )*

            $(
                #[doc = concat!("[`f32::", stringify!($binary), "`], lane by lane.")]
                #[intrinsic]
                pub fn $binary(self, other: Self) -> Self {
                    zipped(self, other, R::$binary)
                }
            )*

            /// [`f32::mul_add`], lane by lane.
            #[intrinsic]
            pub fn mul_add(self, factor: Self, term: Self) -> Self {
                Self::from_array(std::array::from_fn(|lane| self[lane].mul_add(factor[lane], term[lane])))
            }

            /// [`f32::powi`] of each lane.
            #[intrinsic]
            pub fn powi(self, exponent: i32) -> Self {
                self.map(|lane| lane.powi(exponent))
            }

            /// [`RealMath::rsqrt`] of each lane.
            #[intrinsic]
            pub fn rsqrt(self) -> Self {
                self.map(R::rsqrt)
            }
        }
    };
}

real_math! {
    of_one: floor ceil round round_ties_even trunc fract signum recip sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh to_degrees to_radians;
    of_two: copysign powf log hypot atan2 div_euclid rem_euclid;
    tests: is_nan is_infinite is_finite is_sign_positive is_sign_negative;
}

impl<R: Real> RealMath for R {}

#[device(builtin)]
impl<R: Real + Lanes<N>, const N: usize> Vector<R, N> {
    /// The square root of the vector's dot product with itself.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(vec2(3.0f32, 4.0).length(), 5.0);
    /// ```
    #[intrinsic]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// The vector divided by its length. A vector of zeros gives NaNs.
    #[intrinsic]
    pub fn normalize(self) -> Self {
        self / self.length()
    }
}

/// Lets device code call those of `f16`'s own methods that `Real` and `RealMath` do not have.
#[device(twins)]
#[doc(hidden)]
pub trait HalfTwins {
    #[intrinsic(of = f16)]
    fn from_f32(value: f32) -> f16;
    #[intrinsic(of = f32)]
    fn to_f32(self) -> f32;
    #[intrinsic(of = f16)]
    fn from_bits(bits: u16) -> f16;
    fn to_bits(self) -> u16;
}

impl HalfTwins for f16 {}
