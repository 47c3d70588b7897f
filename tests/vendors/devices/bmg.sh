# Intel's Arc B580, with the compiler of Debian's unstable release.
COMPILER=intel_new
CL_PLATFORM_NAME='Intel(R) OpenCL Graphics'
CL_DEVICE_VENDOR_ID=0x8086
CL_DEVICE_VERSION='OpenCL 3.0 NEO'
CL_DEVICE_EXTENSIONS='cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_fp64 cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_ballot
    cl_intel_subgroups cl_intel_required_subgroup_size cl_intel_unified_shared_memory'
CL_DEVICE_MAX_WORK_GROUP_SIZE=1024
CL_DEVICE_LOCAL_MEM_SIZE=131072
FENCE_FOR_DEVICE=fence.ugm.invalidate.gpu
