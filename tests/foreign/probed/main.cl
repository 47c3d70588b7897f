#if defined(__has_include) && __has_include ("site.h")
#include "site.h"
#endif
#if __has_include(<absent.h>)
#define FOUND 1
#elif __has_include("Cargo.toml") // in the working directory, which does not count
#define FOUND 2
#elif __has_include(<probed_only.h>) && \
    !__has_include("absent.h")
#define FOUND 3
#endif
