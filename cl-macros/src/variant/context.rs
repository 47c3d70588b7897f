//! What every emitter of `kernel_variant!` needs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::ast::Variant;

pub struct Context<'a> {
    /// The path of `cl-runtime`.
    pub runtime: TokenStream,
    pub variant: &'a Variant,
}

impl Context<'_> {
    /// `impl<..> head Name<..> where ..`, where `head` is empty or `Trait for`.
    pub fn impl_header(&self, head: TokenStream) -> TokenStream {
        let generics = crate::types::with_cl_type_bounds(&self.variant.generics, &self.runtime);
        let (ident, (impl_generics, type_generics, where_clause)) =
            (&self.variant.ident, generics.split_for_impl());
        quote!(impl #impl_generics #head #ident #type_generics #where_clause)
    }
}

/// A local name that the user's tokens can neither see nor shadow.
pub fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
