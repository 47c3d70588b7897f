//! The real limits on a launch's grid and groups, where a driver misstates them or has no way to state them,
//! and how a device runs its groups.

use crate::info::description::{DeviceInfo, Vendor};

#[derive(Clone, Copy, Debug)]
pub struct LaunchQuirks {
    /// NVIDIA's figure for a kernel's largest work-group is often lower than what the kernel can run with.
    pub understates_kernel_work_group: bool,
    /// Intel's CPU compiler keeps a global id in an `int`, so an id of 2^31 or more is silently wrong.
    pub has_signed_32_bit_ids: bool,
    /// With a global offset, NVIDIA's ids too can be trusted only below 2^31.
    pub has_signed_32_bit_offsets: bool,
    /// The most work-items that any kernel's group can have.
    pub largest_work_group: usize,
    /// The sizes of group that suit a kernel which does not care, from the largest. A small grid takes a
    /// later one.
    pub good_group_sizes: &'static [usize],
    /// PoCL compiles a kernel again for each shape of group, so there the sides to choose from are far apart.
    pub doublings_between_sides: u32,
    /// A CPU's compiler masks every access that follows a test of the item's id, which can triple a kernel's
    /// time.
    pub masks_guarded_accesses: bool,
    /// Intel's CPU compiler masks them even in a group that skips the test, unless that group has code of its
    /// own.
    pub masks_whole_kernel: bool,
    /// On a CPU the private memory of a whole work-group is on one thread's stack, which has room for this
    /// many bytes.
    pub private_memory_of_group: Option<u64>,
}

impl DeviceInfo {
    /// Whether a work-group may wait for another one that has already started.
    ///
    /// OpenCL does not promise that the other keeps running. This is true where the driver is known to see to
    /// it.
    ///
    /// ```
    /// assert!(!cl_runtime::DeviceInfo::default().groups_can_wait()); // nothing is known of its driver
    /// ```
    pub fn groups_can_wait(&self) -> bool {
        match self.vendor {
            Vendor::Nvidia => self.is_gpu(),
            // These give each group to a thread, which stays with it.
            Vendor::Pocl | Vendor::Intel | Vendor::Host => self.is_cpu(),
            _ => false,
        }
    }

    /// On a CPU whose compiler runs neighbouring work-items in the lanes of vectors, how many make that pay.
    ///
    /// Where it is `None`, a CPU does better with a loop in each work-item.
    ///
    /// ```
    /// assert_eq!(cl_runtime::DeviceInfo::default().vectorised_items(), None); // it is no CPU
    /// ```
    pub fn vectorised_items(&self) -> Option<usize> {
        (self.vendor == Vendor::Intel && self.is_cpu()).then_some(16)
    }

    #[inline(always)]
    #[doc(hidden)]
    pub fn launch_quirks(&self) -> LaunchQuirks {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_nvidia = self.vendor == Vendor::Nvidia;
        let is_intel_cpu = self.vendor == Vendor::Intel && self.is_cpu();
        LaunchQuirks {
            understates_kernel_work_group: is_nvidia,
            has_signed_32_bit_ids: is_intel_cpu,
            has_signed_32_bit_offsets: is_intel_cpu || is_nvidia,
            largest_work_group: self.max_work_group_size.max(self.rare.extended_work_group_size),
            good_group_sizes: match (self.is_cpu(), is_pocl) {
                _ if self.is_host() => &[1024, 256, 64],
                (true, true) => &[256, 1],
                (true, false) => &[1024, 256, 64, 16, 4, 1],
                (false, _) => &[256, 128, 64],
            },
            doublings_between_sides: if is_pocl { 2 } else { 1 },
            masks_guarded_accesses: self.is_cpu(),
            masks_whole_kernel: is_intel_cpu,
            // With glibc, PoCL's threads are given larger stacks.
            private_memory_of_group: (self.is_cpu() && !self.is_host()).then_some(
                if is_pocl && cfg!(all(target_os = "linux", target_env = "gnu")) {
                    16 << 20
                } else {
                    4 << 20
                },
            ),
        }
    }
}
