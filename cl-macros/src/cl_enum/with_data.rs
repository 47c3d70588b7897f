//! An enum with data, which becomes a `ClType`. The runtime lays it out, and checks its tag on the way to the
//! host.

use cl_syntax::rust_names::snake_case;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Variant};

use super::parse::integer_repr;
use crate::attr::{Cl, repr_number, reprs};
use crate::cl_struct::{generic_arguments, optional, stand_in};
use crate::errors::Errors;
use crate::names::{CName, check_distinct, member_text};
use crate::runtime_path::runtime_path;
use crate::types::{check_crosses, is_named, layout_proof, with_cl_type_bounds};

pub fn expand(input: &DeriveInput, data: &DataEnum, errors: &Errors) -> TokenStream {
    let cl = Cl::parse(&input.attrs, &["name", "crate"], errors);
    let (ident, runtime) = (&input.ident, runtime_path(cl.crate_path()));
    let (private, c_name) = (quote!(#runtime::__private), CName::of(ident, cl.text("name")));
    c_name.check(errors);
    for lifetime in input.generics.lifetimes() {
        errors.add(lifetime, "an enum on the device cannot borrow; remove the lifetime");
    }
    let Repr { tag, is_c, align } = Repr::of(input, errors);
    let names: Vec<CName> = data.variants.iter().map(|variant| variant_name(variant, errors)).collect();
    check_distinct(names.iter().map(|name| (name, "another variant")), errors);
    let (mut numbers, mut variants) = (Vec::new(), Vec::new());
    for (number, (variant, name)) in (0i128..).zip(data.variants.iter().zip(&names)) {
        let (rust_name, text) = (variant.ident.unraw().to_string(), snake_case(&name.text));
        let define = format!("{}_{text}", snake_case(&c_name.text)).to_uppercase();
        let fields = fields(variant, &private, errors);
        numbers.push(quote!(
            #private::EnumValue { rust_name: #rust_name, text: #text, c_name: #define, number: #number }
        ));
        variants.push(quote!(#private::VariantDescription { c_name: #name, fields: #fields }));
    }
    if !errors.is_empty() {
        return stand_in(input, &runtime);
    }

    let generics = with_cl_type_bounds(&input.generics, &runtime);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let (arguments, align) = (generic_arguments(&generics, &runtime), optional(align.map(|n| quote!(#n))));
    let (tag_name, description) =
        (format!("{}_tag", c_name.text), quote!(<Self as #private::DerivedEnum>::DESCRIPTION));
    let proof = layout_proof(ident, &generics, &runtime);
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::DerivedEnum for #ident #type_generics #where_clause {
            const DESCRIPTION: #private::DataEnumDescription = {
                // All the instantiations of the enum have one type of tag.
                struct __Tag;

                #private::DataEnumDescription {
                    c_name: #c_name,
                    tag: #private::FieldDescription::of::<::core::primitive::#tag>("tag", "", 0),
                    numbers: &#private::EnumDescription {
                        c_name: #tag_name,
                        type_id: ::core::any::TypeId::of::<__Tag>,
                        path: ::core::any::type_name::<Self>,
                        values: &[#(#numbers),*],
                    },
                    is_repr_c: #is_c,
                    align: #align,
                    variants: &[#(#variants),*],
                }
            };
        }

        #[automatically_derived]
        unsafe impl #impl_generics #runtime::ClType for #ident #type_generics #where_clause {
            const CL_ALIGN: ::core::primitive::usize = #description.prove(::core::mem::size_of::<Self>());
            const HOLDS_POINTER: ::core::primitive::bool = #description.holds_pointer();

            fn layout() -> #runtime::Layout {
                #private::enum_layout::<Self>(#arguments)
            }
        }

        #proof
    }
}

struct Repr {
    /// The unsigned integer that is as wide as the tag.
    tag: Ident,
    is_c: bool,
    align: Option<usize>,
}

impl Repr {
    fn of(input: &DeriveInput, errors: &Errors) -> Self {
        let (known_errors, integer) = (errors.count(), integer_repr(input, errors));
        let is_c = reprs(&input.attrs).any(|repr| repr.path().is_ident("C"));
        if !is_c && integer.is_none() && errors.count() == known_errors {
            errors.add(&input.ident, "Rust may put the tag and the data anywhere; add #[repr(C)]");
        }
        let align = reprs(&input.attrs).filter_map(|repr| repr_number(&repr));
        let bits = integer.map_or("32".to_owned(), |integer| integer.to_string()[1..].to_owned());
        Self { tag: format_ident!("u{bits}"), is_c, align: align.max() }
    }
}

/// The name of the variant's member in C's union.
fn variant_name(variant: &Variant, errors: &Errors) -> CName {
    if let Some((_, number)) = &variant.discriminant {
        errors.add(number, "the variants of an enum with data are numbered from 0; remove this number");
    }
    let name = CName::of(&variant.ident, Cl::parse(&variant.attrs, &["name"], errors).text("name"));
    name.check(errors);
    if ["tag", "words", "data"].contains(&&*name.text) {
        name.refuse("is already the C name of a part of the enum", errors);
    }
    name
}

/// An expression for the descriptions of a variant's fields.
fn fields(variant: &Variant, private: &TokenStream, errors: &Errors) -> TokenStream {
    let (mut names, mut descriptions) = (Vec::new(), Vec::new());
    for (member, field) in variant.fields.members().zip(&variant.fields) {
        let (ty, member, cl) = (&field.ty, member_text(&member), Cl::parse(&field.attrs, &["name"], errors));
        if is_named(ty, "PhantomData") {
            errors.add(ty, "a variant on the device cannot hold a `PhantomData`; put it in a `ClStruct`");
        }
        let name = match &field.ident {
            Some(ident) => CName::of(ident, cl.text("name")),
            None => CName::derived(format!("_{member}"), ty.span(), cl.text("name")),
        };
        name.check(errors);
        check_crosses(ty, errors);
        descriptions.push(quote!(#private::FieldDescription::of::<#ty>(#name, #member, 0)));
        names.push(name);
    }
    check_distinct(names.iter().map(|name| (name, "another field")), errors);
    quote!(&[#(#descriptions),*])
}
