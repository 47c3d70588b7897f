//! The attributes inside a body that the tree could not follow.

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Item};

use crate::errors::Errors;

pub struct AttributeCheck<'a> {
    errors: &'a Errors,
    /// Whether the next attributes are a loop's own.
    is_on_loop: bool,
}

impl<'a> AttributeCheck<'a> {
    pub fn new(errors: &'a Errors) -> Self {
        Self { errors, is_on_loop: false }
    }
}

impl VisitMut for AttributeCheck<'_> {
    fn visit_attribute_mut(&mut self, attr: &mut Attribute) {
        if attr.path().is_ident("cfg") {
            self.errors.add(attr, "device code cannot have #[cfg] here; write `if cfg!(..)`");
        } else if attr.path().is_ident("unroll") && !self.is_on_loop {
            self.errors.add(attr, "#[unroll] goes on a loop");
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.is_on_loop = matches!(expr, Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_));
        visit_mut::visit_expr_mut(self, expr);
        self.is_on_loop = false;
    }

    fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
        self.is_on_loop = false;
        visit_mut::visit_stmt_mut(self, statement);
    }

    /// An inner item is no part of the body.
    fn visit_item_mut(&mut self, _: &mut Item) {}
}
