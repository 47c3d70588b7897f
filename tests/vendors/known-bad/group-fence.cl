// This builds, but other work-groups may see its two stores in either order.
__kernel void known_bad(__global int* out) {
    out[0] = 1;
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[64] = 1;
}
