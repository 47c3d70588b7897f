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


#define BEFORE 1

// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#ifndef SECOND_H
#define SECOND_H
// Before the guard.
#ifndef clrt_once_5
#define clrt_once_5
constant int once = 1;
#endif
#define SECOND 2
#endif
#define FIRST 1
#endif // FIRST_H
#if !defined(DEFINED_H)
#define DEFINED_H
constant int by_defined = 1;
#endif
// #include "commented.h"
/*
#include "commented.h"
*/
constant int guarded = FIRST + SECOND;


typedef struct { ulong clrt_words[2]; } clrt_body_span_list;
__kernel void clrt_body(
    __global int *out,
    clrt_body_span_list clrt_spans)
{
    out = (__global int *)((__global char*)out + clrt_spans.clrt_words[0]);
    const ulong out_len = clrt_spans.clrt_words[1]; (void)out_len;
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wundef"

out[0] += 1;
out[0] += 1;
            
#pragma clang diagnostic pop
}
