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

#define BELOW -68
#define GROUP 32
#define HALF 16
#define IS_WIDE 0
#define RATIO 0x1.0p-1f
#define SPELT a + b

typedef int Mode;
#define MODE_FAST 0
#define MODE_VERY_EXACT -7

__kernel __attribute__((reqd_work_group_size(32, 1, 1))) void clrt_line(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel __attribute__((reqd_work_group_size(8, 2, 1))) void clrt_square(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel __attribute__((reqd_work_group_size(2, 3, 4))) void clrt_renamed(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[2]; } clrt_sometimes_span_list;
__kernel void clrt_sometimes(
    uint count,
    __global uint *out,
    clrt_sometimes_span_list clrt_spans)
{
    out = (__global uint *)((__global char*)out + clrt_spans.clrt_words[0]);
    const ulong out_len = clrt_spans.clrt_words[1]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
out[0] = HALF;
#pragma clang diagnostic pop
}
