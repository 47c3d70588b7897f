//! What a driver's compiler gets wrong, or optimises poorly, so that generated code must go round it.

use crate::info::description::{DeviceInfo, Vendor};

#[derive(Clone, Copy, Debug)]
pub struct CompilerQuirks {
    /// PoCL 7 declares no image function under OpenCL C 1.2 unless `__opencl_c_images` is defined.
    pub needs_image_feature_macro: bool,
    /// NVIDIA's optimiser mixes up the lanes of a vector of doubles that packing has misaligned.
    pub miscompiles_misaligned_doubles: bool,
    /// Rusticl reads a kernel's argument as if each of its numbers were aligned, even in a packed struct.
    pub misreads_packed_arguments: bool,
    /// Where PoCL 6 or an earlier one does not inline a kernel, it passes a struct to it aligned as the
    /// processor's calling convention has it, while the kernel looks for it aligned as it was declared.
    pub misplaces_aligned_arguments: bool,
    /// Where the negation of a `short` is widened again, that of -32768 is 32768.
    pub miscompiles_short_negation: bool,
    /// Oclgrind cannot run some of what its optimiser makes of Rust's integer methods, such as `llvm.abs`. It
    /// also takes the spare lane of a three-lane vector for uninitialised.
    pub needs_plain_code: bool,
    /// After a branch that all items take alike, PoCL 7 may give a group's first item the global id after its
    /// last one's. It also leaves some calls of `get_num_groups` unlinked.
    pub mishandles_grid_functions: bool,
    /// NVIDIA's assembler may take the bits of `1 as f32` for 1, where that 1 comes from a comparison.
    pub mistakes_floats_for_their_source: bool,
    /// NVIDIA's compiler keeps a chain of 32-bit products in 64 bits, at one more instruction for each.
    pub wastes_work_on_wide_products: bool,
    /// Its compiler aborts the process at inline assembly, even an empty one.
    pub aborts_on_assembly: bool,
    /// After a barrier that is in a branch, or in a loop with two exits, PoCL may run only a group's first
    /// item.
    pub miscompiles_conditional_barriers: bool,
    /// Once its optimiser has seen through the flag of a faulted item, PoCL 3.1 may let a group's first item
    /// decide the later checks for all. PoCL 7 gives wrong numbers from such code too.
    pub lets_first_item_choose_for_all: bool,
    /// If nothing before a load can have written its memory and its value is needed across a barrier, Intel's
    /// CPU compiler may make the load at the kernel's start, ahead of the condition that guards it.
    pub hoists_guarded_loads: bool,
    /// When Intel's CPU compiler runs items side by side, their stores to a private array may all go to one
    /// item's array. NVIDIA's gives one place to the arrays of several functions that it inlines, and may
    /// then take one for unwritten. An array inside a struct is spared by both.
    pub mixes_up_private_arrays: bool,
    /// Intel's CPU compiler runs items side by side even where that is slower, unless the kernel has a
    /// `vec_type_hint`.
    pub vectorises_items_unless_hinted: bool,
    /// Where Intel's CPU compiler runs a loop's turns side by side, it changes the order of the loop's
    /// arithmetic on floats, and multiplies by the reciprocal of a divisor.
    pub reorders_floats_in_loops: bool,
    /// Once Intel's CPU compiler has unrolled a loop with an exit, each further turn can double the time that
    /// it takes.
    pub stalls_on_unrolled_exits: bool,
    /// PoCL's maths functions may give a wrong result, or never return, for a constant that is huge, infinite
    /// or NaN.
    pub misfolds_infinity_and_nan: bool,
    /// PoCL 7 knows that `get_work_dim()` is small, so that cannot hide a value from it.
    pub folds_count_of_dimensions: bool,
    /// Where a value lives across a barrier, PoCL 7 may load it again instead of keeping it, and so get a
    /// later one.
    pub repeats_loads_after_barriers: bool,
    /// Intel's CPU compiler takes the sign of a negation for the opposite of its operand's, even for the
    /// smallest integer.
    pub misjudges_sign_of_negation: bool,
    /// NVIDIA's assembler takes an absolute value for positive, even that of the smallest integer.
    pub misjudges_sign_of_absolute_value: bool,
    /// Intel's CPU compiler inlines built-in functions after it has put items in the lanes of vectors. If it
    /// then finds a branch that all take, such as `x <= max(x, y)`, it may drop the stores that follow.
    pub loses_stores_after_late_folds: bool,
    /// Mesa's CPU back end takes `x * 0.0` and `x / 0.0` for 0, and `x + 0.0` for `x`.
    pub misfolds_float_zeros: bool,
    /// NVIDIA converts the absolute value of a NaN to a 64-bit integer that is not 0, whatever the code
    /// tests.
    pub drops_test_for_nan: bool,
    /// Mesa rounds a double to a half in one step, where the code goes by way of a float.
    pub merges_two_roundings: bool,
    /// Where two branches give a widened byte and a constant, Mesa narrows them to different widths, and
    /// crashes.
    pub misjoins_widened_bytes: bool,
    /// Where a loop within a loop has exits to several places, Mesa may lose the code after the outer one.
    pub loses_code_after_nested_exits: bool,
    /// Mesa's CPU back end rounds a double by way of a 32-bit integer. Its `fma` of doubles is not fused, and
    /// that of `f32` loses the sign of a zero.
    /// Its `fmod` takes subnormal numbers for zero.
    pub has_inexact_rounding: bool,
    /// Mesa's CPU back end crashes on a kernel with a barrier that calls a function with an atomic loop,
    /// unless that is inlined.
    pub crashes_on_calls_of_atomic_loops: bool,
    /// PoCL optimises a function before it inlines it, and so leaves loops over items unvectorised.
    pub inlines_too_late: bool,
    /// After it has inlined a function that copies long arrays, PoCL 7 may lose stores to them.
    pub loses_stores_to_inlined_arrays: bool,
    /// PoCL unrolls a loop of unknown length only if it is told to.
    pub leaves_loops_rolled: bool,
    /// Mesa drops a store to a field if another follows, and only a copy of the whole struct reads it in
    /// between.
    pub overlooks_reads_of_whole_structs: bool,
    /// After OpenCL C 1.2 a driver may make the last group smaller, unless a flag forbids it. NVIDIA's never
    /// does.
    pub may_choose_uneven_groups: bool,
}

