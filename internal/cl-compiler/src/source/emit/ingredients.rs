//! What is kept of a program with Rust kernels, to make its [other texts](super::derived) from.

use super::type_names::TypeNames;
use crate::source::Source;
use crate::source::pipeline::Translated;
use crate::source::preprocess::files::Reading;

pub(in crate::source) struct Ingredients {
    pub source: Source,
    pub reading: Reading,
    pub translated: Vec<Translated>,
    pub type_names: TypeNames,
    /// The options that are defined as macros where the Rust kernels start.
    pub macros: Vec<String>,
    /// How many bytes of the text come before the Rust kernels.
    pub rust_start: usize,
    /// Whether its kernels may share variables at program scope, of which each part would get its own.
    pub may_share_variables: bool,
}
