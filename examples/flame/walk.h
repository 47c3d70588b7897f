// What the variations are written with.
#pragma once

#define TURN (2 * M_PI_F)

// PCG with 64 bits of state: a picture takes billions of numbers, so 32 bits would repeat.
typedef ulong Rng;

uint next_bits(Rng *rng) {
    ulong old = *rng;
    *rng = old * 6364136223846793005UL + 1442695040888963407UL;
    return rotate((uint)((old ^ (old >> 18)) >> 27), -(uint)(old >> 59));
}

// In [0, 1).
float uniform(Rng *rng) { return (next_bits(rng) >> 8) * 0x1p-24f; }

// One of 0 .. count - 1.
uint any_below(uint count, Rng *rng) { return mul_hi(next_bits(rng), count); }

// A picture needs no more accuracy than the native functions have.
float2 direction(float angle) { return (float2)(native_cos(angle), native_sin(angle)); }

float angle_of(float2 p) { return atan2(p.y, p.x); }

// The product of two complex numbers.
float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

float2 turned(float2 p, float angle) { return times(p, direction(angle)); }

// One of the `degree` complex roots of p, with its length raised to `power`.
float2 any_root(float2 p, uint degree, float power, Rng *rng) {
    float angle = (angle_of(p) + TURN * any_below(degree, rng)) / degree;
    return native_powr(dot(p, p), 0.5f * power / degree) * direction(angle);
}
