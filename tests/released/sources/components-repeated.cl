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

#define OFFSET_ON_GPU 1

typedef struct Offset {
    float amount;
} Offset;
CLRT_ASSERT(CLRT_OFFSET(Offset, amount) == 0, "Offset.amount is at offset 0 in Rust");
CLRT_ASSERT(sizeof(Offset) == 4, "Offset has 4 bytes in Rust");
CLRT_ASSERT(CLRT_CLANG(__alignof__(Offset) == 4), "Offset is aligned to 4 bytes in Rust");

#pragma push_macro("Self")
#undef Self
#define Self Offset
#pragma push_macro("SELF")
#undef SELF
#define SELF(name) Offset_##name
float SELF(apply)(Self offset, float x) { return x + offset.amount; }
#pragma pop_macro("Self")
#pragma pop_macro("SELF")
#define First_apply Offset_apply
#define Second_apply Offset_apply
typedef Offset First;
typedef Offset Second;

typedef struct { ulong clrt_words[2]; } clrt_run_span_list;
__kernel void clrt_run(
    Offset first,
    Offset second,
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
