//! The expressions in attributes and defaults.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, Lit, Type, UnOp};

use super::ast::OptionField;
use super::context::{Context, hidden};
use crate::types::{idents, is_named, last_segment};

fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        _ => expr,
    }
}

fn comparison(expr: &Expr) -> Option<&ExprBinary> {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    match bare(expr) {
        Expr::Binary(binary) if matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)) => {
            Some(binary)
        }
        _ => None,
    }
}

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
    /// Statements that bring `device` and the chosen options into scope by name.
    pub fn scope(&self, device: TokenStream, is_wanted: impl Fn(&OptionField) -> bool) -> TokenStream {
        let (runtime, this, name) = (&self.runtime, hidden("self"), Ident::new("device", Span::call_site()));
        let options =
            self.variant.options.iter().filter(|option| is_wanted(option)).map(|option| &option.ident);
        quote! {
            #[allow(unused_imports)]
            use #runtime::__private::Unchanged as _;
            #[allow(unused_variables)]
            let #name = #device;
            #(#[allow(unused_variables)] let #options = ::core::clone::Clone::clone(&#this.#options);)*
        }
    }

    /// The expression with its integer arithmetic and comparisons made exact.
    pub fn exact(&self, expr: &Expr) -> TokenStream {
        if let Some(ExprBinary { left, op, right, .. }) = comparison(expr) {
            let [left, right] = [left, right].map(|side| self.compared(side));
            return quote!((#left.widen() #op #right.widen()));
        }
        match bare(expr) {
            Expr::Binary(ExprBinary { left, op: op @ (BinOp::And(_) | BinOp::Or(_)), right, .. }) => {
                let [left, right] = [left, right].map(|side| self.exact(side));
                quote!((#left #op #right))
            }
            Expr::Binary(ExprBinary {
                left,
                op: op @ (BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_)),
                right,
                ..
            }) => {
                let [left, right] = [left, right].map(|side| self.operand(side));
                quote!((#left #op #right))
            }
            Expr::Unary(syn::ExprUnary { op: op @ UnOp::Not(_), expr, .. }) => {
                let inner = self.exact(expr);
                quote!((#op #inner))
            }
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) if number.suffix().is_empty() => {
                let runtime = &self.runtime;
                quote!(#runtime::__private::Exact(::core::option::Option::Some(#number)))
            }
            other => quote!((#other)),
        }
    }

    fn operand(&self, expr: &Expr) -> TokenStream {
        let (runtime, inner) = (&self.runtime, self.exact(expr));
        quote!(#runtime::__private::Operand(#inner).widen())
    }

    fn compared(&self, expr: &Expr) -> TokenStream {
        let (runtime, inner) = (&self.runtime, self.exact(expr));
        quote!(#runtime::__private::Compared(&#inner))
    }

    /// An expression for the text that shows a failed comparison's two sides.
    pub fn comparison_values(&self, expr: &Expr) -> TokenStream {
        let Some(ExprBinary { left, op, right, .. }) = comparison(expr) else {
            return quote!(::std::string::String::new());
        };
        let (runtime, op) = (&self.runtime, op.to_token_stream().to_string());
        let [left, right] = [left, right].map(|side| self.compared(side));
        quote!(#runtime::__private::comparison_values(#left.shown(), #op, #right.shown()))
    }

    /// The value of `#[space(..)]`.
    pub fn space(&self, expr: &Expr) -> TokenStream {
        let (runtime, text) = (&self.runtime, expr.to_token_stream().to_string());
        match text.as_str() {
            _ if self.variant.options.iter().any(|option| option.ident == text) => quote!(#expr),
            "constant" => quote!(#runtime::Space::Constant),
            "global" => quote!(#runtime::Space::Global),
            _ => quote!(#expr),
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
