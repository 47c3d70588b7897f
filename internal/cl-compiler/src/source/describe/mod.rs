//! Programs as plain descriptions: sources, kernels, parameters, options, fragments and components.
//!
//! Nothing here reads a file, writes C or imports from the other folders of `source`. A description is cheap
//! to make and the same for every device.

pub(crate) mod aliases;
pub(crate) mod component;
pub(crate) mod kernel;
pub(crate) mod options;
pub(crate) mod place;
pub(crate) mod rust_body;
pub(crate) mod source;

pub(crate) use crate::fragment;
pub(crate) use crate::param::space;
