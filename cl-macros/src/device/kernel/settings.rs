//! The arguments of `#[kernel(..)]`.

use proc_macro2::TokenStream;
use syn::{Expr, MetaNameValue, parse_quote};

use crate::attr::Cl;
use crate::device::context::Context;

/// The condition under which the kernel has fast maths, if it ever has.
pub fn fast_math(context: &Context, arguments: TokenStream) -> Option<Expr> {
    match syn::parse2(arguments.clone()) {
        Ok(MetaNameValue { path, value, .. }) if path.is_ident("fast_math") => Some(value),
        _ => {
            let settings = Cl::parse(&[parse_quote!(#[cl(#arguments)])], &["fast_math"], &context.errors);
            settings.word("fast_math").map(|_| parse_quote!(true))
        }
    }
}
