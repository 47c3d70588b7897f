//! Turns descriptions into OpenCL C.

pub(crate) mod hidden;
pub(crate) mod namespace;
pub(crate) mod render;
pub(crate) mod signature;
pub(crate) mod spelling;
pub(crate) mod type_set;
pub(crate) mod typedefs;
