//! Chooses the algorithms, and the sizes of their pieces, that suit a device.
//!
//! What is compiled into a kernel follows from the device and the element's size, and never from a length.

use std::cell::Cell;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// The items that hardware runs in step on NVIDIA. Elsewhere the kernels only count in such units.
pub const WARP: usize = 32;

const LARGEST_GROUP: usize = 256;
/// A word has a bit for each of these.
const MOST_ROWS: usize = 31;
const LONGEST_RUN: usize = 1 << 16;

/// How work is divided, and how a piece learns what came before it. It is no part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// For CPUs: each work-item walks a long run. A first pass sums up the runs.
    Runs,
    /// For GPUs: each work-group takes a tile. A first pass sums up the tiles.
    Tiles,
    /// Tiles in one pass, where a group waits for earlier ones. OpenCL does not promise that those keep
    /// running.
    LookBack,
}

thread_local! {
    static FORCED: Cell<Option<Strategy>> = const { Cell::new(None) };
}

/// Lets tests run a GPU's algorithms on a CPU. It is no part of the API.
///
/// # Safety
///
/// [`Strategy::LookBack`] needs sub-groups of 32 consecutive items.
pub unsafe fn with_strategy<R>(strategy: Strategy, work: impl FnOnce() -> R) -> R {
    let earlier = FORCED.replace(Some(strategy));
    let outcome = work();
    FORCED.set(earlier);
    outcome
}

/// A tile in local memory: `rows` elements for each of `group` items.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// A power of two, and at least a warp.
    pub group: usize,
    /// Odd, so that items that each walk their own stretch use different banks.
    pub rows: usize,
}

impl Tiling {
    pub fn len(self) -> usize {
        self.group * self.rows
    }
}

/// A queue, with the choices for its device. Only this module can make one, which keeps users out of what
/// takes it.
pub struct Runner {
    pub(super) queue: Queue,
    pub(super) strategy: Strategy,
    /// The most items in a group. It is lowered for a kernel that the device refuses.
    largest_group: usize,
}

impl Runner {
    pub(super) fn new(queue: &Queue) -> Self {
        let device = queue.device().info();
        // The host device does each step for a whole group at once, as a GPU does.
        let suited = if !device.is_gpu() && !device.is_host() {
            Strategy::Runs
        } else if device.groups_can_wait() && device.hardware_sub_group_width() == Some(WARP) {
            Strategy::LookBack
        } else {
            Strategy::Tiles
        };
        Self { queue: queue.clone(), strategy: FORCED.get().unwrap_or(suited), largest_group: LARGEST_GROUP }
    }

    /// Runs `work`, and again with smaller groups and tiles for as long as the device finds them too large.
    ///
    /// Only a built kernel shows how large its groups can be. A refused launch runs nothing, but the launches
    /// of `work` before it are repeated, so they must be harmless to repeat. Nothing is remembered, which
    /// keeps the grouping of a sum of floats the same on every run.
    pub(super) fn fitted<T>(&self, mut work: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        let (mut outcome, mut largest_group) = (work(self), self.largest_group);
        while largest_group > 1 && outcome.as_ref().is_err_and(is_about_groups) {
            largest_group = if largest_group > WARP { largest_group / 2 } else { 1 };
            outcome = work(&Self { queue: self.queue.clone(), largest_group, ..*self });
        }
        outcome
    }

    pub(super) fn device(&self) -> &DeviceInfo {
        self.queue.device().info()
    }

    pub(super) fn looks_back(&self) -> bool {
        self.strategy == Strategy::LookBack
    }

    /// Whether a run may wait for an earlier one.
    pub(super) fn runs_can_wait(&self) -> bool {
        self.device().is_cpu() && self.device().groups_can_wait()
    }

    /// How many items share a run whose order does not matter.
    pub(super) fn items_of_run(&self) -> usize {
        self.device().vectorised_items().unwrap_or(1).min(self.largest_group)
    }

    /// The bytes of local memory for a tile. Without the hardware's warps, ranking its elements takes room
    /// too.
    pub(super) fn tile_bytes(&self) -> usize {
        let device = self.device();
        let bytes = if self.looks_back() && device.hardware_sub_group_width() == Some(WARP) {
            32 << 10
        } else {
            (device.local_mem_size / 4).min(8 << 10) as usize
        };
        bytes * self.largest_group / LARGEST_GROUP
    }

    /// The tile for elements of this many bytes; `None` if they are to be walked in runs.
    pub(super) fn tiling(&self, bytes: usize) -> Option<Tiling> {
        self.tiling_within(Tiling { group: LARGEST_GROUP, rows: MOST_ROWS }, bytes)
    }

    pub(super) fn tiling_within(&self, largest: Tiling, bytes: usize) -> Option<Tiling> {
        let device = self.device();
        let largest_group = largest.group.min(self.largest_group).min(device.max_work_item_sizes[0]);
        let fitting = device.local_mem_size.min(48 << 10) as usize / 8 / bytes.max(1);
        let group = 1 << fitting.min(device.max_work_group_size).clamp(1, largest_group).ilog2();
        let rows = (self.tile_bytes() / (group * bytes.max(4))).clamp(1, largest.rows);
        (self.strategy != Strategy::Runs && group >= WARP).then_some(Tiling { group, rows: (rows - 1) | 1 })
    }

    /// How many of `len` elements each group takes, so that all compute units have work: a multiple of
    /// `group`.
    pub(super) fn share(&self, len: usize, group: usize, most_per_item: usize) -> usize {
        // A CPU's many short runs even out its cores. A GPU is faster with fewer and longer pieces.
        let groups_per_unit = if group == 1 { 8 } else { 2 };
        let items = self.device().compute_units.max(1) as usize * groups_per_unit * group;
        len.div_ceil(items).clamp(1, most_per_item) * group
    }

    /// Whether memory for `len` elements may be taken without knowing that all of it will be needed.
    pub(super) fn can_spare<T>(&self, len: usize) -> bool {
        let device = self.device();
        (len as u64).saturating_mul(size_of::<T>() as u64)
            <= device.max_mem_alloc_size.min(device.global_mem_size / 8)
    }

    /// How many of `len` elements a work-item walks.
    pub(super) fn run(&self, len: usize) -> usize {
        self.share(len, 1, LONGEST_RUN)
    }
}

/// Whether a limit that the error names is one that a smaller group may keep to.
fn is_about_groups(error: &Error) -> bool {
    let names = ["work-group", "work_group", "local_mem_size"];
    matches!(error, Error::Limit { limit, .. } if names.iter().any(|name| limit.contains(name)))
}
