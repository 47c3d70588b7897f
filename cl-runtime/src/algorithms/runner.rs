//! Chooses the algorithms, and the sizes of their pieces, that suit a device.
//!
//! What is compiled into a kernel follows from the device and the element's size, and never from a length.

use std::cell::Cell;

use cl_runtime::prelude::*;

/// The items that hardware runs in step on NVIDIA. Elsewhere the kernels only count in such units.
pub const WARP: usize = 32;

const LARGEST_GROUP: usize = 256;
const LONGEST_RUN: usize = 1 << 16;

/// How work is divided, and how a piece learns what came before it. It is no part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// For CPUs: each work-item walks a long run. A first pass sums up the runs.
    Runs,
    /// For GPUs: each work-group takes a tile. A first pass sums up the tiles.
    Tiles,
    /// Tiles in one pass, where a group waits for earlier ones. OpenCL does not promise that those keep running.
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
    /// Odd, so that items that each walk their own stretch use different banks, and below 32.
    pub rows: usize,
}

impl Tiling {
    pub fn len(self) -> usize {
        self.group * self.rows
    }
}

/// A queue, with the choices for its device. Only this module can make one, which keeps users out of what takes it.
pub struct Runner {
    pub(super) queue: Queue,
    pub(super) strategy: Strategy,
}

impl Runner {
    pub(super) fn new(queue: &Queue) -> Self {
        let device = queue.device().info();
        let suited = match (device.is_gpu(), device.vendor) {
            (true, Vendor::Nvidia) => Strategy::LookBack,
            (true, _) => Strategy::Tiles,
            (false, _) => Strategy::Runs,
        };
        Self { queue: queue.clone(), strategy: FORCED.get().unwrap_or(suited) }
    }

    pub(super) fn device(&self) -> &DeviceInfo {
        self.queue.device().info()
    }

    pub(super) fn looks_back(&self) -> bool {
        self.strategy == Strategy::LookBack
    }

    /// Whether a run may wait for an earlier one. These drivers give each group to a thread, which stays with it.
    pub(super) fn runs_can_wait(&self) -> bool {
        self.device().is_cpu() && matches!(self.device().vendor, Vendor::Pocl | Vendor::Intel)
    }

    /// How many items share a run whose order does not matter. Intel's compiler vectorises items, and others loops.
    pub(super) fn items_of_run(&self) -> usize {
        if self.device().is_cpu() && self.device().vendor == Vendor::Intel { 16 } else { 1 }
    }

    /// The bytes of local memory for a tile. Other GPUs than NVIDIA's also need room for their group operations.
    pub(super) fn tile_bytes(&self) -> usize {
        if self.looks_back() && self.device().vendor == Vendor::Nvidia { 32 << 10 } else { 8 << 10 }
    }

    /// The tile for elements of this many bytes; `None` if they are to be walked in runs.
    pub(super) fn tiling(&self, bytes: usize) -> Option<Tiling> {
        self.tiling_within(LARGEST_GROUP, bytes)
    }

    pub(super) fn tiling_within(&self, largest_group: usize, bytes: usize) -> Option<Tiling> {
        let device = self.device();
        let fitting = (device.local_mem_size as usize).min(48 << 10) / 8 / bytes.max(1);
        let group = 1 << fitting.min(device.max_work_group_size).clamp(1, largest_group).ilog2();
        // Three quarters of the room leave space for more groups on a compute unit, which was faster.
        let rows = (self.tile_bytes() * 3 / 4 / (group * bytes.max(4))).clamp(1, 32);
        (self.strategy != Strategy::Runs && group >= WARP).then_some(Tiling { group, rows: (rows - 1) | 1 })
    }

    /// How many of `len` elements each group takes, so that all compute units have work: a multiple of `group`.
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
