// C = A B for row-major matrices of any size.
//
// A work group computes a TILE_M x TILE_N tile of C, and each of its items ITEM_M x ITEM_N sums that
// stay in registers. With STAGE, slabs of A and B that are TILE_K deep pass through local memory.

#define GROUP_M (TILE_M / ITEM_M)
#define GROUP_N (TILE_N / ITEM_N)
#define GROUP (GROUP_M * GROUP_N)
#define VECTORS (ITEM_N / WIDTH)

#define PASTE(a, b) a##b
#define WITH_WIDTH(name, width) PASTE(name, width)
#if WIDTH == 1
typedef R V;
#else
typedef WITH_WIDTH(R, WIDTH) V;
#endif
typedef union { V all; R lane[WIDTH]; } Lanes;

// The sums stay in registers only if every index into them is a constant.
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)

// An item's rows and columns are interleaved with its neighbours' a vector at a time, so that
// neighbours read adjacent memory. Items go across the tile two rows at a time, as in the example.
#define TOGETHER (GROUP_M % 2 == 0 ? 2 : 1)
#define ROW_RUN (ITEM_M < WIDTH ? ITEM_M : WIDTH)
INLINE uint item_row(uint i) {
    uint id = get_local_id(0), down = id / (TOGETHER * GROUP_N) * TOGETHER + id % TOGETHER;
    return (i / ROW_RUN * GROUP_M + down) * ROW_RUN + i % ROW_RUN;
}
INLINE uint item_column(uint j) {
    return (j * GROUP_N + (uint)get_local_id(0) / TOGETHER % GROUP_N) * WIDTH;
}

// The part of a matrix below and to the right of some corner.
typedef struct {
    __global const R *corner;
    uint stride;
    int rows, columns;
} Block;

INLINE Block block_from(Block x, uint row, uint column) {
    Block part = { x.corner + (size_t)row * x.stride + column, x.stride, x.rows - row, x.columns - column };
    return part;
}

// Whether rows x columns elements are all there, and can be moved as aligned vectors.
INLINE bool is_whole(Block x, int rows, int columns) {
    return x.rows >= rows && x.columns >= columns && x.stride % WIDTH == 0 && (size_t)x.corner % sizeof(V) == 0;
}

// Elements outside the matrix read as zero. Narrow vectors are quickest a lane at a time without a
// branch; for the wide ones of a CPU that is slow to compile and to run.
INLINE V load(Block x, uint row, uint column, bool whole) {
    Block at = block_from(x, row, column);
    if (whole) return *(__global const V *)at.corner;
    Lanes part = { (V)0 };
#if WIDTH <= 4
    UNROLLED(l, WIDTH) part.lane[l] = at.rows > 0 && (int)l < at.columns ? at.corner[l] : 0;
#else
    if (at.rows > 0 && at.columns >= WIDTH) return WITH_WIDTH(vload, WIDTH)(0, at.corner);
    for (int l = 0; at.rows > 0 && l < at.columns; l++) part.lane[l] = at.corner[l];
#endif
    return part.all;
}

INLINE void store(Block x, uint row, uint column, V value, bool whole) {
    Block at = block_from(x, row, column);
    __global R *to = (__global R *)at.corner;
    if (whole) {
        *(__global V *)to = value;
        return;
    }
    Lanes part = { value };
#if WIDTH <= 4
    UNROLLED(l, WIDTH) if (at.rows > 0 && (int)l < at.columns) to[l] = part.lane[l];
#else
    for (int l = 0; at.rows > 0 && l < min(at.columns, WIDTH); l++) to[l] = part.lane[l];
#endif
}

#if STAGE

// A is transposed, so that an item reads its rows as vectors. The padding spreads the transposing
// writes over the memory banks.
typedef struct {
    V b[TILE_K][TILE_N / WIDTH];
    R a[TILE_K][TILE_M + WIDTH];
} Slabs;

// The vectors of each slab that one item carries from global to local memory.
#define A_SHARE ((TILE_M * TILE_K / WIDTH + GROUP - 1) / GROUP)
#define B_SHARE ((TILE_K * TILE_N / WIDTH + GROUP - 1) / GROUP)
typedef struct { V a[A_SHARE], b[B_SHARE]; } Share;

// The column and row of an item's s-th vector in a slab.
INLINE uint2 place(uint s, uint rows, uint columns) {
    uint id = get_local_id(0), per_row = columns / WIDTH;
    // The same place as below, in a form whose offsets the compiler folds into constants.
    if (GROUP % per_row == 0 && rows * per_row % GROUP == 0)
        return (uint2)(id % per_row * WIDTH, id / per_row + s * (GROUP / per_row));
    uint slot = s * GROUP + id;
    return (uint2)(slot % per_row * WIDTH, slot / per_row);
}

// A group may have more items than a slab has vectors.
INLINE bool has_place(uint s, uint rows, uint columns) {
    return rows * (columns / WIDTH) % GROUP == 0 || place(s, rows, columns).y < rows;
}

#define EACH_OF_A(s) UNROLLED(s, A_SHARE) if (has_place(s, TILE_M, TILE_K))
#define EACH_OF_B(s) UNROLLED(s, B_SHARE) if (has_place(s, TILE_K, TILE_N))

