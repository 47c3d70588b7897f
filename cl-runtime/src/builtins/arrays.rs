//! Arrays whose length comes from a variant's options, which the length of a Rust array cannot.

use std::ops::{Deref, DerefMut};

use cl_macros::device;

use crate::types::ClType;

/// An array of zeros that all the items of a work-group share.
///
/// `len` must follow from constants and options alone. The items zero the array together, so all of them must
/// reach the call, as they must a [`barrier`](crate::barrier). On the host each call allocates an array that
/// is never freed.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// #[work_group(64)]
/// fn reverse_each_group(values: &mut [f32]) {
///     let tile = local_array::<f32>(64);
///     tile[local_id(0)] = values[global_id(0)];
///     barrier();
///     values[global_id(0)] = tile[63 - local_id(0)];
/// }
/// ```
#[device(builtin)]
#[intrinsic(of = T)]
pub fn local_array<T: ClType>(len: usize) -> &'static mut [T] {
    // SAFETY: a `ClType` is valid for every bit pattern.
    let zero = unsafe { std::mem::zeroed() };
    vec![zero; len].leak()
}

/// `[value; len]`, for a length that follows from constants and options. Each work-item has its own.
///
/// A GPU keeps the array in registers only if every index is a constant, so mark the loops over it
/// `#[unroll]`.
#[device(builtin)]
#[intrinsic]
pub fn private_array<T: Copy>(value: T, len: usize) -> PrivateArray<T> {
    PrivateArray((0..len).map(|_| value).collect())
}

/// What [`private_array`] gives. Use it as a slice.
#[derive(Clone, Debug)]
pub struct PrivateArray<T>(Box<[T]>);

impl<T> Deref for PrivateArray<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for PrivateArray<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
