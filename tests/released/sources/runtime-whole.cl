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
#undef old

#define OWNED "quoted"
#define SAMPLES 4
#define TABLE __constant
#define TABLE_IS_CONSTANT 1
#define TEXT x + 1
#define ZOOM 0x1.8p0f

typedef struct Term {
    uchar power;
    float3 at;
} Term;
CLRT_ASSERT(CLRT_OFFSET(Term, power) == 0, "Term.power is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Term, at) == 16, "Term.at is at offset 16 in Rust");
CLRT_ASSERT(sizeof(Term) == 32, "Term has 32 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Term) == 16), "Term is aligned to 16 bytes in Rust");

typedef struct Polynomial {
    Term terms[3];
} Polynomial;
CLRT_ASSERT(CLRT_OFFSET(Polynomial, terms) == 0, "Polynomial.terms is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Polynomial) == 96, "Polynomial has 96 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Polynomial) == 16), "Polynomial is aligned to 16 bytes in Rust");

typedef struct Spare {
    double value;
} Spare;
CLRT_ASSERT(CLRT_OFFSET(Spare, value) == 0, "Spare.value is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Spare) == 8, "Spare has 8 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Spare) == 8), "Spare is aligned to 8 bytes in Rust");
typedef Polynomial P;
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
typedef ushort I;
typedef ushort2 I2;
typedef ushort3 I3;
typedef ushort4 I4;
typedef ushort8 I8;
typedef ushort16 I16;
#define I_BITS 16
#define I_MIN 0
#define I_MAX 65535
#define convert_I convert_ushort
#define convert_I2 convert_ushort2
#define convert_I3 convert_ushort3
#define convert_I4 convert_ushort4
#define convert_I8 convert_ushort8
#define convert_I16 convert_ushort16

typedef float real;
float shape(float x) { return TEXT; }

__kernel void old(__global real* xs) {}
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(real, float)), "real is `float` in Rust");

typedef struct { ulong clrt_words[6]; } clrt_apply_span_list;
__kernel __attribute__((reqd_work_group_size(4, 4, 1))) void clrt_apply(
    Polynomial p,
    __constant Polynomial *table,
    __global float *restrict xs,
    __local int2 *tile,
    __read_only image3d_t from,
    __write_only image2d_t to,
    sampler_t sampler,
    clrt_apply_span_list clrt_spans)
{
    table = (__constant Polynomial *)((__constant char*)table + clrt_spans.clrt_words[0]);
    const ulong table_len = clrt_spans.clrt_words[1]; (void)table_len;
    xs = (__global float *)((__global char*)xs + clrt_spans.clrt_words[2]);
    const ulong xs_len = clrt_spans.clrt_words[3]; (void)xs_len;
    const ulong tile_len = clrt_spans.clrt_words[5]; (void)tile_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
xs[0] = shape(xs[0]);
#pragma clang diagnostic pop
}

typedef struct { __global real* clrt_value; } clrt_old_param0;
CLRT_ASSERT(CLRT_CLANG(__builtin_classify_type((((clrt_old_param0*)0)->clrt_value)) == 5), "parameter `xs` of `old` is a pointer in Rust");
CLRT_ASSERT(sizeof((const volatile __global void*)(((clrt_old_param0*)0)->clrt_value)), "parameter `xs` of `old` is __global in Rust");
CLRT_ASSERT((sizeof(__typeof__(*(((clrt_old_param0*)0)->clrt_value))) == 4 && CLRT_CLANG(__alignof__(__typeof__(*(((clrt_old_param0*)0)->clrt_value))) == 4)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_old_param0*)0)->clrt_value)), float2)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_old_param0*)0)->clrt_value)), float4)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_old_param0*)0)->clrt_value)), float8)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_old_param0*)0)->clrt_value)), float16)), "parameter `xs` of `old` holds `float` in Rust: size 4, alignment 4");
__kernel void old(__global real*);
