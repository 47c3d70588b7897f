# AMD's Radeon RX 7900, whose sub-groups have 32 lanes.
COMPILER=amd
CL_PLATFORM_NAME='AMD Accelerated Parallel Processing'
CL_DEVICE_VENDOR_ID=0x1002
CL_DEVICE_VERSION='OpenCL 2.0'
CL_DEVICE_EXTENSIONS='cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_fp64 cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_subgroups cl_amd_device_attribute_query'
CL_DEVICE_MAX_WORK_GROUP_SIZE=256
CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD=1024
CL_DEVICE_WAVEFRONT_WIDTH_AMD=32
CL_DEVICE_LOCAL_MEM_SIZE=65536
