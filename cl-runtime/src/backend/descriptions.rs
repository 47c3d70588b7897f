//! The plain values that cross the interface of a back end.

use std::ops::Range;

/// Where the rows of a box lie in some memory. Everything but the counts of rows and layers is in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// Where the whole array starts.
    pub array_start: usize,
    /// Where the box starts.
    pub start: usize,
    /// The length of a row, the number of rows in a layer, and the number of layers.
    pub size: [usize; 3],
    pub row_pitch: usize,
    pub layer_pitch: usize,
}

impl Rows {
    /// Each row, in order.
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        let [bytes, rows, layers] = self.size;
        (0..rows * layers).map(move |row| {
            let start = self.start + row / rows * self.layer_pitch + row % rows * self.row_pitch;
            start..start + bytes
        })
    }
}

/// What kind of image something is, and how large.
#[derive(Clone, Copy)]
pub(crate) struct ImageShape {
    /// How many coordinates a pixel has, not counting an array's layer.
    pub dimensions: usize,
    pub is_array: bool,
    /// Padded with ones. An array's layers come after its dimensions, which is also where a copy takes them.
    pub size: [usize; 3],
}

/// What a pixel holds.
#[derive(Clone, Copy)]
pub struct ImageFormat {
    /// 1, 2 or 4.
    pub channels: usize,
    pub channel: Channel,
}

/// One number of a pixel. Kernels see the normalised integers as floats.
#[derive(Clone, Copy)]
pub enum Channel {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F16,
    F32,
    NormalizedU8,
    NormalizedI8,
    NormalizedU16,
    NormalizedI16,
}

/// What a read between pixels gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel.
    #[default]
    Nearest,
    /// A blend of the neighbours. It is for `read_imagef` with float coordinates.
    Linear,
}

/// What a read outside the image gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// The nearest pixel on the edge.
    #[default]
    ClampToEdge,
    /// Zero.
    Border,
    /// The image again. It needs normalised coordinates.
    Repeat,
    /// The image, mirrored. It needs normalised coordinates.
    MirroredRepeat,
}

/// What only a build can tell about a kernel.
#[derive(Clone)]
pub(crate) struct KernelFacts {
    pub max_work_group_size: usize,
    /// Its `reqd_work_group_size`.
    pub required_work_group: Option<[usize; 3]>,
    /// The local memory that it declares itself.
    pub local_mem_size: u64,
}

/// What a back end turned down, for the failures that a caller can explain better than the code does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The program does not build; its log says why.
    Code,
    /// The compiler's flags.
    Flags,
    /// The program has no kernel of that name.
    KernelName,
    /// The launch asks for more than the device has.
    LaunchSize,
}
