//! The vector maths of graphics and physics, under the names that glam has for it.
//!
//! Each has one body for the host and the device, so both give the same bits.

use std::ops::Neg;

use cl_macros::device;

use super::number::{Number, larger, smaller};
use super::real_math::RealMath;
use crate::types::{Lanes, Real, Vector};

macro_rules! axes {
    ($([$($generics:tt)*] $lanes:tt: $($axis:ident $negative:ident $lane:literal),*;)*) => {$(
        impl<T: Lanes<$lanes>, $($generics)*> Vector<T, $lanes> {
            $(
                #[doc = concat!("1 in lane ", $lane, ", and 0 in the others.")]
                pub const $axis: Self = Self::along($lane, T::LANE_ONE);
            )*
        }

        impl<T: Lanes<$lanes> + Neg, $($generics)*> Vector<T, $lanes> {
            $(
                #[doc = concat!("-1 in lane ", $lane, ", and 0 in the others.")]
                pub const $negative: Self = Self::along($lane, T::LANE_MINUS_ONE);
            )*
        }
    )*};
}

axes! {
    [const N: usize] N: X NEG_X 0, Y NEG_Y 1;
    [] 3: Z NEG_Z 2;
    [] 4: Z NEG_Z 2, W NEG_W 3;
}

impl<T: Lanes<N>, const N: usize> Vector<T, N> {
    /// 0 in every lane.
    pub const ZERO: Self = Self::splat(T::LANE_ZERO);
    /// 1 in every lane.
    pub const ONE: Self = Self::splat(T::LANE_ONE);
    /// The vector of length 1 along each axis: `X`, `Y` and so on.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(Float4::AXES, [Float4::X, Float4::Y, Float4::Z, Float4::W]);
    /// assert_eq!(Int4::NEG_X + Int4::NEG_Y + Int4::NEG_Z + Int4::NEG_W, Int4::NEG_ONE);
    /// ```
    pub const AXES: [Self; N] = {
        let (mut axes, mut lane) = ([Self::ZERO; N], 0);
        while lane < N {
            axes[lane] = Self::along(lane, T::LANE_ONE);
            lane += 1;
        }
        axes
    };

    const fn along(lane: usize, value: T) -> Self {
        let mut lanes = [T::LANE_ZERO; N];
        lanes[lane] = value;
        Self::from_array(lanes)
    }
}

impl<T: Lanes<N> + Neg, const N: usize> Vector<T, N> {
    /// -1 in every lane.
    pub const NEG_ONE: Self = Self::splat(T::LANE_MINUS_ONE);
}

impl<R: Real + Lanes<N>, const N: usize> Vector<R, N> {
    /// Infinity in every lane.
    pub const INFINITY: Self = Self::splat(R::HIGHEST);
    /// Negative infinity in every lane.
    pub const NEG_INFINITY: Self = Self::splat(R::LOWEST);
}

#[device(builtin)]
#[intrinsic(name = "fold_parts")]
fn folded<T: Lanes<N>, const N: usize>(vector: Vector<T, N>, op: impl Fn(T, T) -> T) -> T {
    (1..N).fold(vector[0], |so_far, lane| op(so_far, vector[lane]))
}

#[device(builtin)]
#[intrinsic(name = "min")]
fn lesser<T: Number>(a: T, b: T) -> T {
    smaller(a, b)
}

#[device(builtin)]
#[intrinsic(name = "max")]
fn greater<T: Number>(a: T, b: T) -> T {
    larger(a, b)
}

#[device(builtin)]
impl<T: Number + Lanes<N>, const N: usize> Vector<T, N> {
    /// The smallest lane. A NaN loses to any number.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let v = vec3(2, -3, 4);
    /// assert_eq!((v.min_element(), v.max_element()), (-3, 4));
    /// ```
    pub fn min_element(self) -> T {
        folded(self, |a, b| lesser(a, b))
    }

    /// The largest lane. A NaN loses to any number.
    pub fn max_element(self) -> T {
        folded(self, |a, b| greater(a, b))
    }

    /// The same as [`sum`](Self::sum).
    #[intrinsic(name = "sum")]
    pub fn element_sum(self) -> T {
        self.sum()
    }

