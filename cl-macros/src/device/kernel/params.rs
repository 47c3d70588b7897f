//! A kernel's parameters. Each has two types: what the launcher takes, and what the body sees.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Expr, Pat, PatType, Signature, Type, TypeParamBound, WherePredicate, parse_quote};

use crate::device::context::{Context, hidden};
use crate::device::watching;
use crate::input::{Input, Shaped};
use crate::pointer::{Pointer, check_space};
use crate::types::{bare, check_crosses, is_named, last_segment};
use crate::variant::attributes::Attributes;

pub struct Param<'a> {
    pub index: usize,
    /// Its name in the launcher.
    pub name: Ident,
    pub pattern: &'a Pat,
    pub seen: Type,
    taken: TokenStream,
    pointer: Option<Pointer<'a>>,
    /// Present if it may be several of the launch's arguments.
    input: Option<Input>,
    pub space: Option<Expr>,
    pub is_closure: bool,
    is_racy: bool,
}

impl<'a> Param<'a> {
    pub fn new(
        context: &Context,
        signature: &Signature,
        index: usize,
        PatType { attrs, pat, ty, .. }: &'a PatType,
    ) -> Self {
        let Context { runtime, errors, .. } = context;
        let mut attrs = Attributes { all: attrs.clone(), errors };
        for attr in attrs.take("only_if") {
            errors.add(attr, "a Rust kernel always has all its parameters; make this one an `Option<&[T]>`");
        }
        let (space, pointer, is_closure) =
            (attrs.take_one::<Expr>("space"), Pointer::of(ty), is_closure(ty, signature));
        let shaped = Shaped::of(pointer.as_ref().map_or(ty, |pointer| pointer.element));
        let is_input = match &pointer {
            Some(pointer) => pointer.is_plain_reference() && space.is_none(),
            None => shaped.is_some(),
        };
        let (input, racy) = (is_input.then(|| Input::of(context, ty)), attrs.take("racy"));
        let is_read_only = input.as_ref().is_some_and(Input::is_read_only)
            || pointer.as_ref().is_some_and(|pointer| !pointer.is_mutable);
        if let Some(mark) = racy.first().filter(|_| is_read_only) {
            errors
                .add(mark, "memory that a kernel only reads cannot race; #[racy] goes on a `&mut` parameter");
        }
        let is_racy = watching::is_racy(context, &racy);
        attrs.refuse_rest();
        check_space(space.as_ref(), pointer.as_ref(), errors);
        let local_element = match last_segment(ty) {
            Some((name, element)) if name == "Local" && element.len() == 1 => Some(element[0]),
            _ => None,
        };
        let seen = local_element.map_or_else(|| (**ty).clone(), |element| parse_quote!(&mut [#element]));
        shaped.iter().for_each(|shaped| check_crosses(&shaped.element, errors));
        let taken = match (&pointer, &input) {
            _ if is_closure => quote!(#runtime::DeviceFn<'_, #ty>),
            (_, Some(input)) => {
                pointer.iter().for_each(|pointer| check_crosses(pointer.element, errors));
                input.launcher_type(runtime)
            }
            (Some(pointer), _) => {
                check_crosses(pointer.element, errors);
                pointer.launcher_type(runtime)
            }
            (None, _) => {
                if matches!(bare(ty), Type::ImplTrait(_)) {
                    errors.add(ty, "only a closure can be `impl Trait` in a kernel; name a type parameter");
                } else if !["bool", "usize", "isize"].iter().any(|name| is_named(ty, name))
                    && !matches!(bare(ty), Type::Reference(_))
                {
                    check_crosses(ty, errors);
                }
                // A name may be an alias, and the launcher's element must be the body's.
                local_element.map_or(ty.to_token_stream(), |element| quote!(#runtime::Local<#element>))
            }
        };
        let name = match &**pat {
            Pat::Ident(binding) => binding.ident.clone(),
            _ => format_ident!("argument{index}", span = Span::mixed_site()),
        };
        Self { index, name, pattern: pat, seen, taken, pointer, input, space, is_closure, is_racy }
    }

    pub fn in_launcher(&self) -> TokenStream {
        let Self { name, taken, .. } = self;
        quote!(#name: #taken)
    }

    /// The method call that adds it to a `RustKernel`.
    pub fn declaration(&self, context: &Context, is_alone: bool) -> TokenStream {
        let (addition, kernel) = (self.addition(context, is_alone), hidden("kernel"));
        if self.is_racy { quote!(.racy(|#kernel| #kernel #addition)) } else { addition }
    }

    fn addition(&self, context: &Context, is_alone: bool) -> TokenStream {
        let (Self { name, taken, .. }, Context { runtime, language, .. }) = (self, context);
        let text = name.unraw().to_string();
        if self.is_closure {
            return quote!(.closure(#text, &#name));
        }
        if let Some(input) = &self.input {
            let (declare, mutability) = (input.item("declare"), input.own_mutability());
            return quote!(.input(#text, #mutability, #declare));
        }
        let declared = quote!(<#taken as #runtime::__private::Parameter>::declare(#text));
        let declared =
            self.pointer.as_ref().map_or(declared.clone(), |pointer| pointer.refine(declared, runtime));
        let space = self
            .space(context)
            .into_iter()
            .map(|space| if is_alone { quote!(#language::settled(#space)) } else { space });
        quote!(.param::<#taken>(#declared #(.space(#space))*))
    }

    fn space(&self, Context { runtime, .. }: &Context) -> Option<TokenStream> {
        self.space.as_ref().map(|space| match &*space.to_token_stream().to_string() {
            "constant" => quote!(#runtime::Space::Constant),
            "global" => quote!(#runtime::Space::Global),
            _ => quote!(#space),
        })
    }

    fn argument(&self, context: &Context) -> TokenStream {
        let (Self { name, taken, .. }, runtime) = (self, &context.runtime);
        let argument = quote!(<#taken as #runtime::__private::Parameter>::argument(&#name));
        self.space(context)
            .map_or(argument.clone(), |space| quote!(#runtime::__private::in_space(#argument, #space)))
    }
}

/// Statements that make `list` the launch's arguments and, if there are closures, `kinds` their captures'
/// types.
pub fn arguments(context: &Context, params: &[Param], list: &Ident, kinds: &Ident) -> TokenStream {
    let Context { runtime, language, .. } = context;
    if !params.iter().any(|param| param.is_closure || param.input.is_some()) {
        let (arguments, count) = (params.iter().map(|param| param.argument(context)), params.len());
        return quote!(let #list: [#runtime::Arg<'_>; #count] = [#(#arguments),*];);
    }
    let additions = params.iter().map(|param| match (&param.name, &param.input) {
        (name, _) if param.is_closure => quote!(#list.push_closure(&#name, &mut #kinds);),
        (name, Some(input)) => {
            let mutability = input.own_mutability();
            let push = input.call("push", quote!(#name, #mutability, &mut #list));
            quote!(#push;)
        }
        _ => {
            let argument = param.argument(context);
            quote!(#list.push(#argument);)
        }
    });
    let kinds = params
        .iter()
        .any(|param| param.is_closure)
        .then(|| quote!(let mut #kinds = #language::CaptureKinds::new();));
    quote!(#kinds let mut #list = #language::Arguments::new(); #(#additions)*)
}

/// Whether the type is `impl Fn(..)`, or a type parameter with such a bound.
fn is_closure(ty: &Type, signature: &Signature) -> bool {
    let is_callable = |bound: &TypeParamBound| {
        matches!(
            bound, TypeParamBound::Trait(bound) if bound.path.segments.last().is_some_and(
                |last| ["Fn", "FnMut", "FnOnce"].iter().any(|name| last.ident == name)
            )
        )
    };
    if let Type::ImplTrait(found) = bare(ty) {
        return found.bounds.iter().any(is_callable);
    }
    let inline = signature
        .generics
        .type_params()
        .filter(|param| is_named(ty, &param.ident.to_string()))
        .flat_map(|param| &param.bounds);
    let predicates = signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(found)
            if last_segment(&found.bounded_ty).is_some_and(|(name, _)| is_named(ty, &name)) =>
        {
            Some(&found.bounds)
        }
        _ => None,
    });
    inline.chain(later.flatten()).any(is_callable)
}
