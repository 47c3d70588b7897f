#pragma OPENCL EXTENSION cl_khr_fp16 : enable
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


typedef uchar Side;
#define SIDE_LEFT 0
#define SIDE_RIGHT 1

typedef struct { ulong clrt_words[4]; } clrt_plain_span_list;
__kernel void clrt_plain(
    __global const float *input,
    __global int4 *output,
    clrt_plain_span_list clrt_spans)
{
    input = (__global const float *)((__global char*)input + clrt_spans.clrt_words[0]);
    const ulong input_len = clrt_spans.clrt_words[1]; (void)input_len;
    output = (__global int4 *)((__global char*)output + clrt_spans.clrt_words[2]);
    const ulong output_len = clrt_spans.clrt_words[3]; (void)output_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
if (output_len > 0) output[0] = input_len;
#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[6]; } clrt_spaces_span_list;
__kernel void clrt_spaces(
    __constant uchar *table,
    __local float3 *tile,
    uint count,
    __local ulong *more,
    clrt_spaces_span_list clrt_spans)
{
    table = (__constant uchar *)((__constant char*)table + clrt_spans.clrt_words[0]);
    const ulong table_len = clrt_spans.clrt_words[1]; (void)table_len;
    const ulong tile_len = clrt_spans.clrt_words[3]; (void)tile_len;
    const ulong more_len = clrt_spans.clrt_words[5]; (void)more_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[4]; } clrt_restricted_span_list;
__kernel void clrt_restricted(
    __global const uint *restrict input,
    __global uint *restrict result,
    clrt_restricted_span_list clrt_spans)
{
    input = (__global const uint *)((__global char*)input + clrt_spans.clrt_words[0]);
    const ulong input_len = clrt_spans.clrt_words[1]; (void)input_len;
    result = (__global uint *)((__global char*)result + clrt_spans.clrt_words[2]);
    const ulong result_len = clrt_spans.clrt_words[3]; (void)result_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[4]; } clrt_arrays_span_list;
__kernel void clrt_arrays(
    __global const float (*rows)[3],
    __global Side (*grids)[4][2],
    clrt_arrays_span_list clrt_spans)
{
    rows = (__global const float (*)[3])((__global char*)rows + clrt_spans.clrt_words[0]);
    const ulong rows_len = clrt_spans.clrt_words[1]; (void)rows_len;
    grids = (__global Side (*)[4][2])((__global char*)grids + clrt_spans.clrt_words[2]);
    const ulong grids_len = clrt_spans.clrt_words[3]; (void)grids_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[6]; } clrt_halves_span_list;
__kernel void clrt_halves(
    __global const half *scalars,
    __global half4 *vectors,
    __global const half3 *odd,
    half8 by_value,
    clrt_halves_span_list clrt_spans)
{
    scalars = (__global const half *)((__global char*)scalars + clrt_spans.clrt_words[0]);
    const ulong scalars_len = clrt_spans.clrt_words[1]; (void)scalars_len;
    vectors = (__global half4 *)((__global char*)vectors + clrt_spans.clrt_words[2]);
    const ulong vectors_len = clrt_spans.clrt_words[3]; (void)vectors_len;
    odd = (__global const half3 *)((__global char*)odd + clrt_spans.clrt_words[4]);
    const ulong odd_len = clrt_spans.clrt_words[5]; (void)odd_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}
