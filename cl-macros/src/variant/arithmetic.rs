//! Rewrites an attribute's expression so that its integer arithmetic is exact, wherever in it that stands.
//!
//! There are two kinds of position. An operand of arithmetic or of a comparison can be the runtime's `Exact`.
//! Anywhere else, as in a function's argument, the expression must keep the type that Rust gives it. There
//! the exact result is narrowed to that type, which a copy of the original under `if false` supplies.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprBinary, ExprCast, Stmt, Token, parse_quote};

use super::context::hidden;
use super::operations::{
    Operation, bare, branch_results, comparison, is_diverging, is_inferred, is_integer_literal,
    is_integer_type, is_mask, is_other_literal, without_assignment,
};
use crate::types::is_named;

/// The macros that read their arguments as tokens or literals, and never evaluate them.
const QUOTING_MACROS: [&str; 3] = ["stringify", "concat", "cfg"];

/// The name of the runtime's `&Evaluation`, which the output needs in scope.
pub fn evaluation() -> Ident {
    hidden("evaluation")
}

pub struct Rewriter {
    /// The path of the runtime's `__private`.
    pub private: TokenStream,
}

impl Rewriter {
    /// The expression in its own Rust type.
    pub fn typed(&mut self, expr: &Expr) -> TokenStream {
        let mut expr = expr.clone();
        self.visit_expr_mut(&mut expr);
        quote!((#expr))
    }

    /// The expression as an `Exact` if it is integer arithmetic, and else in its own type.
    pub fn exact(&mut self, expr: &Expr) -> TokenStream {
        let private = self.private.clone();
        match Operation::of(expr) {
            Some(Operation::Binary(left, op, right)) => {
                let (left, right) = (self.operand(left), self.operand(right));
                quote!((#left #op #right))
            }
            Some(Operation::Negation(inner)) => {
                let inner = self.operand(inner);
                quote!((-#inner))
            }
            Some(Operation::Method(receiver, method, arguments)) => {
                let receiver = self.operand(receiver);
                // Only an exponent can be inferred here, and that is always a `u32`.
                let arguments = arguments.into_iter().map(|argument| match is_inferred(argument) {
                    true => self.operand(
                        &parse_quote!(::core::convert::identity::<::core::primitive::u32>(#argument)),
                    ),
                    false => self.operand(argument),
                });
                quote!(#receiver.#method(#(#arguments),*))
            }
            Some(Operation::Fold(items, method)) => {
                let items = self.typed(items);
                quote!(#private::Exact::#method(#items))
            }
            None if is_integer_literal(expr) => quote!(#private::Exact::new(#expr)),
            None => self.exact_branches(expr).unwrap_or_else(|| self.typed(expr)),
        }
    }

    /// An `if`, a `match` or a block, with each of its results exact. `None` if that would gain nothing.
    fn exact_branches(&mut self, expr: &Expr) -> Option<TokenStream> {
        let mut expr = bare(expr).clone();
        let mut results = branch_results(&mut expr);
        results.retain(|result| !is_diverging(result));
        let gains =
            results.iter().any(|result| Operation::of(result).is_some() || is_integer_literal(result));
        if !gains || results.iter().any(|result| is_inferred(result)) {
            return None;
        }
        // The visit below leaves verbatim tokens alone, and so rewrites only the conditions and statements.
        results.into_iter().for_each(|result| *result = Expr::Verbatim(self.operand(result)));
        Some(self.typed(&expr))
    }

    fn operand(&mut self, expr: &Expr) -> TokenStream {
        let (inner, private) = (self.exact(expr), &self.private);
        quote!(#private::Operand(#inner).widen())
    }

    /// One side of a comparison.
    pub fn compared(&mut self, expr: &Expr) -> TokenStream {
        let (inner, private) = (self.exact(expr), &self.private);
        quote!(#private::Compared(&#inner))
    }

    /// What stands for `expr` in a typed position, or `None` if only its parts need rewriting.
    fn replacement(&mut self, expr: &Expr) -> Option<TokenStream> {
        let (private, evaluation) = (self.private.clone(), evaluation());
        if Operation::of(expr).is_some() {
            let exact = self.exact(expr);
            return Some(quote!(if false { #expr } else { #private::Operand(#exact).narrow(#evaluation) }));
        }
        if let Some(ExprBinary { left, op, right, .. }) = comparison(expr) {
            let [left, right] = [left, right].map(|side| self.compared(side));
            return Some(quote!(#left.side(#evaluation) #op #right.side(#evaluation)));
        }
        match expr {
            Expr::Binary(binary) => self.binary_replacement(binary),
            Expr::Cast(ExprCast { expr: inner, ty, .. }) if Operation::of(inner).is_some() => {
                // A float takes any integer, as the widest integer does.
                let target = match is_named(ty, "f32") || is_named(ty, "f64") {
                    true => quote!(::core::primitive::i128),
                    false => is_integer_type(ty).then(|| quote!(#ty))?,
                };
                let own = quote!(
                    if false { ::core::option::Option::Some(#inner) } else { ::core::option::Option::None }
                );
                let exact = self.exact(inner);
                Some(quote!(#private::Operand(#exact).for_cast(#own, 0 as #target, #evaluation) as #ty))
            }
            _ => None,
        }
    }

    fn binary_replacement(&mut self, ExprBinary { left, op, right, .. }: &ExprBinary) -> Option<TokenStream> {
        let (evaluation, earlier) = (evaluation(), hidden("earlier"));
        match op {
            BinOp::Or(_) => {
                let (left, right) = (self.typed(left), self.typed(right));
                Some(quote!({
                    let #earlier = #evaluation.peek();
                    #left || #evaluation.or_else(#earlier, #evaluation.take(), #right)
                }))
            }
            BinOp::Shl(_) | BinOp::Shr(_) if is_mask(left) => {
                let (left, right) = (self.typed(left), self.exact(right));
                Some(quote!({
                    let #earlier = #left;
                    #earlier #op #evaluation.mask_shift(&#earlier, #right)
                }))
            }
            // `text += &more` appends to a string.
            _ if is_other_literal(right) || matches!(bare(right), Expr::Reference(_)) => None,
            _ => {
                let op = without_assignment(op)?;
                let result = self.typed(&parse_quote!(#left #op (#right)));
                Some(quote!(#left = #result))
            }
        }
    }
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.replacement(expr) {
            Some(tokens) => *expr = Expr::Verbatim(quote!((#tokens))),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// The arguments of `format!`, `matches!` and the like, if they read as expressions.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        if name == "matches" {
            if let Ok(as_match) =
                call.parse_body_with(|input: ParseStream| as_match(input, Span::call_site()))
            {
                let rewritten = self.typed(&as_match);
                call.tokens = quote!(#rewritten, true);
            }
        } else if !QUOTING_MACROS.contains(&&*name)
            && let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    // The rest is evaluated at compile time, where an overflow is an error already.

    fn visit_expr_repeat_mut(&mut self, repeat: &mut syn::ExprRepeat) {
        self.visit_expr_mut(&mut repeat.expr);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if !matches!(statement, Stmt::Item(_)) {
            visit_mut::visit_stmt_mut(self, statement);
        }
    }

    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

/// The arguments of `matches!` as the `match` that they stand for, since a pattern and its guard are no
/// expression.
pub fn as_match(input: ParseStream, span: Span) -> syn::Result<Expr> {
    let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?.into_iter();
    input.parse::<Option<Token![,]>>()?;
    syn::parse2(quote_spanned!(span=> (match (#value) { #pattern #(if #guard)* => true, _ => false })))
}
