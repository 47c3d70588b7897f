//! The items that can be kept in device memory between kernels, or be brought to the host.

use std::cmp::Reverse;
use std::ops::Add;

use cl_runtime::prelude::*;

/// An item that a scan or a reduction can keep: any [`ClType`], `usize`, `bool`, and a [`Reverse`] or a
/// tuple of up to four of those.
///
/// Other items, such as references, can pass through a chain but cannot be its result.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept in device memory",
    note = "use a `ClType`, `usize`, `bool`, or a tuple of up to four of those; `map` the items to one first"
)]
#[device]
pub trait Storable: Copy + 'static {
    /// Its form in memory. A `ClType` is its own.
    type Stored: ClType;

    /// The item in that form.
    fn pack(item: Self) -> Self::Stored;

    /// The item again.
    fn unpack(stored: Self::Stored) -> Self;
}

#[device]
impl<T: ClType> Storable for T {
    type Stored = T;

    fn pack(item: T) -> T {
        item
    }

    fn unpack(stored: T) -> T {
        stored
    }
}

#[device]
impl Storable for usize {
    type Stored = u64;

    fn pack(item: usize) -> u64 {
        item as u64
    }

    fn unpack(stored: u64) -> usize {
        stored as usize
    }
}

#[device]
impl Storable for bool {
    type Stored = u8;

    fn pack(item: bool) -> u8 {
        item as u8
    }

    fn unpack(stored: u8) -> bool {
        stored != 0
    }
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
// On 32-bit x86, Rust aligns a 64-bit number to 4 bytes, and OpenCL to 8. Packed, both sides agree for any
// fields.
#[cfg_attr(target_arch = "x86", repr(packed(4)))]
pub struct StoredPair<A: ClType, B: ClType> {
    pub first: A,
    pub second: B,
}

#[device]
impl<A: Storable, B: Storable> Storable for (A, B) {
    type Stored = StoredPair<A::Stored, B::Stored>;

    fn pack(item: Self) -> Self::Stored {
        StoredPair { first: A::pack(item.0), second: B::pack(item.1) }
    }

    fn unpack(stored: Self::Stored) -> Self {
        (A::unpack(stored.first), B::unpack(stored.second))
    }
}

#[device]
impl<A: Storable, B: Storable, C: Storable> Storable for (A, B, C) {
    type Stored = StoredPair<A::Stored, StoredPair<B::Stored, C::Stored>>;

    fn pack(item: Self) -> Self::Stored {
        let second = StoredPair { first: B::pack(item.1), second: C::pack(item.2) };
        StoredPair { first: A::pack(item.0), second }
    }

    fn unpack(stored: Self::Stored) -> Self {
        (A::unpack(stored.first), B::unpack(stored.second.first), C::unpack(stored.second.second))
    }
}

#[device]
impl<A: Storable, B: Storable, C: Storable, D: Storable> Storable for (A, B, C, D) {
    type Stored = <((A, B), (C, D)) as Storable>::Stored;

    fn pack(item: Self) -> Self::Stored {
        <((A, B), (C, D))>::pack(((item.0, item.1), (item.2, item.3)))
    }

    fn unpack(stored: Self::Stored) -> Self {
        let ((a, b), (c, d)) = <((A, B), (C, D))>::unpack(stored);
        (a, b, c, d)
    }
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
pub struct StoredReverse<K: ClType> {
    pub key: K,
}

#[device]
impl<K: Storable> Storable for Reverse<K> {
    type Stored = StoredReverse<K::Stored>;

    fn pack(item: Self) -> Self::Stored {
        StoredReverse { key: K::pack(item.0) }
    }

    fn unpack(stored: Self::Stored) -> Self {
        Reverse(K::unpack(stored.key))
    }
}

/// An item that has a sum: a number, a vector, or a struct with a [`Default`] and a `#[device]` `impl` of
/// [`Add`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be summed on a device",
    note = "give it a `Default` and a `#[device] impl Add`, or use `reduce`"
)]
#[device]
pub trait Summable: Storable + Default {
    /// `a + b`.
    fn sum_of(a: Self, b: Self) -> Self;
}

#[device]
impl<T: Storable + Default + Add<Output = T>> Summable for T {
    fn sum_of(a: T, b: T) -> T {
        a + b
    }
}

/// An operator on items, as one on their stored form.
pub fn on_stored<'a, T: Storable, F: Fn(T, T) -> T>(
    op: DeviceFn<'a, F>,
) -> DeviceFn<'a, impl Fn(T::Stored, T::Stored) -> T::Stored> {
    device_fn!(move |a: T::Stored, b: T::Stored| T::pack((op)(T::unpack(a), T::unpack(b))))
}
