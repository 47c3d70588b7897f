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

#define BELOW -36
#define EXTRA 4096
#define GROUP 64
#define HALF 32
#define IS_WIDE 1
#define RATIO 0x1.0p-1f
#define SPELT a + b

typedef int Mode;
#define MODE_FAST 0
#define MODE_VERY_EXACT -7

typedef struct Pair {
    uchar first;
    float second;
} Pair;
CLRT_ASSERT(CLRT_OFFSET(Pair, first) == 0, "Pair.first is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Pair, second) == 4, "Pair.second is at offset 4 in Rust");
CLRT_ASSERT(sizeof(Pair) == 8, "Pair has 8 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Pair) == 4), "Pair is aligned to 4 bytes in Rust");

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void clrt_line(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel __attribute__((reqd_work_group_size(16, 2, 1))) void clrt_square(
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

__kernel void clrt_wide_only(
    void)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[4]; } clrt_sometimes_span_list;
__kernel void clrt_sometimes(
    __global const uint *extra,
    __global uint *out,
    clrt_sometimes_span_list clrt_spans)
{
    extra = (__global const uint *)((__global char*)extra + clrt_spans.clrt_words[0]);
    const ulong extra_len = clrt_spans.clrt_words[1]; (void)extra_len;
    out = (__global uint *)((__global char*)out + clrt_spans.clrt_words[2]);
    const ulong out_len = clrt_spans.clrt_words[3]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
out[0] = HALF;
#pragma clang diagnostic pop
}
