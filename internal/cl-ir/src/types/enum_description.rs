//! An enum as its derive describes it.

use std::any::TypeId;

#[derive(Debug)]
pub struct EnumDescription {
    pub c_name: &'static str,
    pub type_id: fn() -> TypeId,
    pub path: fn() -> &'static str,
    pub values: &'static [EnumValue],
}

#[derive(Debug)]
pub struct EnumValue {
    pub rust_name: &'static str,
    /// As it is printed in a variant's text, such as `half_space`.
    pub text: &'static str,
    pub c_name: &'static str,
    pub number: i128,
}
