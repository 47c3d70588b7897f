//! Emits the methods that check a variant and describe it through the public run-time API.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::ast::{Addition, Code, GenericParameter, Kernel, OptionField, Param};
use super::context::{Context, hidden};
use super::expression::quoted;
use crate::embed::Embedder;
use crate::errors::Errors;

pub fn methods(context: &Context, errors: &Errors) -> TokenStream {
    let Context { runtime, variant } = context;
    let (this, source, device) = (hidden("self"), hidden("source"), hidden("device"));
    let scope = context.scope(quote!(#device), |option| variant.is_keyed(option));
    let requirements = variant.requirements.iter().map(|condition| context.requirement(condition));

    let mut embedder = Embedder::for_program(runtime);
    let folders: Vec<_> = variant.folders.iter().map(|folder| embedder.folder(folder, errors)).collect();
    let parameters = variant.parameters.iter().map(|param| generic_parameter(context, param));
    let options =
        variant.options.iter().filter(|option| variant.has_define(option)).map(|item| option(context, item));
    let always = additions(context, &variant.additions, format!("#[define] of {}", variant.ident));
    let conditional = variant.conditional.iter().map(|(condition, added)| {
        only_if(
            context,
            Some(condition),
            additions(context, added, format!("#[when({})] of {}", quoted(condition), variant.ident)),
        )
    });
    let code: Vec<_> =
        variant.code.iter().map(|code| fragment(context, code, &mut embedder, errors)).collect();
    let kernels: Vec<_> =
        variant.kernels.iter().map(|item| kernel(context, item, &mut embedder, errors)).collect();
    let files = embedder.table();
    signatures(
        context,
        quote!(#scope #(#requirements)* ::core::result::Result::Ok(())),
        quote! {
            #[allow(unused_imports)]
            use #runtime::__private::{
                AsAnyType as _, AsInteger as _, AsReal as _, language::WithoutRustKernels as _
            };
            #files
            #scope
            let mut #source = #source #(#folders)*;
            #(#parameters)*
            #(#options)*
            #always
            #(#conditional)*
            #(#source = #source.fragment(#code);)*
            #(#kernels)*
            #this.all_kernels_go_in_one_impl(#source, #device)
        },
    )
}

pub fn stubs(context: &Context) -> TokenStream {
    signatures(context, quote!(::core::unreachable!()), quote!(::core::unreachable!()))
}

fn signatures(Context { runtime, .. }: &Context, require: TokenStream, describe: TokenStream) -> TokenStream {
    let (this, source, device) = (hidden("self"), hidden("source"), hidden("device"));
    let allow = quote!(
        #[allow(unused_mut, unused_parens, unused_variables, dead_code, clippy::all, clippy::pedantic)]
    );
    quote! {
        #allow
        fn __require(
            &#this, #device: &#runtime::DeviceInfo
        ) -> #runtime::Result<(), #runtime::__private::Unmet> {
            #require
        }

        #allow
        fn __describe(
            &#this, #source: #runtime::Source, #device: &#runtime::DeviceInfo
        ) -> #runtime::Result<#runtime::Source> {
            #describe
        }
    }
}

