//! `#[derive(ClEnum)]`.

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
