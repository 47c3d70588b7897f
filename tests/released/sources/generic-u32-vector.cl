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

#define N 0
typedef uint I;
typedef uint2 I2;
typedef uint3 I3;
typedef uint4 I4;
typedef uint8 I8;
typedef uint16 I16;
#define I_BITS 32
#define I_MIN 0
#define I_MAX 4294967295
#define convert_I convert_uint
#define convert_I2 convert_uint2
#define convert_I3 convert_uint3
#define convert_I4 convert_uint4
#define convert_I8 convert_uint8
#define convert_I16 convert_uint16
typedef float3 item_t;

typedef struct { ulong clrt_words[4]; } clrt_gather_span_list;
__kernel void clrt_gather(
    __global const uint *indices,
    __global float3 *items,
    clrt_gather_span_list clrt_spans)
{
    indices = (__global const uint *)((__global char*)indices + clrt_spans.clrt_words[0]);
    const ulong indices_len = clrt_spans.clrt_words[1]; (void)indices_len;
    items = (__global float3 *)((__global char*)items + clrt_spans.clrt_words[2]);
    const ulong items_len = clrt_spans.clrt_words[3]; (void)items_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
items[0] = items[indices[N]];
#pragma clang diagnostic pop
}
