#if WIDE
#include "parts/first.h"
#elif defined(NARROW)
#include "missing.h"
#else
#include "parts/second.h"
#endif
#include "parts/first.h"

#if __has_include("parts/defined.h") && !__has_include(<missing.h>)
#include "parts/defined.h"
#endif

#undef DEFINED_H
#ifdef AGAIN
#include "parts/defined.h"
#endif
