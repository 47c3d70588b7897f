#if PRECISION == 64
typedef double real;
typedef double2 realV;
#else
typedef float real;
typedef float2 realV;
#endif
typedef uint count_t;
typedef struct { int id; float4 position; float history[2]; } body_t;
struct sample { uchar level; body_t body; };

__kernel void weigh(const __global realV* in, __global body_t* bodies
#ifdef WEIGHTED
    , real weight
#endif
) {}

__kernel __attribute__((reqd_work_group_size(8, 2, 1)))
void Gather(__constant uint* table, __global void* raw, __local float* tile, struct sample sample, count_t count) {}

__kernel void paint(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {}

__kernel void nothing() {}
