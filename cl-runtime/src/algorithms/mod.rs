//! Iterators, sorting and random numbers on a device.
//!
//! ```no_run
//! use cl_runtime::prelude::*;
//!
//! let queue = Device::best()?.queue()?;
//! let (xs, ys) = (queue.upload(&[1.0f32, 2.0, 3.0])?, queue.upload(&[4.0f32, 5.0, 6.0])?);
//! let dot = queue.iter(&xs).zip(&ys).map(device_fn!(|(x, y)| x * y)).sum()?;
//! assert_eq!(dot, 32.0);
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! [`Algorithms`] gives a queue its sources and its sorts, [`DeviceIterator`] has the rest of a chain, and
//! [`Rng`] makes random numbers. All three are in the prelude.

// A chain becomes one closure from an index to an item (`chains`), which a generic kernel then calls
// (`kernels`). But for the queue's board, this module uses only the public API, as another crate would.

mod axes;
mod chains;
mod ends;
mod halves;
mod iterator;
mod kernels;
mod keys;
mod queue;
mod random;
mod runner;
mod sort_by_key;
mod storable;
mod totals;

pub use chains::IntoDeviceIterator;
pub use iterator::DeviceIterator;
pub use keys::SortKey;
pub use queue::Algorithms;
pub use random::{Philox, Rng};
#[doc(hidden)]
pub use runner::{Strategy, with_strategy};
pub use storable::{Storable, Summable};
