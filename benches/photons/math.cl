// Random numbers and exact sums.

// One step of Vigna's SplitMix64.
ulong mix_bits(ulong bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// The start of a random stream. No two numbers give the same one.
uint4 random_stream(ulong seed, ulong number) {
    ulong first = mix_bits(mix_bits(seed) + number);
    return as_uint4((ulong2)(first, mix_bits(first)));
}

// A number in (0, 1], by Blackman and Vigna's xoshiro128+.
R random_unit(uint4 *state) {
    uint bits = state->x + state->w, shifted = state->y << 9;
    state->z ^= state->x;
    state->w ^= state->y;
    state->y ^= state->z;
    state->x ^= state->w;
    state->z ^= shifted;
    state->w = rotate(state->w, 11u);
    return (R)bits * R_LIT(0x1p-32) + R_LIT(0x1p-33);
}

// Weights are summed as integers: exactly, and to the same total in any order.
uint to_units(R weight) {
    return (uint)(weight * (R)WEIGHT_UNIT + R_LIT(0.5));
}

#ifdef WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
void add_atomically(volatile __global ulong *sum, ulong amount) {
    atom_add(sum, amount);
}
#else
// Every device has 32-bit atomics. Whoever wraps the low word carries into the high one.
void add_atomically(volatile __global ulong *sum, ulong amount) {
    volatile __global uint *words = (volatile __global uint *)sum;
    // The low word comes first, since cl-runtime takes only little-endian devices.
    uint low = amount;
    uint high = (amount >> 32) + (atomic_add(&words[0], low) > ~low);
    if (high) atomic_add(&words[1], high);
}
#endif
