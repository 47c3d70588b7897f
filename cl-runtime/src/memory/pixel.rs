//! The types that an image can hold.

use half::f16;
use opencl3::memory as cl;

use crate::driver::ImageFormat;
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
pub trait Pixel: ClType + HasFormat {}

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
    ($($channel:ty: $plain:ident $($normalized:ident)?;)*) => {$(
        pixels!(@each $plain, $channel, Vector<$channel, 2>, Vector<$channel, 4>);
        $(pixels!(@each $normalized, Normalized<$channel>, Normalized<Vector<$channel, 2>>, Normalized<Vector<$channel, 4>>);)?
    )*};
    (@each $data:ident, $one:ty, $two:ty, $four:ty) => {
        pixels!(@one $data, CL_R $one, CL_RG $two, CL_RGBA $four);
    };
    (@one $data:ident, $($order:ident $pixel:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Pixel for $pixel {}
        impl HasFormat for $pixel {
            const FORMAT: ImageFormat = (cl::$order, cl::$data);
        }
    )*};
}

pixels! {
    u8: CL_UNSIGNED_INT8 CL_UNORM_INT8;
    i8: CL_SIGNED_INT8 CL_SNORM_INT8;
    u16: CL_UNSIGNED_INT16 CL_UNORM_INT16;
    i16: CL_SIGNED_INT16 CL_SNORM_INT16;
    u32: CL_UNSIGNED_INT32;
    i32: CL_SIGNED_INT32;
    f16: CL_HALF_FLOAT;
    f32: CL_FLOAT;
}
