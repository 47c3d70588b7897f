//! The steps of a product of tiles on a device's matrix units.
//!
//! They say what is multiplied and where it lies, and name no instruction. A device without such units never
//! meets them: `Tile` is ordinary device code there.
//!
//! ```text
//! copy_ahead(a[i], &slabs[j])     for each chunk of 16 bytes
//! end_copies()
//! await_copies()
//! barrier
//! multiply(&sums[0], item, &slabs[0], start_of_a, start_of_b)
//! ```
//!
//! Invariant: the only shared memory that a step reaches through a pointer is scratch memory. So the analyses
//! need no rule for them, and see each access to a user's array as a plain load.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatrixStep {
    /// Stores 16 bytes, the first argument, through a pointer to scratch memory. If they are loaded from
    /// global memory, they may arrive as late as the `AwaitCopies` that covers them.
    CopyAhead,
    /// Closes a batch of the item's copies, which may be empty.
    EndCopies,
    /// Waits for all of the item's batches but so many of the newest.
    AwaitCopies(usize),
    /// Adds a product to the item's sums. It takes a pointer to those, the item's number in its group, a
    /// pointer to the slabs, the chunk at which A starts or else a pointer to the item's part of it, and the
    /// chunk at which B starts.
    Multiply(TileProduct),
    /// Waits for all asynchronous products but the newest, whose slabs stay in use.
    AwaitOlderProducts,
    /// Waits for all asynchronous products. It takes a pointer to the item's sums, of which there are so
    /// many.
    AwaitProducts(usize),
}

impl MatrixStep {
    pub fn is_collective(self) -> bool {
        matches!(self, Self::Multiply(_) | Self::AwaitOlderProducts | Self::AwaitProducts(_))
    }
}

/// What the units take a factor's elements for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    F16,
    Bf16,
    /// An `f32` of which only 10 bits of the fraction count.
    Tf32,
    F64,
}

/// A is `rows` by `depth`, and B is `depth` by `columns` or the transpose of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileProduct {
    pub precision: Precision,
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
    /// Those that share the sums: a multiple of 32 that divides the group.
    pub items: usize,
    pub transposes_b: bool,
    /// Whether A is a tile in the items' registers, and not a slab.
    pub holds_a: bool,
    /// Whether the sums may change until they are awaited.
    pub is_asynchronous: bool,
}
