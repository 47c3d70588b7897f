//! `kernel_variant!`: the `parse_` files build an [`ast::Variant`], `check` looks it over, and the `emit_`
//! files write Rust.
//!
//! No OpenCL C is written here. The output describes the variant through the run-time API, so a declaration
//! and a `Source` that is put together by hand take the same path to the driver.

pub mod arithmetic;
mod ast;
pub mod attributes;
mod check;
mod context;
mod emit_describe;
mod emit_launchers;
mod emit_struct;
pub mod expression;
mod operations;
mod parse_block;
mod parse_struct;

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};

use self::context::Context;
use crate::errors::Errors;
use crate::runtime_path::runtime_path;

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

    let context = Context { runtime: runtime_path(variant.crate_path.as_ref()), variant: &variant };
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
