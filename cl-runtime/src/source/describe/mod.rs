//! Programs as plain descriptions: sources, kernels, parameters, options, fragments and components.

pub(crate) mod aliases;
pub(crate) mod component;
pub(crate) mod fragment;
pub(crate) mod kernel;
pub(crate) mod options;
pub(crate) mod snippet;
pub(crate) mod source;
pub(crate) mod space;
