//! Reads `#[cl(..)]` and `#[repr(..)]`.
//!
//! Each place lists the settings that it allows, so a misplaced one is an error and is never ignored.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitInt, LitStr, Meta, Path, Token};

use crate::errors::Errors;

const TAKE_TEXT: [&str; 2] = ["name", "c_type"];

/// One `word` or `word = value`.
struct Setting {
    word: Ident,
    text: Option<LitStr>,
    /// The value of `crate`, which may be written with or without quotes.
    path: Option<Path>,
}

impl Parse for Setting {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut setting = Self { word: Ident::parse_any(input)?, text: None, path: None };
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Ok(setting);
        }
        if setting.word != "crate" {
            setting.text = Some(input.parse()?);
        } else if input.peek(LitStr) {
            setting.path = Some(input.parse::<LitStr>()?.parse()?);
        } else {
            setting.path = Some(input.parse()?);
        }
        Ok(setting)
    }
}

/// The settings in an item's `#[cl(..)]` attributes.
#[derive(Default)]
pub struct Cl(Vec<Setting>);

impl Cl {
    pub fn parse(attrs: &[Attribute], allowed: &[&str], errors: &Errors) -> Self {
        let mut cl = Self::default();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("cl")) {
            let list = attr.parse_args_with(Punctuated::<Setting, Token![,]>::parse_terminated);
            for setting in errors.keep(list).into_iter().flatten() {
                cl.add(setting, allowed, errors);
            }
        }
        cl
    }

    fn add(&mut self, setting: Setting, allowed: &[&str], errors: &Errors) {
        let (word, name) = (&setting.word, setting.word.to_string());
        let takes_text = TAKE_TEXT.contains(&&*name);
        if !allowed.contains(&&*name) {
            errors.add(word, format_args!("`{name}` is not a setting here; use `{}`", allowed.join("`, `")));
        } else if self.word(&name).is_some() {
            errors.add(word, format_args!("`{name}` is given twice"));
        } else if takes_text && setting.text.is_none() {
            errors.add(word, format_args!("`{name}` needs a value: `{name} = \"..\"`"));
        } else if name == "crate" && setting.path.is_none() {
            errors.add(word, "`crate` needs a path: `crate = my_library::cl_runtime`");
        } else if let Some(text) = setting.text.as_ref().filter(|_| !takes_text) {
            errors.add(text, format_args!("`{name}` takes no value"));
        } else {
            self.0.push(setting);
        }
    }

    pub fn word(&self, name: &str) -> Option<&Ident> {
        self.find(name).map(|setting| &setting.word)
    }

    pub fn text(&self, name: &str) -> Option<&LitStr> {
        self.find(name)?.text.as_ref()
    }

    /// The path in `crate = path`.
    pub fn crate_path(&self) -> Option<&Path> {
        self.find("crate")?.path.as_ref()
    }

    fn find(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.word == name)
    }
}

/// The parts of every `#[repr(..)]`. Rust itself reports malformed ones.
pub fn reprs(attrs: &[Attribute]) -> impl Iterator<Item = Meta> {
    let attrs = attrs.iter().filter(|attr| attr.path().is_ident("repr"));
    attrs
        .filter_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok())
        .flatten()
}

/// The number in `align(16)` or `packed(2)`.
pub fn repr_number(repr: &Meta) -> Option<usize> {
    repr.require_list().and_then(|list| list.parse_args::<LitInt>()?.base10_parse()).ok()
}
