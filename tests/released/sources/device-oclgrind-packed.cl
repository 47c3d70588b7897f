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
#define DEVICE_IS_CPU 1
#define DEVICE_IS_GPU 0
#define DEVICE_IS_AMD 0
#define DEVICE_IS_APPLE 0
#define DEVICE_IS_ARM 0
#define DEVICE_IS_INTEL 0
#define DEVICE_IS_NVIDIA 0
#define DEVICE_IS_OCLGRIND 1
#define DEVICE_IS_POCL 0
#define DEVICE_IS_QUALCOMM 0


typedef struct __attribute__((packed)) Packed {
    uchar byte;
    uint word;
    double2 pair;
} Packed;
CLRT_ASSERT(CLRT_OFFSET(Packed, byte) == 0, "Packed.byte is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Packed, word) == 1, "Packed.word is at offset 1 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Packed, pair) == 5, "Packed.pair is at offset 5 in Rust");
CLRT_ASSERT(sizeof(Packed) == 21, "Packed has 21 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Packed) == 1), "Packed is aligned to 1 bytes in Rust");

typedef struct __attribute__((packed)) PackedToTwo {
    uchar byte;
    uint word __attribute__((aligned(2)));
} PackedToTwo;
CLRT_ASSERT(CLRT_OFFSET(PackedToTwo, byte) == 0, "PackedToTwo.byte is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(PackedToTwo, word) == 2, "PackedToTwo.word is at offset 2 in Rust");
CLRT_ASSERT(sizeof(PackedToTwo) == 6, "PackedToTwo has 6 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(PackedToTwo) == 2), "PackedToTwo is aligned to 2 bytes in Rust");

typedef struct { ulong clrt_words[4]; } clrt_in_memory_span_list;
__kernel void clrt_in_memory(
    __global const Packed *tight,
    __global PackedToTwo *looser,
    clrt_in_memory_span_list clrt_spans)
{
    tight = (__global const Packed *)((__global char*)tight + clrt_spans.clrt_words[0]);
    const ulong tight_len = clrt_spans.clrt_words[1]; (void)tight_len;
    looser = (__global PackedToTwo *)((__global char*)looser + clrt_spans.clrt_words[2]);
    const ulong looser_len = clrt_spans.clrt_words[3]; (void)looser_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

__kernel void clrt_by_value(
    Packed tight,
    PackedToTwo looser)
{
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}
