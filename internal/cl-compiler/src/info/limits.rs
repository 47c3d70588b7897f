//! The checks that a device's description alone can answer, once its quirks are taken into account.

use std::fmt;

use super::description::DeviceInfo;
use crate::error::{Error, Result};

impl DeviceInfo {
    /// Fails for a device on which nothing can be trusted to work.
    #[doc(hidden)]
    pub fn require_usable(&self) -> Result<()> {
        match self.driver_quirks().unusable_because {
            Some(reason) => Err(Error::argument(self, format_args!("it cannot be used, because {reason}"))),
            None => Ok(()),
        }
    }

    /// Checks a work-group against the limits that hold for every kernel.
    #[inline]
    #[doc(hidden)]
    pub fn check_work_group(&self, local: [usize; 3], kernel: &dyn fmt::Display) -> Result<()> {
        if local.contains(&0) {
            return Err(Error::argument(kernel, format_args!("the work-group {local:?} has a size of 0")));
        }
        let items = local.iter().fold(1u64, |items, &size| items.saturating_mul(size as u64));
        Error::check_limit(
            items,
            ("the device's max_work_group_size", self.launch_quirks().largest_work_group as u64),
            || format!("{kernel}: the work-group, in items,"),
        )?;
        (0..3).try_for_each(|axis| {
            let limit = ("the device's max_work_item_sizes there", self.max_work_item_sizes[axis] as u64);
            Error::check_limit(local[axis] as u64, limit, || {
                format!("{kernel}: dimension {axis} of the work-group, in items,")
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::info::Vendor;

    #[test]
    fn amd_takes_groups_up_to_its_own_figure() {
        let mut device =
            DeviceInfo { vendor: Vendor::Amd, max_work_group_size: 256, ..DeviceInfo::default() };
        let check = |device: &DeviceInfo, local| device.check_work_group(local, &"a kernel");
        assert!(matches!(check(&device, [512, 1, 1]), Err(Error::Limit { allowed: 256, .. })));
        device.rare.extended_work_group_size = 1024;
        assert_eq!(check(&device, [32, 32, 1]), Ok(()));
        assert!(matches!(check(&device, [64, 32, 1]), Err(Error::Limit { allowed: 1024, .. })));
    }
}
