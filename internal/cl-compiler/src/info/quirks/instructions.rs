//! What generated code can use on a device, beyond what OpenCL C 1.2 promises or short of it.

use crate::info::description::{DeviceInfo, Vendor};

/// How a kernel orders its accesses as other work-groups see them. OpenCL C 1.2's `mem_fence` covers only its
/// own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fence {
    Ptx,
    /// Clang's own, which PoCL and ROCm turn into a fence for the device. Intel's GPU compiler drops it.
    Clang,
    /// The instruction that `atomic_work_item_fence` stands for. Compilers that go through SPIR-V take it in
    /// every version of OpenCL C.
    SpirV,
    /// `atomic_work_item_fence`, which needs OpenCL C 2.0 or later.
    Standard,
    /// `mem_fence`, on a device that has nothing else.
    Oldest,
}

#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    /// NVIDIA's compiler takes PTX, for the shuffles, float atomics and fences that it has no extension for.
    pub takes_inline_ptx: bool,
    /// NVIDIA's cards have that instruction from compute capability 6 on.
    pub adds_doubles_atomically: bool,
    pub fence: Fence,
    /// A generated kernel takes its lengths as `ulong`s, so only existing kernels can run there. The full
    /// profile promises them, but a layer such as clvk claims that profile whatever the hardware beneath it
    /// has.
    pub lacks_64_bit_integers: bool,
    /// The flag that makes `f32` division and square root exact is an error on a device that cannot do that.
    pub can_round_division_correctly: bool,
}

impl DeviceInfo {
    #[inline(always)]
    #[doc(hidden)]
    pub fn instructions(&self) -> Instructions {
        let is_nvidia = self.vendor == Vendor::Nvidia;
        Instructions {
            takes_inline_ptx: is_nvidia,
            adds_doubles_atomically: is_nvidia && self.rare.compute_capability >= 6,
            fence: match self.vendor {
                Vendor::Nvidia => Fence::Ptx,
                Vendor::Pocl if self.is_cpu() => Fence::Clang,
                Vendor::Amd if self.is_gpu() => Fence::Clang,
                Vendor::Intel if self.opencl_version.0 >= 3 => Fence::SpirV,
                _ if self.platform == "rusticl" => Fence::SpirV,
                _ if self.rare.has_device_wide_fence => Fence::Standard,
                _ => Fence::Oldest,
            },
            lacks_64_bit_integers: self.rare.lacks_64_bit_integers
                || self.vendor == Vendor::Other && self.rare.omits_64_bit_integers_from_features,
            can_round_division_correctly: self.rare.can_round_division_correctly,
        }
    }
}
