//! Images: `&` is read-only in a kernel, and `&mut` write-only unless it is declared read-write.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use super::copies::{check_lengths, reserve, zeros};
use super::pixel::Pixel;
use super::slice::DeviceSlice;
use crate::backend::ImageShape;
use crate::backend::ops::*;
use crate::device::allocation::{Access, Region, checked_size};
use crate::device::{Device, Queue};
use crate::error::{Error, Result};
use crate::info::MemoryKind;

/// A grid of pixels with `D` dimensions, which kernels read through a [`Sampler`](super::Sampler).
///
/// On the host its pixels are a slice in which x varies fastest.
pub struct Image<P, const D: usize> {
    pub(crate) region: Region,
    pub(crate) facts: ImageFacts,
    pixel: PhantomData<P>,
}

/// What a launch must know of an image, and its type does not say.
pub(crate) struct ImageFacts {
    pub shape: ImageShape,
    /// Whether the device lets one kernel both read and write its format.
    pub is_read_write: bool,
}

/// `image1d_t`.
pub type Image1d<P> = Image<P, 1>;
/// `image2d_t`.
pub type Image2d<P> = Image<P, 2>;
/// `image3d_t`.
pub type Image3d<P> = Image<P, 3>;

impl<P: Pixel, const D: usize> Image<P, D> {
    /// With `is_array`, the last of the sizes counts layers.
    pub(super) fn uninitialised(device: &Device, size: [usize; D], is_array: bool) -> Result<Self> {
        const { assert!(D >= 1 && D <= 3, "an image has one, two or three dimensions") };
        let (info, subject) = (device.info(), format!("an image of {size:?} pixels"));
        if !info.images {
            return Err(info.unsupported(subject, "images"));
        }
        if size.contains(&0) {
            return Err(Error::argument(subject, "an image cannot be empty"));
        }
        let shape = ImageShape {
            dimensions: D - usize::from(is_array),
            is_array,
            size: std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)),
        };
        let largest = if shape.dimensions == 3 {
            &info.max_image3d_size[..]
        } else {
            &info.max_image2d_size[..shape.dimensions]
        };
        for (axis, (extent, largest)) in
            size.iter().zip(largest.iter().chain(&info.rare.max_image_layers)).enumerate()
        {
            Error::check_limit(*extent as u64, ("the device's largest", *largest as u64), || {
                format!("dimension {axis} of {subject}")
            })?;
        }
        let bytes =
            checked_size::<P>(device, size.iter().fold(1, |pixels, extent| extent.saturating_mul(pixels)))?;
        let context = device.context()?;
        if !context.has_image_format(shape, P::FORMAT)? {
            return Err(
                info.unsupported(subject, format_args!("the pixel format `{}` in {D}D", type_name::<P>()))
            );
        }
        let is_read_write =
            info.rare.has_read_write_images && context.has_read_write_format(shape, P::FORMAT)?;
        let storage = context.image(shape, P::FORMAT).map_err(|error| error.during(subject))?;
        Ok(Self {
            region: Region::whole(device, MemoryKind::Buffer, storage, bytes),
            facts: ImageFacts { shape, is_read_write },
            pixel: PhantomData,
        })
    }

    /// Its width, then its height and depth. An array's number of layers comes last.
    pub fn size(&self) -> [usize; D] {
        std::array::from_fn(|axis| self.extents()[axis])
    }

    fn extents(&self) -> [usize; 3] {
        self.facts.shape.size
    }

    pub(super) fn pixels(&self) -> usize {
        self.extents().iter().product()
    }
}

impl Queue {
    /// A new image with a copy of `pixels`.
    ///
    /// ```no_run
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// use cl_runtime::Float4;
    ///
    /// let image = queue.upload_image([3, 2], &[Float4::splat(0.5); 6])?;
    /// assert_eq!(image.size(), [3, 2]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the device lacks images or this format, [`Error::Limit`] if the image is too
    /// large, and [`Error::Argument`] if it is empty or `pixels` has another length.
    pub fn upload_image<P: Pixel, const D: usize>(
        &self,
        size: [usize; D],
        pixels: &[P],
    ) -> Result<Image<P, D>> {
        let mut image = Image::uninitialised(self.device(), size, false)?;
        self.write_image(&mut image, pixels).map(|()| image)
    }

