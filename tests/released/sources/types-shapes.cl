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
typedef struct __attribute__((aligned(8))) { ushort s[4]; } clrt_half4;


typedef ulong shade_t;
#define SHADE_T_DARK 0
#define SHADE_T_HTML_WHITE 18446744073709551615UL

typedef short Slope;
#define SLOPE_DOWN -1
#define SLOPE_LEVEL 0

typedef struct padded_t {
    uchar byte;
    float3 position;
    uint is_local;
    shade_t shade;
    Slope slopes[3][2];
} padded_t;
CLRT_ASSERT(CLRT_OFFSET(padded_t, byte) == 0, "padded_t.byte is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(padded_t, position) == 16, "padded_t.position is at offset 16 in Rust");
CLRT_ASSERT(CLRT_OFFSET(padded_t, is_local) == 32, "padded_t.is_local is at offset 32 in Rust");
CLRT_ASSERT(CLRT_OFFSET(padded_t, shade) == 40, "padded_t.shade is at offset 40 in Rust");
CLRT_ASSERT(CLRT_OFFSET(padded_t, slopes) == 48, "padded_t.slopes is at offset 48 in Rust");
CLRT_ASSERT(sizeof(padded_t) == 64, "padded_t has 64 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(padded_t) == 16), "padded_t is aligned to 16 bytes in Rust");

typedef struct Tuple {
    ushort _0;
    padded_t _1;
} Tuple;
CLRT_ASSERT(CLRT_OFFSET(Tuple, _0) == 0, "Tuple._0 is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Tuple, _1) == 16, "Tuple._1 is at offset 16 in Rust");
CLRT_ASSERT(sizeof(Tuple) == 80, "Tuple has 80 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Tuple) == 16), "Tuple is aligned to 16 bytes in Rust");

typedef union Bits {
    ulong whole;
    uchar bytes[8];
    float2 pair;
} Bits;
CLRT_ASSERT(CLRT_OFFSET(Bits, whole) == 0, "Bits.whole is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Bits, bytes) == 0, "Bits.bytes is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Bits, pair) == 0, "Bits.pair is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Bits) == 8, "Bits has 8 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Bits) == 8), "Bits is aligned to 8 bytes in Rust");

typedef struct __attribute__((aligned(128))) Aligned {
    Bits bits;
} Aligned;
CLRT_ASSERT(CLRT_OFFSET(Aligned, bits) == 0, "Aligned.bits is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Aligned) == 128, "Aligned has 128 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Aligned) == 128), "Aligned is aligned to 128 bytes in Rust");

typedef struct Halves {
    ushort scalar;
    clrt_half4 vector;
} Halves;
CLRT_ASSERT(CLRT_OFFSET(Halves, scalar) == 0, "Halves.scalar is at offset 0 in Rust");
CLRT_ASSERT(CLRT_OFFSET(Halves, vector) == 8, "Halves.vector is at offset 8 in Rust");
CLRT_ASSERT(sizeof(Halves) == 16, "Halves has 16 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Halves) == 8), "Halves is aligned to 8 bytes in Rust");

typedef struct { ulong clrt_words[6]; } clrt_in_memory_span_list;
__kernel void clrt_in_memory(
    __global const Tuple *tuples,
    __global Aligned *aligned,
    __global const Halves *halves,
    clrt_in_memory_span_list clrt_spans)
{
    tuples = (__global const Tuple *)((__global char*)tuples + clrt_spans.clrt_words[0]);
    const ulong tuples_len = clrt_spans.clrt_words[1]; (void)tuples_len;
    aligned = (__global Aligned *)((__global char*)aligned + clrt_spans.clrt_words[2]);
    const ulong aligned_len = clrt_spans.clrt_words[3]; (void)aligned_len;
    halves = (__global const Halves *)((__global char*)halves + clrt_spans.clrt_words[4]);
    const ulong halves_len = clrt_spans.clrt_words[5]; (void)halves_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}

typedef struct __attribute__((aligned(8))) { uchar bytes[8]; } clrt_by_value_bits_bytes;
typedef struct __attribute__((aligned(128))) { uchar bytes[128]; } clrt_by_value_aligned_bytes;
__kernel void clrt_by_value(
    Tuple tuple,
    clrt_by_value_bits_bytes clrt_raw_bits,
    clrt_by_value_aligned_bytes clrt_raw_aligned,
    Halves halves,
    shade_t shade)
{
    union { clrt_by_value_bits_bytes bytes; Bits value; } clrt_both_bits = { clrt_raw_bits };
    Bits bits = clrt_both_bits.value;
    union { clrt_by_value_aligned_bytes bytes; Aligned value; } clrt_both_aligned = { clrt_raw_aligned };
    Aligned aligned = clrt_both_aligned.value;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

#pragma clang diagnostic pop
}
