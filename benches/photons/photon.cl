// What can happen to one photon packet.

#include "fast.cl"
#include "math.cl"

// The totals depend on depth alone, so without a map the sideways coordinates are never computed.
typedef struct {
    R2 sideways; // the direction's horizontal part
    R down;      // and its vertical part
    R2 offset;   // from the beam, in cm
    R depth;     // below the top of its layer, in mean free paths
    R weight;
    R absorbed;
    uint layer;
    uint steps;
} Photon;

Photon new_photon(R weight) {
    Photon photon = {(R2)(0, 0), 1, (R2)(0, 0), 0, weight, 0, 0, 0};
    return photon;
}

// Moves the photon to its next interaction and returns true, or as far as the boundary that comes first.
bool travel(Photon *photon, TABLE const Layer *layer, uint4 *random) {
    // A path of zero would be an interaction even in a clear layer.
    R path = fmax(-FAST(log)(random_unit(random)), R_LIT(1e-8));
    R unhindered = photon->depth + path * photon->down;
    R depth = fmin(fmax(unhindered, 0), layer->thickness);
    bool interacts = depth == unhindered;
#if MAP
    if (!interacts) path = (depth - photon->depth) * reciprocal(photon->down);
    photon->offset += path * layer->free_path * photon->sideways;
#endif
    photon->depth = depth;
    return interacts;
}

// Takes the layer's share of the weight, and returns it.
R absorb(Photon *photon, TABLE const Layer *layer) {
    R deposit = photon->weight * layer->absorbed_share;
    photon->weight -= deposit;
    photon->absorbed += deposit;
    return deposit;
}

// Turns the photon through the angle whose cosine is given, towards a random side.
void scatter(Photon *photon, R cosine, uint4 *random) {
    R azimuth = (2 * random_unit(random) - 1) * R_LIT(3.141592653589793);
    R sine_squared = 1 - cosine * cosine, z = photon->down;
#if MAP
    // The turn as if from straight up or down, then rotated with the pole onto the direction. This form has no
    // special case near the poles.
    R2 turn = FAST(sqrt)(fabs(sine_squared)) * (R2)(FAST(cos)(azimuth), FAST(sin)(azimuth)), xy = photon->sideways;
    R along = turn.x * xy.x + turn.y * xy.y;
    photon->sideways = turn + xy * (cosine - along * reciprocal(1 + fabs(z)));
    photon->down = cosine * z - (z < 0 ? -along : along);
#else
    photon->down = cosine * z + FAST(sqrt)(fabs(sine_squared * (1 - z * z))) * FAST(cos)(azimuth);
#endif
}

// Russian roulette: a faint photon goes on one time in ten, ten times as heavy.
bool survives(Photon *photon, uint4 *random) {
    if (photon->weight >= R_LIT(1e-4)) return true;
    photon->weight *= 10;
    return random_unit(random) <= R_LIT(0.1);
}

// Refracts the photon and returns true, or reflects it with Fresnel's probability.
// `ratio` is this side's refractive index over the other's, and `chance` is a random number.
bool cross_boundary(Photon *photon, R ratio, R chance) {
    if (ratio == 1) return true;
    R incident = photon->down;
    R refracted_squared = 1 - ratio * ratio * (1 - incident * incident);
    if (refracted_squared > 0) {
        R refracted = copysign(FAST(sqrt)(refracted_squared), incident);
        R s = (ratio * incident - refracted) * reciprocal(ratio * incident + refracted);
        R p = (incident - ratio * refracted) * reciprocal(incident + ratio * refracted);
        if (2 * chance > s * s + p * p) {
            photon->sideways *= ratio;
            photon->down = refracted;
            return true;
        }
    }
    photon->down = -incident;
    return false;
}
