//! How generated code names `cl-runtime`.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Path;

/// The path that `#[cl(crate = ..)]` gives, which [`Cl::crate_path`](crate::attr::Cl::crate_path) reads.
/// Without one it is the name under which the user's package depends on the runtime.
pub fn runtime_path(given: Option<&Path>) -> TokenStream {
    if let Some(path) = given {
        return path.to_token_stream();
    }
    let name = match crate_name("cl-runtime") {
        Ok(FoundCrate::Name(name)) => format_ident!("{name}"),
        _ => format_ident!("cl_runtime"),
    };
    quote!(::#name)
}
