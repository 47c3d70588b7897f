//! How a driver's host calls depart from the specification: its memory, queues, builds and exit.

use crate::info::build_variables;
use crate::info::description::{DeviceInfo, Vendor};

#[derive(Clone, Copy, Debug)]
pub struct DriverQuirks {
    /// Rusticl writes to the wrong place, or crashes, when it copies an image to a buffer at an offset.
    pub misplaces_image_copies: bool,
    /// PoCL makes machine code at a kernel's first launch, so a binary is worth more after it.
    pub compiles_at_first_launch: bool,
    /// PoCL 3.1 aborts if one of a program's kernels ends while its binary is being made.
    pub aborts_on_binary_during_launch: bool,
    /// NVIDIA's binary is PTX, some of which its assembler gets wrong.
    pub assembles_ptx: bool,
    /// After one build with `-Werror`, every later build of the process has it too.
    pub keeps_warnings_as_errors: bool,
    /// It may crash at the release of a sub-buffer if others of that buffer have outlived their launches.
    pub crashes_on_kept_sub_buffers: bool,
    /// PoCL 7 makes sub-buffers of its own, for the bytes of a buffer that no other covers. It frees them
    /// with that buffer, even while a command still holds them.
    pub frees_own_sub_buffers_early: bool,
    /// Oclgrind is not thread-safe, and keeps state for each thread that calls it.
    pub needs_one_call_at_a_time: bool,
    /// After a write, copy or fill, Oclgrind takes the rest of the buffer for uninitialised.
    pub forgets_what_is_initialised: bool,
    /// Oclgrind interprets kernels, so any other device is faster, whatever figures it gives.
    pub is_simulator: bool,
    /// An integrated GPU counts many small compute units, so the makers of separate cards are preferred by
    /// name.
    pub is_likely_a_separate_card: bool,
    /// Oclgrind checks an access against the whole buffer, even through a sub-buffer, so a view needs its
    /// own.
    pub checks_only_whole_buffers: bool,
    /// Oclgrind's reports on a running kernel name the file and line that `#line` gives.
    pub reports_by_line_directives: bool,
    /// Intel's CPU runtime tells gdb of a kernel's lines and of all its variables.
    pub works_with_gdb: bool,
    /// PoCL allocates a buffer at its first use and aborts if it cannot, unless it is asked for host memory.
    pub aborts_when_late_allocation_fails: bool,
    /// PoCL keeps the private memory of a whole work-group on the stack of one of its threads.
    pub keeps_private_memory_on_stack: bool,
    /// If the process exits while a kernel runs, the destructors of Intel's CPU runtime wait, NVIDIA's may
    /// too, and Oclgrind's crash it.
    pub cannot_unload_while_running: bool,
    /// NVIDIA's driver makes some calls wait for a running kernel, even one of another queue.
    pub blocks_calls_during_a_kernel: bool,
    /// Intel's GPU driver takes a mapping for writing that only touches another for one that overlaps it.
    pub refuses_adjacent_write_maps: bool,
    /// ROCm gives its preferred size, 256, as the largest work-group. The real figure has a query of its own.
    pub understates_device_work_group: bool,
    /// Apple Silicon gives profiling times in ticks of 125/3 ns, where the specification asks for
    /// nanoseconds.
    pub counts_time_in_mach_ticks: bool,
    /// The host device runs a whole program's IR. It gains nothing from the disk cache, or from building a
    /// kernel's forms apart.
    pub interprets_ir: bool,
    /// On the host device a kernel changes a byte by exchanging the word around it, which a mapping of that
    /// word's other bytes would race with.
    pub maps_only_whole_words: bool,
    /// The starts of the names of the environment variables that change what a build gives.
    pub build_variables: &'static [&'static str],
    /// Why the device must not be opened.
    pub unusable_because: Option<&'static str>,
}

impl DeviceInfo {
    #[inline(always)]
    #[doc(hidden)]
    pub fn driver_quirks(&self) -> DriverQuirks {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_nvidia = self.vendor == Vendor::Nvidia;
        let is_oclgrind = self.vendor == Vendor::Oclgrind;
        let is_intel_cpu = self.vendor == Vendor::Intel && self.is_cpu();
        DriverQuirks {
            misplaces_image_copies: self.platform == "rusticl",
            compiles_at_first_launch: is_pocl,
            aborts_on_binary_during_launch: is_pocl,
            assembles_ptx: is_nvidia,
            keeps_warnings_as_errors: is_nvidia,
            crashes_on_kept_sub_buffers: is_nvidia,
            frees_own_sub_buffers_early: is_pocl && self.is_cpu(),
            needs_one_call_at_a_time: is_oclgrind,
            forgets_what_is_initialised: is_oclgrind,
            is_simulator: is_oclgrind,
            is_likely_a_separate_card: self.is_gpu() && matches!(self.vendor, Vendor::Nvidia | Vendor::Amd),
            checks_only_whole_buffers: is_oclgrind,
            reports_by_line_directives: is_oclgrind,
            works_with_gdb: is_intel_cpu,
            aborts_when_late_allocation_fails: is_pocl && self.is_cpu(),
            keeps_private_memory_on_stack: is_pocl && self.is_cpu(),
            cannot_unload_while_running: is_intel_cpu || is_nvidia || is_oclgrind,
            blocks_calls_during_a_kernel: is_nvidia,
            refuses_adjacent_write_maps: self.vendor == Vendor::Intel && self.is_gpu(),
            understates_device_work_group: self.vendor == Vendor::Amd && self.is_gpu(),
            counts_time_in_mach_ticks: self.vendor == Vendor::Apple
                && self.is_gpu()
                && self.name.starts_with("Apple"),
            interprets_ir: self.is_host(),
            maps_only_whole_words: self.is_host(),
            build_variables: match self.vendor {
                Vendor::Pocl => build_variables::POCL,
                Vendor::Intel => build_variables::INTEL,
                Vendor::Amd => build_variables::AMD,
                Vendor::Oclgrind => build_variables::OCLGRIND,
                Vendor::Other => build_variables::OTHER,
                Vendor::Nvidia | Vendor::Apple | Vendor::Arm | Vendor::Qualcomm | Vendor::Host => &[],
            },
            unusable_because: self.unusable_because(),
        }
    }

    #[inline(always)]
    fn unusable_because(&self) -> Option<&'static str> {
        if self.rare.is_unavailable {
            Some("its driver says that it is unavailable")
        } else if self.rare.is_big_endian != cfg!(target_endian = "big") {
            Some("its byte order is not the host's")
        } else if self.opencl_version < (1, 2) {
            Some("it implements a version of OpenCL older than 1.2")
        } else {
            None
        }
    }
}
