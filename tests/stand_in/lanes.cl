// Sub-groups of LANES lanes, emulated with barriers and the local array `exchange`.

static uint stand_in_items(void) {
    return get_local_size(0) * get_local_size(1);
}

// The item's place among the lanes of its group. AMD keeps the items' order. Otherwise they go backwards, and by columns.
static uint stand_in_place(void) {
    if (IS_AMD) return get_local_id(1) * get_local_size(0) + get_local_id(0);
    return stand_in_items() - 1 - (get_local_id(0) * get_local_size(1) + get_local_id(1));
}

// Gives the values of the item's sub-group.
static __local uint* stand_in_share(__local uint* exchange, uint value) {
    barrier(CLK_LOCAL_MEM_FENCE);
    exchange[stand_in_place()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return exchange + stand_in_place() / LANES * LANES;
}

// Adds up the sub-group's values, each shifted by its lane if `as_bits`.
static ulong stand_in_sum(__local uint* values, bool as_bits) {
    uint lanes = min(LANES, stand_in_items() - stand_in_place() / LANES * LANES);
    ulong sum = 0;
    for (uint lane = 0; lane < lanes; lane++) sum += (ulong)values[lane] << (as_bits ? lane : 0);
    return sum;
}

#if IS_AMD
#define __builtin_amdgcn_mbcnt_lo(mask, base) (min(stand_in_place() % LANES, 32u) + (base))
#define __builtin_amdgcn_mbcnt_hi(mask, base) (sub_sat(stand_in_place() % LANES, 32u) + (base))
#define __builtin_amdgcn_ds_bpermute(byte, value) stand_in_share(exchange, value)[(byte) / 4 % LANES]
#define __builtin_amdgcn_uicmp(a, b, not_equal) stand_in_sum(stand_in_share(exchange, (a) != (b)), true)
#else
#undef sub_group_shuffle
#undef sub_group_reduce_add
#define get_max_sub_group_size() LANES
#define get_sub_group_id() (stand_in_place() / LANES)
#define get_sub_group_local_id() (stand_in_place() % LANES)
#define sub_group_shuffle(value, lane) stand_in_share(exchange, value)[lane]
#define sub_group_reduce_add(value) (uint)stand_in_sum(stand_in_share(exchange, value), false)
#endif
