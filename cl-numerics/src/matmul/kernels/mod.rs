//! The kernels of a product.
//!
//! | File | Multiplies | Suits |
//! | --- | --- | --- |
//! | `on_units` | with a `Tile` for each group | matrix units |
//! | `in_groups` | with slabs in local memory, and some sums for each item | any other GPU |
//! | `in_items` | straight from global memory, with wide vectors | a CPU |
//!
//! In each, the grid's last dimension counts the *layers* of the result: one for each part of each product.

mod in_groups;
mod in_items;
mod on_units;

use std::ops::Range;

use cl_runtime::prelude::*;

/// How each sum is split. The last part may be shorter.
#[device]
#[derive(Clone, Copy)]
pub struct Parts {
    pub count: usize,
    pub len: usize,
}

#[device]
impl Parts {
    /// The group's matrix of a factor. A batch of one serves every product.
    fn own_matrix<T>(self, factor: NdSlice<'_, T, 3>) -> NdSlice<'_, T, 2> {
        factor.index_axis::<2>(0, (group_id(2) / self.count).min(factor.shape()[0].saturating_sub(1)))
    }

    /// The group's part of a sum of `k` terms.
    fn own_range(self, k: usize) -> Range<usize> {
        let start = (group_id(2) % self.count * self.len).min(k);
        start..(start + self.len).min(k)
    }
}

/// The rows that one item of [`arrange`] copies. In a transpose it reads them as one run.
pub const ROWS_OF_ITEM: usize = 8;

/// Copies matrices or their transposes, and fills what is left of `to` with zeros.
#[kernel]
pub fn arrange<T: Factor, U: ClType>(
    from: NdSlice<T, 3>,
    is_transposed: bool,
    mut to: NdSliceMut<U, 3>,
    convert: impl Fn(T) -> U,
) {
    let (x, top, layer) = (global_id(0), global_id(1) * ROWS_OF_ITEM, global_id(2));
    let from = if is_transposed { from.swapped_axes(1, 2) } else { from };
    let mut values = [T::default(); ROWS_OF_ITEM];
    #[unroll]
    for row in 0..ROWS_OF_ITEM {
        if let Some(value) = from.get([layer, top + row, x]) {
            values[row] = *value;
        }
    }
    #[unroll]
    for row in 0..ROWS_OF_ITEM {
        if let Some(place) = to.get_mut([layer, top + row, x]) {
            *place = convert(values[row]);
        }
    }
}

/// Adds up the parts of each sum, in their order.
#[kernel]
pub fn add_parts<S: Real, U: ClType>(
    parts: NdSlice<S, 3>,
    count: usize,
    mut c: NdSliceMut<U, 3>,
    finish: impl Fn([usize; 3], S) -> U,
) {
    let Some([batch, y, x]) = c.own_index() else { return };
    let mut sum = S::ZERO;
    for part in 0..count {
        sum += parts[[batch * count + part, y, x]];
    }
    c[[batch, y, x]] = finish([batch, y, x], sum);
}
