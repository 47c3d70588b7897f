//! Chooses the size of the work-groups for a launch that names none.
//!
//! Drivers choose differently, and only sizes that divide the grid. So a kernel that can see its group would
//! give other results on another device, PoCL would compile again for most new grids, and a prime grid would
//! run in groups of one item.

use crate::info::DeviceInfo;

/// The most items in a group that a kernel can see. Nearly every device allows this many.
const LARGEST_PORTABLE_GROUP: usize = 256;

/// GPUs commonly allow fewer items along the third dimension.
const LONGEST_PORTABLE_SIDES: [usize; 3] = [256, 256, 64];

/// The group for a kernel that can see it, which is the same on every device that allows it.
#[inline]
pub(super) fn portable_group(global: [usize; 3], most_items: usize, device: &DeviceInfo) -> [usize; 3] {
    let sides =
        std::array::from_fn(|axis| device.max_work_item_sizes[axis].min(LONGEST_PORTABLE_SIDES[axis]));
    largest_dividing_group(global, most_items.min(LARGEST_PORTABLE_GROUP), sides)
}

/// The group with the most items, within the limits, that divides the grid. Earlier dimensions are filled
/// first.
pub(super) fn largest_dividing_group(
    global: [usize; 3],
    most_items: usize,
    most_by_axis: [usize; 3],
) -> [usize; 3] {
    let mut room = most_items;
    std::array::from_fn(|axis| {
        let sizes = 1..=room.min(most_by_axis[axis]).min(global[axis]);
        let size = sizes.rev().find(|size| global[axis].is_multiple_of(*size)).unwrap_or(1);
        room /= size;
        size
    })
}

/// The group for a kernel that cannot see it, and whose spare items along the first `axes` dimensions do
/// nothing.
///
/// It need not divide the grid. It is the size that suits the device, or a smaller one for a grid that would
/// otherwise leave compute units without a group. Each side is a power of two.
#[inline]
pub(super) fn padded_group(
    global: [usize; 3],
    axes: usize,
    most_items: usize,
    device: &DeviceInfo,
) -> [usize; 3] {
    let quirks = device.launch_quirks();
    let items = global.iter().fold(1usize, |items, &size| items.saturating_mul(size));
    let keeps_all_busy = |size: &&usize| items >= size.saturating_mul(device.compute_units as usize);
    let sizes = quirks.good_group_sizes;
    let mut room = most_items.min(*sizes.iter().find(keeps_all_busy).unwrap_or(&sizes[sizes.len() - 1]));
    std::array::from_fn(|axis| {
        if axis >= axes {
            return 1;
        }
        // A side of twice the grid's would be half spare.
        let longest = room.min(device.max_work_item_sizes[axis]).min(global[axis].saturating_mul(2) - 1);
        let bits = longest.max(1).ilog2();
        let bits = bits - bits % quirks.doublings_between_sides;
        room >>= bits;
        1 << bits
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::info::{DeviceKind, Vendor};

    #[test]
    fn the_group_for_a_huge_grid_divides_it_within_the_limits() {
        let group = |global| largest_dividing_group(global, 1024, [1024, 1024, 64]);
        assert_eq!(group([3 << 30, 2, 1]), [1024, 1, 1]);
        assert_eq!(group([65_537, 1000, 1000]), [1, 1000, 1]);
        assert_eq!(group([6, 65_537, 1 << 20]), [6, 1, 64]);
    }

    #[test]
    fn a_gpu_gets_full_groups_whatever_the_grids_factors() {
        let group = |global, axes| padded_group(global, axes, 1024, &DeviceInfo::default());
        assert_eq!(group([16_777_259, 1, 1], 1), [256, 1, 1]);
        assert_eq!(group([3, 65_537, 1], 2), [4, 64, 1]);
        assert_eq!(group([3, 65_537, 1], 1), [4, 1, 1]);
    }

    #[test]
    fn pocl_meets_two_sizes_in_all_grids_of_one_dimension() {
        let device = {
            let mut info = DeviceInfo::default();
            info.vendor = Vendor::Pocl;
            info.kind = DeviceKind::Cpu;
            info
        };
        let groups = (1..100_000).map(|items| padded_group([items, 1, 1], 1, 4096, &device));
        assert_eq!(groups.collect::<BTreeSet<_>>().len(), 2);
    }
}
