//! The user's own code, as the host compiles it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Expr;

/// A work-item's loop over indices is no mistake, and other items may be using the rest of the slice.
pub fn lints() -> TokenStream {
    quote!(#[allow(clippy::needless_range_loop, clippy::manual_memcpy)])
}

/// The code without `#[unroll]`, which means nothing to rustc.
pub fn code(code: impl ToTokens) -> TokenStream {
    let code = code.into_token_stream();
    if code.to_string().contains("unroll") { without_unroll(code) } else { code }
}

fn without_unroll(code: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in code {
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
        let mut inner = Group::new(group.delimiter(), without_unroll(group.stream()));
        inner.set_span(group.span());
        kept.push(inner.into());
    }
    kept.into_iter().collect()
}

/// `macro_rules!` puts invisible parentheses around an expression, and rustc ignores those in what a
/// procedural macro returns. `2 * $sum` would change its meaning, so they become real ones.
pub fn with_visible_groups(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_dot =
        |index: usize| matches!(tokens.get(index), Some(TokenTree::Punct(mark)) if mark.as_char() == '.');
    let rewritten = tokens.iter().enumerate().map(|(index, token)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let inner = with_visible_groups(group.stream());
        let needs_parentheses = group.delimiter() == Delimiter::None
            && match syn::parse2(inner.clone()) {
                Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_) | Expr::Struct(_)) => {
                    true
                }
                Ok(Expr::Unary(syn::ExprUnary { expr, .. })) if !matches!(*expr, Expr::Lit(_)) => true,
                Ok(Expr::Reference(_)) => true,
                // A negative number needs them before a method, and may not have them in a pattern's range.
                Ok(Expr::Unary(_) | Expr::Lit(_)) => is_dot(index + 1) && !is_dot(index + 2),
                _ => false,
            };
        if needs_parentheses {
            return Group::new(Delimiter::Parenthesis, inner).into();
        }
        let mut same = Group::new(group.delimiter(), inner);
        same.set_span(group.span());
        same.into()
    });
    rewritten.collect()
}
