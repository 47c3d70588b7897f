//! `cl_source!` and `cl_include!`: one string, perhaps after `#[cl(crate = ..)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Attribute;
use syn::parse::{Parse, ParseStream};

use crate::attr::Cl;
use crate::embed::{Argument, Embedder};
use crate::errors::Errors;
use crate::runtime_path::runtime_path;

pub struct Input {
    attrs: Vec<Attribute>,
    argument: Argument,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self { attrs: input.call(Attribute::parse_outer)?, argument: input.parse()? })
    }
}

/// `embed` says whether the argument is code or a path.
pub fn expand(input: &Input, embed: fn(&mut Embedder, &Argument, &Errors) -> TokenStream) -> TokenStream {
    let errors = Errors::default();
    for attr in input.attrs.iter().filter(|attr| !attr.path().is_ident("cl")) {
        errors.add(attr, "this attribute has no meaning here");
    }
    let runtime = runtime_path(Cl::parse(&input.attrs, &["crate"], &errors).crate_path());
    let mut embedder = Embedder::for_fragment(&runtime);
    let fragment = embed(&mut embedder, &input.argument, &errors);
    let (files, errors) = (embedder.table(), errors.into_tokens());
    quote!({ #errors #files #fragment })
}
