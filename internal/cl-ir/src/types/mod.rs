//! OpenCL's layout rules.
//!
//! A [`Layout`] is the one description of a type: the IR, generated C and the checks of arguments all read
//! it.

mod enum_description;
pub mod layout;
pub mod placement;
pub mod scalar_kind;
pub mod structure;

pub use enum_description::{EnumDescription, EnumValue};
pub use layout::Layout;
