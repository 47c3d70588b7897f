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

#define BYTE 255
#define COUNT 4294967295
#define HIGHEST 18446744073709551615UL
#define LOWEST (-9223372036854775807-1)
#define SIDE 65536
#define SIGNED -2147483648
#define SIZE 0
#define SMALL -300
#define STRIDE -1
#define TINY -128
#define WORD 65535

typedef struct { ulong clrt_words[2]; } clrt_store_span_list;
__kernel void clrt_store(
    __global ulong *out,
    clrt_store_span_list clrt_spans)
{
    out = (__global ulong *)((__global char*)out + clrt_spans.clrt_words[0]);
    const ulong out_len = clrt_spans.clrt_words[1]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
out[0] = SIDE;
#pragma clang diagnostic pop
}
