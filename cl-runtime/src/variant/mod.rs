//! Families of kernels: the [`Variant`] trait, and checks of a whole family.
//!
//! `kernel_variant!` implements only `Declared`, and everything else here is built on that. Every path from a
//! variant to a compiler goes through `declared::describe`, so none can skip `#[require]`.

mod check;
pub(crate) mod declared;
pub(crate) mod exact;
mod family;
pub(crate) mod field;
mod matrix;
mod pairwise;
pub(crate) mod probe;
pub(crate) mod text;
pub(crate) mod tolerance;
pub(crate) mod values;
mod warnings;

pub use check::MatrixReport;
pub use family::Variant;
pub use matrix::Matrix;
pub use tolerance::Tolerance;
