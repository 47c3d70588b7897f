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
#undef weigh
#undef Gather
#undef paint
#undef nothing

#define PRECISION 64
#define WEIGHTED 1

#if PRECISION == 64
typedef double real;
typedef double2 realV;
#else
typedef float real;
typedef float2 realV;
#endif
typedef uint count_t;
typedef struct { int id; float4 position; float history[2]; } body_t;
struct sample { uchar level; body_t body; };

__kernel void weigh(const __global realV* in, __global body_t* bodies
#ifdef WEIGHTED
    , real weight
#endif
) {}

__kernel __attribute__((reqd_work_group_size(8, 2, 1)))
void Gather(__constant uint* table, __global void* raw, __local float* tile, struct sample sample, count_t count) {}

__kernel void paint(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {}

__kernel void nothing() {}

CLRT_ASSERT(CLRT_OFFSET(body_t, id) == 0, "body_t.id is at offset 0 in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(__typeof__(((body_t*)0)->id), int)), "body_t.id is `int` in Rust");
CLRT_ASSERT(CLRT_OFFSET(body_t, position) == 16, "body_t.position is at offset 16 in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(__typeof__(((body_t*)0)->position), float4)), "body_t.position is `float4` in Rust");
CLRT_ASSERT(CLRT_OFFSET(body_t, history) == 32, "body_t.history is at offset 32 in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(__typeof__(((body_t*)0)->history), float [2])), "body_t.history is `float[2]` in Rust");
CLRT_ASSERT(sizeof(body_t) == 48, "body_t has 48 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(body_t) == 16), "body_t is aligned to 16 bytes in Rust");

CLRT_ASSERT(CLRT_OFFSET(struct sample, level) == 0, "struct sample.level is at offset 0 in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(__typeof__(((struct sample*)0)->level), uchar)), "struct sample.level is `uchar` in Rust");
CLRT_ASSERT(CLRT_OFFSET(struct sample, body) == 16, "struct sample.body is at offset 16 in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(__typeof__(((struct sample*)0)->body), body_t)), "struct sample.body is `body_t` in Rust");
CLRT_ASSERT(sizeof(struct sample) == 64, "struct sample has 64 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(struct sample) == 16), "struct sample is aligned to 16 bytes in Rust");

typedef struct Orbit {
    body_t body;
    float period;
} Orbit;
CLRT_ASSERT(CLRT_OFFSET(Orbit, body) == 0, "Orbit.body is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Orbit, period) == 48, "Orbit.period is at offset 48 in Rust");
CLRT_ASSERT(sizeof(Orbit) == 64, "Orbit has 64 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Orbit) == 16), "Orbit is aligned to 16 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__builtin_types_compatible_p(real, double)), "real is `double` in Rust");

typedef struct { const __global realV* clrt_value; } clrt_weigh_param0;
CLRT_ASSERT(CLRT_CLANG(__builtin_classify_type((((clrt_weigh_param0*)0)->clrt_value)) == 5), "parameter `input` of `weigh` is a pointer in Rust");
CLRT_ASSERT(sizeof((const volatile __global void*)(((clrt_weigh_param0*)0)->clrt_value)), "parameter `input` of `weigh` is __global in Rust");
CLRT_ASSERT((sizeof(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value))) == 8 && CLRT_CLANG(__alignof__(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value))) == 8)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value)), double2)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value)), double4)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value)), double8)) || CLRT_CLANG(__builtin_types_compatible_p(__typeof__(*(((clrt_weigh_param0*)0)->clrt_value)), double16)), "parameter `input` of `weigh` holds `double` in Rust: size 8, alignment 8");
__kernel void weigh(const __global realV*, __global body_t *, double);

typedef struct { __global void* clrt_value; } clrt_Gather_param1;
CLRT_ASSERT(CLRT_CLANG(__builtin_classify_type((((clrt_Gather_param1*)0)->clrt_value)) == 5), "parameter `raw` of `Gather` is a pointer in Rust");
CLRT_ASSERT(sizeof((const volatile __global void*)(((clrt_Gather_param1*)0)->clrt_value)), "parameter `raw` of `Gather` is __global in Rust");
typedef struct { count_t clrt_value; } clrt_Gather_param4;
CLRT_ASSERT(CLRT_CLANG(__builtin_classify_type((((clrt_Gather_param4*)0)->clrt_value)) != 5), "parameter `count` of `Gather` is a value in Rust");
CLRT_ASSERT((sizeof(__typeof__((((clrt_Gather_param4*)0)->clrt_value))) == 4 && CLRT_CLANG(__alignof__(__typeof__((((clrt_Gather_param4*)0)->clrt_value))) == 4)), "parameter `count` of `Gather` holds `uint` in Rust: size 4, alignment 4");
__kernel void Gather(__constant uint *, __global void*, __local float *, struct sample, count_t);

__kernel void paint(__read_only image2d_t, sampler_t, __write_only image2d_t);

__kernel void nothing(void);

typedef struct { ulong clrt_words[2]; } clrt_generated_span_list;
__kernel void clrt_generated(
    __global Orbit *orbits,
    clrt_generated_span_list clrt_spans)
{
    orbits = (__global Orbit *)((__global char*)orbits + clrt_spans.clrt_words[0]);
    const ulong orbits_len = clrt_spans.clrt_words[1]; (void)orbits_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"
orbits[0].period = orbits[0].body.id;
#pragma clang diagnostic pop
}
