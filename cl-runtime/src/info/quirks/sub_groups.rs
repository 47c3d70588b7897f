//! Which devices have sub-groups in their hardware, and how to reach them.

use crate::info::description::{DeviceInfo, Vendor};

/// How a kernel reaches the hardware's sub-groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SubGroups {
    Ptx,
    /// `cl_intel_subgroups`, which works in OpenCL C 1.2.
    Intel,
    /// `cl_khr_subgroup_shuffle`, which needs a later version.
    Khronos,
}

impl DeviceInfo {
    /// `None` where sub-groups are missing, or may be wider than the 64 bits of a ballot.
    pub(crate) fn sub_groups(&self) -> Option<SubGroups> {
        match self.vendor {
            Vendor::Nvidia => Some(SubGroups::Ptx),
            Vendor::Pocl | Vendor::Qualcomm => None,
            _ if self.has_extension("cl_intel_subgroups") => Some(SubGroups::Intel),
            _ if self.has_extension("cl_khr_subgroup_shuffle") && self.opencl_version.0 >= 2 => {
                Some(SubGroups::Khronos)
            }
            _ => None,
        }
    }
}
