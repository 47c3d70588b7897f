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

#define FALLBACK -7
#define FAST 1
#define FORMULA x + \
1
#define LIMIT 9
#define MODE -7
#define SCALE 0x1.0p-2f
#define TABLE __constant
#define TABLE_IS_CONSTANT 1
#define TRACED 1
#define tileSize 16

typedef int Mode;
#define MODE_FAST 0
#define MODE_VERY_EXACT -7

float helper(float x) {
    return -x; // é
}

typedef struct { ulong clrt_words[4]; } clrt_apply_span_list;
__kernel void clrt_apply(
    __constant float *xs,
    __global float *out,
    clrt_apply_span_list clrt_spans)
{
    xs = (__constant float *)((__constant char*)xs + clrt_spans.clrt_words[0]);
    const ulong xs_len = clrt_spans.clrt_words[1]; (void)xs_len;
    out = (__global float *)((__global char*)out + clrt_spans.clrt_words[2]);
    const ulong out_len = clrt_spans.clrt_words[3]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
float x = xs[0]; out[0] = helper(FORMULA);
#pragma clang diagnostic pop
}
