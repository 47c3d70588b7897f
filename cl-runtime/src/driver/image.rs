//! Images and samplers. An image is always copied whole, with its rows packed.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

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

fn image_type(dimensions: usize) -> u32 {
    [cl::CL_MEM_OBJECT_IMAGE1D, cl::CL_MEM_OBJECT_IMAGE2D, cl::CL_MEM_OBJECT_IMAGE3D][dimensions - 1]
}

impl Context {
    pub fn has_image_format(&self, dimensions: usize, format: ImageFormat) -> Result<bool> {
        let (kind, flags, mut count) = (image_type(dimensions), cl::CL_MEM_READ_WRITE, 0);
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

    pub fn image(&self, dimensions: usize, size: [usize; 3], format: ImageFormat) -> Result<Mem> {
        let format = cl_image_format { image_channel_order: format.0, image_channel_data_type: format.1 };
        // SAFETY: the description holds only integers and a handle, for which zero means "none".
        let mut description: cl_image_desc = unsafe { std::mem::zeroed() };
        description.image_type = image_type(dimensions);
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

impl DriverQueue {
    /// # Safety
    ///
    /// `size` must be the image's, and `host` writable for all its pixels until the event completes.
    pub unsafe fn read_image(&self, image: &Mem, size: [usize; 3], host: *mut c_void) -> Result<Event> {
        let (origin, size) = ([0; 3], size.as_ptr());
        self.command(|event| {
            call!(clEnqueueReadImage(
                self.raw(),
                image.raw(),
                0,
                origin.as_ptr(),
                size,
                0,
                0,
                host,
                0,
                null(),
                event
            ))
        })
    }

    /// # Safety
    ///
    /// `size` must be the image's, and `host` readable for all its pixels until the event completes.
    pub unsafe fn write_image(&self, image: &Mem, size: [usize; 3], host: *const c_void) -> Result<Event> {
        let (origin, size) = ([0; 3], size.as_ptr());
        self.command(|event| {
            call!(clEnqueueWriteImage(
                self.raw(),
                image.raw(),
                0,
                origin.as_ptr(),
                size,
                0,
                0,
                host,
                0,
                null(),
                event
            ))
        })
    }
}
