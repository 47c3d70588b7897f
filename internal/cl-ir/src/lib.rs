//! The middle of `cl-runtime`'s compiler: the layouts of types, the intermediate representation (IR), and its
//! passes.
//!
//! It knows neither Rust's syntax nor C's, and cannot see a driver. It is internal, and changes without
//! notice: depend on `cl-runtime`.

// Each module imports only from those above it. The blank lines keep rustfmt from sorting them.
pub mod types;

pub mod ir;
