//! A piece of a matrix in local memory, and the ways there and back.
//!
//! A slab is made of *chunks* of 16 bytes. It is cut into panels that are at most 8 chunks wide, and each
//! panel is stored row by row. Within a row the chunks are *swizzled*: their numbers are exclusive-ored with
//! the row's. So both a row and a column of chunks lie in different banks, and NVIDIA's units can read a slab
//! as it is.
//!
//! Invariant: for a row and a column within the slab, `element` is within `rows * columns` of its start.

use cl_macros::device;

use super::hardware::{copy_chunk, has_matrix_units, slabs, starts_chunk};
use super::spread::{Spread, is_alone, item_among};
use crate::builtins::scratch::{group_capacity, item_in_group};
use crate::builtins::{NdSlice, NdSliceMut, barrier, private_array};
use crate::types::ClType;

#[device(builtin)]
#[derive(Clone, Copy)]
pub(super) struct Slab {
    /// Its first chunk among the slabs.
    pub start: usize,
    pub rows: usize,
    /// The chunks in each row.
    pub chunks: usize,
    /// The elements in each chunk.
    pub lanes: usize,
    /// The items that move it: the whole group, or one team.
    pub items: usize,
}

/// Whether each row of an array starts a chunk, and has its elements side by side.
#[device(builtin)]
fn lies_in_chunks<T>(array: NdSlice<'_, T, 2>) -> bool {
    let [down, across] = array.axes.strides;
    across == 1 && down % (16 / size_of::<T>()) == 0 && starts_chunk(array.elements)
}

#[device(builtin)]
impl Slab {
    /// The columns must be whole chunks, of elements that have `size` bytes.
    pub fn new(start: usize, [rows, columns]: [usize; 2], size: usize) -> Self {
        Self { start, rows, chunks: columns * size / 16, lanes: 16 / size, items: group_capacity() }
    }

    pub fn end(self) -> usize {
        self.start + self.rows * self.chunks
    }

    /// The chunks in each row of a panel.
    fn width(self) -> usize {
        if self.chunks % 8 == 0 {
            8
        } else if self.chunks % 4 == 0 {
            4
        } else {
            2
        }
    }

    /// Where a chunk lies among the slabs. The C for the matrix units has a copy of this.
    fn chunk(self, row: usize, chunk: usize) -> usize {
        let width = self.width() as u32;
        // In 32 bits, since no proof can tell how large an exclusive-or is.
        let (rows, row, chunk) = (self.rows as u32, row as u32, chunk as u32);
        let within =
            chunk / width * rows * width + row * width + ((chunk % width) ^ (row * width / 8 % width));
        (self.start as u32 + within) as usize
    }

    pub fn element(self, row: usize, column: usize) -> usize {
        self.chunk(row, column / self.lanes) * self.lanes + column % self.lanes
    }

    /// How many chunks an item moves at most.
    fn share(self) -> usize {
        (self.rows * self.chunks + self.items - 1) / self.items
    }

    /// Visits the item's chunk for one turn, if it has one: its row, its number in that, and where it lies.
    fn own_chunk(self, turn: usize, mut visit: impl FnMut(usize, usize, usize)) {
        let (item, items, chunks) = (item_among(self.items), self.items, self.chunks);
        if items % (8 * chunks) == 0 && self.rows * chunks % items == 0 {
            // The same as below, with constant offsets. The swizzle repeats after 8 rows.
            let (row, chunk, down) = (item / chunks, item % chunks, turn * (items / chunks));
            visit(row + down, chunk, self.chunk(row, chunk) + down * self.width());
        } else if items % chunks == 0 && self.rows * chunks % items == 0 {
            let (row, chunk) = (item / chunks + turn * (items / chunks), item % chunks);
            visit(row, chunk, self.chunk(row, chunk));
        } else if (turn * items + item) / chunks < self.rows {
            let (row, chunk) = ((turn * items + item) / chunks, (turn * items + item) % chunks);
            visit(row, chunk, self.chunk(row, chunk));
        }
    }

    /// How many such slabs lie down an array and across it, and can be copied in whole chunks.
    pub fn fitting<T>(self, array: NdSlice<'_, T, 2>) -> [usize; 2] {
        let [height, width] = array.shape();
        // Each instruction of a copy holds the matrix units up, so its offsets have 32 bits.
        let is_suitable = lies_in_chunks(array) && array.elements.len() <= u32::MAX as usize;
        let (down, across) = (height / self.rows, width / (self.chunks * self.lanes));
        if is_suitable && down > 0 && across > 0 { [down, across] } else { [0, 0] }
    }

