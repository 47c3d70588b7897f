//! `Tile`, as users see it.

use cl_macros::device;

use super::factor::Factor;
use super::product::{self, ProductOptions};
use super::slab;
use super::spread::Spread;
use crate::builtins::{NdSlice, NdSliceMut, PrivateArray};
use crate::types::ClType;

/// A matrix of `ROWS` by `COLUMNS` that the items of a work-group hold in their registers between them.
///
/// Its products use the device's [matrix units](crate::DeviceInfo::matrix_units) if it has any, and plain
/// arithmetic otherwise. Every item of the group must call each method with the same arrays, as it must reach
/// a [`barrier`](crate::barrier).
///
/// A tile lies over the first rows and columns of an array that it is given. What it does not cover is left
/// alone, and where the array ends it reads zeros and writes nothing. So a window from its corner on will do.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// #[work_group(64, 1)]
/// fn multiply(a: NdSlice<f16, 2>, b: NdSlice<f16, 2>, mut c: NdSliceMut<f32, 2>) {
///     let ([m, n], k) = (c.shape(), a.shape()[1]);
///     let (top, left) = (32 * group_id(1), 32 * group_id(0));
///     let mut sums = Tile::<f32, 32, 32>::splat(0.0);
///     sums.add_product(a.window([top..m, 0..k]), b.window([0..k, left..n]), ProductOptions::DEFAULT);
///     sums.store(c.window_mut([top..m, left..n]));
/// }
///
/// let queue = Device::best()?.queue()?;
/// let a = queue.upload(&[f16::ONE; 40 * 7])?.into_shape([40, 7])?;
/// let b = queue.upload(&[f16::ONE; 7 * 50])?.into_shape([7, 50])?;
/// let mut c = queue.zeros_shaped([40, 50])?;
/// multiply(&queue, [2 * 64, 2], &a, &b, &mut c)?;
/// assert_eq!(queue.download(c.flat())?, [7.0; 40 * 50]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// # Panics
///
/// Making a tile is a fault unless the kernel has a `#[work_group]` that suits it. A group of one item, which
/// the host is, suits any. Otherwise the group must be a multiple of 32, and `COLUMNS` 1 or a multiple of 16.
/// `ROWS` must be a multiple of half the group, or a multiple of 16 that divides half the group. In the
/// second case several teams of items each hold a copy, and share out the depth of a product.
#[device(builtin)]
#[derive(Clone, Copy, Debug)]
pub struct Tile<T, const ROWS: usize, const COLUMNS: usize> {
    /// The host is a group of one item, and holds all of it. On a device this is a flat array of the item's
    /// own elements, whatever its type says, so only `kept` and `elements` may touch it. The translator goes
    /// by its name.
    share_of_item: [[T; COLUMNS]; ROWS],
}

/// On a device it is the same array.
#[device(builtin)]
#[intrinsic(name = "clone")]
fn kept<T: Copy, const ROWS: usize, const COLUMNS: usize>(values: PrivateArray<T>) -> [[T; COLUMNS]; ROWS] {
    std::array::from_fn(|row| std::array::from_fn(|column| values[row * COLUMNS + column]))
}

#[device(builtin)]
#[intrinsic(name = "as_slice")]
fn elements<T, const ROWS: usize, const COLUMNS: usize>(held: &[[T; COLUMNS]; ROWS]) -> &[T] {
    held.as_flattened()
}

#[device(builtin)]
impl<T: Copy, const ROWS: usize, const COLUMNS: usize> Tile<T, ROWS, COLUMNS> {
    /// A tile with `value` everywhere.
    #[track_caller]
    pub fn splat(value: T) -> Self {
        Self::from_fn(|_| value)
    }

    /// A tile with what `make` gives for each row and column.
    #[track_caller]
    pub fn from_fn(make: impl Fn([usize; 2]) -> T) -> Self {
        let spread = Self::spread();
        spread.check();
        Self { share_of_item: kept(spread.gather(|i, j| make([spread.row(i), spread.column(j)]))) }
    }

