//! `#[kernel]`: the function becomes its launcher.
//!
//! The user's body stays inside the launcher, in a closure that is never called, where rustc checks it as
//! written. A launcher's arguments and the kernel's declaration come from the same `Parameter`
//! implementations, and the translator checks every access, which is what makes the launch inside it sound.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Block, Expr, ImplItemFn, Item, Signature, Type, Visibility};

use self::params::Param;
use super::bounds::with_operator_bounds;
use super::context::{Context, conditions, hidden, is_named, quiet, take};
use super::{functions, host, signature, watching};
use crate::types::check_returns_nothing;
use crate::variant::attributes::Attributes;

mod params;
mod settings;

struct Kernel<'a> {
    context: &'a Context,
    attrs: Vec<Attribute>,
    vis: &'a Visibility,
    signature: &'a Signature,
    block: &'a Block,
    params: Vec<Param<'a>>,
    work_group: Vec<Expr>,
    only_if: Option<Expr>,
    /// The condition in `fast_math = ..`, which is `true` for the bare word.
    fast_math: Option<Expr>,
    owner: Option<&'a Type>,
}

pub fn is_kernel(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| is_named(attr, "kernel"))
}

pub fn free(context: &Context, arguments: TokenStream, item: &mut Item) -> TokenStream {
    let Item::Fn(function) = item else {
        context.errors.add(Ident::new("kernel", Span::call_site()), "#[kernel] goes on a `fn`");
        return quote!(#item);
    };
    take(&mut function.attrs, "device");
    let mut kernel =
        Kernel::new(context, (&function.attrs, &function.vis), &function.sig, &function.block, None);
    kernel.fast_math = settings::fast_math(context, arguments);
    if let Some(receiver) = function.sig.receiver() {
        context.errors.add(receiver, "a variant's kernels need `#[device]` on their `impl`");
    }
    kernel.launcher()
}

/// A variant's launcher. If the kernel is part of the variant's program, `registered` gets the call that adds
/// it.
pub fn method(
    context: &Context,
    method: &mut ImplItemFn,
    owner: &Type,
    registered: &mut Vec<TokenStream>,
) -> TokenStream {
    let marks = take(&mut method.attrs, "kernel");
    let mut kernel =
        Kernel::new(context, (&method.attrs, &method.vis), &method.sig, &method.block, Some(owner));
    let mut lists = marks.iter().filter_map(|mark| mark.meta.require_list().ok());
    kernel.fast_math = lists.find_map(|list| settings::fast_math(context, list.tokens.clone()));
    let receiver =
        method.sig.receiver().filter(|found| matches!(found.kind, syn::ReceiverKind::Reference(_, _, None)));
    let Some(syn::Receiver { self_token, .. }) = receiver else {
        context.errors.add(
            &method.sig.ident,
            "a variant's kernel takes `&self`; one that needs no options can be a free function",
        );
        return kernel.launcher();
    };
    if kernel.is_alone() {
        return kernel.launcher();
    }
    let (runtime, source, device, add) = (
        &context.runtime,
        hidden("source"),
        device_name(),
        format_ident!("__add_{}", method.sig.ident.unraw()),
    );
    let (conditions, quiet, body) = (conditions(&method.attrs), quiet(), kernel.addition());
    registered.push(quote!(#conditions let #source = Self::#add(self, #source, #device)?;));
    let launcher = kernel.launcher();
    quote! {
        #launcher

        #conditions
        #quiet
        fn #add(
            &#self_token, #source: #runtime::Source, #device: &#runtime::DeviceInfo
        ) -> #runtime::Result<#runtime::Source> {
            #body
        }
    }
}

/// The method that `kernel_variant!` calls for the Rust kernels. Its name is the advice for a second one.
pub fn registration(Context { runtime, .. }: &Context, additions: &[TokenStream]) -> TokenStream {
    let (source, device) = (hidden("source"), device_name());
    quote! {
        #[doc(hidden)]
        pub fn all_kernels_go_in_one_impl(
            &self, #source: #runtime::Source, #device: &#runtime::DeviceInfo
        ) -> #runtime::Result<#runtime::Source> {
            #(#additions)*
            ::core::result::Result::Ok(#source)
        }
    }
}

/// The `&DeviceInfo` that attributes may use.
fn device_name() -> Ident {
    Ident::new("device", Span::call_site())
}

impl<'a> Kernel<'a> {
    fn new(
        context: &'a Context,
        (attrs, vis): (&[Attribute], &'a Visibility),
        signature: &'a Signature,
        block: &'a Block,
        owner: Option<&'a Type>,
    ) -> Self {
        let errors = &context.errors;
        check_returns_nothing(&signature.output, errors);
        let mut attrs = Attributes { all: attrs.to_vec(), errors };
        let (work_group, only_if) = (attrs.take_work_group(), attrs.take_one("only_if"));
        let params = signature::params(signature)
            .enumerate()
            .map(|(index, param)| Param::new(context, signature, index, param));
        Self {
            context,
            attrs: attrs.all,
            vis,
            signature,
            block,
            params: params.collect(),
            work_group,
            only_if,
            fast_math: None,
            owner,
        }
    }

    /// Whether it is a program of its own.
    fn is_alone(&self) -> bool {
        let generics = &self.signature.generics;
        self.owner.is_none()
            || generics.params.len() > generics.lifetimes().count()
            || self.params.iter().any(|param| param.is_closure)
    }

    fn receiver(&self) -> Option<syn::Token![self]> {
        self.signature.receiver().map(|receiver| receiver.self_token)
    }

    fn launcher(&self) -> TokenStream {
        let (Self { attrs, vis, signature, params, .. }, Context { runtime, language, .. }) =
            (self, self.context);
        let (queue, grid, args) = (hidden("queue"), hidden("grid"), hidden("args"));
        let (name, text, receiver) =
            (&signature.ident, signature.ident.unraw().to_string(), signature.receiver().into_iter());
        let arguments = params::arguments(self.context, params, &args, &hidden("kinds"));
        let grid_and_args = quote!((#queue, #runtime::IntoGrid::into_grid(#grid)), &#args);
        let launch = match self.receiver() {
            _ if !self.is_alone() => {
                let variant = self.receiver();
                quote!(
                    unsafe {
                        #runtime::__private::launch_variant(
                            #variant, #queue, #text, #runtime::IntoGrid::into_grid(#grid), &#args
                        )
                    }
                )
            }
            variant => {
                let (source, device, add, key, quiet) =
                    (hidden("source"), device_name(), hidden("add"), hidden("key"), quiet());
                let (addition, identity) = (self.addition(), self.identity());
                let function = variant.map_or(quote!(launch_function), |_| quote!(launch_method));
                let (variant, kinds) = (variant.into_iter(), hidden("kinds"));
                let with_captures = params
                    .iter()
                    .any(|param| param.is_closure)
                    .then(|| quote!(#kinds.extend(#key.1); let #key = (#key.0, #kinds);));
                quote! {
                    #quiet
                    let #add = |#source: #runtime::Source, #device: &#runtime::DeviceInfo|
                        -> #runtime::Result<#runtime::Source> { #addition };
                    #quiet
                    let #key = #identity;
                    #with_captures
                    unsafe {
                        #language::#function(#(#variant,)* #text, (#key.0, &#key.1), &#add, #grid_and_args)
                    }
                }
            }
        };
        // After an error only the user's own code is left, so that rustc has nothing more to complain of.
        let launch = if self.context.errors.is_empty() {
            quote!(#arguments #launch)
        } else {
            quote!(#language::never())
        };
        let is_documented = |text: &str| {
            attrs
                .iter()
                .any(|attr| attr.path().is_ident("doc") && attr.to_token_stream().to_string().contains(text))
        };
        let summary = (!is_documented("")).then(|| format!("Launches the kernel `{text}`.")).into_iter();
        let unsafety = signature::is_unsafe(signature).then(|| quote!(unsafe));
        let generics = with_operator_bounds(self.context, &signature.generics);
        let (declared, check, lints, where_clause) =
            (params.iter().map(Param::in_launcher), self.check(), host::lints(), &generics.where_clause);
        let unused = (!self.context.errors.is_empty()).then(|| quote!(#[allow(unused_variables)]));
        quote! {
            #(#[doc = #summary])*
            #(#attrs)*
            #lints
            #unused
            #[allow(clippy::too_many_arguments, elided_lifetimes_in_paths)]
            #vis #unsafety fn #name #generics(
                #(#receiver,)* #queue: &#runtime::Queue, #grid: impl #runtime::IntoGrid, #(#declared),*
            ) -> #runtime::Result<()> #where_clause {
                #check
                #launch
            }
        }
    }

    /// The user's body, for rustc to check.
    fn check(&self) -> TokenStream {
        let language = &self.context.language;
        let (closures, others): (Vec<_>, Vec<_>) = self.params.iter().partition(|param| param.is_closure);
        let params = others.iter().map(|Param { pattern, seen, .. }| quote!(#pattern: #seen));
        let marks: Vec<_> = closures.iter().map(|param| signature::param_name(param.index)).collect();
        let (names, patterns) =
            (closures.iter().map(|param| &param.name), closures.iter().map(|param| param.pattern));
        let (block, output) = (host::code(self.block), &self.signature.output);
        let block = if closures.is_empty() {
            block
        } else {
            quote!({ #(let #patterns = #language::marked(#marks);)* #[allow(unused_braces)] #block })
        };
        quote! {
            #(let #marks = #language::closure_mark(&#names);)*
            let _ = |#(#params),*| #output #block;
        }
    }

    /// A type id and some constants, which differ for each instantiation.
    fn identity(&self) -> TokenStream {
        let (language, generics) = (&self.context.language, &self.signature.generics);
        let types = generics
            .type_params()
            .map(|param| param.ident.to_token_stream())
            .chain(self.owner.map(|_| quote!(Self)));
        let marks = self
            .params
            .iter()
            .filter(|param| param.is_closure)
            .map(|param| signature::param_name(param.index));
        let (constants, count) =
            (generics.const_params().map(|param| &param.ident), generics.const_params().count());
        quote!({
            struct Kernel;
            let constants: [::core::primitive::u128; #count] = [#(#constants as ::core::primitive::u128),*];
            (
                #language::type_id_of(
                    &(Kernel, #(::core::marker::PhantomData::<#types>,)* #(#marks,)*)
                ), constants
            )
        })
    }

    /// Statements that add the kernel to `source`, and give the result.
    fn addition(&self) -> TokenStream {
        let (Self { context, work_group, fast_math, .. }, language, source) =
            (self, &self.context.language, hidden("source"));
        let mut seen = self.signature.clone();
        seen.output = syn::ReturnType::Default;
        let typed = seen
            .inputs
            .iter_mut()
            .filter_map(|input| if let syn::FnArg::Typed(param) = input { Some(param) } else { None });
        typed
            .zip(&self.params)
            .for_each(|(param, ours)| (param.attrs, *param.ty) = (Vec::new(), ours.seen.clone()));
        // The launcher has marked its closures already.
        let (_, callee) = functions::described(context, &seen, Some(self.block), self.owner);
        if !context.errors.is_empty() {
            return quote!(#language::never());
        }
        let (name, span) = (self.signature.ident.unraw().to_string(), self.signature.ident.span());
        let (file, line) = (span.file(), span.start().line as u32);
        let variant = self.receiver().map(|variant| {
            let expressions = work_group
                .iter()
                .chain(&self.only_if)
                .chain(fast_math)
                .chain(self.params.iter().flat_map(|param| &param.space));
            let used = expressions.flat_map(crate::types::idents).map(|ident| ident.unraw().to_string());
            quote!(.of_variant(#variant, &[#(#used),*])?)
        });
        let (kernel, declared) =
            (hidden("kernel"), self.params.iter().map(|param| param.declaration(context, self.is_alone())));
        let (twin, watching) = (functions::twin_of(context, callee), watching::of_this_crate(context));
        let skip = self
            .only_if
            .iter()
            .map(|condition| quote!(if #condition {} else { return ::core::result::Result::Ok(#source) }));
        let (is_fast, condition) =
            (hidden("is_fast"), fast_math.as_ref().map_or(quote!(false), Expr::to_token_stream));
        quote! {
            #(#skip)*
            let #is_fast: ::core::primitive::bool = #condition;
            let #kernel = #twin;
            let #kernel = unsafe {
                #language::RustKernel::new(#name, (#file, #line), #is_fast, #watching, #kernel)
            };
            let #kernel = #kernel #variant #(#declared)*.finish(&[#(#language::group_size(#work_group)),*])?;
            ::core::result::Result::Ok(#source.kernel(#kernel))
        }
    }
}
