//! A product by plain arithmetic on a GPU. The group copies a slab of each factor to local memory, and each
//! item adds their product to some sums in its registers, while the next slabs are on their way.
//!
//! Everything moves in *packs* of four. A's slab is transposed, so that an item reads four of its rows at
//! once:
//!
//! ```text
//! one side of local memory:   B: depth lines of columns / 4     A: depth lines of rows / 4 + 1
//! ```
//!
//! The sums are single numbers and are stored one by one. As packs they would need registers in a row, which
//! on NVIDIA's cards puts most multiplications' operands in one bank of registers, and halves the speed.

use cl_runtime::prelude::*;

use super::Parts;
use crate::matmul::method::MatmulMethod;

type Pack<S> = Vector<S, 4>;

kernel_variant! {
    pub struct InGroups {
        rows: usize = 64,
        columns: usize = 64,
        depth: usize = 8,
        items: usize = 128,
    }
}

impl MatmulMethod {
    pub(in crate::matmul) fn in_groups(&self) -> InGroups {
        InGroups { rows: self.rows, columns: self.columns, depth: self.depth, items: self.items }
    }
}

#[device]
impl InGroups {
    /// Each sum is in `count` parts of `len`.
    #[kernel]
    #[work_group(self.items, 1, 1)]
    pub fn multiply<S: Real, U: ClType>(
        &self,
        a: NdSlice<Vector<S, 4>, 3>,
        b: NdSlice<Vector<S, 4>, 3>,
        count: usize,
        len: usize,
        c: NdSliceMut<U, 3>,
        finish: impl Fn([usize; 3], S) -> U,
    ) {
        let parts = Parts { count, len };
        let (a, b) = (parts.own_matrix(a), parts.own_matrix(b));
        let terms = parts.own_range(b.shape()[0]);
        let slabs = local_array::<Pack<S>>(2 * self.side());
        let mut sums = private_array(S::ZERO, self.item_rows() * self.item_columns());
        // What this item carries from global to local memory.
        let mut from_a = private_array(Pack::<S>::default(), self.share(self.rows, self.depth / 4));
        let mut from_b = private_array(Pack::<S>::default(), self.share(self.depth, self.columns / 4));
        // One term is read while the last is multiplied, across a barrier too. Zeros start that off.
        let mut in_a = private_array(Pack::<S>::default(), self.item_rows() / 4);
        let mut in_b = private_array(Pack::<S>::default(), self.item_packs());
        self.fetch(&mut from_a, &mut from_b, a, b, terms.start);
        let steps = (terms.end - terms.start).div_ceil(self.depth);
        for step in 0..steps {
            // With two sides, one barrier is enough.
            let side = step % 2 * self.side();
            self.stash(slabs, side, &from_a, &from_b);
            // Here NVIDIA's assembler cannot put the loads off until the end of the multiplications.
            if step + 1 < steps {
                self.fetch(&mut from_a, &mut from_b, a, b, terms.start + (step + 1) * self.depth);
            }
            barrier();
            self.add_slabs(&mut sums, (&mut in_a, &mut in_b), slabs, side);
        }
        self.add_term(&mut sums, &in_a, &in_b);
        self.store(&sums, c, finish);
    }

    /// Loads the item's share of the slabs that start at the term `k`, with zeros beyond the factors.
    fn fetch<S: Real>(
        &self,
        from_a: &mut [Pack<S>],
        from_b: &mut [Pack<S>],
        a: NdSlice<Pack<S>, 2>,
        b: NdSlice<Pack<S>, 2>,
        k: usize,
    ) {
        let (top, left) = (group_id(1) * self.rows, group_id(0) * (self.columns / 4));
        let ([height, packs_of_a], [terms, packs_of_b]) = (a.shape(), b.shape());
        let is_a_whole = top + self.rows <= height && k / 4 + self.depth / 4 <= packs_of_a;
        let is_b_whole = k + self.depth <= terms && left + self.columns / 4 <= packs_of_b;
        if is_a_whole && is_b_whole {
            self.each_place(self.rows, self.depth / 4, |turn, row, pack| {
                from_a[turn] = a[[top + row, k / 4 + pack]];
            });
            self.each_place(self.depth, self.columns / 4, |turn, row, pack| {
                from_b[turn] = b[[k + row, left + pack]];
            });
            return;
        }
        self.each_place(self.rows, self.depth / 4, |turn, row, pack| {
            from_a[turn] = a.get([top + row, k / 4 + pack]).copied().unwrap_or(Pack::<S>::default());
        });
        self.each_place(self.depth, self.columns / 4, |turn, row, pack| {
            from_b[turn] = b.get([k + row, left + pack]).copied().unwrap_or(Pack::<S>::default());
        });
    }

    fn stash<S: Real>(&self, slabs: &mut [Pack<S>], side: usize, from_a: &[Pack<S>], from_b: &[Pack<S>]) {
        self.each_place(self.rows, self.depth / 4, |turn, row, pack| {
            let column = &mut slabs[side + self.line_of_a(4 * pack) + row / 4..];
            #[unroll]
            for lane in 0..4 {
                column[lane * self.pitch_of_a()][row % 4] = from_a[turn][lane];
            }
        });
        self.each_place(self.depth, self.columns / 4, |turn, row, pack| {
            slabs[side + self.line_of_b(row) + pack] = from_b[turn];
        });
    }

