//! What `cl-runtime` and its macros both know about OpenCL C text: its names, lines, directives and paths.
//!
//! The macros embed the files that a program may include, and the runtime pastes them. If the two read a line or a
//! path differently, a header would be missing at run time, so both use this code. It has no dependencies, because
//! every build compiles it.
//!
//! It is no part of `cl-runtime`'s API, and changes without notice.

pub mod directives;
pub mod intrinsics;
pub mod lexer;
pub mod math;
pub mod names;
pub mod paths;
pub mod rust_names;

/// The most text that one program may have, in bytes.
pub const SOURCE_LIMIT: u64 = 64 << 20;
