//! Reads the C: its kernels and their types through libclang, and its directives through the shared scanner.

pub mod directives;
mod installation;
pub mod interface;
mod libclang;
pub mod parser;
mod pixels;
mod read;
mod syntax;
