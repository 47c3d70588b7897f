//! Which part of C a work-group computes, and how its items share that. Columns are counted in packs.

use cl_runtime::prelude::*;

use crate::options::Gemm;
use crate::pack::Pack;

#[device]
impl<R: Real> Gemm<R> {
    /// The items of a work-group.
    pub fn group(&self) -> usize {
        self.items_down() * self.items_across()
    }

    pub fn items_down(&self) -> usize {
        self.tile_m / self.item_m
    }

    fn items_across(&self) -> usize {
        self.tile_n / self.item_n
    }

    pub fn tile_packs(&self) -> usize {
        self.tile_n / self.width
    }

    pub fn item_packs(&self) -> usize {
        self.item_n / self.width
    }

    /// The first row of this group's tile.
    pub fn top(&self) -> usize {
        group_id(1) * self.tile_m
    }

    /// The first pack of each of its rows.
    pub fn left(&self) -> usize {
        group_id(0) * self.tile_packs()
    }

    pub fn fits_down(&self, rows: usize) -> bool {
        self.top() + self.tile_m <= rows
    }

    pub fn fits_across(&self, columns: usize) -> bool {
        self.left() + self.tile_packs() <= columns / self.width
    }

    /// Items go across the tile two rows at a time. NVIDIA's local memory is twice as quick when each pack
    /// that is read goes to a pair of close neighbours, and this gives both A and B such pairs.
    fn rows_at_once(&self) -> usize {
        if self.items_down().is_multiple_of(2) { 2 } else { 1 }
    }

    /// Which run of the tile's rows is the item's `r`th. Its runs lie between its neighbours'.
    pub fn item_run(&self, r: usize) -> usize {
        let together = self.rows_at_once();
        r * self.items_down()
            + local_id(0) / (together * self.items_across()) * together
            + local_id(0) % together
    }

    /// The tile's row for the item's `i`th. A run has a pack's worth of rows, if the item has so many.
    pub fn item_row(&self, i: usize) -> usize {
        let run = self.item_m.min(self.width);
        self.item_run(i / run) * run + i % run
    }

    /// The tile's pack for the item's `j`th. Neighbours read adjacent memory.
    pub fn item_pack(&self, j: usize) -> usize {
        j * self.items_across() + local_id(0) / self.rows_at_once() % self.items_across()
    }

    /// One step of all the item's sums, given the element of A for each of its rows and B's for each of its
    /// packs.
    pub fn add_products<P: Pack<R>>(
        &self,
        sums: &mut [P],
        in_a: impl Fn(usize) -> R,
        in_b: impl Fn(usize) -> P,
    ) {
        let mut row_of_b = private_array(P::default(), self.item_packs());
        #[unroll]
        for j in 0..self.item_packs() {
            row_of_b[j] = in_b(j);
        }
        #[unroll]
        for i in 0..self.item_m {
            let factor = in_a(i);
            #[unroll]
            for j in 0..self.item_packs() {
                sums[i * self.item_packs() + j] += row_of_b[j] * factor;
            }
        }
    }
}
