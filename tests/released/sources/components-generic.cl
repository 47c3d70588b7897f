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


typedef struct Gain_float {
    float factor;
} Gain_float;
CLRT_ASSERT(CLRT_OFFSET(Gain_float, factor) == 0, "Gain_float.factor is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Gain_float) == 4, "Gain_float has 4 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Gain_float) == 4), "Gain_float is aligned to 4 bytes in Rust");

typedef struct Gain_double {
    double factor;
} Gain_double;
CLRT_ASSERT(CLRT_OFFSET(Gain_double, factor) == 0, "Gain_double.factor is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Gain_double) == 8, "Gain_double has 8 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Gain_double) == 8), "Gain_double is aligned to 8 bytes in Rust");

typedef float clrt_Gain_float_R;
typedef float2 clrt_Gain_float_R2;
typedef float3 clrt_Gain_float_R3;
typedef float4 clrt_Gain_float_R4;
typedef float8 clrt_Gain_float_R8;
typedef float16 clrt_Gain_float_R16;
#pragma push_macro("Self")
#undef Self
#define Self Gain_float
#pragma push_macro("SELF")
#undef SELF
#define SELF(name) Gain_float_##name
#pragma push_macro("R")
#undef R
#define R clrt_Gain_float_R
#pragma push_macro("R2")
#undef R2
#define R2 clrt_Gain_float_R2
#pragma push_macro("R3")
#undef R3
#define R3 clrt_Gain_float_R3
#pragma push_macro("R4")
#undef R4
#define R4 clrt_Gain_float_R4
#pragma push_macro("R8")
#undef R8
#define R8 clrt_Gain_float_R8
#pragma push_macro("R16")
#undef R16
#define R16 clrt_Gain_float_R16
#pragma push_macro("R_BITS")
#undef R_BITS
#define R_BITS 32
#pragma push_macro("R_LIT")
#undef R_LIT
#define R_LIT(x) ((float)(x))
#pragma push_macro("R_EPSILON")
#undef R_EPSILON
#define R_EPSILON FLT_EPSILON
#pragma push_macro("R_MAX")
#undef R_MAX
#define R_MAX FLT_MAX
#pragma push_macro("convert_R")
#undef convert_R
#define convert_R convert_float
#pragma push_macro("convert_R2")
#undef convert_R2
#define convert_R2 convert_float2
#pragma push_macro("convert_R3")
#undef convert_R3
#define convert_R3 convert_float3
#pragma push_macro("convert_R4")
#undef convert_R4
#define convert_R4 convert_float4
#pragma push_macro("convert_R8")
#undef convert_R8
#define convert_R8 convert_float8
#pragma push_macro("convert_R16")
#undef convert_R16
#define convert_R16 convert_float16
R SELF(apply)(Self gain, R x) { return gain.factor * x; }
#pragma pop_macro("Self")
#pragma pop_macro("SELF")
#pragma pop_macro("R")
#pragma pop_macro("R2")
#pragma pop_macro("R3")
#pragma pop_macro("R4")
#pragma pop_macro("R8")
#pragma pop_macro("R16")
#pragma pop_macro("R_BITS")
#pragma pop_macro("R_LIT")
#pragma pop_macro("R_EPSILON")
#pragma pop_macro("R_MAX")
#pragma pop_macro("convert_R")
#pragma pop_macro("convert_R2")
#pragma pop_macro("convert_R3")
#pragma pop_macro("convert_R4")
#pragma pop_macro("convert_R8")
#pragma pop_macro("convert_R16")
#define First_apply Gain_float_apply

typedef double clrt_Gain_double_R;
typedef double2 clrt_Gain_double_R2;
typedef double3 clrt_Gain_double_R3;
typedef double4 clrt_Gain_double_R4;
typedef double8 clrt_Gain_double_R8;
typedef double16 clrt_Gain_double_R16;
#pragma push_macro("Self")
#undef Self
#define Self Gain_double
#pragma push_macro("SELF")
#undef SELF
#define SELF(name) Gain_double_##name
#pragma push_macro("R")
#undef R
#define R clrt_Gain_double_R
#pragma push_macro("R2")
#undef R2
#define R2 clrt_Gain_double_R2
#pragma push_macro("R3")
#undef R3
#define R3 clrt_Gain_double_R3
#pragma push_macro("R4")
#undef R4
#define R4 clrt_Gain_double_R4
#pragma push_macro("R8")
#undef R8
#define R8 clrt_Gain_double_R8
#pragma push_macro("R16")
#undef R16
#define R16 clrt_Gain_double_R16
#pragma push_macro("R_BITS")
#undef R_BITS
#define R_BITS 64
#pragma push_macro("R_LIT")
#undef R_LIT
#define R_LIT(x) ((double)(x))
#pragma push_macro("R_EPSILON")
#undef R_EPSILON
#define R_EPSILON DBL_EPSILON
#pragma push_macro("R_MAX")
#undef R_MAX
#define R_MAX DBL_MAX
#pragma push_macro("convert_R")
#undef convert_R
#define convert_R convert_double
#pragma push_macro("convert_R2")
#undef convert_R2
#define convert_R2 convert_double2
#pragma push_macro("convert_R3")
#undef convert_R3
#define convert_R3 convert_double3
#pragma push_macro("convert_R4")
#undef convert_R4
#define convert_R4 convert_double4
#pragma push_macro("convert_R8")
#undef convert_R8
#define convert_R8 convert_double8
#pragma push_macro("convert_R16")
#undef convert_R16
#define convert_R16 convert_double16
R SELF(apply)(Self gain, R x) { return gain.factor * x; }
#pragma pop_macro("Self")
#pragma pop_macro("SELF")
#pragma pop_macro("R")
#pragma pop_macro("R2")
#pragma pop_macro("R3")
#pragma pop_macro("R4")
#pragma pop_macro("R8")
#pragma pop_macro("R16")
#pragma pop_macro("R_BITS")
#pragma pop_macro("R_LIT")
#pragma pop_macro("R_EPSILON")
#pragma pop_macro("R_MAX")
#pragma pop_macro("convert_R")
#pragma pop_macro("convert_R2")
#pragma pop_macro("convert_R3")
#pragma pop_macro("convert_R4")
#pragma pop_macro("convert_R8")
#pragma pop_macro("convert_R16")
#define Second_apply Gain_double_apply
typedef Gain_float First;
typedef Gain_double Second;

typedef struct { ulong clrt_words[2]; } clrt_run_span_list;
__kernel void clrt_run(
    Gain_float first,
    Gain_double second,
    __global float *xs,
    clrt_run_span_list clrt_spans)
{
    xs = (__global float *)((__global char*)xs + clrt_spans.clrt_words[0]);
    const ulong xs_len = clrt_spans.clrt_words[1]; (void)xs_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
xs[0] = Second_apply(second, First_apply(first, xs[0]));
#pragma clang diagnostic pop
}
