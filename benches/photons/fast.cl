// The device's approximate functions where the variant asks for them, and the accurate ones elsewhere.
#pragma once

#ifdef NATIVE_FUNCTIONS
#define FAST(function) native_##function
#define reciprocal native_recip
#else
#define FAST(function) function
#define reciprocal(x) (1 / (x))
#endif