INLINE void load_share(Share *share, Block a, Block b, bool whole) {
    EACH_OF_A(s) share->a[s] = load(a, place(s, TILE_M, TILE_K).y, place(s, TILE_M, TILE_K).x, whole);
    EACH_OF_B(s) share->b[s] = load(b, place(s, TILE_K, TILE_N).y, place(s, TILE_K, TILE_N).x, whole);
}

// Loads the item's share of the slabs that start at depth k.
INLINE void fetch(Share *share, Block a, Block b, uint k) {
    bool whole = is_whole(a, TILE_M, 0) && is_whole(b, 0, TILE_N) && k + TILE_K <= (uint)a.columns;
    if (whole) load_share(share, block_from(a, 0, k), block_from(b, k, 0), true);
    else load_share(share, block_from(a, 0, k), block_from(b, k, 0), false);
}

INLINE void stash(__local Slabs *slabs, const Share *share) {
    EACH_OF_A(s) {
        uint2 at = place(s, TILE_M, TILE_K);
        Lanes along_k = { share->a[s] };
        UNROLLED(l, WIDTH) slabs->a[at.x + l][at.y] = along_k.lane[l];
    }
    EACH_OF_B(s) {
        uint2 at = place(s, TILE_K, TILE_N);
        slabs->b[at.y][at.x / WIDTH] = share->b[s];
    }
}

INLINE void add_slabs(V sums[ITEM_M][VECTORS], __local const Slabs *slabs) {
    UNROLLED(k, TILE_K) {
        R a[ITEM_M];
        V b[VECTORS];
        UNROLLED(j, VECTORS) b[j] = slabs->b[k][item_column(j) / WIDTH];
#if ITEM_M >= WIDTH
        UNROLLED(i, ITEM_M / WIDTH) {
            Lanes run = { *(__local const V *)&slabs->a[k][item_row(i * WIDTH)] };
            UNROLLED(l, WIDTH) a[i * WIDTH + l] = run.lane[l];
        }
#else
        UNROLLED(i, ITEM_M) a[i] = slabs->a[k][item_row(i)];
#endif
        UNROLLED(i, ITEM_M) UNROLLED(j, VECTORS) sums[i][j] += a[i] * b[j];
    }
}

INLINE void add_products(V sums[ITEM_M][VECTORS], Block a, Block b, __local Slabs *slabs) {
    // An item with no place in a slab would leave part of it unset, which crashes PoCL 7's compiler.
    Share share = { 0 };
#if DOUBLE_BUFFER
    // The next slabs are on their way while these are multiplied, and one barrier is enough.
    fetch(&share, a, b, 0);
    for (uint k = 0, side = 0; k < (uint)a.columns; k += TILE_K, side ^= 1) {
        stash(slabs + side, &share);
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch(&share, a, b, k + TILE_K);
        add_slabs(sums, slabs + side);
    }
#else
    for (uint k = 0; k < (uint)a.columns; k += TILE_K) {
        fetch(&share, a, b, k);
        barrier(CLK_LOCAL_MEM_FENCE);
        stash(slabs, &share);
        barrier(CLK_LOCAL_MEM_FENCE);
        add_slabs(sums, slabs);
    }
#endif
}

#else

// Straight from global memory, which suits devices with large caches.
typedef char Slabs;

INLINE void add_rows(V sums[ITEM_M][VECTORS], Block a, Block b, bool whole) {
    // Rows past the end repeat the last one. Their sums are never stored.
    __global const R *rows[ITEM_M];
    UNROLLED(i, ITEM_M) rows[i] = block_from(a, min(item_row(i), (uint)a.rows - 1), 0).corner;
    for (uint k = 0; k < (uint)a.columns; k++) {
        V row_of_b[VECTORS];
        UNROLLED(j, VECTORS) row_of_b[j] = load(b, k, item_column(j), whole);
        UNROLLED(i, ITEM_M) UNROLLED(j, VECTORS) sums[i][j] += rows[i][k] * row_of_b[j];
    }
}

INLINE void add_products(V sums[ITEM_M][VECTORS], Block a, Block b, __local Slabs *unused) {
    if (is_whole(b, 0, TILE_N)) add_rows(sums, a, b, true);
    else add_rows(sums, a, b, false);
}

#endif

// Computes the tile of C whose corner, which must be inside C, is at (top, left).
INLINE void multiply_tile(Block a, Block b, Block c, uint top, uint left, __local Slabs *slabs) {
    V sums[ITEM_M][VECTORS];
    UNROLLED(i, ITEM_M) UNROLLED(j, VECTORS) sums[i][j] = 0;
    add_products(sums, block_from(a, top, 0), block_from(b, 0, left), slabs);

    Block tile = block_from(c, top, left);
    if (is_whole(tile, TILE_M, TILE_N)) {
        UNROLLED(i, ITEM_M) UNROLLED(j, VECTORS) store(tile, item_row(i), item_column(j), sums[i][j], true);
    } else {
        UNROLLED(i, ITEM_M) UNROLLED(j, VECTORS) store(tile, item_row(i), item_column(j), sums[i][j], false);
    }
}

// Without the hint, Intel's CPU runtime takes wide vectors apart to run items side by side.
#if WIDTH >= 8 && !STAGE
__attribute__((vec_type_hint(float4)))
#endif
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void product(int m, int n, int k, __global const R *a, __global const R *b, __global R *c) {
    __local Slabs slabs[1 + DOUBLE_BUFFER];
    uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
    multiply_tile((Block){ a, k, m, k }, (Block){ b, n, k, n }, (Block){ c, n, m, n }, top, left, slabs);
}
