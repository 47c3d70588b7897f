//! Memory of every kind, and the queue's methods that move it.
//!
//! Commands run later than the calls that enqueue them, when Rust's borrows have ended. So each allocation
//! records its uses (`device::allocation`), and every command is ordered by those records (`ordering`). The
//! user never handles an event.

#[cfg(feature = "ndarray")]
mod arrays;
mod asynchronous;
mod board;
mod buffer;
mod copies;
mod image;
mod image_array;
mod local;
mod mapping;
pub(crate) mod ordering;
mod pinned;
mod pixel;
mod rect;
mod rect_copies;
mod sampler;
mod scratch;
mod shadow;
mod shaped;
mod slice;
mod waits;

pub use asynchronous::{HostMemory, Rejected, Transfer};
pub(crate) use board::{Board, STAMP_UNIT};
pub use buffer::Buffer;
pub(crate) use image::ImageFacts;
pub use image::{Image, Image1d, Image2d, Image3d};
pub use image_array::{Image1dArray, Image2dArray, ImageArray};
pub use local::Local;
pub use mapping::{Mapped, MappedMut};
pub use pinned::Pinned;
pub use pixel::{Normalized, Pixel};
pub use rect::Rect;
pub use sampler::Sampler;
pub use scratch::Scratch;
pub(crate) use shadow::ShadowMemory;
pub(crate) use shaped::Axes;
pub use shaped::{NdBuffer, NdDeviceSlice, NdView, NdViewMut, OneAxisMore};
pub use slice::{DeviceSlice, View, ViewMut};
