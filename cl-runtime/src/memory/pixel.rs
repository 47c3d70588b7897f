//! The types that an image can hold.

use std::fmt::Debug;

use half::f16;

use crate::backend::{Channel, ImageFormat};
use crate::types::{ClType, Layout, Vector};

pub trait HasFormat {
    const FORMAT: ImageFormat;
}

/// One, two or four channels of one type. Sealed.
///
/// | Pixel | The kernel uses |
/// | --- | --- |
/// | `f32`, `f16`, and their vectors of 2 or 4 | `read_imagef`, `write_imagef` |
/// | [`Normalized`] 8-bit and 16-bit integers and vectors | `read_imagef`, `write_imagef` |
/// | `u8`, `u16`, `u32`, and their vectors | `read_imageui`, `write_imageui` |
/// | `i8`, `i16`, `i32`, and their vectors | `read_imagei`, `write_imagei` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pixel format",
    note = "a pixel has 1, 2 or 4 channels of `f32`, `f16` or an integer of up to 32 bits",
    note = "for 8-bit colour that kernels see as floats, use `Normalized<Uchar4>`"
)]
pub trait Pixel: ClType + HasFormat {
    /// A pixel as a kernel sees it: as many channels, each an `f32`, a `u32` or an `i32` as in the table.
    type Texel: ClType + Debug;
}

/// Integer channels that a kernel sees as floats: from 0 to 1 if they are unsigned, from -1 to 1 if signed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Normalized<P>(pub P);

// SAFETY: it is transparent over a `ClType`.
#[diagnostic::do_not_recommend]
unsafe impl<P: ClType> ClType for Normalized<P> {
    const CL_ALIGN: usize = P::CL_ALIGN;
    const HOLDS_POINTER: bool = P::HOLDS_POINTER;

    fn layout() -> Layout {
        P::layout()
    }
}

// SAFETY: it is transparent over a `Zeroable`.
unsafe impl<P: bytemuck::Zeroable> bytemuck::Zeroable for Normalized<P> {}
// SAFETY: it is transparent over a `Pod`.
unsafe impl<P: bytemuck::Pod> bytemuck::Pod for Normalized<P> {}

macro_rules! pixels {
    ($($channel:ty as $seen:ty: $plain:ident $($normalized:ident)?;)*) => {$(
        pixels!(@each $plain, $seen, $channel, Vector<$channel, 2>, Vector<$channel, 4>);
        $(
            pixels!(
                @each $normalized, f32, Normalized<$channel>, Normalized<Vector<$channel, 2>>,
                Normalized<Vector<$channel, 4>>
            );
        )?
    )*};
    (@each $data:ident, $seen:ty, $one:ty, $two:ty, $four:ty) => {
        pixels!(@one $data, 1 $one as $seen, 2 $two as Vector<$seen, 2>, 4 $four as Vector<$seen, 4>);
    };
    (@one $data:ident, $($channels:literal $pixel:ty as $texel:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Pixel for $pixel {
            type Texel = $texel;
        }
        impl HasFormat for $pixel {
            const FORMAT: ImageFormat = ImageFormat { channels: $channels, channel: Channel::$data };
        }
    )*};
}

pixels! {
    u8 as u32: U8 NormalizedU8;
    i8 as i32: I8 NormalizedI8;
    u16 as u32: U16 NormalizedU16;
    i16 as i32: I16 NormalizedI16;
    u32 as u32: U32;
    i32 as i32: I32;
    f16 as f32: F16;
    f32 as f32: F32;
}
