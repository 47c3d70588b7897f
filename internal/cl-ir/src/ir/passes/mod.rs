//! What is worked out from a program, and done to it, between translation and emission.
//!
//! A pass is a function of a `&mut Program` that keeps the invariants of [`ir`](super), and knows nothing of
//! the other passes' order: `cl-compiler`'s `source::pipeline` has that. `origins`, `races`,
//! `read_only` and `uniformity` only analyse.

pub mod addresses;
pub mod bounds;
pub mod conceal;
mod constants;
pub mod faults;
pub mod hoisting;
pub mod origins;
pub mod races;
pub mod read_only;
pub mod reconverge;
pub mod short_arrays;
pub mod single_exits;
pub mod slabs;
pub mod spinning;
pub mod stack_slots;
#[cfg(test)]
mod tests;
pub mod tidy;
pub mod uniformity;
pub mod watching;
