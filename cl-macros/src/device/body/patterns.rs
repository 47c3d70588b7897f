//! Patterns. Only their constants need slots, so the copy keeps them nearly as written.

use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Expr, Pat, PatIdent, Path, RangeLimits, Type, UnOp, parse_quote};

use super::names::{Case, bare_expr, digits};
use super::state::{Known, Lowerer, coercion_node};
use super::tree::{Binding, Bound, Param, Pattern};
use crate::names::member_text;

/// What is known while one whole pattern is walked.
struct Walk {
    /// Whether it can fail to match. Only then can a name in capitals be a constant.
    is_refutable: bool,
    /// Its first variable. Alternatives bind the same ones.
    first_variable: usize,
}

fn last_name(path: &Path) -> String {
    path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default()
}

impl Lowerer<'_> {
    pub fn pattern(&mut self, pattern: &mut Pat, is_refutable: bool) -> Pattern {
        self.part(pattern, &Walk { is_refutable, first_variable: self.variables.len() })
    }

    /// A pattern that always matches a value of which this much is known.
    pub fn pattern_of(&mut self, pattern: &mut Pat, known: Known) -> Pattern {
        let is_plain = matches!(pattern, Pat::Ident(PatIdent { by_ref: None, subpat: None, .. }));
        let tree = self.pattern(pattern, false);
        self.variables
            .last_mut()
            .filter(|_| is_plain)
            .into_iter()
            .for_each(|variable| variable.known = known);
        tree
    }

    /// A parameter or a `let`, followed by what its type does to a reference. The type may be part of the
    /// pattern.
    pub fn typed_pattern(&mut self, pattern: &mut Pat, ty: Option<&Type>) -> Param {
        match pattern {
            Pat::Type(typed) => self.typed_pattern(&mut typed.pat, Some(&typed.ty)),
            _ => (self.pattern_of(pattern, ty.map_or(Known::Nothing, Known::of)), coercion_node(ty)),
        }
    }

    fn parts<'p>(&mut self, parts: impl IntoIterator<Item = &'p mut Pat>, walk: &Walk) -> Vec<Pattern> {
        parts.into_iter().map(|part| self.part(part, walk)).collect()
    }

    fn part(&mut self, pattern: &mut Pat, walk: &Walk) -> Pattern {
        match pattern {
            Pat::Wild(_) => Pattern::Wild,
            Pat::Rest(_) => Pattern::Rest(None),
            Pat::Paren(inner) => self.part(&mut inner.pat, walk),
            Pat::Ident(binding) => self.name(binding, walk),
            Pat::Lit(literal) => Pattern::Equal(self.bound(&Expr::Lit(literal.clone()))),
            Pat::Path(path)
                if path.path.segments.last().is_some_and(|last| Case::of(&last.ident) == Case::Camel) =>
            {
                Pattern::Positional(last_name(&path.path), Vec::new())
            }
            Pat::Path(path) => Pattern::Equal(self.bound(&Expr::Path(path.clone()))),
            Pat::Range(range) => {
                let [start, end] =
                    [&range.start, &range.end].map(|end| end.as_ref().map(|end| self.bound(end)));
                Pattern::Range(start, end, matches!(range.limits, RangeLimits::Closed(_)))
            }
            Pat::Or(alternatives) => Pattern::Or(self.parts(&mut alternatives.cases, walk)),
            Pat::Reference(reference) => Pattern::Deref(Box::new(self.part(&mut reference.pat, walk))),
            Pat::Tuple(tuple) => Pattern::Tuple(self.parts(&mut tuple.elems, walk)),
            Pat::Slice(slice) => Pattern::Slice(self.parts(&mut slice.elems, walk)),
            Pat::TupleStruct(variant) => {
                Pattern::Positional(last_name(&variant.path), self.parts(&mut variant.elems, walk))
            }
            Pat::Struct(variant) => {
                let mut fields = Vec::new();
                for field in &mut variant.fields {
                    field.colon_token.get_or_insert_default();
                    fields.push((member_text(&field.member), self.part(&mut field.pat, walk)));
                }
                Pattern::Named(last_name(&variant.path), fields)
            }
            _ => {
                self.refuse(pattern, "device code cannot have this pattern");
                Pattern::Wild
            }
        }
    }

    /// A lone name is a variable, a variant or a constant.
    fn name(&mut self, binding: &mut PatIdent, walk: &Walk) -> Pattern {
        let is_bare = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        let (name, text) = (binding.ident.clone(), binding.ident.unraw().to_string());
        match Case::of(&name) {
            Case::Camel if is_bare && walk.is_refutable => return Pattern::Positional(text, Vec::new()),
            Case::Upper if is_bare && walk.is_refutable => {
                return Pattern::Equal(self.bound(&parse_quote!(#name)));
            }
            _ => {}
        }
        let is_same = |variable: &usize| self.variables[*variable].name == text;
        let earlier = (walk.first_variable..self.variables.len()).find(is_same);
        let variable = earlier.unwrap_or_else(|| self.declare(&name, Known::Nothing));
        let by_reference = binding.by_ref.map(|_| binding.mutability.is_some());
        let bound = Binding {
            variable,
            is_mutable: by_reference.is_none() && binding.mutability.is_some(),
            by_reference,
        };
        match &mut binding.subpat {
            Some((_, rest)) if matches!(**rest, Pat::Rest(_)) => Pattern::Rest(Some(bound)),
            Some((_, inner)) => Pattern::Bind(bound, Some(Box::new(self.part(inner, walk)))),
            None => {
                // rustc refuses `name @ _` if the name is a constant's after all.
                if walk.is_refutable {
                    binding.subpat = Some((Default::default(), Box::new(parse_quote!(_))));
                }
                Pattern::Bind(bound, None)
            }
        }
    }

    fn bound(&mut self, expr: &Expr) -> Bound {
        let (sign, magnitude) = match bare_expr(expr) {
            Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => ("-", bare_expr(expr)),
            other => ("", other),
        };
        if let Expr::Lit(literal) = magnitude {
            match &literal.lit {
                syn::Lit::Bool(truth) => return Bound::Digits(u8::from(truth.value).to_string()),
                other => {
                    let digits = digits(other).unwrap_or_else(|| {
                        self.refuse(other, "device code can match only numbers, not text");
                        "0".to_owned()
                    });
                    return Bound::Digits(format!("{sign}{digits}"));
                }
            }
        }
        let mut value = Expr::Verbatim(expr.to_token_stream());
        let slot = self.constant(&mut value);
        self.pending.extend(quote!(#value;));
        Bound::Constant(slot)
    }
}
