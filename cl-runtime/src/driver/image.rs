//! Images and samplers. An image is always copied whole, with its rows packed.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl3::memory as cl;
use opencl3::types::{cl_image_desc, cl_image_format};

use super::context::Context;
use super::event::Event;
use super::loader::Raw;
use super::queue::DriverQueue;
use super::storage::Mem;
use crate::error::Result;

/// A channel order and a channel type.
pub(crate) type ImageFormat = (u32, u32);

handle!(Sampler, clReleaseSampler);

impl Sampler {
    pub fn raw(&self) -> Raw {
        self.0
    }
}

/// What kind of image something is, and how large.
#[derive(Clone, Copy)]
pub(crate) struct ImageShape {
    /// How many coordinates a pixel has, not counting an array's layer.
    pub dimensions: usize,
    pub is_array: bool,
    /// Padded with ones. An array's layers come after its dimensions, which is also where a copy takes them.
    pub size: [usize; 3],
}

impl ImageShape {
    fn object_type(self) -> u32 {
        match (self.dimensions, self.is_array) {
            (1, false) => cl::CL_MEM_OBJECT_IMAGE1D,
            (1, true) => cl::CL_MEM_OBJECT_IMAGE1D_ARRAY,
            (2, false) => cl::CL_MEM_OBJECT_IMAGE2D,
            (2, true) => cl::CL_MEM_OBJECT_IMAGE2D_ARRAY,
            _ => cl::CL_MEM_OBJECT_IMAGE3D,
        }
    }
}

impl Context {
    /// Whether some kernels can read images of this format, and others write them.
    pub fn has_image_format(&self, shape: ImageShape, format: ImageFormat) -> Result<bool> {
        self.lists_format(cl::CL_MEM_READ_WRITE, shape, format)
    }

    /// Whether one kernel can do both. Ask only a device that has read-write images.
    pub fn has_read_write_format(&self, shape: ImageShape, format: ImageFormat) -> Result<bool> {
        self.lists_format(cl::CL_MEM_KERNEL_READ_AND_WRITE, shape, format)
    }

    fn lists_format(&self, flags: u64, shape: ImageShape, format: ImageFormat) -> Result<bool> {
        let (kind, mut count) = (shape.object_type(), 0);
        call!(clGetSupportedImageFormats(self.raw(), flags, kind, 0, null_mut(), &raw mut count))?;
        let mut formats = vec![[0u32; 2]; count as usize];
        if count > 0 {
            call!(clGetSupportedImageFormats(
                self.raw(),
                flags,
                kind,
                count,
                formats.as_mut_ptr().cast(),
                null_mut()
            ))?;
        }
        Ok(formats.contains(&format.into()))
    }

    pub fn image(&self, shape: ImageShape, format: ImageFormat) -> Result<Mem> {
        let format = cl_image_format { image_channel_order: format.0, image_channel_data_type: format.1 };
        // SAFETY: the description holds only integers and a handle, for which zero means "none".
        let mut description: cl_image_desc = unsafe { std::mem::zeroed() };
        description.image_type = shape.object_type();
        let mut size = shape.size;
        if shape.is_array {
            description.image_array_size = std::mem::replace(&mut size[shape.dimensions], 1);
        }
        [description.image_width, description.image_height, description.image_depth] = size;
        create!(clCreateImage(
            self.raw(),
            cl::CL_MEM_READ_WRITE | self.placement(),
            &raw const format,
            &raw const description,
            null_mut()
        ))
        .map(Mem::own)
    }

    pub fn sampler(&self, normalized: bool, addressing: u32, filter: u32) -> Result<Sampler> {
        create!(clCreateSampler(self.raw(), normalized.into(), addressing, filter)).map(Sampler)
    }
}

const ORIGIN: &[usize; 3] = &[0; 3];

impl DriverQueue {
    /// # Safety
    ///
    /// `size` must be the image's, and `host` writable for all its pixels until the event completes.
    pub unsafe fn read_image(&self, image: &Mem, size: [usize; 3], host: *mut c_void) -> Result<Event> {
        enqueue!(
            self,
            clEnqueueReadImage(self.raw(), image.raw(), 0, ORIGIN.as_ptr(), size.as_ptr(), 0, 0, host)
        )
    }

    /// # Safety
    ///
    /// `size` must be the image's, and `host` readable for all its pixels until the event completes.
    pub unsafe fn write_image(&self, image: &Mem, size: [usize; 3], host: *const c_void) -> Result<Event> {
        enqueue!(
            self,
            clEnqueueWriteImage(
                self.raw(),
                image.raw(),
                0,
                ORIGIN.as_ptr(),
                size.as_ptr(),
                0,
                0,
                host.cast_mut()
            )
        )
    }

    /// # Safety
    ///
    /// `size` must be the image's, and `buffer` must have room for all its pixels from byte `start`.
    pub unsafe fn copy_from_image(
        &self,
        image: &Mem,
        size: [usize; 3],
        buffer: &Mem,
        start: usize,
    ) -> Result<Event> {
        let (queue, origin) = (self.raw(), ORIGIN.as_ptr());
        enqueue!(
            self,
            clEnqueueCopyImageToBuffer(queue, image.raw(), buffer.raw(), origin, size.as_ptr(), start)
        )
        .inspect(|_| self.mark_initialised(buffer))
    }

    /// # Safety
    ///
    /// As for [`copy_from_image`](Self::copy_from_image).
    pub unsafe fn copy_to_image(
        &self,
        buffer: &Mem,
        start: usize,
        image: &Mem,
        size: [usize; 3],
    ) -> Result<Event> {
        let (queue, origin) = (self.raw(), ORIGIN.as_ptr());
        enqueue!(
            self,
            clEnqueueCopyBufferToImage(queue, buffer.raw(), image.raw(), start, origin, size.as_ptr())
        )
    }
}
