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

#define ENDLESS INFINITY
#define NEGATIVE_ZERO (-0.0f)
#define NOT_A_NUMBER as_float(0x7fc00001U)
#define SINGLE (-0x1.a224p-133f)
#define TENTH 0x1.99999ap-4f
#define WIDE 0x0.0000000000001p-1022
#define WIDE_ENDLESS (-((double)INFINITY))
#define WIDE_NOT_A_NUMBER as_double(0x7ff8000000000001UL)
typedef float R;
typedef float2 R2;
typedef float3 R3;
typedef float4 R4;
typedef float8 R8;
typedef float16 R16;
#define R_BITS 32
#define R_LIT(x) ((float)(x))
#define R_EPSILON FLT_EPSILON
#define R_MAX FLT_MAX
#define convert_R convert_float
#define convert_R2 convert_float2
#define convert_R3 convert_float3
#define convert_R4 convert_float4
#define convert_R8 convert_float8
#define convert_R16 convert_float16

typedef struct { ulong clrt_words[2]; } clrt_store_span_list;
__kernel void clrt_store(
    float factor,
    __global float *out,
    clrt_store_span_list clrt_spans)
{
    out = (__global float *)((__global char*)out + clrt_spans.clrt_words[0]);
    const ulong out_len = clrt_spans.clrt_words[1]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
out[0] = TENTH * factor * R_LIT(2);
#pragma clang diagnostic pop
}
