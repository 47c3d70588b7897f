//! A macro of the user's keeps its arguments from the host's compiler, but not from the device's.

#![forbid(unsafe_code)]

use std::hint::unreachable_unchecked as default;

use cl_runtime::prelude::*;

macro_rules! println {
    ($($ignored:tt)*) => {};
}

#[kernel]
fn work(_pointer: DevicePtr<u32>) {
    println!("{} {}", *_pointer.as_ptr(), [default(), 1u32][0]);
}

fn main() {}
