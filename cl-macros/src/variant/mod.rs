//! `kernel_variant!`.

mod ast;
mod attributes;
mod check;
mod emit_describe;
mod emit_launchers;
mod emit_struct;
mod expression;
mod parse_block;
mod parse_struct;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};

use crate::errors::Errors;

pub fn expand(input: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let parse = |input: ParseStream| {
        let mut variant = parse_struct::parse(input, &errors)?;
        if errors.keep(parse_block::parse(input, &mut variant, &errors)).is_none() {
            input.parse::<TokenStream>()?;
        }
        Ok(variant)
    };
    let Some(variant) = errors.keep(parse.parse2(input)) else { return errors.into_tokens() };
    check::check(&variant, &errors);

    let context = Context { runtime: crate::runtime(), variant: &variant };
    let description = emit_describe::methods(&context, &errors);
    // After an error the items are still there, with empty bodies, so that their uses raise no more errors.
    let is_stub = !errors.is_empty();
    let items = emit_struct::items(
        &context,
        if is_stub { emit_describe::stubs(&context) } else { description },
        is_stub,
    );
    let (launchers, errors) = (emit_launchers::items(&context, is_stub), errors.into_tokens());
    quote!(#errors #items #launchers)
}

/// What every emitter needs.
struct Context<'a> {
    runtime: TokenStream,
    variant: &'a ast::Variant,
}

impl Context<'_> {
    /// `impl<..> head Name<..> where ..`, where `head` is empty or `Trait for`.
    fn impl_header(&self, head: TokenStream) -> TokenStream {
        let generics = crate::types::with_cl_type_bounds(&self.variant.generics, &self.runtime);
        let (ident, (impl_generics, type_generics, where_clause)) =
            (&self.variant.ident, generics.split_for_impl());
        quote!(impl #impl_generics #head #ident #type_generics #where_clause)
    }
}

/// A local name that the user's tokens can neither see nor shadow.
fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
