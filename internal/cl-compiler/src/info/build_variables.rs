//! The environment variables through which each driver lets a user change what a build gives.
//!
//! Each entry is the start of a name. Variables that only log, or only affect how a kernel is run, are left
//! out: setting one of these makes the cache compile again.

pub(super) const POCL: &[&str] = &[
    "POCL_BITCODE_FINALIZER",
    "POCL_CUDA_GPU_ARCH",
    "POCL_EXTRA_BUILD_FLAGS",
    "POCL_FORCE_PARALLEL_OUTER_LOOP",
    "POCL_FULL_REPLICATION_THRESHOLD",
    "POCL_IGNORE_CL_STD",
    "POCL_KERNELLIB_NAME",
    "POCL_LLVM_ALWAYS_INLINE",
    "POCL_LLVM_CPU_NAME",
    "POCL_PREGION_VALUE_REMAT",
    "POCL_VECTORIZER_FORCE_VECTOR_WIDTH",
    "POCL_VECTORIZER_PREFER_VECTOR_WIDTH",
    "POCL_WILOOPS_MAX_UNROLL_COUNT",
    "POCL_WORK_GROUP_METHOD",
    "POCL_WORK_GROUP_SPECIALIZATION",
];

/// Those of the CPU runtime, then those of the GPU driver and its compiler.
pub(super) const INTEL: &[&str] = &[
    "CL_CONFIG_CPU_EXPENSIVE_MEM_OPT",
    "CL_CONFIG_CPU_O",
    "CL_CONFIG_CPU_REQD_SUB_GROUP_SIZE",
    "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR",
    "CL_CONFIG_CPU_STREAMING_ALWAYS",
    "CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION",
    "CL_CONFIG_CPU_TARGET_ARCH",
    "CL_CONFIG_CPU_VECTORIZER_",
    "CL_CONFIG_LLVM_OPTIONS",
    "CL_CONFIG_REPLACE_IR_",
    "CL_CONFIG_USE_FAST_RELAXED_MATH",
    "CL_CONFIG_USE_VECTORIZER",
    "IGC_",
    "InjectApiBuildOptions",
    "InjectInternalBuildOptions",
    "OverrideDefaultFP64Settings",
];

pub(super) const AMD: &[&str] =
    &["AMD_OCL_BUILD_OPTIONS", "AMD_OCL_LINK_OPTIONS", "GPU_ENABLE_WAVE32_MODE", "GPU_ENABLE_WGP_MODE"];

pub(super) const OCLGRIND: &[&str] = &["OCLGRIND_BUILD_OPTIONS", "OCLGRIND_INTERACTIVE"];

/// Rusticl and clvk, which have no `Vendor` of their own.
pub(super) const OTHER: &[&str] = &["CLVK_CLSPV_", "RUSTICL_FEATURES"];
