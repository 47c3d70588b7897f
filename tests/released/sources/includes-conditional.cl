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

#define WIDE 0

#if WIDE
// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#ifndef SECOND_H
#define SECOND_H
// Before the guard.
#ifndef clrt_once_4
#define clrt_once_4
constant int once = 1;
#endif
#define SECOND 2
#endif
#define FIRST 1
#endif // FIRST_H
#elif defined(NARROW)
#error "cannot find `missing.h`; put it beside this file, or add its folder with include_dir"
#else
#ifndef SECOND_H
#define SECOND_H
// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#define FIRST 1
#endif // FIRST_H
#ifndef clrt_once_4
#define clrt_once_4
constant int once = 1;
#endif
#define SECOND 2
#endif
#endif
// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#ifndef SECOND_H
#define SECOND_H
// Before the guard.
#ifndef clrt_once_4
#define clrt_once_4
constant int once = 1;
#endif
#define SECOND 2
#endif
#define FIRST 1
#endif // FIRST_H

#if  1  && ! 0 
#if !defined(DEFINED_H)
#define DEFINED_H
constant int by_defined = 1;
#endif
#endif

#undef DEFINED_H
#ifdef AGAIN
#if !defined(DEFINED_H)
#define DEFINED_H
constant int by_defined = 1;
#endif
#endif
