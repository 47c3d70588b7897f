//! Images: `&` is read-only in a kernel, and `&mut` write-only.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use super::access::Access;
use super::allocation::{Region, checked_size};
use super::copies::{check_lengths, reserve, zeros};
use super::pixel::Pixel;
use crate::device::{Device, Queue};
use crate::driver::{Mem, Storage};
use crate::error::{Error, Result};
use crate::info::MemoryKind;

/// A grid of pixels with `D` dimensions, which kernels read through a [`Sampler`](super::Sampler).
///
/// On the host its pixels are a slice in which x varies fastest.
pub struct Image<P, const D: usize> {
    pub(crate) region: Region,
    size: [usize; D],
    pixel: PhantomData<P>,
}

/// `image1d_t`.
pub type Image1d<P> = Image<P, 1>;
/// `image2d_t`.
pub type Image2d<P> = Image<P, 2>;
/// `image3d_t`.
pub type Image3d<P> = Image<P, 3>;

impl<P: Pixel, const D: usize> Image<P, D> {
    fn uninitialised(device: &Device, size: [usize; D]) -> Result<Self> {
        const { assert!(D >= 1 && D <= 3, "an image has one, two or three dimensions") };
        let (info, subject) = (device.info(), format!("an image of {size:?} pixels"));
        if !info.images {
            return Err(info.unsupported(subject, "images"));
        }
        if size.contains(&0) {
            return Err(Error::argument(subject, "an image cannot be empty"));
        }
        let largest = if D == 3 { &info.max_image3d_size[..] } else { &info.max_image2d_size[..] };
        for (axis, (extent, largest)) in size.iter().zip(largest).enumerate() {
            Error::check_limit(*extent as u64, ("the device's largest", *largest as u64), || {
                format!("dimension {axis} of {subject}")
            })?;
        }
        let bytes =
            checked_size::<P>(device, size.iter().fold(1, |pixels, extent| extent.saturating_mul(pixels)))?;
        let context = device.context()?;
        if !context.has_image_format(D, P::FORMAT)? {
            return Err(
                info.unsupported(subject, format_args!("the pixel format `{}` in {D}D", type_name::<P>()))
            );
        }
        let mem = context.image(D, extents(size), P::FORMAT).map_err(|error| error.during(subject))?;
        Ok(Self {
            region: Region::whole(device, MemoryKind::Buffer, Storage::Object(mem), bytes),
            size,
            pixel: PhantomData,
        })
    }

    /// Its width, then its height and depth.
    pub fn size(&self) -> [usize; D] {
        self.size
    }

    fn pixels(&self) -> usize {
        self.size.iter().product()
    }

    fn mem(&self) -> &Mem {
        let Storage::Object(mem) = self.region.storage() else {
            unreachable!("an image is made as an object")
        };
        mem
    }
}

fn extents<const D: usize>(size: [usize; D]) -> [usize; 3] {
    std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1))
}

impl Queue {
    /// A new image with a copy of `pixels`.
    pub fn upload_image<P: Pixel, const D: usize>(
        &self,
        size: [usize; D],
        pixels: &[P],
    ) -> Result<Image<P, D>> {
        let mut image = Image::uninitialised(self.device(), size)?;
        self.write_image(&mut image, pixels).map(|()| image)
    }

    /// A new image whose channels are all zero.
    pub fn zeros_image<P: Pixel, const D: usize>(&self, size: [usize; D]) -> Result<Image<P, D>> {
        let mut image = Image::uninitialised(self.device(), size)?;
        let zeros = zeros(image.pixels())?;
        self.write_image(&mut image, &zeros).map(|()| image)
    }

    /// Replaces all of an image's pixels, and waits for it.
    pub fn write_image<P: Pixel, const D: usize>(&self, image: &mut Image<P, D>, pixels: &[P]) -> Result<()> {
        check_lengths("write_image", pixels.len(), image.pixels())?;
        // SAFETY: `pixels` is as long as the image, and borrowed until the wait ends the copy.
        let write = || unsafe {
            self.driver_queue().write_image(image.mem(), extents(image.size), pixels.as_ptr().cast())
        };
        self.wait(self.start("write", &mut [(&image.region, Access::Write)], write)?)
    }

    /// Waits for the work on an image, and returns its pixels.
    pub fn download_image<P: Pixel, const D: usize>(&self, image: &Image<P, D>) -> Result<Vec<P>> {
        let mut pixels = reserve::<P>(image.pixels())?;
        let host = pixels.as_mut_ptr().cast();
        // SAFETY: the vector has room for the image, and the wait ends the copy. Then it is all written.
        unsafe {
            let read = || self.driver_queue().read_image(image.mem(), extents(image.size), host);
            self.wait(self.start("read", &mut [(&image.region, Access::Read)], read)?)?;
            pixels.set_len(image.pixels());
        }
        Ok(pixels)
    }
}

impl<P: Pixel, const D: usize> fmt::Debug for Image<P, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?} of {})", self.size, P::layout())
    }
}
