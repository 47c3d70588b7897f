//! Writes the Rust, in the form that rustfmt's defaults leave as it is.

pub mod file;
mod kernels;
mod layout;
pub mod names;
mod structs;
mod types;
