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


typedef struct Band_float_2 {
    float3 tint;
    float weights[2];
} Band_float_2;
CLRT_ASSERT(CLRT_OFFSET(Band_float_2, tint) == 0, "Band_float_2.tint is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Band_float_2, weights) == 16, "Band_float_2.weights is at offset 16 in Rust");
CLRT_ASSERT(sizeof(Band_float_2) == 32, "Band_float_2 has 32 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Band_float_2) == 16), "Band_float_2 is aligned to 16 bytes in Rust");

typedef struct Boxed_uchar {
    uchar value;
} Boxed_uchar;
CLRT_ASSERT(CLRT_OFFSET(Boxed_uchar, value) == 0, "Boxed_uchar.value is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Boxed_uchar) == 1, "Boxed_uchar has 1 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Boxed_uchar) == 1), "Boxed_uchar is aligned to 1 bytes in Rust");

typedef struct Boxed_Band_float_2 {
    Band_float_2 value;
} Boxed_Band_float_2;
CLRT_ASSERT(CLRT_OFFSET(Boxed_Band_float_2, value) == 0, "Boxed_Band_float_2.value is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Boxed_Band_float_2) == 32, "Boxed_Band_float_2 has 32 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Boxed_Band_float_2) == 16), "Boxed_Band_float_2 is aligned to 16 bytes in Rust");

typedef struct Boxed_int2_x3 {
    int2 value[3];
} Boxed_int2_x3;
CLRT_ASSERT(CLRT_OFFSET(Boxed_int2_x3, value) == 0, "Boxed_int2_x3.value is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Boxed_int2_x3) == 24, "Boxed_int2_x3 has 24 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Boxed_int2_x3) == 8), "Boxed_int2_x3 is aligned to 8 bytes in Rust");
typedef Band_float_2 Band;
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

typedef struct { ulong clrt_words[2]; } clrt_one_instance_span_list;
__kernel void clrt_one_instance(
    __global const Band_float_2 *bands,
    clrt_one_instance_span_list clrt_spans)
{
    bands = (__global const Band_float_2 *)((__global char*)bands + clrt_spans.clrt_words[0]);
    const ulong bands_len = clrt_spans.clrt_words[1]; (void)bands_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct { ulong clrt_words[2]; } clrt_several_instances_span_list;
__kernel void clrt_several_instances(
    Boxed_uchar a,
    Boxed_Band_float_2 b,
    __global const Boxed_int2_x3 *c,
    clrt_several_instances_span_list clrt_spans)
{
    c = (__global const Boxed_int2_x3 *)((__global char*)c + clrt_spans.clrt_words[0]);
    const ulong c_len = clrt_spans.clrt_words[1]; (void)c_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}
