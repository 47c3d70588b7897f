// Macros that the host defines, some of which change the kernels' signatures.

#ifndef BIAS
#define BIAS 100
#endif

#if defined(__CUDACC__) || defined(cl_made_up_extension)
__kernel void never(__global int* out) { *out = 0; }
#endif

__kernel void total(__global int* out
#ifdef WITH_TENS
    , int tens
#endif
#ifdef Ones
    , int ones
#endif
#if !NO_SIGN
    , int sign
#endif
) {
    *out = BIAS + TWICE(WIDTH) + (int)(SCALE * 2000);
#ifdef WITH_TENS
    *out += 10 * tens;
#endif
#ifdef Ones
    *out += ones;
#endif
#if !NO_SIGN
    *out *= sign;
#endif
}

#ifdef DEBUG
typedef struct { int line; } trace_t;
__kernel void trace(__global trace_t* out) { out->line = 1; }
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void halve(__global double* values) { values[0] /= 2; }
#endif
