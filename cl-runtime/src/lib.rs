//! OpenCL from Rust.