    /// The product of the lanes. Integers wrap.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let v = vec3(2, 3, 4);
    /// assert_eq!((v.element_sum(), v.element_product()), (9, 24));
    /// ```
    pub fn element_product(self) -> T {
        folded(self, |a, b| a.wrapping_mul(b))
    }

    /// The vector's dot product with itself.
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The squared length of the difference.
    pub fn distance_squared(self, other: Self) -> T {
        (self - other).length_squared()
    }
}

#[device(builtin)]
impl<R: Real + Lanes<N>, const N: usize> Vector<R, N> {
    /// The length of the difference.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let (a, b) = (vec2(1.0f32, 1.0), vec2(4.0, 5.0));
    /// assert_eq!(a.distance(b), 5.0);
    /// assert_eq!(a.distance_squared(b), (a - b).length_squared());
    /// ```
    pub fn distance(self, other: Self) -> R {
        (self - other).length()
    }

    /// The vector divided by its length, or zeros if that length is 0, infinite or NaN.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(vec2(0.0, 3.0).normalize_or_zero(), Float2::Y);
    /// assert_eq!(Float2::INFINITY.normalize_or_zero(), Float2::ZERO);
    /// ```
    pub fn normalize_or_zero(self) -> Self {
        let length = self.length();
        if length > R::ZERO && length.is_finite() { self / length } else { Self::ZERO }
    }

    /// The point that is `share` of the way to `other`. It is exact at 0 and at 1.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(Float2::X.lerp(Float2::Y, 0.25), vec2(0.75, 0.25));
    /// ```
    pub fn lerp(self, other: Self, share: R) -> Self {
        self * (R::ONE - share) + other * share
    }

    /// The part of the vector that lies along `other`, which must not be zeros.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(vec2(3.0, 4.0).project_onto(Float2::X), vec2(3.0, 0.0));
    /// ```
    pub fn project_onto(self, other: Self) -> Self {
        other * (self.dot(other) / other.length_squared())
    }

    /// The direction after a mirror. `normal` must have length 1.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(vec2(1.0, -2.0).reflect(Float2::Y), vec2(1.0, 2.0));
    /// ```
    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (R::from_f64(2.0) * self.dot(normal))
    }

    /// The direction after passing a surface, or zeros if all is reflected. Both vectors must have length 1,
    /// and `normal` points back towards the ray. `eta` is the index of refraction before the surface, over
    /// the one behind it.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(Float2::NEG_Y.refract(Float2::Y, 0.5), Float2::NEG_Y);
    /// assert_eq!(vec2(0.8, -0.6).refract(Float2::Y, 1.5), Float2::ZERO);
    /// ```
    pub fn refract(self, normal: Self, eta: R) -> Self {
        let along = normal.dot(self);
        let cosine_squared = R::ONE - eta * eta * (R::ONE - along * along);
        if cosine_squared >= R::ZERO {
            self * eta - normal * (eta * along + cosine_squared.sqrt())
        } else {
            Self::ZERO
        }
    }
}

#[device(builtin)]
impl<T: Number> Vector<T, 2> {
    /// The vector with a third lane.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// assert_eq!(vec2(1, 2).extend(3), vec3(1, 2, 3));
    /// assert_eq!(vec3(1, 2, 3).truncate(), vec2(1, 2));
    /// ```
    #[intrinsic(name = "regroup", of = Vector<T, 3>)]
    pub fn extend(self, z: T) -> Vector<T, 3> {
        Vector::from_array([self.x, self.y, z])
    }
}

#[device(builtin)]
impl<T: Number> Vector<T, 3> {
    /// The vector with a fourth lane.
    #[intrinsic(name = "regroup", of = Vector<T, 4>)]
    pub fn extend(self, w: T) -> Vector<T, 4> {
        Vector::from_array([self.x, self.y, self.z, w])
    }

    /// The vector without its last lane.
    #[intrinsic(name = "regroup", of = Vector<T, 2>)]
    pub fn truncate(self) -> Vector<T, 2> {
        Vector::from_array([self.x, self.y])
    }
}

#[device(builtin)]
impl<T: Number> Vector<T, 4> {
    /// The vector without its last lane.
    #[intrinsic(name = "regroup", of = Vector<T, 3>)]
    pub fn truncate(self) -> Vector<T, 3> {
        Vector::from_array([self.x, self.y, self.z])
    }
}