    /// Starts to fill the slab from the part of an array that begins at a row and a column, with zeros where
    /// the array ends.
    ///
    /// # Safety
    ///
    /// The slab must lie in `slabs`, and `left` must be a whole number of chunks. If it `fits`, that part
    /// must be one that [`fitting`](Self::fitting) counts.
    pub unsafe fn fetch<T: ClType + Default>(
        self,
        slabs: &mut [T],
        from: NdSlice<'_, T, 2>,
        [top, left]: [usize; 2],
        fits: bool,
    ) {
        let ([height, width], lanes) = (from.shape(), self.lanes);
        let (is_aligned, stride) = (lies_in_chunks(from), from.axes.strides[0]);
        if fits {
            let corner = top as u32 * stride as u32 + left as u32;
            #[unroll]
            for turn in 0..self.share() {
                self.own_chunk(turn, |row, chunk, place| {
                    let source = corner + (row as u32 * stride as u32 + (chunk * lanes) as u32);
                    // SAFETY: the chunk is aligned, and within both the slab and the array's shape.
                    unsafe { copy_chunk(slabs, place * lanes, from.elements, source as usize) }
                });
            }
            return;
        }
        // A compiler would unroll a loop of known length, and keep its addresses in the product's registers.
        for next in (item_among(self.items)..self.rows * self.chunks).step_by(self.items) {
            let (row, chunk) = (next / self.chunks, next % self.chunks);
            let (place, y, x) = (self.chunk(row, chunk) * lanes, top + row, left + chunk * lanes);
            if is_aligned && y < height && x + lanes <= width {
                // SAFETY: the chunk is aligned, and within both the slab and the array's shape.
                unsafe { copy_chunk(slabs, place, from.elements, y * stride + x) };
                continue;
            }
            // All the loads are on their way before the first store waits for one.
            let mut values = private_array(T::default(), lanes);
            #[unroll]
            for lane in 0..lanes {
                if let Some(value) = from.get([y, x + lane]) {
                    values[lane] = *value;
                }
            }
            #[unroll]
            for lane in 0..lanes {
                // SAFETY: the chunk is within the slab.
                unsafe { *slabs.get_unchecked_mut(place + lane) = values[lane] };
            }
        }
    }

    /// Writes the item's elements of a tile.
    ///
    /// # Safety
    ///
    /// The slab must lie in `slabs`, and have the tile's sides.
    pub unsafe fn put<T: Copy>(self, slabs: &mut [T], spread: Spread, values: &[T]) {
        if spread.has_originals() {
            spread.for_each(values, |row, column, value| {
                // SAFETY: the element is within the slab.
                unsafe { *slabs.get_unchecked_mut(self.element(row, column)) = value };
            });
        }
    }

    /// Copies the slab to the corner of an array, as far as that reaches.
    ///
    /// # Safety
    ///
    /// The slab must lie in `slabs`.
    unsafe fn deliver<T: Copy>(self, slabs: &[T], to: NdSliceMut<'_, T, 2>) {
        let NdSliceMut { elements, axes } = to;
        let ([height, width], [down, across], lanes) = (axes.shape, axes.strides, self.lanes);
        let columns = self.chunks * lanes;
        if lies_in_chunks(NdSlice { elements: &*elements, axes }) && (width >= columns || width % lanes == 0)
        {
            #[unroll]
            for turn in 0..self.share() {
                self.own_chunk(turn, |row, chunk, place| {
                    if row < height && chunk * lanes + lanes <= width {
                        // SAFETY: the chunk is aligned, and within both the slab and the array's shape.
                        unsafe { copy_chunk(elements, row * down + chunk * lanes, slabs, place * lanes) }
                    }
                });
            }
        } else {
            for place in (item_in_group()..self.rows * columns).step_by(group_capacity()) {
                let (row, column) = (place / columns, place % columns);
                if row < height && column < width {
                    // SAFETY: the element is within both the slab and the array's shape.
                    unsafe {
                        *elements.get_unchecked_mut(row * down + column * across) =
                            *slabs.get_unchecked(self.element(row, column));
                    }
                }
            }
        }
    }
}

/// Writes a tile to the corner of an array, as far as that reaches.
#[device(builtin)]
pub(super) fn store<T: ClType>(spread: Spread, values: &[T], mut to: NdSliceMut<'_, T, 2>) {
    // Four items' halves fill only half a sector of global memory, which costs a large product a tenth of its
    // speed.
    let is_staged = has_matrix_units() && size_of::<T>() == 2 && spread.columns > 1 && !is_alone();
    if is_staged {
        let slab = Slab::new(0, [spread.rows, spread.columns], 2);
        let room = slabs::<T>(slab.end());
        // SAFETY: the room is that of the slab, which has the tile's sides.
        unsafe {
            slab.put(room, spread, values);
            barrier();
            slab.deliver(room, to);
        }
    } else {
        // So that a kernel which is accepted on one device is accepted on all.
        barrier();
        if spread.has_originals() {
            spread.for_each(values, |row, column, value| {
                if let Some(place) = to.get_mut([row, column]) {
                    *place = value;
                }
            });
        }
    }
}
