//! Turns the Rust of a kernel, and of all that it calls, into typed [`ir`](crate::ir).
//!
//! A macro sees no types, so it hands over an untyped tree. rustc fills in the types of literals, the values of
//! constants and the targets of calls; every other type follows here, from the bottom up. The translator walks the
//! tree once, as an interpreter would, but on expressions in place of numbers. What is constant is folded on the way,
//! and a branch that a constant rules out is never looked at.
//!
//! The code has passed rustc, so nothing here checks types for the user's sake. A mismatch means something that the
//! device cannot do, and is an error at the user's line, never a panic.

mod aggregates;
pub(crate) mod backtrace;
mod builder;
mod callees;
mod calls;
mod constants;
mod control;
pub mod definition;
mod derived;
mod effects;
mod expressions;
mod function;
mod group;
mod inference;
mod intrinsics;
mod iterators;
mod kernel;
mod local_arrays;
pub mod message;
mod operators;
mod patterns;
mod places;
mod reports;
mod scopes;
mod shape;
mod sites;
mod state;
mod storage;

use cl_syntax::tree as syntax;
pub use group::Target;
pub use kernel::{KernelInput, KernelRequest, Translation, translate};
pub use reports::LONGEST_MESSAGE;
