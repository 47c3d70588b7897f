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


typedef struct Link {
    __global struct Link *next;
    __global uint *value;
} Link;
CLRT_ASSERT(CLRT_OFFSET(Link, next) == 0, "Link.next is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Link, value) == 8, "Link.value is at offset 8 in Rust");
CLRT_ASSERT(sizeof(Link) == 16, "Link has 16 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Link) == 8), "Link is aligned to 8 bytes in Rust");

typedef struct __attribute__((aligned(8))) { uchar bytes[16]; } clrt_follow_link_bytes;
typedef struct { ulong clrt_words[2]; } clrt_follow_span_list;
__kernel void clrt_follow(
    ulong clrt_address_first,
    clrt_follow_link_bytes clrt_raw_link,
    __global float *__global const *table,
    clrt_follow_span_list clrt_spans)
{
    __global struct Link *first = (__global struct Link *)clrt_address_first;
    union { clrt_follow_link_bytes bytes; Link value; } clrt_both_link = { clrt_raw_link };
    Link link = clrt_both_link.value;
    table = (__global float *__global const *)((__global char*)table + clrt_spans.clrt_words[0]);
    const ulong table_len = clrt_spans.clrt_words[1]; (void)table_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}
