//! The argument of `source!`, `include!` and their kin: a string that is known when the crate compiles.
//!
//! A macro gets its input before any `concat!` in it is expanded. To find files it must therefore work out
//! the string itself, which it can do for the standard library's macros. It cannot see the value of a
//! `const`.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, LitStr, Token};

pub struct Argument(Expr);

impl Parse for Argument {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let span = input.span();
        let parsed = input.parse().map(Self::new).ok().filter(|argument| match &argument.0 {
            Expr::Lit(_) => argument.literal().is_some(),
            other => !matches!(other, Expr::Binary(_)),
        });
        parsed.filter(|_| input.is_empty()).ok_or_else(|| {
            syn::Error::new(span, "expected a string: a literal, a `const`, or a macro such as `concat!`")
        })
    }
}

impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

impl From<&LitStr> for Argument {
    fn from(literal: &LitStr) -> Self {
        Self(Expr::Lit(ExprLit { attrs: Vec::new(), lit: Lit::Str(literal.clone()) }))
    }
}

impl Argument {
    /// It drops the invisible parentheses that `macro_rules!` adds.
    fn new(expr: Expr) -> Self {
        match expr {
            Expr::Group(group) => Self::new(*group.expr),
            other => Self(other),
        }
    }

    /// Paths in it are relative to the Rust file of this token.
    pub fn start(&self) -> Span {
        self.to_token_stream().into_iter().next().map_or(self.span(), |token| token.span())
    }

    pub fn literal(&self) -> Option<&LitStr> {
        match &self.0 {
            Expr::Lit(ExprLit { lit: Lit::Str(literal), .. }) => Some(literal),
            _ => None,
        }
    }

    /// The `path` of `include_str!(path)`.
    pub fn included_path(&self) -> Option<Self> {
        let (name, arguments) = self.as_call()?;
        arguments.into_iter().next().filter(|_| name == "include_str")
    }

    /// The string, or why a macro cannot know it.
    pub fn value(&self) -> Result<String, String> {
        let unknown =
            || "a path must be a string literal, or be made of literals by `concat!` and `env!`".to_owned();
        if let Expr::Lit(ExprLit { lit, .. }) = &self.0 {
            return text_of(lit).ok_or_else(unknown);
        }
        let (name, arguments) = self.as_call().ok_or_else(unknown)?;
        match (&*name, &arguments[..]) {
            ("concat", parts) => parts.iter().map(Self::value).collect(),
            ("env", [variable, ..]) => {
                let variable = variable.value()?;
                let advice = if variable == "OUT_DIR" {
                    "; Cargo sets it only if there is a build script"
                } else {
                    ""
                };
                std::env::var(&variable).map_err(|_| format!("the variable `{variable}` is not set{advice}"))
            }
            ("include_str", [path]) => {
                let file = self.start().local_file().ok_or_else(unknown)?.with_file_name(path.value()?);
                std::fs::read_to_string(&file)
                    .map_err(|error| format!("cannot read `{}`: {error}", file.display()))
            }
            _ => Err(unknown()),
        }
    }

    /// The name and the arguments of a macro's call.
    fn as_call(&self) -> Option<(String, Vec<Self>)> {
        let Expr::Macro(call) = &self.0 else { return None };
        let arguments = call.mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        Some((
            call.mac.path.segments.last()?.ident.to_string(),
            arguments.into_iter().map(Self::new).collect(),
        ))
    }
}

/// A literal as `concat!` writes it.
fn text_of(literal: &Lit) -> Option<String> {
    Some(match literal {
        Lit::Str(text) => text.value(),
        Lit::Char(letter) => letter.value().to_string(),
        Lit::Int(number) => number.base10_digits().to_owned(),
        Lit::Float(number) => number.base10_digits().to_owned(),
        Lit::Bool(truth) => truth.value.to_string(),
        _ => return None,
    })
}
