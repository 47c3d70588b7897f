//! What is worked out from a program, and done to it, between translation and emission.

pub(crate) mod bounds;
pub(crate) mod conceal;
mod constants;
pub(crate) mod faults;
mod hoisting;
pub(crate) mod read_only;
pub(crate) mod reconverge;
pub(crate) mod spinning;
pub(crate) mod stack_slots;
pub(crate) mod tidy;
pub(crate) mod uniformity;
