//! Lets a sum of `f16` or `bf16` be worked out in `f32`, as the host's `sum` is. In its own type, a total
//! stops growing once it is some hundreds or thousands of times a term.

use std::any::TypeId;
use std::marker::PhantomData;

use cl_runtime::prelude::*;

use super::storable::Storable;

/// Shows that a generic `T` is the type `H`.
pub struct Halves<T, H>(PhantomData<(T, H)>);

impl<T: Storable, H: Factor<Sum = f32>> Halves<T, H> {
    /// `None` if `T` is another type.
    pub fn new() -> Option<Self> {
        (TypeId::of::<T>() == TypeId::of::<H>()).then_some(Self(PhantomData))
    }

    pub fn widening(&self) -> DeviceFn<'static, impl Fn(T) -> f32 + use<T, H>> {
        // SAFETY: `new` has found that `T` is `H`, which is its own stored form.
        device_fn!(|half: T| unsafe { retyped::<T::Stored, H>(T::pack(half)) }.to_sum())
    }

    pub fn narrowing(&self) -> DeviceFn<'static, impl Fn(f32) -> T + use<T, H>> {
        // SAFETY: as above.
        device_fn!(|sum: f32| T::unpack(unsafe { retyped::<H, T::Stored>(H::from_sum(sum)) }))
    }
}

/// # Safety
///
/// `A` and `B` must be the same type.
#[device]
unsafe fn retyped<A: ClType, B: ClType>(mut value: A) -> B {
    // SAFETY: the caller's promise.
    unsafe { *(&mut value as *mut A as *mut B) }
}

/// If `T` is a type of halves, returns from the function with `body`, in which `name` is its [`Halves`].
macro_rules! return_for_halves {
    ($T:ty, |$name:ident| $body:expr) => {
        // No other type has this code compiled for it.
        if const { size_of::<$T>() == 2 } {
            if let Some($name) = $crate::algorithms::halves::Halves::<$T, f16>::new() {
                return $body;
            }
            if let Some($name) = $crate::algorithms::halves::Halves::<$T, bf16>::new() {
                return $body;
            }
        }
    };
}

pub(super) use return_for_halves;
