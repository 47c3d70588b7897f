//! Integer arithmetic in attribute expressions.
//!
//! `#[require(tile * tile <= device.max_work_group_size)]` mixes integer types, and a product that wrapped
//! would pass it. So the macro wraps each operand: integers become [`Exact`], and all else stays as it is.
//! Where Rust needs an ordinary type again, as for a function's argument, the result must fit that type.
//!
//! Nothing here panics or wraps, so debug and release builds agree. What has no value is noted in the
//! [`Evaluation`], which then refuses the whole expression.

#![allow(missing_docs, reason = "only the macros use these")]

mod evaluation;
mod number;
mod operands;

pub use evaluation::Evaluation;
pub use number::Exact;
pub use operands::{Compared, Operand, Unchanged, UnchangedSide, comparison_values};
