//! The compiler of `cl-runtime`: from the description of a program, with kernels in Rust or in C, to one
//! OpenCL C text.
//!
//! It cannot see a driver: all that it knows of a device is a [`DeviceInfo`](info::DeviceInfo). It is
//! internal, and changes without notice: depend on `cl-runtime`.
//!
//! `cl-runtime` re-exports the errors, the description of a device, `Fragment` and `Space`. Their
//! documentation is shown there, so it links to that crate's pages by their file names, and what they offer
//! only to that crate is `#[doc(hidden)]`. Users reach the other types only through wrappers.

use cl_ir::ir;

// Each module imports only from those above it. The blank lines keep rustfmt from sorting them.
pub mod error;

pub mod types;

pub mod info;

mod fragment;

mod param;

pub mod translate;

pub mod source;