impl DeviceInfo {
    #[inline(always)]
    pub(crate) fn compiler_quirks(&self) -> CompilerQuirks {
        let is_pocl = self.vendor == Vendor::Pocl;
        let is_pocl_7 = is_pocl && !matches!(self.driver_version.as_bytes(), [b'0'..=b'6', b'.', ..]);
        let is_nvidia = self.vendor == Vendor::Nvidia;
        let is_oclgrind = self.vendor == Vendor::Oclgrind;
        let is_intel_cpu = self.vendor == Vendor::Intel && self.is_cpu();
        CompilerQuirks {
            needs_image_feature_macro: is_pocl && self.images,
            miscompiles_misaligned_doubles: is_nvidia,
            misreads_packed_arguments: self.platform == "rusticl",
            misplaces_aligned_arguments: is_pocl && self.is_cpu() && !is_pocl_7,
            miscompiles_short_negation: is_nvidia,
            needs_plain_code: is_oclgrind,
            mishandles_grid_functions: is_pocl && self.is_cpu(),
            mistakes_floats_for_their_source: is_nvidia,
            wastes_work_on_wide_products: is_nvidia,
            aborts_on_assembly: is_pocl && matches!(self.driver_version.as_bytes(), [b'4'..=b'6', b'.', ..]),
            miscompiles_conditional_barriers: is_pocl && self.is_cpu(),
            lets_first_item_choose_for_all: is_pocl && self.is_cpu(),
            hoists_guarded_loads: is_intel_cpu,
            mixes_up_private_arrays: is_intel_cpu || is_nvidia,
            vectorises_items_unless_hinted: is_intel_cpu,
            reorders_floats_in_loops: is_intel_cpu,
            stalls_on_unrolled_exits: is_intel_cpu,
            misfolds_infinity_and_nan: is_pocl && self.is_cpu(),
            folds_count_of_dimensions: is_pocl,
            repeats_loads_after_barriers: is_pocl_7,
            loses_stores_to_inlined_arrays: is_pocl_7,
            misjudges_sign_of_negation: is_intel_cpu,
            misjudges_sign_of_absolute_value: is_nvidia,
            loses_stores_after_late_folds: is_intel_cpu,
            misfolds_float_zeros: self.platform == "rusticl" && self.is_cpu(),
            drops_test_for_nan: is_nvidia,
            merges_two_roundings: self.platform == "rusticl",
            misjoins_widened_bytes: self.platform == "rusticl",
            loses_code_after_nested_exits: self.platform == "rusticl",
            has_inexact_rounding: self.platform == "rusticl" && self.is_cpu(),
            crashes_on_calls_of_atomic_loops: self.platform == "rusticl" && self.is_cpu(),
            inlines_too_late: is_pocl && self.is_cpu(),
            leaves_loops_rolled: is_pocl && self.is_cpu(),
            overlooks_reads_of_whole_structs: self.platform == "rusticl",
            may_choose_uneven_groups: !is_nvidia && self.opencl_version.0 >= 2,
        }
    }
}
