//! A sum in two passes: every group sums a share of the values, and one group sums the groups' results.

use cl_runtime::Result;
use cl_runtime::prelude::*;

pub fn has_subgroups(device: &DeviceInfo) -> bool {
    device.opencl_version.0 >= 2
        && ["cl_khr_subgroups", "cl_intel_subgroups"].iter().any(|name| device.has_extension(name))
}

kernel_variant! {
    #[require(group.is_power_of_two(), !subgroups || has_subgroups(device))]
    #[when(subgroups, flags(format!("-cl-std=CL{}.0", device.opencl_version.0)))]
    pub struct Sum<R: Real> {
        #[values(64, 256)]
        pub group: usize = 256,
        /// Adds within each sub-group first, which takes one barrier in all.
        pub subgroups: bool = false,
    }

    unsafe extern "OpenCL" {
        include!("sum.cl");

        #[work_group(group)]
        safe fn sum_shares(values: &[R], scratch: Local<R>, sums: &mut [R]) {
            r#"
            if (scratch_len < GROUP || get_group_id(0) >= sums_len) return;
            R sum = group_sum(item_sum(values, values_len), scratch);
            if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
            "#
        }
    }
}

impl<R: Real> Sum<R> {
    /// Memory for [`run`](Self::run): the total, then a sum for each of enough groups to fill the device.
    pub fn workspace(queue: &Queue) -> Result<Buffer<R>> {
        queue.zeros(1 + 32 * queue.device().info().compute_units as usize)
    }

    /// Leaves the sum of `values` in the first element of `workspace`.
    pub fn run(&self, queue: &Queue, values: &DeviceSlice<R>, workspace: &mut DeviceSlice<R>) -> Result<()> {
        let (mut total, mut sums) = workspace.split_at_mut(1)?;
        let scratch = Local::new(self.group);
        self.sum_shares(queue, sums.len() * self.group, values, scratch, &mut sums)?;
        self.sum_shares(queue, self.group, &sums, scratch, &mut total)
    }
}
