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

#define N 3

typedef struct Pair {
    uchar first;
    float second;
} Pair;
CLRT_ASSERT(CLRT_OFFSET(Pair, first) == 0, "Pair.first is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Pair, second) == 4, "Pair.second is at offset 4 in Rust");
CLRT_ASSERT(sizeof(Pair) == 8, "Pair has 8 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Pair) == 4), "Pair is aligned to 4 bytes in Rust");
typedef char I;
typedef char2 I2;
typedef char3 I3;
typedef char4 I4;
typedef char8 I8;
typedef char16 I16;
#define I_BITS 8
#define I_MIN -128
#define I_MAX 127
#define convert_I convert_char
#define convert_I2 convert_char2
#define convert_I3 convert_char3
#define convert_I4 convert_char4
#define convert_I8 convert_char8
#define convert_I16 convert_char16
typedef Pair item_t;

typedef struct { ulong clrt_words[4]; } clrt_gather_span_list;
__kernel void clrt_gather(
    __global const char *indices,
    __global Pair *items,
    clrt_gather_span_list clrt_spans)
{
    indices = (__global const char *)((__global char*)indices + clrt_spans.clrt_words[0]);
    const ulong indices_len = clrt_spans.clrt_words[1]; (void)indices_len;
    items = (__global Pair *)((__global char*)items + clrt_spans.clrt_words[2]);
    const ulong items_len = clrt_spans.clrt_words[3]; (void)items_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
items[0] = items[indices[N]];
#pragma clang diagnostic pop
}
