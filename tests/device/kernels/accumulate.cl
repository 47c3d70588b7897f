__kernel void accumulate(__global const uint* input, __global uint* sums) {
    sums[get_global_id(0)] += input[get_global_id(0)];
}
