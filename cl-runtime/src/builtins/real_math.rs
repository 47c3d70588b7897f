//! `std`'s float methods, for a float whose type is generic and for vectors of floats.
//!
//! For scalars they are on a trait of their own. As methods of `Real` they would be ambiguous in code that
//! has the bound `R: Real + num_traits::Float`.

use std::cmp::Ordering;

use cl_macros::device;
use half::f16;

use super::number::{Number, clamped, larger, magnitude, smaller};
use super::vectors::Spread;
use crate::types::{Lanes, Real, Vector};

/// The one of these that is an `R`. No trait's method can be called in a constant.
const fn one_of<R: Real>(half: f16, single: f32, double: f64) -> R {
    union Any<R: Copy> {
        half: f16,
        single: f32,
        double: f64,
        real: R,
    }

    let any = match size_of::<R>() {
        2 => Any { half },
        4 => Any { single },
        _ => Any { double },
    };
    // SAFETY: `Real` is sealed, so `R` is the type of the field that has its size.
    unsafe { any.real }
}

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

/// The type of a further parameter of a vector's method. An exponent may also be one scalar.
macro_rules! operand_of {
    (powf, $R:ident, $N:ident) => { impl Spread<$R, $N> };
    ($method:ident, $R:ident, $N:ident) => { Vector<$R, $N> };
}

macro_rules! real_math {
    // For the host, all of std's functions are alike.
    (
        std { $($std:tt)* } own $own:tt composed { $($composed:tt)* }
        shared { $($shared:tt)* } $($tests:tt)*
    ) => {
        real_math! { @all { $($std)* $($composed)* $($shared)* } $own $($tests)* }
    };
    (
        @all { $($Std:ident $std:ident($receiver:ident $(, $param:ident)*);)* }
        { $($(#[$doc:meta])* $Own:ident $own:ident($this:ident $(, $own_param:ident)*) = $host:expr;)* }
        tests: $($test:ident)*;
        limits: $($limit:ident)*;
        constants: $($constant:ident)*;
    ) => {
        /// `std`'s float methods and constants for every [`Real`], on the host and on a device.
        ///
        /// ```
        /// use cl_runtime::prelude::*;
        ///
        /// #[device]
        /// fn gaussian<R: Real>(x: R) -> R {
        ///     (-x * x / R::from_f64(2.0)).exp()
        /// }
        ///
        /// #[device]
        /// fn share_below<R: Real>(x: R) -> R {
        ///     (R::ONE + (x * R::FRAC_1_SQRT_2).erf()) / R::from_f64(2.0)
        /// }
        ///
        /// assert_eq!(gaussian(2.0), (-2.0f64).exp());
        /// assert_eq!(share_below(0.0), 0.5);
        /// ```
        #[device(builtin)]
        pub trait RealMath: Real {
            $(
                #[doc = concat!("As [`f32::", stringify!($limit), "`].")]
                const $limit: Self = one_of(f16::$limit, f32::$limit, f64::$limit);
            )*

            $(
                #[doc = concat!("As [`std::f32::consts::", stringify!($constant), "`].")]
                const $constant: Self = one_of(
                    f16::from_f64_const(std::f64::consts::$constant),
                    std::f32::consts::$constant,
                    std::f64::consts::$constant,
                );
            )*

            $(
                #[doc = concat!("As [`f32::", stringify!($std), "`].")]
                #[intrinsic]
                fn $std(self $(, $param: Self)*) -> Self {
                    in_own_precision!($std(self $(, $param)*))
                }
            )*

            $(
                $(#[$doc])*
                #[intrinsic]
                fn $own(self $(, $own_param: Self)*) -> Self {
                    let $this = self;
                    $host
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

            /// As [`f32::powi`].
            #[intrinsic]
            fn powi(self, exponent: i32) -> Self {
                in_own_precision!(powi(self; exponent))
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
                #[doc = concat!("[`f32::", stringify!($std), "`], lane by lane.")]
                #[intrinsic]
                pub fn $std(self $(, $param: operand_of!($std, R, N))*) -> Self {
                    $(let $param = Spread::<R, N>::spread($param);)*
                    Self::from_array(std::array::from_fn(|lane| R::$std(self[lane] $(, $param[lane])*)))
                }
            )*

            $(
                #[doc = concat!("[`RealMath::", stringify!($own), "`], lane by lane.")]
                #[intrinsic]
                pub fn $own(self $(, $own_param: Self)*) -> Self {
                    Self::from_array(std::array::from_fn(|lane| R::$own(self[lane] $(, $own_param[lane])*)))
                }
            )*

            /// [`f32::powi`] of each lane.
            #[intrinsic]
            pub fn powi(self, exponent: i32) -> Self {
                self.map(|lane| lane.powi(exponent))
            }
        }
    };
}

cl_syntax::math_functions! {
    real_math
    // Integers have these too, so they are not in the table.
    shared { Signum signum(x); DivEuclid div_euclid(x, other); RemEuclid rem_euclid(x, other); }
    tests: is_nan is_infinite is_finite is_sign_positive is_sign_negative;
    limits: INFINITY NEG_INFINITY NAN MIN MIN_POSITIVE;
    constants: PI TAU E SQRT_2 LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2 FRAC_PI_2 FRAC_PI_3 FRAC_PI_4
        FRAC_PI_6 FRAC_PI_8 FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI FRAC_1_SQRT_2;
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
