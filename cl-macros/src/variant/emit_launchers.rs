//! Emits one typed launcher for each kernel.
//!
//! A launcher's arguments and the kernel's declaration come from the same `Parameter` implementation, which
//! is what makes the unchecked launch inside it sound.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::ast::{Kernel, Param};
use super::context::{Context, hidden};
use crate::types::idents;

pub fn items(context: &Context, is_stub: bool) -> TokenStream {
    let kernels = &context.variant.kernels;
    let (header, launchers) =
        (context.impl_header(quote!()), kernels.iter().map(|kernel| launcher(context, kernel, is_stub)));
    let checks =
        kernels.iter().filter(|_| !is_stub).flat_map(|kernel| pointer_checks(context, kernel, false));
    quote! {
        #header { #(#launchers)* }
        #(const _: () = #checks;)*
    }
}

impl Context<'_> {
    /// The type that a launcher takes for a parameter, `#[only_if]` aside.
    pub fn parameter_type(&self, param: &Param) -> TokenStream {
        param
            .pointer()
            .map_or_else(|| param.ty.to_token_stream(), |pointer| pointer.launcher_type(&self.runtime))
    }
}

fn launcher(context: &Context, kernel: &Kernel, is_stub: bool) -> TokenStream {
    let (Kernel { attrs, vis, ident, c_name, .. }, runtime) = (kernel, &context.runtime);
    let (this, queue, grid, args) = (hidden("self"), hidden("queue"), hidden("grid"), hidden("args"));
    let params = kernel.params.iter().map(|param| {
        let (name, ty) = (&param.ident, context.parameter_type(param));
        if param.only_if.is_some() { quote!(#name: ::core::option::Option<#ty>) } else { quote!(#name: #ty) }
    });
    let arguments = kernel.params.iter().map(|param| argument(context, param));
    let checks = pointer_checks(context, kernel, true);
    let body = match is_stub {
        true => quote!(::core::unreachable!()),
        false => quote! {
            #(const { #checks };)*
            let #args = [#(#arguments),*];
            unsafe {
                #runtime::__private::launch_variant(
                    #this, #queue, #c_name, #runtime::IntoGrid::into_grid(#grid), &#args
                )
            }
        },
    };
    let docs: String = attrs
        .iter()
        .filter(|attr| attr.path().is_ident("doc"))
        .map(|attr| attr.to_token_stream().to_string())
        .collect();
    let summary = docs.is_empty().then(|| format!("Launches the kernel `{}`.", c_name.text)).into_iter();
    let safety = (!kernel.is_safe && !docs.contains("# Safety")).then_some(
        "\n# Safety\n\nWith this grid and these arguments the kernel must stay in bounds, write only through \
         `&mut` parameters, and fit its private memory.",
    );
    let (safety, unsafety) = (safety.into_iter(), (!kernel.is_safe).then(|| quote!(unsafe)));
    quote! {
        #(#[doc = #summary])*
        #(#attrs)*
        #(#[doc = #safety])*
        #[allow(clippy::too_many_arguments, elided_lifetimes_in_paths, unused_variables)]
        #vis #unsafety fn #ident(
            &#this,
            #queue: &#runtime::Queue,
            #grid: impl #runtime::IntoGrid,
            #(#params),*
        ) -> #runtime::Result<()> {
            #body
        }
    }
}

fn argument(context: &Context, param: &Param) -> TokenStream {
    let (runtime, name, ty) = (&context.runtime, &param.ident, context.parameter_type(param));
    let argument = match param.only_if {
        Some(_) => quote!(#runtime::__private::optional_argument::<#ty>(&#name)),
        None => quote!(<#ty as #runtime::__private::Parameter>::argument(&#name)),
    };
    let Some(space) = &param.space else { return argument };
    let (queue, named) = (hidden("queue"), idents(space));
    let (scope, space) = (
        context.scope(quote!(#queue.device().info()), |option| named.contains(&option.ident)),
        context.space(space),
    );
    quote!(#runtime::__private::in_space(#argument, { #scope #space }))
}

/// Assertions that a safe kernel gets no pointers: those over generic types, or the others, which as items
/// fail `cargo check` too.
fn pointer_checks(context: &Context, kernel: &Kernel, generic: bool) -> Vec<TokenStream> {
    let is_generic = |param: &Param| {
        let names = idents(&param.ty);
        names.iter().any(|name| {
            name == "Self" || context.variant.parameters.iter().any(|generic| generic.ident == *name)
        })
    };
    let params = kernel.params.iter().filter(|param| kernel.is_safe && is_generic(param) == generic);
    params
        .map(|param| {
            let (runtime, ty) = (&context.runtime, context.parameter_type(param));
            let holds_pointer = quote!(<#ty as #runtime::__private::Parameter>::HOLDS_POINTER);
            let message = format!(
                "`{}` holds a `DevicePtr`, which may dangle, so `{}` cannot be `safe`; remove `safe`",
                param.ident, kernel.ident
            );
            quote_spanned!(param.ident.span()=> if #holds_pointer { ::core::panic!(#message) })
        })
        .collect()
}
