#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#ifdef __clang__
#define CLRT_ASSERT(condition, message) _Static_assert(condition, message)
#define CLRT_OFFSET(type, field) __builtin_offsetof(type, field)
#define CLRT_CLANG(condition) (condition)
#else
#define CLRT_PASTE(a, b) a##b
#define CLRT_NAME(line) CLRT_PASTE(clrt_assertion_, line)
#define CLRT_ASSERT(condition, message) typedef char CLRT_NAME(__LINE__)[(condition) ? 1 : -1]
#define CLRT_OFFSET(type, field) ((size_t)&((type*)0)->field)
#define CLRT_CLANG(condition) 1
#endif
#define DEVICE_IS_CPU 0
#define DEVICE_IS_GPU 1
#define DEVICE_IS_AMD 0
#define DEVICE_IS_APPLE 0
#define DEVICE_IS_ARM 0
#define DEVICE_IS_INTEL 0
#define DEVICE_IS_NVIDIA 0
#define DEVICE_IS_OCLGRIND 0
#define DEVICE_IS_POCL 0
#define DEVICE_IS_QUALCOMM 0


typedef uchar Side;
#define SIDE_LEFT 0
#define SIDE_RIGHT 1

__kernel void clrt_signed_scalars(
    char a,
    short b,
    int c,
    long d)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_unsigned_scalars(
    uchar a,
    ushort b,
    uint c,
    ulong d)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_reals(
    float a,
    double b)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_vectors(
    char2 a,
    float3 b,
    uint4 c,
    short8 d,
    double16 e)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_choices(
    Side side,
    Side tag,
    uint is_local)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_step(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

            // A comment, with é.
            #if DEVICE_IS_GPU
            printf("%d\n", 1);
            #endif
            
#pragma clang diagnostic pop
}
