//! The one place that turns a vendor or a driver into a decision.
//!
//! Other modules read a named field and never ask who made the device, so each workaround has one reason on record,
//! and a test can switch it on without the hardware.

use super::{DeviceInfo, Vendor};

/// How a driver departs from what the specification leads one to expect. The default has no quirk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// PoCL 7 declares no image function under OpenCL C 1.2 unless `__opencl_c_images` is defined.
    pub needs_image_feature_macro: bool,
    /// NVIDIA's optimiser mixes up the lanes of a vector of doubles that packing has misaligned.
    pub miscompiles_misaligned_doubles: bool,
    /// PoCL makes machine code at a kernel's first launch, so a binary is worth more after it.
    pub compiles_at_first_launch: bool,
    /// PoCL 3.1 aborts if one of a program's kernels ends while its binary is being made.
    pub aborts_on_binary_during_launch: bool,
    /// NVIDIA's figure for a kernel's largest work-group is often lower than what the kernel can run with.
    pub understates_kernel_work_group: bool,
}

impl Quirks {
    #[inline]
    pub(super) fn of(device: &DeviceInfo) -> Self {
        let is_pocl = device.vendor == Vendor::Pocl;
        let is_nvidia = device.vendor == Vendor::Nvidia;
        Self {
            needs_image_feature_macro: is_pocl && device.images,
            miscompiles_misaligned_doubles: is_nvidia,
            compiles_at_first_launch: is_pocl,
            aborts_on_binary_during_launch: is_pocl,
            understates_kernel_work_group: is_nvidia,
        }
    }
}
