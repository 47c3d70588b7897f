//! How a kernel reads an image between and beyond its pixels.

use opencl3::memory as cl;

use crate::device::Device;
use crate::driver::Raw;
use crate::error::{Error, Result};

/// What a read between pixels gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel.
    #[default]
    Nearest,
    /// A blend of the neighbours. It is for `read_imagef` with float coordinates.
    Linear,
}

/// What a read outside the image gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// The nearest pixel on the edge.
    #[default]
    ClampToEdge,
    /// Zero.
    Border,
    /// The image again. It needs normalised coordinates.
    Repeat,
    /// The image, mirrored. It needs normalised coordinates.
    MirroredRepeat,
}

/// A `sampler_t` parameter. It is a plain value, good for any device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    filter: Filter,
    addressing: Addressing,
    is_normalized: bool,
}

impl Sampler {
    /// A sampler whose coordinates are in pixels.
    pub const fn new(filter: Filter, addressing: Addressing) -> Self {
        Self { filter, addressing, is_normalized: false }
    }

    /// A sampler whose coordinates run from 0 to 1 across the image.
    pub const fn normalized(filter: Filter, addressing: Addressing) -> Self {
        Self { filter, addressing, is_normalized: true }
    }

    pub(crate) fn on(self, device: &Device) -> Result<Raw> {
        if !self.is_normalized && matches!(self.addressing, Addressing::Repeat | Addressing::MirroredRepeat) {
            return Err(Error::argument(
                format_args!("`Addressing::{:?}`", self.addressing),
                "it needs `Sampler::normalized`",
            ));
        }
        let (filter, addressing) = (self.filter as usize, self.addressing as usize);
        let modes = [
            cl::CL_ADDRESS_CLAMP_TO_EDGE,
            cl::CL_ADDRESS_CLAMP,
            cl::CL_ADDRESS_REPEAT,
            cl::CL_ADDRESS_MIRRORED_REPEAT,
        ];
        let filters = [cl::CL_FILTER_NEAREST, cl::CL_FILTER_LINEAR];
        let create = || device.context()?.sampler(self.is_normalized, modes[addressing], filters[filter]);
        Ok(device.0.samplers[addressing * 4 + filter * 2 + usize::from(self.is_normalized)]
            .get_or_try_init(create)?
            .raw())
    }
}
