#define PLAIN "parts/once.h"
#include PLAIN

#ifdef OTHER
#define CHOSEN "parts/first.h"
#else
#define CHOSEN "parts/defined.h"
#endif
#include CHOSEN

#define QUOTE(name) #name
#define NAME(level) QUOTE(level_##level.h)
#define HEADER(level) NAME(level)
#include HEADER(LEVEL)

#include FROM_FLAG
