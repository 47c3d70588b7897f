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

#define N 1
typedef long I;
typedef long2 I2;
typedef long3 I3;
typedef long4 I4;
typedef long8 I8;
typedef long16 I16;
#define I_BITS 64
#define I_MIN (-9223372036854775807-1)
#define I_MAX 9223372036854775807
#define convert_I convert_long
#define convert_I2 convert_long2
#define convert_I3 convert_long3
#define convert_I4 convert_long4
#define convert_I8 convert_long8
#define convert_I16 convert_long16
typedef ushort item_t[5];

typedef struct { ulong clrt_words[4]; } clrt_gather_span_list;
__kernel void clrt_gather(
    __global const long *indices,
    __global ushort (*items)[5],
    clrt_gather_span_list clrt_spans)
{
    indices = (__global const long *)((__global char*)indices + clrt_spans.clrt_words[0]);
    const ulong indices_len = clrt_spans.clrt_words[1]; (void)indices_len;
    items = (__global ushort (*)[5])((__global char*)items + clrt_spans.clrt_words[2]);
    const ulong items_len = clrt_spans.clrt_words[3]; (void)items_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
items[0] = items[indices[N]];
#pragma clang diagnostic pop
}
