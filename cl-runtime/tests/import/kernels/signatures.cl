// Every way to spell a parameter, and names that Rust cannot use.

#include <signature.h>

KERNEL(put, int) { *out = value; }
KERNEL(put, float4) { *out = value; }

// Neither of these is a kernel to declare.
kernel void elsewhere(global int* out);
int kernel_helper(int kernel_size) { return kernel_size; }

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void qualifiers(volatile __global int* counter, input_t restrict in, __constant int* table,
                __constant const int* fixed, __global const void* bytes, __global int rows[][2],
                __local int* tile, __local volatile int* flags, signed char small, __global const half* halves) {
    tile[0] = in[0];
    flags[0] = table[0];
    rows[1][1] = fixed[0];
    atomic_add(counter, tile[0] + flags[0] + ((__global const uchar*)bytes)[0] + small + (int)vload_half(0, halves));
}

__kernel void match(__global int* self, int type, int N, int n, int queue, int grid) {
    *self = type * 10000 + N * 1000 + n * 100 + queue * 10 + grid;
}

__kernel void compile(void) {}
__kernel void Compile(__global int* _) { *_ = 2; }
