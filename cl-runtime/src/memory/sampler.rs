//! How a kernel reads an image between and beyond its pixels.

use crate::backend::ops::*;
use crate::backend::{self, Addressing, Filter};
use crate::device::Device;
use crate::error::{Error, Result};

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

    pub(crate) fn on(self, device: &Device) -> Result<&backend::Sampler> {
        if !self.is_normalized && matches!(self.addressing, Addressing::Repeat | Addressing::MirroredRepeat) {
            return Err(Error::argument(
                format_args!("`Addressing::{:?}`", self.addressing),
                "it needs `Sampler::normalized`",
            ));
        }
        let (filter, addressing) = (self.filter as usize, self.addressing as usize);
        let create = || device.context()?.sampler(self.is_normalized, self.addressing, self.filter);
        device.0.samplers[addressing * 4 + filter * 2 + usize::from(self.is_normalized)]
            .get_or_try_init(create)
    }
}
