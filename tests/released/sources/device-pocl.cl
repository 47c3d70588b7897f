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
#define DEVICE_IS_OCLGRIND 0
#define DEVICE_IS_POCL 1
#define DEVICE_IS_QUALCOMM 0
#undef step
typedef struct __attribute__((aligned(4))) { ushort s[2]; } clrt_half2;

#define GROUP 64

__kernel void step(__global float* values) {}

typedef struct { ulong clrt_words[4]; } clrt_scale_span_list;
__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void clrt_scale(
    float factor,
    __global const clrt_half2 *halves,
    __global float *values,
    clrt_scale_span_list clrt_spans)
{
    halves = (__global const clrt_half2 *)((__global char*)halves + clrt_spans.clrt_words[0]);
    const ulong halves_len = clrt_spans.clrt_words[1]; (void)halves_len;
    values = (__global float *)((__global char*)values + clrt_spans.clrt_words[2]);
    const ulong values_len = clrt_spans.clrt_words[3]; (void)values_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
size_t i = get_global_id(0); if (i < values_len) values[i] *= factor;
#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[2]; } clrt_any_group_span_list;
__kernel void clrt_any_group(
    __local float *tile,
    clrt_any_group_span_list clrt_spans)
{
    const ulong tile_len = clrt_spans.clrt_words[1]; (void)tile_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
barrier(CLK_LOCAL_MEM_FENCE);
#pragma clang diagnostic pop
}

__kernel void step(__global float *);
