//! The user's own code, as the host compiles it.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// A work-item's loop over indices is no mistake, and other items may be using the rest of the slice.
pub fn lints() -> TokenStream {
    quote!(#[allow(clippy::needless_range_loop, clippy::manual_memcpy)])
}

/// The code without `#[unroll]`, which means nothing to rustc.
pub fn code(code: impl ToTokens) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in code.into_token_stream() {
        let TokenTree::Group(group) = &token else {
            kept.push(token);
            continue;
        };
        let is_attribute = matches!(kept.last(), Some(TokenTree::Punct(mark)) if mark.as_char() == '#');
        if is_attribute
            && group.stream().into_iter().next().is_some_and(|first| first.to_string() == "unroll")
        {
            kept.pop();
            continue;
        }
        let mut inner = Group::new(group.delimiter(), self::code(group.stream()));
        inner.set_span(group.span());
        kept.push(inner.into());
    }
    kept.into_iter().collect()
}
