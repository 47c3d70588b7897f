//! `#[device] trait`: each method gets a twin with a default, so that a plain `impl` still serves the host.
//!
//! Two things would make a device call other code than the host does: an `impl` without the attribute, and a
//! plain inherent method of the same name. The hidden method `device_obstacle` reports both. A
//! `#[device] impl` gets its own from a macro that has the trait's name, since only the trait knows all of
//! its methods.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{ItemTrait, TraitItem, Visibility, parse_quote};

use super::bounds::implied_bounds;
use super::context::{Context, conditions, quiet};
use super::functions::{self, Code, Owner};
use super::{body, hiding, host};

pub fn expand(context: &Context, definition: &mut ItemTrait) -> TokenStream {
    let (name, (_, arguments, _)) = (&definition.ident, definition.generics.split_for_impl());
    let checked_trait = (!context.is_builtin).then(|| quote!(#name #arguments));
    let (owner, mut twins) =
        (Owner { ty: None, checked_trait, is_for_sized: true, has_own_methods: false }, Vec::new());
    for item in &mut definition.items {
        match item {
            TraitItem::Fn(method) => {
                let code = Code::of(context, &mut method.attrs, method.default.as_ref());
                twins.push(functions::method_twin(
                    context,
                    &method.sig,
                    (&method.attrs, &Visibility::Inherited),
                    &code,
                    &owner,
                ));
            }
            TraitItem::Type(syn::TraitItemType { ident, bounds, generics, .. })
                if generics.params.is_empty() =>
            {
                bounds.extend(implied_bounds(context, &parse_quote!(Self::#ident), &bounds.clone()));
            }
            _ => {}
        }
    }
    let implied = implied_bounds(context, &parse_quote!(Self), &definition.supertraits);
    definition.supertraits.extend(implied);
    let obstacles = (!context.is_builtin).then(|| obstacles(context, definition));
    if context.is_twins_only {
        definition.items.retain(|item| !matches!(item, TraitItem::Fn(_)));
    }
    let ItemTrait { attrs, vis, unsafety, ident, generics, supertraits, items, .. } = &*definition;
    let (lints, items, where_clause) =
        (host::lints(), host::code(quote!(#(#items)*)), &generics.where_clause);
    let (default, list) = obstacles.unzip();
    quote! {
        #lints
        #(#attrs)*
        #vis #unsafety trait #ident #generics: #supertraits #where_clause { #items #(#twins)* #default }

        #list
    }
}

/// The default of `device_obstacle`, and the macro that writes it for a `#[device] impl`.
fn obstacles(context: &Context, definition: &ItemTrait) -> (TokenStream, TokenStream) {
    let (ItemTrait { vis, ident, .. }, language, quiet) = (definition, &context.language, quiet());
    let head = quote!(
        fn device_obstacle(method: &::core::primitive::str) -> ::core::option::Option<::std::string::String>
    );
    let text = ident.to_string();
    let default = quote! {
        #[doc(hidden)]
        #quiet
        #head where Self: ::core::marker::Sized {
            ::core::option::Option::Some(#language::plain_impl::<Self>(#text))
        }
    };
    let methods = definition
        .items
        .iter()
        .filter_map(|item| if let TraitItem::Fn(method) = item { Some(method) } else { None });
    // A `cfg` in the macro would be read in the crate that uses it.
    let methods =
        methods.filter(|method| hiding::is_plain(&method.sig) && conditions(&method.attrs).is_empty());
    let checks = methods.map(|method| {
        let text = method.sig.ident.unraw().to_string();
        let obstacle = hiding::of_plain_method(&quote!($($language)*), &quote!($path), &method.sig.ident);
        (body::is_number_method(&text), quote!(#text => #obstacle,))
    });
    let checks: Vec<_> = checks.collect();
    // A number's own methods have twins that come first already, and a type parameter has no methods of its
    // own.
    let rules = [("other", [true, true]), ("number", [true, false]), ("parameter", [false, false])].map(
        |(kind, checks_name)| {
            let kind = format_ident!("{kind}");
            let checks = checks
                .iter()
                .filter(|(is_of_numbers, _)| checks_name[usize::from(*is_of_numbers)])
                .map(|(_, check)| check);
            quote! {
                (#kind [$($language:tt)*] [$path:path] $($twins:tt)*) => {
                    $($twins)*

                    #quiet
                    #head where for<'any> Self: ::core::marker::Sized {
                        match method {
                            #(#checks)*
                            _ => ::core::option::Option::None,
                        }
                    }
                };
            }
        },
    );
    // An exported macro stands at the root of its crate, whichever module its trait is in.
    let place = BuildHasherDefault::<DefaultHasher>::default().hash_one(format!(
        "{} {:?}",
        ident.span().file(),
        ident.span()
    ));
    let (name, conditions) = (format_ident!("__{}_{place:x}", ident.unraw()), conditions(&definition.attrs));
    let export = matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let list = quote! {
        #conditions
        #[doc(hidden)]
        #[allow(non_local_definitions, unused_macros, unused_macro_rules)]
        #export
        macro_rules! #name { #(#rules)* }

        #conditions
        #[doc(hidden)]
        #[allow(unused_imports, clippy::single_component_path_imports)]
        #vis use #name as #ident;
    };
    (default, list)
}
