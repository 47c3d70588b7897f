//! Reading and writing the pixels of an [`Image`] in device code.
//!
//! These are the only built-ins that the host cannot run, since an image's pixels are on a device.

use cl_macros::device;

use crate::memory::{Image, Pixel, Sampler};

#[device(builtin)]
impl<P: Pixel, const D: usize> Image<P, D> {
    /// The pixel at `[x, y, z]`, in a kernel that takes the image as `&`. One outside the image is a fault.
    ///
    /// # Panics
    ///
    /// On the host. Use [`Queue::download_image`](crate::Queue::download_image) there.
    #[intrinsic(name = "image_read", of = P::Texel)]
    pub fn read(&self, position: [usize; D]) -> P::Texel {
        panic!("only a kernel can read the pixel at {position:?}; on the host use `Queue::download_image`")
    }

    /// What a sampler finds at a position, which may lie between pixels or outside the image.
    ///
    /// The centre of the first pixel is at 0.5, unless the sampler is [normalised](Sampler::normalized).
    ///
    /// # Panics
    ///
    /// On the host. Use [`Queue::download_image`](crate::Queue::download_image) there.
    #[intrinsic(name = "image_sample", of = P::Texel)]
    pub fn sample(&self, sampler: Sampler, position: [f32; D]) -> P::Texel {
        panic!("only a kernel can use {sampler:?} at {position:?}; on the host use `Queue::download_image`")
    }

    /// Sets the pixel at `[x, y, z]`, in a kernel that takes the image as `&mut`. One outside the image is a
    /// fault.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[kernel]
    /// fn invert(photo: &Image2d<Normalized<Uchar4>>, negative: &mut Image2d<Normalized<Uchar4>>) {
    ///     let ([width, height], x, y) = (photo.size(), global_id(0), global_id(1));
    ///     if x < width && y < height {
    ///         negative.write([x, y], Float4::splat(1.0) - photo.read([x, y]));
    ///     }
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// On the host. Use [`Queue::write_image`](crate::Queue::write_image) there.
    #[intrinsic(name = "image_write", of = P::Texel)]
    pub fn write(&mut self, position: [usize; D], value: P::Texel) {
        panic!("only a kernel can write {value:?} at {position:?}; on the host use `Queue::write_image`")
    }
}

#[device(twins)]
impl<P: Pixel, const D: usize> Image<P, D> {
    #[intrinsic(name = "image_size")]
    pub fn size(&self) -> [usize; D] {}
}
