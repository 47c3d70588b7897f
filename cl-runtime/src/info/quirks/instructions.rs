//! What generated code can use on a device, beyond what OpenCL C 1.2 promises or short of it.

use crate::info::description::{DeviceInfo, Vendor};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instructions {
    /// NVIDIA's compiler takes PTX, for the shuffles, float atomics and fences that it has no extension for.
    pub takes_inline_ptx: bool,
    /// PoCL and ROCm turn Clang's own fence into one that holds between work-groups. Their `mem_fence` does not.
    pub takes_compiler_fence: bool,
    /// A generated kernel takes its lengths as `ulong`s, so only existing kernels can run there.
    pub lacks_64_bit_integers: bool,
    /// The flag that makes `f32` division and square root exact is an error on a device that cannot do that.
    pub can_round_division_correctly: bool,
}

impl DeviceInfo {
    #[inline(always)]
    pub(crate) fn instructions(&self) -> Instructions {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_nvidia = self.vendor == Vendor::Nvidia;
        Instructions {
            takes_inline_ptx: is_nvidia,
            takes_compiler_fence: is_pocl && self.is_cpu() || self.vendor == Vendor::Amd && self.is_gpu(),
            lacks_64_bit_integers: self.rare.lacks_64_bit_integers,
            can_round_division_correctly: self.rare.can_round_division_correctly,
        }
    }
}
