//! Finds the fastest right variant of a kernel.

mod search;

pub use search::{Search, Strategy};
