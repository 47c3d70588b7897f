//! `#[derive(ClEnum)]`: names the variants and their numbers.
//!
//! The enum never becomes a `ClType`, since a kernel could store a number that is none of its variants.

mod emit;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::Errors;

pub fn expand(input: &DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let parsed = parse::Enum::parse(input, &errors);
    let mut tokens = parsed.as_ref().map(emit::implementation).unwrap_or_default();
    tokens.extend(errors.into_tokens());
    tokens
}
