//! Comparing vectors lane by lane, and choosing lanes by the result.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use cl_macros::device;

use super::number::Number;
use super::real_math::RealMath;
use crate::types::{Lanes, Real, Vector};

/// A `bool` for each lane of a [`Vector`], which its comparisons give. It has `&`, `|`, `^` and `!`.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let v = vec3(-1.0f32, 2.0, -3.0);
/// let is_negative = v.cmplt(Float3::ZERO);
/// assert!(is_negative.any() && !is_negative.all());
/// assert_eq!(Float3::select(is_negative, -v, v), v.abs());
/// assert_eq!(is_negative, cl_runtime::Mask::from_array([true, false, true]));
/// assert!(is_negative.test(2) && is_negative.bitmask() == 0b101);
/// assert_eq!(v.cmpge(Float3::ZERO), v.cmpgt(Float3::ZERO) | v.cmpeq(Float3::ZERO));
/// assert_eq!(is_negative, v.cmple(Float3::ZERO) & v.cmpne(Float3::ZERO));
/// ```
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mask<const N: usize>([bool; N]);

#[device(builtin)]
impl<const N: usize> Mask<N> {
    /// A mask with these lanes.
    pub fn from_array(lanes: [bool; N]) -> Self {
        Self(lanes)
    }

    /// The lanes.
    pub fn to_array(self) -> [bool; N] {
        self.0
    }

    /// Whether any lane is true.
    pub fn any(self) -> bool {
        folded(self.0, |a, b| a | b)
    }

    /// Whether every lane is true.
    pub fn all(self) -> bool {
        folded(self.0, |a, b| a & b)
    }

    /// One lane.
    ///
    /// # Panics
    ///
    /// If there is no such lane. On a device that is a fault.
    pub fn test(self, lane: usize) -> bool {
        self.0[lane]
    }

    /// A number whose bit `k` is lane `k`.
    pub fn bitmask(self) -> u32 {
        let mut bits = 0;
        #[unroll]
        for lane in 0..N {
            bits |= (self.0[lane] as u32) << lane;
        }
        bits
    }
}

#[device(builtin)]
#[intrinsic(name = "fold_parts")]
fn folded<const N: usize>(lanes: [bool; N], op: impl Fn(bool, bool) -> bool) -> bool {
    lanes.into_iter().reduce(op).unwrap_or_default()
}

#[device(builtin)]
#[intrinsic(name = "map_parts")]
fn tested<T: Copy, const N: usize>(a: [T; N], b: [T; N], test: impl Fn(T, T) -> bool) -> [bool; N] {
    from_fn(|lane| test(a[lane], b[lane]))
}

#[device(builtin)]
#[intrinsic(name = "map_parts", of = Vector<T, N>)]
fn chosen<T: Lanes<N>, const N: usize>(
    mask: [bool; N],
    a: Vector<T, N>,
    b: Vector<T, N>,
    choose: impl Fn(bool, T, T) -> T,
) -> Vector<T, N> {
    Vector::from_array(from_fn(|lane| choose(mask[lane], a[lane], b[lane])))
}

macro_rules! operators {
    ($($Op:ident $method:ident $symbol:tt;)*) => {$(
        #[device(builtin)]
        impl<const N: usize> $Op for Mask<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(tested(self.0, other.0, |a, b| a $symbol b))
            }
        }
    )*};
}

operators! {
    BitAnd bitand &;
    BitOr bitor |;
    BitXor bitxor ^;
}

#[device(builtin)]
impl<const N: usize> Not for Mask<N> {
    type Output = Self;

    fn not(self) -> Self {
        Self(tested(self.0, self.0, |lane, _| !lane))
    }
}

macro_rules! comparisons {
    ($($name:ident $symbol:tt;)*) => {
        #[device(builtin)]
        impl<T: Number + Lanes<N>, const N: usize> Vector<T, N> {
            $(
                #[doc = concat!("`", stringify!($symbol), "`, lane by lane.")]
                pub fn $name(self, other: Self) -> Mask<N> {
                    Mask(tested(self.to_array(), other.to_array(), |a, b| a $symbol b))
                }
            )*

            /// The lanes of `if_true` where the mask is true, and elsewhere those of `if_false`.
            pub fn select(mask: Mask<N>, if_true: Self, if_false: Self) -> Self {
                chosen(mask.0, if_true, if_false, |is_true, a, b| if is_true { a } else { b })
            }
        }
    };
}

comparisons! {
    cmpeq ==;
    cmpne !=;
    cmplt <;
    cmple <=;
    cmpgt >;
    cmpge >=;
}

#[device(builtin)]
impl<R: Real + Lanes<N>, const N: usize> Vector<R, N> {
    /// Which lanes are NaN.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let v = vec3(1.0, f32::NAN, f32::NEG_INFINITY);
    /// assert_eq!((v.is_nan_mask().bitmask(), v.is_finite_mask().bitmask()), (0b010, 0b001));
    /// assert!(v.is_nan() && !v.is_finite());
    /// ```
    pub fn is_nan_mask(self) -> Mask<N> {
        Mask(tested(self.to_array(), self.to_array(), |lane, _| lane.is_nan()))
    }

    /// Which lanes are neither infinite nor NaN.
    pub fn is_finite_mask(self) -> Mask<N> {
        Mask(tested(self.to_array(), self.to_array(), |lane, _| lane.is_finite()))
    }

    /// Whether any lane is NaN.
    pub fn is_nan(self) -> bool {
        self.is_nan_mask().any()
    }

    /// Whether no lane is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.is_finite_mask().all()
    }
}
