//! Which devices have sub-groups in their hardware, and how to reach them.

use crate::info::description::{DeviceInfo, Vendor};

/// How a kernel reaches the hardware's sub-groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubGroups {
    Ptx,
    /// The built-ins of AMD's compiler, with sub-groups of this many lanes.
    Amd(usize),
    /// `cl_intel_subgroups`, which works in OpenCL C 1.2.
    Intel,
    /// `cl_khr_subgroup_shuffle`, which needs a later version.
    Khronos,
    /// Those of the host device, which runs the IR and no C.
    Interpreted,
}

impl SubGroups {
    /// The width, unless the driver chooses it for each kernel.
    pub fn fixed_width(self) -> Option<usize> {
        match self {
            Self::Ptx | Self::Interpreted => Some(32),
            Self::Amd(width) => Some(width),
            Self::Intel | Self::Khronos => None,
        }
    }
}

impl DeviceInfo {
    /// The width of a Rust kernel's sub-groups, if they are the hardware's own and are alike in every kernel.
    ///
    /// ```
    /// let device = cl_runtime::DeviceInfo::default();
    /// let group = 4 * device.hardware_sub_group_width().unwrap_or(32);
    /// assert_eq!(group, 128);
    /// ```
    pub fn hardware_sub_group_width(&self) -> Option<usize> {
        self.sub_groups()?.fixed_width()
    }

    /// `None` where sub-groups are missing, or would gain nothing.
    #[doc(hidden)]
    pub fn sub_groups(&self) -> Option<SubGroups> {
        match self.vendor {
            Vendor::Nvidia => Some(SubGroups::Ptx),
            Vendor::Host => Some(SubGroups::Interpreted),
            // Later chips have waves of 32, or of 64 whose halves cannot reach each other.
            Vendor::Amd if self.has_amd_lane_builtins() => {
                Some(SubGroups::Amd(if self.is_amd_chip(&["gfx8", "gfx9"]) { 64 } else { 32 }))
            }
            Vendor::Pocl | Vendor::Qualcomm => None,
            _ if self.has_extension("cl_intel_subgroups") => Some(SubGroups::Intel),
            _ if self.has_extension("cl_khr_subgroup_shuffle") && self.opencl_version.0 >= 2 => {
                Some(SubGroups::Khronos)
            }
            _ => None,
        }
    }

    /// Whether the driver may put any of a group's items in a sub-group's lanes. Those for CPUs keep the
    /// items' order.
    ///
    /// Mesa 25.0's CPU back end would also crash at the cure, which asks for the sub-group's id inside a
    /// function.
    pub(crate) fn may_shuffle_lanes(&self) -> bool {
        self.sub_groups().is_some_and(|kind| kind.fixed_width().is_none()) && !self.is_cpu()
    }

    /// Intel's CPU compiler keeps the items' order, but starts a new sub-group with each row of a group.
    pub(crate) fn has_sub_groups_by_row(&self) -> bool {
        self.vendor == Vendor::Intel && self.is_cpu()
    }

    /// They take AMD's compiler that is built on Clang, whose drivers name a device by its chip, and a chip
    /// from gfx8 on.
    fn has_amd_lane_builtins(&self) -> bool {
        self.is_gpu() && self.is_amd_chip(&["gfx8", "gfx9", "gfx1"]) && !self.driver_version.contains("HSAIL")
    }

    fn is_amd_chip(&self, families: &[&str]) -> bool {
        families.iter().any(|family| self.name.starts_with(family))
    }
}