    /// Adds the term that the item holds and all but the last of the slabs', which it then holds.
    fn add_slabs<S: Real>(
        &self,
        sums: &mut [S],
        (in_a, in_b): (&mut [Pack<S>], &mut [Pack<S>]),
        slabs: &[Pack<S>],
        side: usize,
    ) {
        // From here the item's packs lie at constant offsets, so their addresses take no registers.
        let of_a = &slabs[side + self.line_of_a(0) + self.own_down()..];
        let of_b = &slabs[side + self.own_across()..];
        #[unroll]
        for k in 0..self.depth {
            let mut next_of_a = private_array(Pack::<S>::default(), self.item_rows() / 4);
            let mut next_of_b = private_array(Pack::<S>::default(), self.item_packs());
            #[unroll]
            for run in 0..self.item_rows() / 4 {
                next_of_a[run] = of_a[k * self.pitch_of_a() + run * self.down()];
            }
            #[unroll]
            for j in 0..self.item_packs() {
                next_of_b[j] = of_b[self.line_of_b(k) + j * self.across()];
            }
            self.add_term(sums, in_a, in_b);
            in_a.copy_from_slice(&next_of_a);
            in_b.copy_from_slice(&next_of_b);
        }
    }

    /// It goes down and up the columns in turn, so that each multiplication reuses an operand of the last.
    fn add_term<S: Real>(&self, sums: &mut [S], in_a: &[Pack<S>], in_b: &[Pack<S>]) {
        let (rows, columns) = (self.item_rows(), self.item_columns());
        #[unroll]
        for j in 0..columns {
            #[unroll]
            for turn in 0..rows {
                let i = if j % 2 == 0 { turn } else { rows - 1 - turn };
                let place = i * columns + j;
                sums[place] = in_a[i / 4][i % 4].mul_add(in_b[j / 4][j % 4], sums[place]);
            }
        }
    }

    /// One row of each item at a time passes through local memory, so that neighbours store neighbours.
    fn store<S: Real, U: ClType>(
        &self,
        sums: &[S],
        mut c: NdSliceMut<U, 3>,
        finish: impl Fn([usize; 3], S) -> U,
    ) {
        let (layer, top, left) = (group_id(2), group_id(1) * self.rows, group_id(0) * self.columns);
        // In a row of the band, each lane of the packs has a quarter. The gaps keep those in different banks.
        let quarter = self.columns / 4 + 8;
        let pitch = 4 * quarter + 8;
        let band = local_array::<S>(self.down() * pitch);
        #[unroll]
        for i in 0..self.item_rows() {
            #[unroll]
            for pack in 0..self.item_packs() {
                #[unroll]
                for lane in 0..4 {
                    let place = lane * quarter + pack * self.across() + self.own_across();
                    band[self.own_down() * pitch + place] = sums[i * self.item_columns() + 4 * pack + lane];
                }
            }
            barrier();
            self.each_place(self.down(), self.columns, |_, row, column| {
                let index = [layer, top + 4 * (i / 4 * self.down() + row) + i % 4, left + column];
                if let Some(place) = c.get_mut(index) {
                    *place = finish(index, band[row * pitch + column % 4 * quarter + column / 4]);
                }
            });
            barrier();
        }
    }

    fn item_rows(&self) -> usize {
        if self.rows >= 64 { 8 } else { 4 }
    }

    fn item_packs(&self) -> usize {
        self.columns / 4 / self.across()
    }

    fn item_columns(&self) -> usize {
        4 * self.item_packs()
    }

    /// The items down the tile, and across it.
    fn down(&self) -> usize {
        self.rows / self.item_rows()
    }

    fn across(&self) -> usize {
        self.items / self.down()
    }

    /// Each 32 items cover a patch that is so many wide, two rows at a time. NVIDIA's local memory is twice
    /// as quick when each pack that is read goes to a pair of close neighbours, and this gives both factors
    /// such pairs.
    fn patch_width(&self) -> usize {
        if self.item_packs() >= 4 { 4 } else { 8 }
    }

    fn own_down(&self) -> usize {
        let (lane, patch, width) = (local_id(0) % 32, local_id(0) / 32, self.patch_width());
        patch / (self.across() / width) * (32 / width) + lane / (2 * width) * 2 + lane % 2
    }

    fn own_across(&self) -> usize {
        let (lane, patch, width) = (local_id(0) % 32, local_id(0) / 32, self.patch_width());
        patch % (self.across() / width) * width + lane / 2 % width
    }

    fn line_of_b(&self, k: usize) -> usize {
        k * (self.columns / 4)
    }

    fn line_of_a(&self, k: usize) -> usize {
        self.line_of_b(self.depth) + k * self.pitch_of_a()
    }

    /// One spare pack in each line spreads the transposing writes over the memory banks.
    fn pitch_of_a(&self) -> usize {
        self.rows / 4 + 1
    }

    fn side(&self) -> usize {
        self.line_of_a(self.depth)
    }

    /// The most places that one item has, in so many rows of so many.
    fn share(&self, rows: usize, width: usize) -> usize {
        (rows * width).div_ceil(self.items)
    }

    /// Visits the number, the row and the place in that row of each of those. The width divides the group.
    fn each_place(&self, rows: usize, width: usize, mut visit: impl FnMut(usize, usize, usize)) {
        #[unroll]
        for turn in 0..self.share(rows, width) {
            let row = local_id(0) / width + turn * (self.items / width);
            if (rows * width).is_multiple_of(self.items) || row < rows {
                visit(turn, row, local_id(0) % width);
            }
        }
    }
}
