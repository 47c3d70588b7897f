#define clrt_choice_CHOSEN 0
#define clrt_choice_FROM_FLAG 0
#define clrt_choice_HEADER 0
#define clrt_choice_LEVEL 0
#define clrt_choice_NAME 0
#define clrt_choice_PLAIN 0
#define clrt_choice_QUOTE 0
#undef clrt_choice_FROM_FLAG
#define clrt_choice_FROM_FLAG 1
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

#define LEVEL 2
#undef clrt_choice_LEVEL
#define clrt_choice_LEVEL 1

#define PLAIN "parts/once.h"
#undef clrt_choice_PLAIN
#define clrt_choice_PLAIN 1
#if (clrt_choice_PLAIN == 1)
#ifndef clrt_once_2
#define clrt_once_2
constant int once = 1;
#endif
#else
#error "`PLAIN` does not expand to a file name; define it in the code or as an option"
#endif

#ifdef OTHER
#define CHOSEN "parts/first.h"
#undef clrt_choice_CHOSEN
#define clrt_choice_CHOSEN 1
#else
#define CHOSEN "parts/defined.h"
#undef clrt_choice_CHOSEN
#define clrt_choice_CHOSEN 2
#endif
#if (clrt_choice_CHOSEN == 1)
// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#ifndef SECOND_H
#define SECOND_H
// Before the guard.
#ifndef clrt_once_2
#define clrt_once_2
constant int once = 1;
#endif
#define SECOND 2
#endif
#define FIRST 1
#endif // FIRST_H
#elif (clrt_choice_CHOSEN == 2)
#if !defined(DEFINED_H)
#define DEFINED_H
constant int by_defined = 1;
#endif
#else
#error "`CHOSEN` does not expand to a file name; define it in the code or as an option"
#endif

#define QUOTE(name) #name
#undef clrt_choice_QUOTE
#define clrt_choice_QUOTE 1
#define NAME(level) QUOTE(level_##level.h)
#undef clrt_choice_NAME
#define clrt_choice_NAME 1
#define HEADER(level) NAME(level)
#undef clrt_choice_HEADER
#define clrt_choice_HEADER 1
#if (clrt_choice_HEADER == 1 && clrt_choice_LEVEL == 0 && clrt_choice_NAME == 1 && clrt_choice_QUOTE == 1)
#error "cannot find `level_LEVEL.h`; put it beside this file, or add its folder with include_dir"
#elif (clrt_choice_HEADER == 1 && clrt_choice_LEVEL == 1 && clrt_choice_NAME == 1 && clrt_choice_QUOTE == 1)
constant int level_2 = 2;
#else
#error "`HEADER(LEVEL)` does not expand to a file name; define it in the code or as an option"
#endif

#if (clrt_choice_FROM_FLAG == 1)
constant int level_1 = 1;
#else
#error "`FROM_FLAG` does not expand to a file name; define it in the code or as an option"
#endif
