//! What can be told about a type from its tokens.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, Generics, PathArguments, Type, parse_quote};

use crate::errors::Errors;

/// The type without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The last segment of a path: its name and its type arguments.
pub fn last_segment(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(path) = bare(ty) else { return None };
    let segment = path.path.segments.last()?;
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(arguments) = &segment.arguments {
        types.extend(arguments.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        }));
    }
    Some((segment.ident.to_string(), types))
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    last_segment(ty).is_some_and(|(last, _)| last == name)
}

/// Reports the well-known types that cannot cross to a device, with the fix. Trait bounds catch the rest.
pub fn check_crosses(ty: &Type, errors: &Errors) {
    let problem = match bare(ty) {
        Type::Array(array) => return check_crosses(&array.elem, errors),
        Type::Reference(_) | Type::Ptr(_) => {
            "a host address means nothing on the device; store an index, or a `DevicePtr<T>` into SVM or USM"
        }
        Type::Tuple(_) => "a tuple has no fixed layout; use a `#[derive(ClStruct)]` struct or a vector",
        _ => match last_segment(ty).as_ref().map(|(name, arguments)| (name.as_str(), arguments)) {
            Some(("usize", _)) => "`usize` has no fixed size; use `u32` or `u64`",
            Some(("isize", _)) => "`isize` has no fixed size; use `i32` or `i64`",
            Some(("bool", _)) => {
                "a kernel can store any bits, and `bool` allows only two values; use `ClBool`"
            }
            Some(("char", _)) => "Rust's `char` is not C's; use `u8`, `i8` or `u32`",
            Some(("u128" | "i128", _)) => "OpenCL has no 128-bit integer; use `Ulong2`",
            Some(("Local" | "Vector" | "DevicePtr", arguments)) => {
                return arguments.iter().take(1).for_each(|element| check_crosses(element, errors));
            }
            _ => return,
        },
    };
    errors.add(ty, problem);
}

/// Every identifier in the tokens.
pub fn idents(tokens: impl ToTokens) -> Vec<Ident> {
    fn collect(tokens: TokenStream, found: &mut Vec<Ident>) {
        for token in tokens {
            match token {
                TokenTree::Ident(ident) => found.push(ident),
                TokenTree::Group(group) => collect(group.stream(), found),
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    collect(tokens.into_token_stream(), &mut found);
    found
}

/// The generics with `ClType` added to each type parameter's bounds.
pub fn with_cl_type_bounds(generics: &Generics, runtime: &TokenStream) -> Generics {
    let mut generics = generics.clone();
    generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!(#runtime::ClType)));
    generics
}

/// Has rustc prove a derived type's layout right here. A generic type is proved for each use instead.
pub fn layout_proof(ident: &Ident, generics: &Generics, runtime: &TokenStream) -> Option<TokenStream> {
    let proof = quote!(const _: ::core::primitive::usize = <#ident as #runtime::ClType>::CL_ALIGN;);
    generics.params.is_empty().then_some(proof)
}

pub fn check_returns_nothing(output: &syn::ReturnType, errors: &Errors) {
    if let syn::ReturnType::Type(..) = output {
        errors.add(output, "a kernel returns nothing; write the result through a `&mut [T]`");
    }
}
