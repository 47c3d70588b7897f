#if SUBGROUPS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Loads that do not wait for each other keep the memory busy.
#define IN_FLIGHT 8

// The sum of this work-item's share of the values.
R item_sum(__global const R* values, ulong len) {
#if DEVICE_IS_CPU
    // A core reads fastest straight through, and a GPU when neighbouring items read neighbouring values.
    ulong share = len / get_global_size(0) + 1;
    ulong at = get_global_id(0) * share, end = min(at + share, len), stride = 1;
#else
    ulong at = get_global_id(0), end = len, stride = get_global_size(0);
#endif
    R sums[IN_FLIGHT] = {0};
    for (; at + (IN_FLIGHT - 1) * stride < end; at += IN_FLIGHT * stride) {
        #pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) sums[i] += values[at + i * stride];
    }
    R sum = 0;
    for (; at < end; at += stride) sum += values[at];
    #pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) sum += sums[i];
    return sum;
}

// The sum of every item's `own`, for the group's first item. `scratch` has GROUP elements.
R group_sum(R own, __local R* scratch) {
    uint item = get_local_id(0);
#if SUBGROUPS
    own = sub_group_reduce_add(own);
    if (get_sub_group_local_id() == 0) scratch[get_sub_group_id()] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        for (uint other = 1; other < get_num_sub_groups(); other++) own += scratch[other];
    }
    return own;
#else
    scratch[item] = own;
    for (uint active = GROUP / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active) scratch[item] += scratch[item + active];
    }
    return scratch[item];
#endif
}