    /// A new image whose channels are all zero.
    pub fn zeros_image<P: Pixel, const D: usize>(&self, size: [usize; D]) -> Result<Image<P, D>> {
        let mut image = Image::uninitialised(self.device(), size, false)?;
        let zeros = zeros(image.pixels())?;
        self.write_image(&mut image, &zeros).map(|()| image)
    }

    /// Replaces all of an image's pixels, and waits for it.
    pub fn write_image<P: Pixel, const D: usize>(&self, image: &mut Image<P, D>, pixels: &[P]) -> Result<()> {
        check_lengths("write_image", pixels.len(), image.pixels())?;
        // SAFETY: `pixels` is as long as the image, and borrowed until the wait ends the copy.
        let write = || unsafe {
            self.driver_queue().commands()?.write_image(
                image.region.storage(),
                image.extents(),
                pixels.as_ptr().cast(),
            )
        };
        let pending = self.start_overwrite("write", &mut [(&image.region, Access::Write)], write)?;
        self.wait(pending, &image.region, Access::Write)
    }

    /// Waits for the work on an image, and returns its pixels.
    pub fn download_image<P: Pixel, const D: usize>(&self, image: &Image<P, D>) -> Result<Vec<P>> {
        let mut pixels = reserve::<P>(image.pixels())?;
        let host = pixels.as_mut_ptr().cast();
        // SAFETY: the vector has room for the image, and the wait ends the copy. Then it is all written.
        unsafe {
            let read =
                || self.driver_queue().commands()?.read_image(image.region.storage(), image.extents(), host);
            let pending = self.start("read", &mut [(&image.region, Access::Read)], read)?;
            self.wait(pending, &image.region, Access::Read)?;
            pixels.set_len(image.pixels());
        }
        Ok(pixels)
    }

    /// Copies an image's pixels into `target`, which must be as long, on the device.
    ///
    /// OpenCL has no such command for SVM and USM, so there the copy goes through the host, and waits.
    pub fn copy_image_to_buffer<P: Pixel, const D: usize>(
        &self,
        image: &Image<P, D>,
        target: &mut DeviceSlice<P>,
    ) -> Result<()> {
        check_lengths("copy_image_to_buffer", image.pixels(), target.len())?;
        let region = target.region();
        let buffer = region.storage();
        if buffer.address().is_some() {
            return self.write(target, &self.download_image(image)?);
        }
        if region.range.start > 0 && self.device().info().driver_quirks().misplaces_image_copies {
            let mut between = self.scratch(target.len())?;
            self.copy_image_to_buffer(image, &mut between)?;
            return self.copy(&between, target);
        }
        // SAFETY: the region is in bounds, and as long as the image.
        let copy = || unsafe {
            self.driver_queue().commands()?.copy_from_image(
                image.region.storage(),
                image.extents(),
                buffer,
                region.range.start,
            )
        };
        self.start_overwrite("copy", &mut [(&image.region, Access::Read), (region, Access::Write)], copy)
            .map(drop)
    }

    /// Replaces an image's pixels with `source`, which must be as long, on the device.
    ///
    /// From SVM and USM the copy goes through the host, and waits.
    pub fn copy_buffer_to_image<P: Pixel, const D: usize>(
        &self,
        source: &DeviceSlice<P>,
        image: &mut Image<P, D>,
    ) -> Result<()> {
        check_lengths("copy_buffer_to_image", source.len(), image.pixels())?;
        let region = source.region();
        let buffer = region.storage();
        if buffer.address().is_some() {
            return self.write_image(image, &self.download(source)?);
        }
        // SAFETY: the region is in bounds, and as long as the image.
        let copy = || unsafe {
            self.driver_queue().commands()?.copy_to_image(
                buffer,
                region.range.start,
                image.region.storage(),
                image.extents(),
            )
        };
        self.start_overwrite("copy", &mut [(region, Access::Read), (&image.region, Access::Write)], copy)
            .map(drop)
    }
}

impl<P: Pixel, const D: usize> fmt::Debug for Image<P, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?} of {})", self.size(), P::layout())
    }
}
