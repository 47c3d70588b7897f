// Density estimation as a gather: each work item sums, for a block of 4 x 4 cells, what the cells around it
// spread into them. Nothing is written twice, so there is no race to order.
//
// A cell's tag says how it spreads: see `Filter` on the host. Values and tags have a border of HALO empty
// cells, a whole number of blocks, so nothing here looks out for the histogram's edge.

#if FORM == FORM_TILED
#define TAGS __local
#else
#define TAGS __global
#endif

// PoCL leaves these as calls, which keeps the sums in memory and the loops' bounds unknown.
#if DEVICE_IS_POCL
#define HOT static inline __attribute__((always_inline))
#else
#define HOT
#endif

int filter_of(uint tag) { return tag & 0xffff; }
bool reaches(uint tag, int squared_distance) { return (int)(tag >> 16) > squared_distance; }

// Along one axis: the squared distance to a block from the cell at `offset` from its first.
int squared_gap(int offset) {
    int gap = max(0, max(-offset, offset - 3));
    return gap * gap;
}

// Log-scales four cells at once, since a CPU takes four logarithms in the time of one.
void scale_four(R4 *cells, R gain, R hit_scale) {
    // By way of an array: Oclgrind 21 crashes on the shuffles of a vector literal.
    R lanes[4] = {cells[0].w, cells[1].w, cells[2].w, cells[3].w};
    R4 hits = vload4(0, lanes);
    R4 factors = hits == 0 ? 0 : gain * log1p(hit_scale * hits) / hits;
    cells[0] *= factors.x;
    cells[1] *= factors.y;
    cells[2] *= factors.z;
    cells[3] *= factors.w;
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

// One lane for each cell of a block, column by column, so that a source costs four vector multiply-adds.
typedef struct {
    R16 red, green, blue, hits;
} Sums;

// Unlike `vload16`, this tells a GPU that it may load a column at a time.
typedef R16 FourColumns __attribute__((aligned(sizeof(R4))));

typedef struct {
    int first, last;
} Span;

// The offsets of the first and the last block that may reach this one, in the band of blocks `dy` rows down.
HOT Span blocks_in_reach(__global const uint4 *widest, int dy) {
    int first = HALO + 1, last = -HALO - 1, gap_y = max(0, (int)abs(dy) - 3);
#pragma unroll
    for (int dx = -HALO; dx <= HALO; dx += 4) {
        uint4 tags = widest[dx / 4];
        int gap_x = max(0, (int)abs(dx) - 3);
        if (reaches(max(max(tags.x, tags.y), max(tags.z, tags.w)), gap_x * gap_x + gap_y * gap_y)) {
            first = min(first, dx);
            last = dx;
        }
    }
    return (Span){first, last};
}

// Adds the cells of row `dy` from `first` to `last + 3`, at most 32. The pointers are to the block's column.
HOT void add_row(Sums *sums, __global const R4 *values, TAGS const uint4 *tags, int first, int last, int dy,
                 __global const R4 *weights) {
    // Most cells are empty or too narrow to reach the block. Listing the others first lets each GPU lane go
    // straight to its next one, instead of idling while its neighbours add theirs.
    uint in_reach = 0;
    for (int dx = first; dx <= last; dx += 4) {
        uint4 four = tags[dx >> 2];
#if DEVICE_IS_POCL
        // The same test in vector lanes.
        int4 offsets = dx + (int4)(0, 1, 2, 3), gaps = max(max(-offsets, offsets - 3), 0);
        int4 lanes = (as_int4(four >> 16) > gaps * gaps + squared_gap(dy)) & (int4)(1, 2, 4, 8);
        uint bits = lanes.x | lanes.y | lanes.z | lanes.w;
#else
        uint bits = reaches(four.x, squared_gap(dx) + squared_gap(dy));
        bits |= reaches(four.y, squared_gap(dx + 1) + squared_gap(dy)) << 1;
        bits |= reaches(four.z, squared_gap(dx + 2) + squared_gap(dy)) << 2;
        bits |= reaches(four.w, squared_gap(dx + 3) + squared_gap(dy)) << 3;
#endif
        in_reach |= bits << (dx - first);
    }
    while (in_reach) {
        int bit = 31 - clz(in_reach), dx = first + bit;
        in_reach ^= 1u << bit;
        int filter = filter_of(((TAGS const uint *)tags)[dx]);
        int row = filter * (2 * HALO + 4) + HALO + dy;
        R16 weight = *(__global const FourColumns *)(weights + row * (2 * HALO + 8) + HALO + 4 - dx);
        R4 value = values[dx];
        sums->red = mad(value.x, weight, sums->red);
        sums->green = mad(value.y, weight, sums->green);
        sums->blue = mad(value.z, weight, sums->blue);
        sums->hits = mad(value.w, weight, sums->hits);
    }
}

// The pointers are to the block's first cell. Pitches count cells.
HOT Sums sum_block(__global const R4 *values, __global const uint4 *widest, int pitch, TAGS const uint4 *tags,
                   int tag_pitch, __global const R4 *weights) {
    Sums sums = {0, 0, 0, 0};
    for (int band = -HALO; band <= HALO; band += 4) {
        Span span = blocks_in_reach(widest + (band >> 2) * (pitch >> 2), band);
        if (span.first > span.last) continue;
        for (int dy = max(band, -HALF_WIDTH); dy <= min(band + 3, HALF_WIDTH + 3); dy++) {
            TAGS const uint4 *row = tags + dy * (tag_pitch >> 2);
#if FORM == FORM_TILED
            // A tile's whole row fits in one list, and a loop of fixed length unrolls.
            add_row(&sums, values + dy * pitch, row, -HALO, HALO, dy, weights);
#else
            for (int first = span.first; first <= span.last; first += 32)
                add_row(&sums, values + dy * pitch, row, first, min(span.last, first + 28), dy, weights);
#endif
        }
    }
    return sums;
}

// Writes as many of the block's cells as there is `room` for.
// Without the `+ 0`, Oclgrind 21 splits the store of a vector literal, and calls its first part uninitialised.
HOT void write_block(const Sums *sums, __global R4 *out, int width, int2 room) {
    union {
        R16 lanes;
        R cells[4][4];
    } r = {sums->red}, g = {sums->green}, b = {sums->blue}, a = {sums->hits};
#pragma unroll
    for (int y = 0; y < 4; y++)
#pragma unroll
        for (int x = 0; x < 4; x++)
            if (x < room.x && y < room.y)
                out[y * width + x] = (R4)(r.cells[x][y], g.cells[x][y], b.cells[x][y], a.cells[x][y]) + 0;
}
