//! Typed device code, and its passes. It knows neither Rust's syntax nor C's, and needs no driver.
//!
//! It is structured code with mutable variables, not SSA, so that the C written from it reads like the Rust.
//! A [`Program`] prints as:
//!
//! ```text
//! kernel double(x: *global f32, x_len: usize) {
//!     i = global_id(0)
//!     check 0: i < x_len
//!     x[i] = x[i] * 2.0f32
//! }
//! ```
//!
//! Invariants, which the translator establishes and every pass keeps:
//!
//! - Each value has a type that C has. Tuples, enums and slices are several variables.
//! - Expressions are pure and cannot fault. Whatever must happen once, or in order, is a statement, so C's
//!   freedom to reorder operands changes nothing.
//! - Each access that could stray comes after a check, unless the user wrote `unsafe`. Only a proof removes
//!   one.
//! - Barriers and local memory are in the kernel's own function.
//!
//! [`validate()`] checks all of these that the IR alone can show.

#[cfg(test)]
mod builder;
mod expr;
mod math;
mod matrix;
mod number;
mod operators;
pub mod passes;
mod print;
mod stmt;
mod types;
mod validate;

pub use expr::{Expr, FunctionId, Op, Variable};
pub use math::Math;
pub use matrix::{MatrixStep, Precision, TileProduct};
pub use number::Number;
pub use operators::{AtomicOp, BinaryOp, Builtin, Effect, Mark, Position, UnaryOp};
pub use stmt::{
    Counter, Function, Input, Label, Line, Program, SiteId, Stmt, StmtKind, jumps_out, walk, walk_exprs,
};
pub use types::{Memory, Scalar, Type};
pub use validate::{Invalid, validate};
