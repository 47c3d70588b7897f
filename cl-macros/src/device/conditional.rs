//! `#[cfg]` on a statement or a `match` arm.
//!
//! A macro cannot tell whether a condition holds. So the item is written twice, with and without what the
//! condition guards, each under a `#[cfg]` and with our attribute again. rustc expands only one, which splits
//! on the next.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, ExprMatch, Item, Meta, Stmt};

/// The two forms of the item, if its code has a condition. `attribute` is the one that is being expanded.
pub fn split(item: &Item, attribute: impl FnOnce() -> TokenStream) -> Option<TokenStream> {
    let settled = |holds| {
        let (mut item, mut settler) = (item.clone(), Settler { condition: None, holds });
        settler.visit_item_mut(&mut item);
        Some((settler.condition?, item))
    };
    let ((condition, with), (_, without), attribute) = (settled(true)?, settled(false)?, attribute());
    Some(quote! {
        #[cfg(#condition)] #attribute #with
        #[cfg(not(#condition))] #attribute #without
    })
}

/// Applies the first condition that it meets, wherever that stands.
struct Settler {
    condition: Option<TokenStream>,
    holds: bool,
}

impl Settler {
    /// Takes the condition out of the attributes, and says whether it was there.
    fn take(&mut self, attrs: &mut Vec<Attribute>) -> bool {
        let count = attrs.len();
        attrs.retain(|attr| match &attr.meta {
            Meta::List(list) if list.path.is_ident("cfg") => {
                self.condition.get_or_insert_with(|| list.tokens.clone()).to_string()
                    != list.tokens.to_string()
            }
            _ => true,
        });
        attrs.len() < count
    }

    /// What is left of a statement. Each kind keeps its attributes in another place, so they are read from
    /// its tokens.
    fn settle(&mut self, statement: Stmt) -> Vec<Stmt> {
        let parts =
            |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, input.parse::<TokenStream>()?));
        let Ok((mut attrs, rest)) = parts.parse2(statement.to_token_stream()) else { return vec![statement] };
        match (self.take(&mut attrs), self.holds) {
            (false, _) => vec![statement],
            (true, false) => Vec::new(),
            (true, true) => Block::parse_within.parse2(quote!(#(#attrs)* #rest)).unwrap_or_else(|error| {
                vec![Stmt::Expr(syn::Expr::Verbatim(error.to_compile_error()), None)]
            }),
        }
    }
}

impl VisitMut for Settler {
    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts = std::mem::take(&mut block.stmts)
            .into_iter()
            .flat_map(|statement| self.settle(statement))
            .collect();
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_match_mut(&mut self, choice: &mut ExprMatch) {
        choice.arms.retain_mut(|arm| !self.take(&mut arm.attrs) || self.holds);
        visit_mut::visit_expr_match_mut(self, choice);
    }
}
