// The chaos game. The host supplies the struct `Flame`, the options in capitals, and
// `vary`, which applies the variation of one transform.
#include "walk.h"

// Steps until a point from anywhere is close enough to the attractor to be drawn.
#define SETTLING_STEPS 24

typedef struct {
    float2 point;
    float colour;
    Rng rng;
    int unsettled;
} Walker;

void restart(Walker *walker) {
    walker->point.x = 2 * uniform(&walker->rng) - 1;
    walker->point.y = 2 * uniform(&walker->rng) - 1;
    walker->colour = 0;
    walker->unsettled = SETTLING_STEPS;
}

Walker new_walker(ulong seed) {
    // Neighbouring seeds would walk in step, so scramble them.
    Walker walker;
    walker.rng = (seed + get_global_id(0)) * 0x9e3779b97f4a7c15UL;
    walker.rng ^= walker.rng >> 29;
    restart(&walker);
    return walker;
}

// Applies one transform, chosen at random. Returns whether the new point belongs in the picture.
bool advance(Walker *walker, const Flame *flame) {
    float draw = uniform(&walker->rng);
    int chosen = 0;
    for (int i = 0; i < TRANSFORMS - 1; i++) chosen += draw >= flame->share_so_far[i];

    Transform transform = flame->transforms[chosen];
    float2 point = times(walker->point, transform.spin) + transform.shift;
    walker->point = transform.size * vary(chosen, point, &walker->rng);
    walker->colour = mix(walker->colour, transform.colour, transform.colour_speed);

    // Also true of NaN.
    if (!(dot(walker->point, walker->point) < 1e20f)) restart(walker);
    walker->unsettled = max(walker->unsettled - 1, 0);
    return walker->unsettled == 0;
}

float2 any_symmetric_image(Walker *walker) {
    if (SYMMETRY == 1) return walker->point;
    return turned(walker->point, TURN / SYMMETRY * any_below(SYMMETRY, &walker->rng));
}

float3 on_palette(float colour, const Flame *flame) {
    float place = colour * (PALETTE_STOPS - 1);
    int below = clamp((int)place, 0, PALETTE_STOPS - 2);
    return mix(flame->palette[below], flame->palette[below + 1], place - below);
}

// One point of the attractor from each work item, for the host to aim the camera by.
__kernel void survey(Flame flame, ulong seed, __global float2 *points) {
    Walker walker = new_walker(seed);
    for (int i = 0; i < 2 * SETTLING_STEPS; i++) advance(&walker, &flame);
    points[get_global_id(0)] = any_symmetric_image(&walker);
}

// Adds up to STEPS hits from each work item to `counts`.
// Integer sums do not depend on their order, so a seed always gives the same picture on one device.
__kernel void splat(Flame flame, ulong seed, Camera camera, __global uint4 *counts) {
    Walker walker = new_walker(seed);
    for (int i = 0; i < SETTLING_STEPS - 1 + STEPS; i++) {
        if (!advance(&walker, &flame)) continue;
        float2 at = (any_symmetric_image(&walker) - camera.corner) * camera.cells_per_unit;
        if (!(at.x >= 0 && at.y >= 0 && at.x < camera.width && at.y < camera.height)) continue;

        __global uint *cell = (__global uint *)(counts + (size_t)at.y * camera.width + (size_t)at.x);
        uint3 colour = convert_uint3(on_palette(walker.colour, &flame) * 255 + 0.5f);
        atomic_add(cell, colour.x);
        atomic_add(cell + 1, colour.y);
        atomic_add(cell + 2, colour.z);
        atomic_inc(cell + 3);
    }
}