    /// The first rows and columns of an array, with `T::default()` where that ends.
    #[track_caller]
    pub fn load(from: NdSlice<'_, T, 2>) -> Self
    where
        T: ClType + Default,
    {
        Self::from_fn(|index| from.get(index).copied().unwrap_or(T::default()))
    }

    /// Writes the tile over the first rows and columns of an array, as far as that reaches. The group needs a
    /// barrier before it reads them.
    pub fn store(&self, to: NdSliceMut<'_, T, 2>)
    where
        T: ClType,
    {
        slab::store(Self::spread(), elements(&self.share_of_item), to);
    }

    /// A tile with what `change` makes of each element.
    pub fn map<U: Copy>(&self, change: impl Fn(T) -> U) -> Tile<U, ROWS, COLUMNS> {
        Tile { share_of_item: kept(Self::spread().gather(|i, j| change(self.own(i, j)))) }
    }

    /// Like [`map`](Self::map), and `change` also gets the element's row and column.
    pub fn map_indexed<U: Copy>(&self, change: impl Fn([usize; 2], T) -> U) -> Tile<U, ROWS, COLUMNS> {
        let spread = Self::spread();
        Tile {
            share_of_item: kept(
                spread.gather(|i, j| change([spread.row(i), spread.column(j)], self.own(i, j))),
            ),
        }
    }

    /// A tile with what `combine` makes of each element and the one at the same place in `other`. If `other`
    /// has one column, that stands for every column. Any other width does not compile.
    pub fn zip_map<U: Copy, V: Copy, const OTHER: usize>(
        &self,
        other: &Tile<U, ROWS, OTHER>,
        combine: impl Fn(T, U) -> V,
    ) -> Tile<V, ROWS, COLUMNS> {
        const { assert!(OTHER == COLUMNS || OTHER == 1, "the other tile must have as many columns, or one") };
        let with_other =
            |i: usize, j: usize| combine(self.own(i, j), other.own(i, if OTHER == 1 { 0 } else { j }));
        Tile { share_of_item: kept(Self::spread().gather(with_other)) }
    }

    /// A column with the elements of each row combined by `op`, which must be associative and commutative.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[device]
    /// fn softmax(scores: &Tile<f32, 32, 16>) -> Tile<f32, 32, 16> {
    ///     let highest = scores.reduce_rows(|a, b| a.max(b));
    ///     let weights = scores.zip_map(&highest, |score, highest| (score - highest).exp());
    ///     weights.zip_map(&weights.reduce_rows(|a, b| a + b), |weight, total| weight / total)
    /// }
    ///
    /// let mut corner = [0.0];
    /// softmax(&Tile::splat(3.0)).store(NdSliceMut::new(&mut corner, [1, 1]));
    /// assert_eq!(corner, [1.0 / 16.0]);
    /// ```
    pub fn reduce_rows(&self, op: impl Fn(T, T) -> T) -> Tile<T, ROWS, 1> {
        Tile { share_of_item: kept(Self::spread().reduce_rows(elements(&self.share_of_item), &op)) }
    }

    /// Adds the product of the first `ROWS` rows of `a` and the first `COLUMNS` columns of `b`, however long
    /// those are. The order of the sums is the device's.
    ///
    /// It is fastest if each row of both arrays has its elements side by side, and starts at a multiple of 16
    /// bytes.
    ///
    /// # Panics
    ///
    /// If the rows of `a` and the columns of `b` differ in length.
    #[track_caller]
    pub fn add_product<F: Factor<Sum = T>>(
        &mut self,
        a: NdSlice<'_, F, 2>,
        b: NdSlice<'_, F, 2>,
        options: ProductOptions,
    ) {
        const { assert!(COLUMNS > 1, "a tile of one column cannot take a product") };
        self.share_of_item =
            kept(product::of_arrays(Self::spread(), elements(&self.share_of_item), a, b, options));
    }

    /// Adds the product of a tile and the first `DEPTH` rows and `COLUMNS` columns of `b`. All of those pass
    /// through local memory at once, whatever the options' `depth` and `stages` are.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let identity = Tile::<f32, 16, 16>::from_fn(|[y, x]| if y == x { 1.0 } else { 0.0 });
    /// let (mut sums, mut corner) = (Tile::<f32, 16, 16>::splat(0.0), [0.0; 2]);
    /// sums.add_tile_product(&identity, NdSlice::new(&[3.0, 4.0], [1, 2]), ProductOptions::DEFAULT);
    /// sums.map_indexed(|[_, x], sum| sum + x as f32).store(NdSliceMut::new(&mut corner, [1, 2]));
    /// assert_eq!(corner, [3.0, 5.0]);
    /// ```
    pub fn add_tile_product<F: Factor<Sum = T>, const DEPTH: usize>(
        &mut self,
        a: &Tile<F, ROWS, DEPTH>,
        b: NdSlice<'_, F, 2>,
        options: ProductOptions,
    ) {
        const { assert!(COLUMNS > 1 && DEPTH > 1, "a tile of one column cannot be part of a product") };
        self.share_of_item = kept(product::of_tile(
            Self::spread(),
            elements(&self.share_of_item),
            elements(&a.share_of_item),
            DEPTH,
            b,
            options,
        ));
    }

    fn spread() -> Spread {
        Spread { rows: ROWS, columns: COLUMNS }
    }

    /// The element in the item's `i`th row and `j`th column.
    fn own(&self, i: usize, j: usize) -> T {
        elements(&self.share_of_item)[i * Self::spread().held_columns() + j]
    }
}
