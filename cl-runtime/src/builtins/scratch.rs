//! The local memory that group operations pass values through.
//!
//! It is neither zeroed nor bounds-checked, so that a group operation adds no pass over memory and no fault
//! to a kernel. A value that a faulted item never wrote may be any number, but it holds no reference.

use std::cell::Cell;

use cl_macros::device;

pub struct Scratch<T>(Vec<Cell<T>>);

/// Room for `len` values of the same type as `like`. It lasts until the next call, which may take it over.
///
/// Memory that has been used before comes after a barrier, since other items may still be reading the old
/// values.
#[device(builtin)]
#[intrinsic]
pub fn scratch<T: Copy>(like: T, len: usize) -> Scratch<T> {
    Scratch(vec![Cell::new(like); len])
}

#[device(builtin)]
impl<T: Copy> Scratch<T> {
    /// # Safety
    ///
    /// `index` must be below the length.
    #[intrinsic(name = "scratch_read_unchecked")]
    pub unsafe fn read(&self, index: usize) -> T {
        self.0[index].get()
    }

    /// # Safety
    ///
    /// `index` must be below the length.
    #[intrinsic(name = "scratch_write_unchecked")]
    pub unsafe fn write(&self, index: usize, value: T) {
        self.0[index].set(value);
    }

    /// The first value, which the translator then takes to be the same for all the items of a group.
    ///
    /// # Safety
    ///
    /// There must be a first value, and a barrier between each write of it and this call.
    #[intrinsic(name = "scratch_first_unchecked")]
    pub unsafe fn first(&self) -> T {
        self.0[0].get()
    }
}

/// The item's number in its group, with the first dimension changing fastest.
#[device(builtin)]
#[intrinsic]
pub fn item_in_group() -> usize {
    0
}

#[device(builtin)]
#[intrinsic]
pub fn items_in_group() -> usize {
    1
}

/// A constant that is at least `items_in_group()`. A launch with larger groups is refused.
#[device(builtin)]
#[intrinsic]
pub fn group_capacity() -> usize {
    1
}
