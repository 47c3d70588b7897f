//! Host twins of OpenCL's types, and OpenCL's layout rules.
//!
//! A `Layout` is the one description of a type: generated C, argument checks and `Records` all read it. Rust and
//! OpenCL must agree on it byte for byte, which `derived` proves at compile time and the generated C asserts again.

mod cl_type;
mod cloning;
mod conversions;
pub(crate) mod definition;
pub(crate) mod derived;
mod enum_description;
pub(crate) mod layout;
pub(crate) mod names;
pub(crate) mod operands;
mod option_values;
mod placement;
mod pointer;
mod records;
mod scalar;
pub(crate) mod scalar_kind;
mod struct_builder;
pub(crate) mod structure;
mod tag;
mod vector;
pub(crate) mod vector_aliases;
mod vector_ops;

pub use cl_type::ClType;
pub use definition::DefineValue;
pub use enum_description::{EnumDescription, EnumValue};
pub use layout::Layout;
pub use pointer::DevicePtr;
pub use records::Records;
pub use scalar::{Integer, Lanes, Real};
pub use struct_builder::StructBuilder;
pub use tag::{ClBool, ClEnum, Tag};
pub use vector::{Vector, vec2, vec3, vec4};
