//! The one place that turns a vendor or a driver into a decision.
//!
//! Other modules read a named field and never ask who made the device, so each workaround has one reason on record,
//! and a test can switch it on without the hardware.

use super::build_variables;
use super::description::{DeviceInfo, Vendor};

/// How a driver departs from what the specification leads one to expect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quirks {
    /// PoCL 7 declares no image function under OpenCL C 1.2 unless `__opencl_c_images` is defined.
    pub needs_image_feature_macro: bool,
    /// NVIDIA's optimiser mixes up the lanes of a vector of doubles that packing has misaligned.
    pub miscompiles_misaligned_doubles: bool,
    /// Rusticl writes to the wrong place, or crashes, when it copies an image to a buffer at an offset.
    pub misplaces_image_copies: bool,
    /// Rusticl reads a kernel's argument as if each of its numbers were aligned, even in a packed struct.
    pub misreads_packed_arguments: bool,
    /// PoCL makes machine code at a kernel's first launch, so a binary is worth more after it.
    pub compiles_at_first_launch: bool,
    /// PoCL 3.1 aborts if one of a program's kernels ends while its binary is being made.
    pub aborts_on_binary_during_launch: bool,
    /// NVIDIA's figure for a kernel's largest work-group is often lower than what the kernel can run with.
    pub understates_kernel_work_group: bool,
    /// After one build with `-Werror`, every later build of the process has it too.
    pub keeps_warnings_as_errors: bool,
    /// It may crash at the release of a sub-buffer if others of that buffer have outlived their launches.
    pub crashes_on_kept_sub_buffers: bool,
    /// PoCL 7 makes sub-buffers of its own, for the bytes of a buffer that no other covers. It frees them with
    /// that buffer, even while a command still holds them.
    pub frees_own_sub_buffers_early: bool,
    /// Where the negation of a `short` is widened again, that of -32768 is 32768.
    pub miscompiles_short_negation: bool,
    /// Oclgrind is not thread-safe, and keeps state for each thread that calls it.
    pub needs_one_call_at_a_time: bool,
    /// After a write, copy or fill, Oclgrind takes the rest of the buffer for uninitialised.
    pub forgets_what_is_initialised: bool,
    /// Oclgrind cannot run some of what its optimiser makes of Rust's integer methods, such as `llvm.abs`. It also
    /// takes the spare lane of a three-lane vector for uninitialised.
    pub needs_plain_code: bool,
    /// After a branch that all items take alike, PoCL 7 may give a group's first item the global id after its last one's.
    /// It also leaves some calls of `get_num_groups` unlinked.
    pub mishandles_grid_functions: bool,
    /// Oclgrind interprets kernels, so any other device is faster, whatever figures it gives.
    pub is_simulator: bool,
    /// An integrated GPU counts many small compute units, so the makers of separate cards are preferred by name.
    pub is_likely_a_separate_card: bool,
    /// Oclgrind checks an access against the whole buffer, even through a sub-buffer, so a view needs its own.
    pub checks_only_whole_buffers: bool,
    /// Oclgrind's reports on a running kernel name the file and line that `#line` gives.
    pub reports_by_line_directives: bool,
    /// PoCL allocates a buffer at its first use and aborts if it cannot, unless it is asked for host memory.
    pub aborts_when_late_allocation_fails: bool,
    /// PoCL keeps the private memory of a whole work-group on the stack of one of its threads.
    pub keeps_private_memory_on_stack: bool,
    /// Intel's CPU compiler keeps a global id in an `int`, so an id of 2^31 or more is silently wrong.
    pub has_signed_32_bit_ids: bool,
    /// With a global offset, NVIDIA's ids too can be trusted only below 2^31.
    pub has_signed_32_bit_offsets: bool,
    /// If the process exits while a kernel runs, the destructors of Intel's CPU runtime wait, and Oclgrind's crash it.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix waits at exit"))]
    pub cannot_unload_while_running: bool,
    /// Intel's GPU driver takes a mapping for writing that only touches another for one that overlaps it.
    pub refuses_adjacent_write_maps: bool,
    /// ROCm gives its preferred size, 256, as the largest work-group. The real figure has a query of its own.
    pub understates_device_work_group: bool,
    /// The most work-items that any kernel's group can have.
    pub largest_work_group: usize,
    /// Apple Silicon gives profiling times in ticks of 125/3 ns, where the specification asks for nanoseconds.
    pub counts_time_in_mach_ticks: bool,
    /// The starts of the names of the environment variables that change what a build gives.
    pub build_variables: &'static [&'static str],
    /// Why the device must not be opened.
    pub unusable_because: Option<&'static str>,
    /// A generated kernel takes its lengths as `ulong`s, so only existing kernels can run there.
    pub lacks_64_bit_integers: bool,
    /// The flag that makes `f32` division and square root exact is an error on a device that cannot do that.
    pub can_round_division_correctly: bool,
    /// NVIDIA's compiler takes PTX, for the shuffles, float atomics and fences that it has no extension for.
    pub takes_inline_ptx: bool,
    /// NVIDIA's compiler keeps a chain of 32-bit products in 64 bits, at one more instruction for each.
    pub wastes_work_on_wide_products: bool,
    /// PoCL and ROCm turn Clang's own fence into one that holds between work-groups. Their `mem_fence` does not.
    pub takes_compiler_fence: bool,
    /// Its compiler aborts the process at inline assembly, even an empty one.
    pub aborts_on_assembly: bool,
    /// After a barrier that is in a branch, or in a loop with two exits, PoCL may run only a group's first item.
    pub miscompiles_conditional_barriers: bool,
    /// If nothing before a load can have written its memory and its value is needed across a barrier, Intel's CPU
    /// compiler may make the load at the kernel's start, ahead of the condition that guards it.
    pub hoists_guarded_loads: bool,
    /// When Intel's CPU compiler runs items side by side, their stores to a private array of numbers may all go to
    /// one item's array. An array inside a struct is spared.
    pub mixes_up_private_arrays: bool,
    /// Intel's CPU compiler runs items side by side even where that is slower, unless the kernel has a `vec_type_hint`.
    pub vectorises_items_unless_hinted: bool,
    /// PoCL's maths functions may give a wrong result, or never return, for a constant that is infinite or NaN.
    pub misfolds_infinity_and_nan: bool,
    /// PoCL 7 folds a constant that passes through a private `volatile` variable.
    pub sees_through_volatile: bool,
    /// PoCL optimises a function before it inlines it, and so leaves loops over items unvectorised.
    pub inlines_too_late: bool,
    /// PoCL unrolls a loop of unknown length only if it is told to.
    pub leaves_loops_rolled: bool,
    /// Mesa drops a store to a field if another follows, and only a copy of the whole struct reads it in between.
    pub overlooks_reads_of_whole_structs: bool,
    /// After OpenCL C 1.2 a driver may make the last group smaller, unless a flag forbids it. NVIDIA's never does.
    pub may_choose_uneven_groups: bool,
    /// On a CPU the private memory of a whole work-group is on one thread's stack, which has room for this many bytes.
    pub private_memory_of_group: Option<u64>,
}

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
    /// The decisions that depend on its driver. Once this is inlined, only the field that is read is computed.
    #[inline(always)]
    pub(crate) fn quirks(&self) -> Quirks {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_nvidia = self.vendor == Vendor::Nvidia;
        let is_oclgrind = self.vendor == Vendor::Oclgrind;
        let is_intel_cpu = self.vendor == Vendor::Intel && self.is_cpu();
        Quirks {
            needs_image_feature_macro: is_pocl && self.images,
            miscompiles_misaligned_doubles: is_nvidia,
            misplaces_image_copies: self.platform == "rusticl",
            misreads_packed_arguments: self.platform == "rusticl",
            compiles_at_first_launch: is_pocl,
            aborts_on_binary_during_launch: is_pocl,
            understates_kernel_work_group: is_nvidia,
            keeps_warnings_as_errors: is_nvidia,
            crashes_on_kept_sub_buffers: is_nvidia,
            frees_own_sub_buffers_early: is_pocl && self.is_cpu(),
            miscompiles_short_negation: is_nvidia,
            needs_one_call_at_a_time: is_oclgrind,
            forgets_what_is_initialised: is_oclgrind,
            needs_plain_code: is_oclgrind,
            mishandles_grid_functions: is_pocl && self.is_cpu(),
            is_simulator: is_oclgrind,
            is_likely_a_separate_card: self.is_gpu() && matches!(self.vendor, Vendor::Nvidia | Vendor::Amd),
            checks_only_whole_buffers: is_oclgrind,
            reports_by_line_directives: is_oclgrind,
            aborts_when_late_allocation_fails: is_pocl && self.is_cpu(),
            keeps_private_memory_on_stack: is_pocl && self.is_cpu(),
            has_signed_32_bit_ids: is_intel_cpu,
            has_signed_32_bit_offsets: is_intel_cpu || is_nvidia,
            cannot_unload_while_running: is_intel_cpu || is_oclgrind,
            refuses_adjacent_write_maps: self.vendor == Vendor::Intel && self.is_gpu(),
            understates_device_work_group: self.vendor == Vendor::Amd && self.is_gpu(),
            largest_work_group: self.max_work_group_size.max(self.rare.extended_work_group_size),
            counts_time_in_mach_ticks: self.vendor == Vendor::Apple
                && self.is_gpu()
                && self.name.starts_with("Apple"),
            build_variables: match self.vendor {
                Vendor::Pocl => build_variables::POCL,
                Vendor::Intel => build_variables::INTEL,
                Vendor::Amd => build_variables::AMD,
                Vendor::Oclgrind => build_variables::OCLGRIND,
                Vendor::Other => build_variables::OTHER,
                Vendor::Nvidia | Vendor::Apple | Vendor::Arm | Vendor::Qualcomm => &[],
            },
            unusable_because: self.unusable_because(),
            lacks_64_bit_integers: self.rare.lacks_64_bit_integers,
            can_round_division_correctly: self.rare.can_round_division_correctly,
            miscompiles_conditional_barriers: is_pocl && self.is_cpu(),
            hoists_guarded_loads: is_intel_cpu,
            mixes_up_private_arrays: is_intel_cpu,
            vectorises_items_unless_hinted: is_intel_cpu,
            misfolds_infinity_and_nan: is_pocl && self.is_cpu(),
            sees_through_volatile: is_pocl
                && !matches!(self.driver_version.as_bytes(), [b'0'..=b'6', b'.', ..]),
            inlines_too_late: is_pocl && self.is_cpu(),
            leaves_loops_rolled: is_pocl && self.is_cpu(),
            overlooks_reads_of_whole_structs: self.platform == "rusticl",
            may_choose_uneven_groups: !is_nvidia && self.opencl_version.0 >= 2,
            aborts_on_assembly: is_pocl && matches!(self.driver_version.as_bytes(), [b'4'..=b'6', b'.', ..]),
            takes_inline_ptx: is_nvidia,
            wastes_work_on_wide_products: is_nvidia,
            takes_compiler_fence: is_pocl && self.is_cpu() || self.vendor == Vendor::Amd && self.is_gpu(),
            // With glibc, PoCL's threads are given larger stacks.
            private_memory_of_group: self.is_cpu().then_some(
                if is_pocl && cfg!(all(target_os = "linux", target_env = "gnu")) {
                    16 << 20
                } else {
                    4 << 20
                },
            ),
        }
    }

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
