//! The one place that turns a vendor or a driver into a decision.
//!
//! Other modules read a named field and never ask who made the device, so each workaround has one reason on record,
//! and a test can switch it on without the hardware.

use super::description::{DeviceInfo, Vendor};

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
    /// Oclgrind is not thread-safe, and keeps state for each thread that calls it.
    pub needs_one_call_at_a_time: bool,
    /// After a write, copy or fill, Oclgrind takes the rest of the buffer for uninitialised.
    pub forgets_what_is_initialised: bool,
    /// Oclgrind interprets kernels, so any other device is faster, whatever figures it gives.
    pub is_simulator: bool,
    /// An integrated GPU counts many small compute units, so the makers of separate cards are preferred by name.
    pub is_likely_a_separate_card: bool,
}

impl DeviceInfo {
    /// The decisions that depend on its driver. Once this is inlined, only the field that is read is computed.
    #[inline(always)]
    pub(crate) fn quirks(&self) -> Quirks {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_nvidia = self.vendor == Vendor::Nvidia;
        let is_oclgrind = self.vendor == Vendor::Oclgrind;
        Quirks {
            needs_image_feature_macro: is_pocl && self.images,
            miscompiles_misaligned_doubles: is_nvidia,
            compiles_at_first_launch: is_pocl,
            aborts_on_binary_during_launch: is_pocl,
            understates_kernel_work_group: is_nvidia,
            needs_one_call_at_a_time: is_oclgrind,
            forgets_what_is_initialised: is_oclgrind,
            is_simulator: is_oclgrind,
            is_likely_a_separate_card: self.is_gpu() && matches!(self.vendor, Vendor::Nvidia | Vendor::Amd),
        }
    }
}
