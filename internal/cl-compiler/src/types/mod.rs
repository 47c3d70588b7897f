//! The layouts of `cl-ir`, and how names and values are written in C.

pub mod definition;
pub mod names;

pub(crate) use cl_ir::types::{EnumValue, Layout, layout, scalar_kind, structure};
