//! `#[cl(..)]` and `#[repr(..)]`.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Meta, Token};

use crate::errors::Errors;

const TAKE_TEXT: [&str; 2] = ["name", "c_type"];

/// The settings in an item's `#[cl(..)]` attributes.
#[derive(Default)]
pub struct Cl(Vec<(Ident, Option<LitStr>)>);

impl Cl {
    pub fn parse(attrs: &[Attribute], allowed: &[&str], errors: &Errors) -> Self {
        let setting = |input: ParseStream| {
            let word = Ident::parse_any(input)?;
            Ok((word, input.parse::<Option<Token![=]>>()?.map(|_| input.parse::<LitStr>()).transpose()?))
        };
        let mut cl = Self::default();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("cl")) {
            let list = attr.parse_args_with(|input: ParseStream| {
                Punctuated::<_, Token![,]>::parse_terminated_with(input, setting)
            });
            for (word, text) in errors.keep(list).into_iter().flatten() {
                let name = word.to_string();
                match (TAKE_TEXT.contains(&&*name), &text) {
                    _ if !allowed.contains(&&*name) => {
                        errors.add(
                            &word,
                            format_args!("`{name}` is not a setting here; use `{}`", allowed.join("`, `")),
                        );
                    }
                    _ if cl.word(&name).is_some() => {
                        errors.add(&word, format_args!("`{name}` is given twice"))
                    }
                    (true, None) => {
                        errors.add(&word, format_args!("`{name}` needs a value: `{name} = \"..\"`"))
                    }
                    (false, Some(text)) => errors.add(text, format_args!("`{name}` takes no value")),
                    _ => cl.0.push((word, text)),
                }
            }
        }
        cl
    }

    pub fn word(&self, name: &str) -> Option<&Ident> {
        self.0.iter().map(|(word, _)| word).find(|word| *word == name)
    }

    pub fn text(&self, name: &str) -> Option<&LitStr> {
        self.0.iter().find(|(word, _)| word == name)?.1.as_ref()
    }
}

/// The parts of every `#[repr(..)]`. Rust itself reports malformed ones.
pub fn reprs(attrs: &[Attribute]) -> impl Iterator<Item = Meta> {
    let attrs = attrs.iter().filter(|attr| attr.path().is_ident("repr"));
    attrs
        .filter_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok())
        .flatten()
}
