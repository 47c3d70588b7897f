//! Sorts an item's attributes into ours and the rest.

use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Token};

use crate::errors::Errors;

/// Each of our attributes, and where it goes.
const PLACES: [(&str, &str); 9] = [
    ("require", "the struct"),
    ("define", "the struct"),
    ("when", "the struct"),
    ("flags", "the struct"),
    ("uses", "the struct"),
    ("values", "an option"),
    ("work_group", "a kernel"),
    ("only_if", "a kernel or a parameter"),
    ("space", "a `&[T]` parameter"),
];

pub struct Attributes<'a> {
    pub all: Vec<Attribute>,
    pub errors: &'a Errors,
}

impl Attributes<'_> {
    pub fn take(&mut self, name: &str) -> Vec<Attribute> {
        self.all.extract_if(.., |attr| attr.path().is_ident(name)).collect()
    }

    /// The comma-separated items of every attribute of this name; `None` if there is none.
    pub fn take_list<T: Parse>(&mut self, name: &str) -> Option<Vec<T>> {
        let attrs = self.take(name);
        let mut items = Vec::new();
        for attr in &attrs {
            match self.errors.keep(attr.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated)) {
                Some(list) if list.is_empty() => {
                    self.errors.add(attr, format_args!("#[{name}] needs at least one item"))
                }
                list => items.extend(list.into_iter().flatten()),
            }
        }
        (!attrs.is_empty()).then_some(items)
    }

    pub fn take_one<T: Parse + quote::ToTokens>(&mut self, name: &str) -> Option<T> {
        let mut items = self.take_list::<T>(name)?.into_iter();
        let first = items.next();
        items.for_each(|extra| self.errors.add(extra, format_args!("there can be only one #[{name}] here")));
        first
    }

    /// The sides in `#[work_group(..)]`; none if it is not there.
    pub fn take_work_group(&mut self) -> Vec<Expr> {
        let sides = self.take_list("work_group").unwrap_or_default();
        for extra in sides.iter().skip(3) {
            self.errors.add(extra, "a work-group has at most three dimensions");
        }
        sides
    }

    pub fn take_cl(&mut self, allowed: &[&str]) -> crate::attr::Cl {
        crate::attr::Cl::parse(&self.take("cl"), allowed, self.errors)
    }

    /// The attributes to pass on, after reporting those that are ours but misplaced or misspelt.
    pub fn rest(mut self) -> Vec<Attribute> {
        self.all.retain(|attr| {
            let name = attr.path().get_ident().map(ToString::to_string).unwrap_or_default();
            // The same first three letters count as a misspelling.
            let resembled = PLACES
                .iter()
                .find(|(ours, _)| name.len() > 2 && name.get(..3) == ours.get(..3) && name != "default");
            match resembled {
                Some((ours, place)) if name == *ours => {
                    self.errors.add(attr, format_args!("#[{ours}] goes on {place}"))
                }
                Some((ours, place)) => self
                    .errors
                    .add(attr.path(), format_args!("did you mean #[{ours}], which goes on {place}?")),
                None if name == "cfg" => {
                    self.errors.add(attr, "put #[cfg] on the whole macro call, or use #[only_if(cfg!(..))]")
                }
                None => return true,
            }
            false
        });
        self.all
    }

    /// Reports whatever is left, on an item that has nowhere to pass attributes on to.
    pub fn refuse_rest(self) {
        let errors = self.errors;
        let unknown = self.rest().into_iter().filter(|attr| !attr.path().is_ident("doc"));
        unknown.for_each(|attr| errors.add(attr, "this attribute has no meaning here"));
    }
}
