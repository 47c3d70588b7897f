//! What is worked out from a program, and done to it, between translation and emission.

pub mod bounds;
pub mod conceal;
mod constants;
pub mod faults;
mod hoisting;
pub mod read_only;
pub mod reconverge;
pub mod spinning;
pub mod stack_slots;
pub mod tidy;
pub mod uniformity;
