//! The expressions in attributes and defaults.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprBinary, Lit, Type};

use super::arithmetic::{Rewriter, evaluation};
use super::ast::OptionField;
use super::context::{Context, hidden};
use super::operations::{bare, comparison};
use crate::names::CName;
use crate::types::{idents, is_named, last_segment};

/// The expression as the user wrote it, on one line.
pub fn quoted(expr: &Expr) -> String {
    spelled(expr.to_token_stream())
}

/// Tokens that touch in the source touch here; `to_string` would put spaces between them all.
fn spelled(tokens: TokenStream) -> String {
    let (mut text, mut last_end) = (String::new(), None);
    for token in tokens {
        let span = token.span();
        if last_end.is_some_and(|end| end != span.start() && end != span.end()) {
            text.push(' ');
        }
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{ ", " }"),
                    Delimiter::None => ("", ""),
                };
                text += &format!("{open}{}{close}", spelled(group.stream()));
            }
            other => text += &other.to_string(),
        }
        last_end = Some(span.end());
    }
    text
}

impl Context<'_> {
    /// Statements that bring `device` and the chosen options into scope by name. The methods below need them.
    pub fn scope(&self, device: TokenStream, is_wanted: impl Fn(&OptionField) -> bool) -> TokenStream {
        let (runtime, this, name) = (&self.runtime, hidden("self"), Ident::new("device", Span::call_site()));
        let evaluation = evaluation();
        let options =
            self.variant.options.iter().filter(|option| is_wanted(option)).map(|option| &option.ident);
        quote! {
            #[allow(unused_imports)]
            use #runtime::__private::{Unchanged as _, UnchangedSide as _};
            #[allow(unused_variables)]
            let #evaluation = &<#runtime::__private::Evaluation as ::core::default::Default>::default();
            #[allow(unused_variables)]
            let #name = #device;
            #(#[allow(unused_variables)] let #options = ::core::clone::Clone::clone(&#this.#options);)*
        }
    }

    fn rewriter(&self) -> Rewriter {
        let runtime = &self.runtime;
        Rewriter { private: quote!(#runtime::__private) }
    }

    /// A statement that returns an `Unmet` unless the condition holds.
    pub fn requirement(&self, condition: &Expr) -> TokenStream {
        let (runtime, evaluation, none) = (&self.runtime, evaluation(), quote!(::core::option::Option::None));
        let sides = match comparison(condition) {
            Some(ExprBinary { left, op, right, .. }) => {
                let [left, right] = [left, right].map(|side| self.rewriter().compared(side));
                let op = op.to_token_stream().to_string();
                quote!(#left.shown(), #op, #right.shown())
            }
            None => quote!(#none, "", #none),
        };
        let (holds, text) = (self.rewriter().typed(condition), quoted(condition));
        quote! {
            if !#evaluation.holds(#holds) {
                return ::core::result::Result::Err(#runtime::__private::Unmet {
                    condition: #text,
                    values: #runtime::__private::comparison_values(#evaluation.take(), #sides),
                });
            }
        }
    }

    /// A `bool`. Like the three below, it uses `?` if the expression has no value.
    pub fn condition(&self, expr: &Expr) -> TokenStream {
        let (evaluation, holds, text) = (evaluation(), self.rewriter().typed(expr), quoted(expr));
        quote!(#evaluation.condition(#holds, #text)?)
    }

    /// The value of a `#define`, which may be an integer of any size.
    pub fn definition(&self, expr: &Expr) -> TokenStream {
        let (evaluation, value, text) = (evaluation(), self.rewriter().exact(expr), quoted(expr));
        quote!(#evaluation.checked(#value, #text)?)
    }

    /// A value in its own Rust type.
    pub fn value(&self, expr: &Expr) -> TokenStream {
        let (evaluation, value, text) = (evaluation(), self.rewriter().typed(expr), quoted(expr));
        quote!(#evaluation.checked(#value, #text)?)
    }

    /// One dimension of a kernel's `#[work_group]`, as a `usize`.
    pub fn work_group_size(&self, expr: &Expr, kernel: &CName) -> TokenStream {
        let (evaluation, size) = (evaluation(), self.rewriter().exact(expr));
        quote!(#evaluation.work_group_size(#size, #kernel)?)
    }

    /// The value of `#[space(..)]`.
    pub fn space(&self, expr: &Expr) -> TokenStream {
        let (runtime, text) = (&self.runtime, expr.to_token_stream().to_string());
        match text.as_str() {
            _ if self.variant.options.iter().any(|option| option.ident == text) => quote!(#expr),
            "constant" => quote!(#runtime::Space::Constant),
            "global" => quote!(#runtime::Space::Global),
            _ => self.value(expr),
        }
    }

    /// A default or listed value of an option. Literals also serve for a generic float and for a `Snippet`.
    pub fn option_value(&self, ty: &Type, expr: &Expr) -> TokenStream {
        let runtime = &self.runtime;
        if let (Expr::Call(call), Some((name, arguments))) = (bare(expr), last_segment(ty))
            && let ([inner], Some(argument), 1) = (&arguments[..], call.args.first(), call.args.len())
            && name == "Option"
            && call.func.to_token_stream().to_string() == "Some"
        {
            let value = self.option_value(inner, argument);
            return quote!(::core::option::Option::Some(#value));
        }
        let is_generic = idents(ty)
            .first()
            .is_some_and(|first| self.variant.parameters.iter().any(|param| param.ident == *first));
        match bare(expr) {
            // The author has written `unsafe extern`, and this text is theirs.
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if is_named(ty, "Snippet") => {
                quote!(unsafe { #runtime::Snippet::new(#text) })
            }
            _ if (is_generic || is_named(ty, "f16")) && idents(expr).is_empty() => {
                // Once as an `f32` and once as an `f64`, so that the literal is rounded only once.
                let call = quote_spanned!(expr.span()=> (#expr, #expr));
                quote!({
                    #[allow(overflowing_literals, clippy::excessive_precision)]
                    let value = #runtime::__private::real_literal #call;
                    value
                })
            }
            _ => quote!(#expr),
        }
    }
}
