//! Images and samplers. An image is always copied whole, with its rows packed.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl3::memory as cl;
use opencl3::types::{cl_image_desc, cl_image_format};

use super::context::Context;
use super::event::Event;
use super::loader::Raw;
use super::queue::Queue;
use super::storage::{Mem, Storage};
use crate::backend::descriptions::{Addressing, Channel, Filter, ImageFormat, ImageShape};
use crate::backend::interface::{ImageCopies, Images};
use crate::error::Result;

handle!(Sampler, clReleaseSampler);

impl Sampler {
    pub(super) fn raw(&self) -> Raw {
        self.0
    }
}

impl ImageFormat {
    /// Its channel order and channel type.
    fn codes(self) -> [u32; 2] {
        let order = match self.channels {
            1 => cl::CL_R,
            2 => cl::CL_RG,
            _ => cl::CL_RGBA,
        };
        let channel = match self.channel {
            Channel::U8 => cl::CL_UNSIGNED_INT8,
            Channel::I8 => cl::CL_SIGNED_INT8,
            Channel::U16 => cl::CL_UNSIGNED_INT16,
            Channel::I16 => cl::CL_SIGNED_INT16,
            Channel::U32 => cl::CL_UNSIGNED_INT32,
            Channel::I32 => cl::CL_SIGNED_INT32,
            Channel::F16 => cl::CL_HALF_FLOAT,
            Channel::F32 => cl::CL_FLOAT,
            Channel::NormalizedU8 => cl::CL_UNORM_INT8,
            Channel::NormalizedI8 => cl::CL_SNORM_INT8,
            Channel::NormalizedU16 => cl::CL_UNORM_INT16,
            Channel::NormalizedI16 => cl::CL_SNORM_INT16,
        };
        [order, channel]
    }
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
        Ok(formats.contains(&format.codes()))
    }
}

impl Images<Storage, Sampler> for Context {
    fn has_image_format(&self, shape: ImageShape, format: ImageFormat) -> Result<bool> {
        self.lists_format(cl::CL_MEM_READ_WRITE, shape, format)
    }

    fn has_read_write_format(&self, shape: ImageShape, format: ImageFormat) -> Result<bool> {
        self.lists_format(cl::CL_MEM_KERNEL_READ_AND_WRITE, shape, format)
    }

    fn image(&self, shape: ImageShape, format: ImageFormat) -> Result<Storage> {
        let [image_channel_order, image_channel_data_type] = format.codes();
        let format = cl_image_format { image_channel_order, image_channel_data_type };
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
        .map(|raw| Storage::Object(Mem::own(raw)))
    }

    fn sampler(&self, is_normalized: bool, addressing: Addressing, filter: Filter) -> Result<Sampler> {
        let addressing = match addressing {
            Addressing::ClampToEdge => cl::CL_ADDRESS_CLAMP_TO_EDGE,
            Addressing::Border => cl::CL_ADDRESS_CLAMP,
            Addressing::Repeat => cl::CL_ADDRESS_REPEAT,
            Addressing::MirroredRepeat => cl::CL_ADDRESS_MIRRORED_REPEAT,
        };
        let filter = match filter {
            Filter::Nearest => cl::CL_FILTER_NEAREST,
            Filter::Linear => cl::CL_FILTER_LINEAR,
        };
        create!(clCreateSampler(self.raw(), is_normalized.into(), addressing, filter)).map(Sampler)
    }
}

const ORIGIN: &[usize; 3] = &[0; 3];

impl ImageCopies<Storage, Event> for Queue {
    unsafe fn read_image(&self, image: &Storage, size: [usize; 3], host: *mut c_void) -> Result<Event> {
        let image = image.object()?;
        enqueue!(
            self,
            clEnqueueReadImage(self.raw(), image.raw(), 0, ORIGIN.as_ptr(), size.as_ptr(), 0, 0, host)
        )
    }

    unsafe fn write_image(&self, image: &Storage, size: [usize; 3], host: *const c_void) -> Result<Event> {
        let image = image.object()?;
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

    unsafe fn copy_from_image(
        &self,
        image: &Storage,
        size: [usize; 3],
        buffer: &Storage,
        start: usize,
    ) -> Result<Event> {
        let (queue, origin, image, buffer) = (self.raw(), ORIGIN.as_ptr(), image.object()?, buffer.object()?);
        enqueue!(
            self,
            clEnqueueCopyImageToBuffer(queue, image.raw(), buffer.raw(), origin, size.as_ptr(), start)
        )
        .inspect(|_| self.mark_initialised(buffer))
    }

    unsafe fn copy_to_image(
        &self,
        buffer: &Storage,
        start: usize,
        image: &Storage,
        size: [usize; 3],
    ) -> Result<Event> {
        let (queue, origin, image, buffer) = (self.raw(), ORIGIN.as_ptr(), image.object()?, buffer.object()?);
        enqueue!(
            self,
            clEnqueueCopyBufferToImage(queue, buffer.raw(), image.raw(), start, origin, size.as_ptr())
        )
    }
}
