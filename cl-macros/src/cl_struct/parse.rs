//! Reads and checks a struct or union.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Member, Type};

use crate::attr::{Cl, repr_number, reprs};
use crate::errors::Errors;
use crate::names::{CName, check_distinct};
use crate::runtime_path::runtime_path;
use crate::types::{check_crosses, is_named};

pub struct Struct<'a> {
    pub runtime: TokenStream,
    pub input: &'a DeriveInput,
    pub c_name: CName,
    pub is_union: bool,
    pub is_extern: bool,
    pub is_component: bool,
    pub packed: Option<usize>,
    pub align: Option<usize>,
    pub fields: Vec<Field<'a>>,
    /// The types of `PhantomData` fields, which C does not get.
    pub phantoms: Vec<&'a Type>,
}

pub struct Field<'a> {
    pub member: Member,
    pub c_name: CName,
    pub ty: &'a Type,
    pub is_unchecked: bool,
}

impl<'a> Struct<'a> {
    pub fn parse(input: &'a DeriveInput, errors: &Errors) -> Self {
        let cl = Cl::parse(&input.attrs, &["name", "extern", "component", "crate"], errors);
        let mut parsed = Self {
            runtime: runtime_path(cl.crate_path()),
            input,
            c_name: CName::of(&input.ident, cl.text("name")),
            is_union: matches!(input.data, Data::Union(_)),
            is_extern: cl.word("extern").is_some(),
            is_component: cl.word("component").is_some(),
            packed: None,
            align: None,
            fields: Vec::new(),
            phantoms: Vec::new(),
        };
        let fields: Vec<&syn::Field> = match &input.data {
            Data::Struct(data) => data.fields.iter().collect(),
            Data::Union(data) => data.fields.named.iter().collect(),
            Data::Enum(data) => {
                errors.add(
                    data.enum_token,
                    "`ClStruct` is for structs and unions; for an enum, derive `ClEnum`",
                );
                return parsed;
            }
        };
        parsed.check_name(errors);
        parsed.read_repr(errors);
        for lifetime in input.generics.lifetimes() {
            errors.add(lifetime, "a struct on the device cannot borrow; remove the lifetime");
        }
        fields.into_iter().enumerate().for_each(|(index, field)| parsed.read_field(index, field, errors));
        check_distinct(parsed.fields.iter().map(|field| (&field.c_name, "another field")), errors);
        parsed
    }

    fn check_name(&self, errors: &Errors) {
        // Existing code may have no typedef, only a tag.
        let mut name = self.c_name.clone();
        if self.is_extern {
            name.text = name.text.trim_start_matches("struct ").trim_start_matches("union ").to_owned();
        }
        name.check(errors);
    }

    fn read_repr(&mut self, errors: &Errors) {
        let mut is_c = false;
        for repr in reprs(&self.input.attrs) {
            let number = repr_number(&repr);
            match repr.path().get_ident().map(ToString::to_string).as_deref() {
                Some("C" | "transparent") => is_c = true,
                Some("packed") => self.packed = number.or(Some(1)),
                Some("align") => self.align = self.align.max(number),
                _ => {}
            }
        }
        if !is_c {
            errors.add(&self.input.ident, "Rust may reorder these fields; add #[repr(C)]");
        }
    }

    fn read_field(&mut self, index: usize, field: &'a syn::Field, errors: &Errors) {
        let cl = Cl::parse(&field.attrs, &["name", "unchecked"], errors);
        if is_named(&field.ty, "PhantomData") {
            return self.phantoms.push(&field.ty);
        }
        let (member, c_name) = match &field.ident {
            Some(ident) => (ident.clone().into(), CName::of(ident, cl.text("name"))),
            None => (index.into(), CName::derived(format!("_{index}"), field.ty.span(), cl.text("name"))),
        };
        c_name.check(errors);
        check_crosses(&field.ty, errors);
        let unchecked = cl.word("unchecked");
        if let Some(word) = unchecked.filter(|_| !self.is_extern) {
            errors.add(word, "only a field of a #[cl(extern)] struct is compared with existing code");
        }
        self.fields.push(Field { member, c_name, ty: &field.ty, is_unchecked: unchecked.is_some() });
    }
}
