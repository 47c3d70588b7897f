// Density estimation as a gather: each work item sums, for a strip of ROWS cells one above the other, what
// the cells around it spread into them. Nothing is written twice, so there is no race to order.

#define PASTE(a, b) a##b
#define VECTOR_OF(scalar, lanes) PASTE(scalar, lanes)
typedef VECTOR_OF(R, ROWS) Strip;

#if FORM == FORM_TILED
#define SOURCES __local
#else
#define SOURCES __global
#endif

// A tag says how a cell spreads: see `Filter` on the host.
int filter_of(uint tag) { return tag & 0xffff; }
bool reaches(uint tag, int squared_distance) { return (int)(tag >> 16) > squared_distance; }

R4 log_scaled(R4 cell, R gain, R hit_scale) {
    if (cell.w == 0) return 0;
    return cell * (gain * log1p(hit_scale * cell.w) / cell.w);
}

// The tag of the cell at `at`, whose box must be inside the histogram.
uint choose_filter(__global const R4 *at, int width, __global const Filter *filters, int filter_count) {
    R hits = 0;
    for (int dy = -(SUPERSAMPLE / 2); dy <= SUPERSAMPLE / 2; dy++)
        for (int dx = -(SUPERSAMPLE / 2); dx <= SUPERSAMPLE / 2; dx++) hits += at[dy * width + dx].w;

    int chosen = 0;
    for (int leap = MAX_FILTERS / 2; leap > 0; leap /= 2)
        if (chosen + leap < filter_count && filters[chosen + leap].min_hits <= hits) chosen += leap;
    return filters[chosen].tag;
}

// Writes the strip whose top cell is (x, y). That cell's source is `values[origin]` and `tags[origin]`.
void gather_strip(int x, int y, int2 size, int half_width, SOURCES const R4 *values, SOURCES const uint *tags,
                  int origin, int stride, __global const Strip *weights, __global R4 *out) {
    // One lane for each row, so that one source costs one load of weights and four vector multiply-adds.
    Strip red = 0, green = 0, blue = 0, alpha = 0;
    int beyond_widest = (half_width + 1) * (half_width + 1) + 1;
    int last_y = min(y + ROWS - 1 + half_width, size.y - 1);

    for (int source_y = max(y - half_width, 0); source_y <= last_y; source_y++) {
        int gap = max(0, max(y - source_y, source_y - (y + ROWS - 1)));
        int chord = min(half_width, (int)sqrt((float)(beyond_widest - gap * gap)));
        int left = max(-chord, -x), right = min(chord, size.x - 1 - x);
        int row = source_y - y + half_width, at = origin + (source_y - y) * stride;

        for (int first = left; first <= right; first += 32) {
            // Most sources are empty or too narrow to reach the strip. Listing the others first lets each
            // GPU lane go straight to its next one, instead of idling while its neighbours add theirs.
            int last = min(right, first + 31);
            uint in_reach = 0;
#pragma unroll 4
            for (int dx = first; dx <= last; dx++)
                in_reach = 2 * in_reach + reaches(tags[at + dx], dx * dx + gap * gap);

            while (in_reach) {
                int bit = 31 - clz(in_reach), dx = last - bit;
                in_reach ^= 1u << bit;
                R4 value = values[at + dx];
                int filter_row = filter_of(tags[at + dx]) * (2 * half_width + ROWS) + row;
                Strip weight = weights[filter_row * (half_width + 1) + (int)abs(dx)];
                red += value.x * weight;
                green += value.y * weight;
                blue += value.z * weight;
                alpha += value.w * weight;
            }
        }
    }

    union {
        Strip strip;
        R rows[ROWS];
    } r = {red}, g = {green}, b = {blue}, a = {alpha};
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (y + i < size.y) out[(y + i) * size.x + x] = (R4)(r.rows[i], g.rows[i], b.rows[i], a.rows[i]);
}
