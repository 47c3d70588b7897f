# NVIDIA's GTX 750, the oldest kind of card that the assembler knows.
COMPILER=nvidia
CL_PLATFORM_NAME='NVIDIA CUDA'
CL_DEVICE_VENDOR_ID=0x10de
CL_DEVICE_VERSION='OpenCL 3.0 CUDA'
CL_DEVICE_EXTENSIONS='cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_fp64 cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_nv_device_attribute_query'
CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV=5
CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV=0
CL_DEVICE_MAX_WORK_GROUP_SIZE=1024
CL_DEVICE_LOCAL_MEM_SIZE=49152
CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE=65536