fn generic_parameter(Context { runtime, .. }: &Context, param: &GenericParameter) -> TokenStream {
    let (GenericParameter { ident, c_name, .. }, source) = (param, hidden("source"));
    if param.is_typed {
        quote!(#source = #source.define(#c_name, #runtime::__private::Typed(#ident));)
    } else if param.is_const {
        quote!(#source = #source.define(#c_name, #ident);)
    } else if param.is_extern {
        quote!(#source = #source.extern_alias(#c_name, #runtime::Layout::of::<#ident>());)
    } else {
        quote!(
            #source = (
                &&&#runtime::__private::Probe::<#ident>(::core::marker::PhantomData)
            ).declare(#source, #c_name);
        )
    }
}

fn option(
    Context { runtime, .. }: &Context,
    OptionField { ident, c_name, ty, is_flag, is_typed, .. }: &OptionField,
) -> TokenStream {
    let (this, source) = (hidden("self"), hidden("source"));
    if *is_flag {
        quote!(#source = #source.define(#c_name, #this.#ident.then_some(1));)
    } else if *is_typed {
        quote!(
            #source = #source.define(
                #c_name, #runtime::__private::Typed::<#ty>(::core::clone::Clone::clone(&#this.#ident))
            );
        )
    } else {
        quote!(#source = #runtime::__private::define_option::<#ty>(#source, #c_name, &#this.#ident);)
    }
}

fn additions(context: &Context, additions: &[Addition], contributor: String) -> TokenStream {
    let (runtime, source, options) = (&context.runtime, hidden("source"), hidden("options"));
    let steps = additions.iter().map(|addition| match addition {
        Addition::Define(name, value) => {
            let value = context.definition(value);
            quote!(#options.define(#name, #value)?;)
        }
        Addition::Flags(flags) => {
            let flags = context.value(flags);
            quote!(#source = #source.flags(#flags);)
        }
        Addition::Uses(ty) => {
            quote!(#source = #source.uses(<#ty as #runtime::__private::Used>::used_layout());)
        }
    });
    if additions.is_empty() {
        return TokenStream::new();
    }
    quote! {
        let mut #options = #runtime::Options::new(#contributor);
        #(#steps)*
        #source = #source.options(&#options);
    }
}

fn only_if(context: &Context, condition: Option<&Expr>, statements: TokenStream) -> TokenStream {
    match condition.map(|condition| context.condition(condition)) {
        Some(holds) => quote!(if #holds { #statements }),
        None => statements,
    }
}

fn fragment(context: &Context, code: &Code, embedder: &mut Embedder, errors: &Errors) -> TokenStream {
    let runtime = &context.runtime;
    match code {
        Code::File(path) => embedder.file(path, errors),
        Code::Text(text) => embedder.text(text, errors),
        Code::Snippet(ident) => {
            let name = format!("<option {ident}>");
            quote!(#runtime::__private::snippet_fragment(#name, #runtime::Snippet::as_str(&#ident)))
        }
    }
}

fn kernel(context: &Context, kernel: &Kernel, embedder: &mut Embedder, errors: &Errors) -> TokenStream {
    let (runtime, source, name) = (&context.runtime, hidden("source"), &kernel.c_name);
    let start = match kernel.body.as_ref().map(|body| embedder.text(&body.into(), errors)) {
        Some(body) => quote!(#runtime::Kernel::new(#name, #body)),
        None => quote!(#runtime::Kernel::existing(#name)),
    };
    let (file, line) = (kernel.ident.span().file(), kernel.ident.span().start().line as u32);
    let params = kernel.params.iter().map(|item| param(context, item));
    let sizes = kernel.work_group.iter().map(|size| context.work_group_size(size, name));
    let work_group = (!kernel.work_group.is_empty()).then(|| quote!(.work_group([#(#sizes),*])));
    let add =
        quote!(#source = #source.kernel(#start.__declared_at(#file, #line) #(.param(#params))* #work_group););
    only_if(context, kernel.only_if.as_ref(), add)
}

fn param(context: &Context, param: &Param) -> TokenStream {
    let (runtime, name, ty) = (&context.runtime, &param.c_name, context.parameter_type(param));
    let space = param.space.iter().map(|space| context.space(space));
    let (c_type, switches) = (param.c_type.iter(), param.restrict.iter().chain(&param.read_write));
    let mut declared = quote!(<#ty as #runtime::__private::Parameter>::declare(#name));
    if let Some(pointer) = param.pointer() {
        declared = pointer.refine(declared, runtime);
    }
    let declared = quote!(#declared #(.space(#space))* #(.c_type(#c_type))* #(.#switches())*);
    match param.only_if.as_ref().map(|condition| context.condition(condition)) {
        Some(is_present) => quote!(#runtime::__private::declare_if(#is_present, #declared)),
        None => declared,
    }
}
