//! Patterns. Only their constants need slots, so the copy keeps them nearly as written.

use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Expr, Pat, PatIdent, Path, RangeLimits, Type, UnOp, parse_quote};

use super::names::{Case, bare_expr, digits};
use super::state::{Known, Lowerer, coercion_text, list, optional};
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
    pub fn pattern(&mut self, pattern: &mut Pat, is_refutable: bool) -> String {
        self.part(pattern, &Walk { is_refutable, first_variable: self.variables.len() })
    }

    /// A pattern that always matches a value of which this much is known.
    pub fn pattern_of(&mut self, pattern: &mut Pat, known: Known) -> String {
        let is_plain = matches!(pattern, Pat::Ident(PatIdent { by_ref: None, subpat: None, .. }));
        let tree = self.pattern(pattern, false);
        self.variables
            .last_mut()
            .filter(|_| is_plain)
            .into_iter()
            .for_each(|variable| variable.known = known);
        tree
    }

    /// A parameter or a `let`, followed by what its type does to a reference. The type may be part of the pattern.
    pub fn typed_pattern(&mut self, pattern: &mut Pat, ty: Option<&Type>) -> String {
        match pattern {
            Pat::Type(typed) => self.typed_pattern(&mut typed.pat, Some(&typed.ty)),
            _ => format!(
                "{} {}",
                self.pattern_of(pattern, ty.map_or(Known::Nothing, Known::of)),
                coercion_text(ty)
            ),
        }
    }

    fn parts<'p>(&mut self, parts: impl IntoIterator<Item = &'p mut Pat>, walk: &Walk) -> String {
        list(parts.into_iter().map(|part| self.part(part, walk)).collect())
    }

    fn part(&mut self, pattern: &mut Pat, walk: &Walk) -> String {
        match pattern {
            Pat::Wild(_) => "Wild".to_owned(),
            Pat::Rest(_) => "Rest 0".to_owned(),
            Pat::Paren(inner) => self.part(&mut inner.pat, walk),
            Pat::Ident(binding) => self.name(binding, walk),
            Pat::Lit(literal) => format!("Equal {}", self.bound(&Expr::Lit(literal.clone()))),
            Pat::Path(path)
                if path.path.segments.last().is_some_and(|last| Case::of(&last.ident) == Case::Camel) =>
            {
                format!("Positional {} 0", last_name(&path.path))
            }
            Pat::Path(path) => format!("Equal {}", self.bound(&Expr::Path(path.clone()))),
            Pat::Range(range) => {
                let ends =
                    [&range.start, &range.end].map(|end| optional(end.as_ref().map(|end| self.bound(end))));
                format!("Range {} {} {}", ends[0], ends[1], matches!(range.limits, RangeLimits::Closed(_)))
            }
            Pat::Or(alternatives) => format!("Or {}", self.parts(&mut alternatives.cases, walk)),
            Pat::Reference(reference) => format!("Deref {}", self.part(&mut reference.pat, walk)),
            Pat::Tuple(tuple) => format!("Tuple {}", self.parts(&mut tuple.elems, walk)),
            Pat::Slice(slice) => format!("Slice {}", self.parts(&mut slice.elems, walk)),
            Pat::TupleStruct(variant) => {
                format!("Positional {} {}", last_name(&variant.path), self.parts(&mut variant.elems, walk))
            }
            Pat::Struct(variant) => {
                let mut fields = Vec::new();
                for field in &mut variant.fields {
                    field.colon_token.get_or_insert_default();
                    fields.push(format!(
                        "{} {}",
                        member_text(&field.member),
                        self.part(&mut field.pat, walk)
                    ));
                }
                format!("Named {} {}", last_name(&variant.path), list(fields))
            }
            _ => self.refuse(pattern, "device code cannot have this pattern").tree,
        }
    }

    /// A lone name is a variable, a variant or a constant.
    fn name(&mut self, binding: &mut PatIdent, walk: &Walk) -> String {
        let is_bare = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        let (name, text) = (binding.ident.clone(), binding.ident.unraw().to_string());
        match Case::of(&name) {
            Case::Camel if is_bare && walk.is_refutable => return format!("Positional {text} 0"),
            Case::Upper if is_bare && walk.is_refutable => {
                return format!("Equal {}", self.bound(&parse_quote!(#name)));
            }
            _ => {}
        }
        let is_same = |variable: &usize| self.variables[*variable].name == text;
        let earlier = (walk.first_variable..self.variables.len()).find(is_same);
        let variable = earlier.unwrap_or_else(|| self.declare(&name, Known::Nothing));
        let by_reference = optional(binding.by_ref.map(|_| binding.mutability.is_some()));
        let tree =
            format!("{variable} {} {by_reference}", binding.by_ref.is_none() && binding.mutability.is_some());
        match &mut binding.subpat {
            Some((_, rest)) if matches!(**rest, Pat::Rest(_)) => format!("Rest 1 {tree}"),
            Some((_, inner)) => format!("Bind {tree} 1 {}", self.part(inner, walk)),
            None => {
                // rustc refuses `name @ _` if the name is a constant's after all.
                if walk.is_refutable {
                    binding.subpat = Some((Default::default(), Box::new(parse_quote!(_))));
                }
                format!("Bind {tree} 0")
            }
        }
    }

    fn bound(&mut self, expr: &Expr) -> String {
        let (sign, magnitude) = match bare_expr(expr) {
            Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => ("-", bare_expr(expr)),
            other => ("", other),
        };
        if let Expr::Lit(literal) = magnitude {
            match &literal.lit {
                syn::Lit::Bool(truth) => return format!("Digits {}", u8::from(truth.value)),
                other => {
                    let refused = || self.refuse(other, "device code can match only numbers, not text").tree;
                    return digits(other).map_or_else(refused, |digits| format!("Digits {sign}{digits}"));
                }
            }
        }
        let mut value = Expr::Verbatim(expr.to_token_stream());
        let slot = self.constant(&mut value);
        self.pending.extend(quote!(#value;));
        format!("Constant {slot}")
    }
}
