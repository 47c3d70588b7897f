//! Reads the struct of options.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, GenericParam, Generics, Token, Visibility, braced, parenthesized};

use super::ast::{Addition, GenericParameter, OptionField, Variant};
use super::attributes::Attributes;
use crate::errors::Errors;
use crate::names::CName;

pub fn parse(input: ParseStream, errors: &Errors) -> syn::Result<Variant> {
    let mut attrs = Attributes { all: input.call(Attribute::parse_outer)?, errors };
    let vis = input.parse()?;
    input
        .parse::<Token![struct]>()
        .map_err(|error| syn::Error::new(error.span(), "start with the struct of options"))?;
    let ident = input.parse()?;
    let mut generics: Generics = input.parse()?;
    generics.where_clause = input.parse()?;
    let options =
        if input.parse::<Option<Token![;]>>()?.is_some() { Vec::new() } else { options(input, errors)? };

    let mut additions = Vec::new();
    for name in ["define", "flags", "uses"] {
        for attr in attrs.take(name) {
            additions.extend(
                errors
                    .keep(attr.parse_args_with(|input: ParseStream| self::additions(name, input)))
                    .into_iter()
                    .flatten(),
            );
        }
    }
    Ok(Variant {
        crate_path: attrs.take_cl(&["crate"]).crate_path().cloned(),
        requirements: attrs.take_list("require").unwrap_or_default(),
        conditional: attrs
            .take("when")
            .iter()
            .filter_map(|attr| errors.keep(attr.parse_args_with(when)))
            .collect(),
        attrs: attrs.rest(),
        vis,
        ident,
        parameters: parameters(&mut generics, errors)?,
        generics,
        options,
        additions,
        folders: Vec::new(),
        code: Vec::new(),
        kernels: Vec::new(),
    })
}

fn parameters(generics: &mut Generics, errors: &Errors) -> syn::Result<Vec<GenericParameter>> {
    let mut parameters = Vec::new();
    for param in &mut generics.params {
        let is_const = matches!(param, GenericParam::Const(_));
        let (attrs, ident, allowed) = match param {
            GenericParam::Type(param) => (&mut param.attrs, &param.ident, &["name", "extern"][..]),
            GenericParam::Const(param) => (&mut param.attrs, &param.ident, &["name", "typed"][..]),
            GenericParam::Lifetime(lifetime) => {
                // No stub follows this error, since a stub with a lifetime would raise several more.
                return Err(syn::Error::new_spanned(
                    lifetime,
                    "a variant is a plain value; remove the lifetime",
                ));
            }
        };
        let mut attrs = Attributes { all: std::mem::take(attrs), errors };
        let cl = attrs.take_cl(allowed);
        attrs.refuse_rest();
        let c_name = CName::of(ident, cl.text("name"));
        parameters.push(GenericParameter {
            ident: ident.clone(),
            c_name,
            is_const,
            is_extern: cl.word("extern").is_some(),
            is_typed: cl.word("typed").is_some(),
        });
    }
    Ok(parameters)
}

fn options(input: ParseStream, errors: &Errors) -> syn::Result<Vec<OptionField>> {
    let fields;
    braced!(fields in input);
    let mut options = Vec::new();
    while !fields.is_empty() {
        let Some(option) = errors.keep(option(&fields, errors)) else { break };
        options.push(option);
        if !fields.is_empty() && errors.keep(fields.parse::<Token![,]>()).is_none() {
            break;
        }
    }
    fields.parse::<TokenStream>()?;
    Ok(options)
}

fn option(input: ParseStream, errors: &Errors) -> syn::Result<OptionField> {
    let mut attrs = Attributes { all: input.call(Attribute::parse_outer)?, errors };
    input.parse::<Visibility>()?;
    let ident: Ident = input.parse()?;
    input.parse::<Token![:]>()?;
    let cl = attrs.take_cl(&["name", "flag", "host", "typed"]);
    Ok(OptionField {
        c_name: CName::derived(ident.unraw().to_string().to_uppercase(), ident.span(), cl.text("name")),
        ident,
        ty: input.parse()?,
        default: input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?,
        values: attrs.take_list("values"),
        is_flag: cl.word("flag").is_some(),
        is_host: cl.word("host").is_some(),
        is_typed: cl.word("typed").is_some(),
        attrs: attrs.rest(),
    })
}

/// The items inside `define(..)`, `flags(..)` or `uses(..)`.
fn additions(name: &str, input: ParseStream) -> syn::Result<Vec<Addition>> {
    let item: fn(ParseStream) -> syn::Result<Addition> = match name {
        "flags" => |input| input.parse().map(Addition::Flags),
        "uses" => |input| input.parse().map(Addition::Uses),
        _ => |input| {
            let name = CName::of(&Ident::parse_any(input)?, None);
            let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
            // A bare name is 1, as with `-D`.
            Ok(Addition::Define(name, value.unwrap_or_else(|| syn::parse_quote!(1))))
        },
    };
    Ok(Punctuated::<_, Token![,]>::parse_terminated_with(input, item)?.into_iter().collect())
}

fn when(input: ParseStream) -> syn::Result<(Expr, Vec<Addition>)> {
    const FORM: &str =
        "after the condition, #[when] takes `define(NAME = value)`, `flags(\"..\")` or `uses(Type)`";
    let (condition, mut found) = (Expr::parse(input)?, Vec::new());
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let name: Ident = input.parse()?;
        if !["define", "flags", "uses"].iter().any(|known| name == known) {
            return Err(syn::Error::new(name.span(), FORM));
        }
        let items;
        parenthesized!(items in input);
        found.extend(additions(&name.to_string(), &items)?);
    }
    if found.is_empty() { Err(syn::Error::new_spanned(condition, FORM)) } else { Ok((condition, found)) }
}
