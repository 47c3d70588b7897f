// Code as it is found: typedefs, a signature made by a macro, and nested and computed includes.
#include "nested/types.h"
#include <scale.h>
#ifdef NEVER_DEFINED
#include "not_there.h"
#endif
#define QUOTE(name) #name
#define HEADER(number) QUOTE(bias_ ## number.h)
#define BIAS_HEADER(number) HEADER(number)
#include BIAS_HEADER(BIAS)

#define KERNEL(name) __kernel __attribute__((reqd_work_group_size(2, 1, 1))) void name

KERNEL(step)(const __global realV* in, __global body_t* bodies
#ifdef WEIGHTED
    , real weight
#endif
) {
    size_t i = get_global_id(0);
    bodies[i].mass = SCALE * in[i].y + bias();
#ifdef WEIGHTED
    bodies[i].mass *= weight;
#endif
}

#ifdef WEIGHTED
__kernel void reset(__global body_t* bodies) { bodies[get_global_id(0)].id = 0; }
#endif
