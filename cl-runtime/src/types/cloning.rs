//! Whether the `Clone` of a shared type gives a plain copy, as `Copy` asks and as a device makes it.
//!
//! A derive cannot see the derives beside it, so nothing says whether `Clone` was written by hand. But a
//! `ClType` is valid for all bits, so it can be tried.

use std::mem::MaybeUninit;

use super::ClType;
use super::layout::{Layout, Shape};

/// The first samples have one value in every byte, and the rest are mixed.
const PLAIN_BYTES: [u8; 6] = [0, 1, 0x3f, 0x7f, 0x80, 0xff];
const SAMPLES: u64 = 64;

pub(super) fn clones_by_copying<T: ClType>() -> bool {
    let layout = T::layout().0;
    (0..SAMPLES).all(|sample| {
        let mut room = Box::<T>::new_uninit();
        // SAFETY: the box has room for this many bytes, which need no value yet.
        let bytes = unsafe { std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), size_of::<T>()) };
        fill(bytes, sample);
        // SAFETY: every byte is set, and a `ClType` is valid for all bits.
        let value = unsafe { room.assume_init() };
        let clone = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| T::clone(&value)));
        // SAFETY: both are values of the layout.
        clone.is_ok_and(|clone| unsafe {
            are_equal(&layout, (&raw const *value).cast(), (&raw const clone).cast())
        })
    })
}

fn fill(bytes: &mut [MaybeUninit<u8>], sample: u64) {
    let mut state = sample;
    for byte in bytes {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        byte.write(PLAIN_BYTES.get(sample as usize).copied().unwrap_or((state >> 56) as u8));
    }
}

/// Compares all bytes but padding. Any byte of a union may be padding, so a union is never known to be equal.
///
/// # Safety
///
/// Both must point to values of this layout.
unsafe fn are_equal(layout: &Layout, a: *const u8, b: *const u8) -> bool {
    // SAFETY: each part lies inside the values, at the offset that the layout gives.
    let part = |layout: &Layout, offset: usize| unsafe { are_equal(layout, a.add(offset), b.add(offset)) };
    let bytes = match &layout.0 {
        Shape::Array(element, len) => return (0..*len).all(|index| part(element, index * element.size())),
        Shape::Struct(structure) => {
            return !structure.is_union
                && structure.fields.iter().all(|field| part(&field.layout, field.offset));
        }
        Shape::Vector(kind, lanes) => kind.size() * lanes,
        Shape::Scalar(_) | Shape::Enum(..) | Shape::Pointer(_) => layout.size(),
    };
    // SAFETY: numbers are there, with no padding between them.
    unsafe { std::slice::from_raw_parts(a, bytes) == std::slice::from_raw_parts(b, bytes) }
}
