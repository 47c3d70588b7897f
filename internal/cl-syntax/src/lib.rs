//! What `cl-runtime`'s macros and its compiler must both know.
//!
//! - Of OpenCL C: its names, lines, directives and paths. The macros embed the files that a program may
//!   include, and the compiler pastes them. If the two read a line or a path differently, a header would be
//!   missing at run time.
//! - Of Rust: the [`tree`] of a device function, and the tables of [`intrinsics`] and [`math`] functions.
//!
//! It has no dependencies, because every build compiles it twice: for the macros, and for the program.
//!
//! It is no part of `cl-runtime`'s API, and changes without notice.

pub mod directives;
pub mod intrinsics;
pub mod lexer;
pub mod math;
pub mod names;
pub mod paths;
pub mod rust_names;
pub mod tree;

/// The most text that one program may have, in bytes.
pub const SOURCE_LIMIT: u64 = 64 << 20;
