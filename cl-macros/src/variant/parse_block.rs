//! Reads `unsafe extern "OpenCL" { .. }`. It is done by hand, since syn has no `safe fn` with a body.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Generics, LitStr, Token, braced, parenthesized};

use super::ast::{Code, Kernel, Param, Variant};
use super::attributes::Attributes;
use crate::errors::Errors;
use crate::names::CName;
use crate::types::check_returns_nothing;

syn::custom_keyword!(safe);

pub fn parse(input: ParseStream, variant: &mut Variant, errors: &Errors) -> syn::Result<()> {
    while !input.is_empty() {
        Attributes { all: input.call(Attribute::parse_outer)?, errors }.refuse_rest();
        let is_unsafe = input.parse::<Option<Token![unsafe]>>()?.is_some();
        if !input.peek(Token![extern]) {
            return Err(input.error(
                "expected `unsafe extern \"OpenCL\" { .. }`; each struct needs a macro call of its own",
            ));
        }
        let (keyword, abi): (Token![extern], LitStr) = (input.parse()?, input.parse()?);
        if !is_unsafe {
            errors.add(keyword, "write `unsafe extern`: the compiler cannot check what the kernels promise");
        }
        if abi.value() != "OpenCL" {
            errors.add(abi, "write \"OpenCL\"");
        }
        let block;
        braced!(block in input);
        // Each item is parsed apart, so that a mistake in one does not hide the others'.
        for tokens in split_items(block.parse()?) {
            errors.keep((|input: ParseStream| item(input, variant, errors)).parse2(tokens));
        }
    }
    Ok(())
}

/// An item ends with `;` or with braces.
fn split_items(tokens: TokenStream) -> Vec<TokenStream> {
    let mut items = vec![TokenStream::new()];
    for token in tokens {
        let is_last = match &token {
            TokenTree::Punct(punct) => punct.as_char() == ';',
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            _ => false,
        };
        items.last_mut().into_iter().for_each(|item| item.extend([token.clone()]));
        items.extend(is_last.then(TokenStream::new));
    }
    items.retain(|item| !item.is_empty() && item.to_string() != ";");
    items
}

fn item(input: ParseStream, variant: &mut Variant, errors: &Errors) -> syn::Result<()> {
    let attrs = Attributes { all: input.call(Attribute::parse_outer)?, errors };
    if !input.peek2(Token![!]) {
        return kernel(input, attrs).map(|kernel| variant.kernels.push(kernel));
    }
    attrs.refuse_rest();
    let call: syn::Macro = input.parse()?;
    match call.path.get_ident().map(ToString::to_string).as_deref() {
        Some("include") => variant.code.push(Code::File(call.parse_body()?)),
        Some("include_dir") => variant.folders.push(call.parse_body()?),
        Some("source") => variant.code.push(match call.parse_body() {
            Ok(ident) if is_option(&ident, variant) => Code::Snippet(ident),
            _ => Code::Text(call.parse_body()?),
        }),
        _ => errors.add(&call.path, "expected `include!`, `include_dir!`, `source!` or a `fn`"),
    }
    if matches!(call.delimiter, syn::MacroDelimiter::Brace(_)) {
        Ok(())
    } else {
        input.parse::<Token![;]>().map(drop)
    }
}

/// A name in lower case is no `const`, so it counts as an option even if it is misspelt.
fn is_option(ident: &Ident, variant: &Variant) -> bool {
    variant.options.iter().any(|option| option.ident == *ident)
        || ident.to_string().contains(char::is_lowercase)
}

fn kernel(input: ParseStream, mut attrs: Attributes) -> syn::Result<Kernel> {
    let errors = attrs.errors;
    let vis = input.parse()?;
    let is_safe = input.parse::<Option<safe>>()?.is_some();
    if !is_safe {
        input.parse::<Option<Token![unsafe]>>()?;
    }
    input.parse::<Token![fn]>()?;
    let (ident, generics): (Ident, Generics) = (input.parse()?, input.parse()?);
    if !generics.params.is_empty() {
        return Err(syn::Error::new_spanned(
            generics,
            "a kernel cannot be generic; put the parameters on the struct",
        ));
    }
    let list;
    parenthesized!(list in input);
    let mut params = Vec::new();
    while !list.is_empty() {
        params.push(param(&list, errors)?);
        if !list.is_empty() {
            list.parse::<Token![,]>()?;
        }
    }
    check_returns_nothing(&input.parse()?, errors);
    let body = if input.parse::<Option<Token![;]>>()?.is_some() { None } else { body(input, errors)? };
    let work_group = attrs.take_work_group();
    Ok(Kernel {
        c_name: CName::of(&ident, attrs.take_cl(&["name"]).text("name")),
        only_if: attrs.take_one("only_if"),
        attrs: attrs.rest(),
        vis,
        is_safe,
        ident,
        params,
        body,
        work_group,
    })
}

fn body(input: ParseStream, errors: &Errors) -> syn::Result<Option<LitStr>> {
    let body;
    let braces = braced!(body in input);
    let tokens: TokenStream = body.parse()?;
    let message = "a kernel's body is OpenCL C in one string: `{ r#\" .. \"# }`";
    Ok(errors.keep(syn::parse2(tokens).map_err(|_| syn::Error::new(braces.span.open(), message))))
}

fn param(input: ParseStream, errors: &Errors) -> syn::Result<Param> {
    let mut attrs = Attributes { all: input.call(Attribute::parse_outer)?, errors };
    let named = |error: syn::Error| {
        syn::Error::new(error.span(), "a parameter is written `name: Type`, with no `self`")
    };
    let ident: Ident = input.parse().map_err(named)?;
    input.parse::<Token![:]>().map_err(named)?;
    let cl = attrs.take_cl(&["name", "c_type", "restrict", "read_write"]);
    let param = Param {
        c_name: CName::of(&ident, cl.text("name")),
        ident,
        ty: input.parse()?,
        space: attrs.take_one("space"),
        only_if: attrs.take_one("only_if"),
        c_type: cl.text("c_type").cloned(),
        restrict: cl.word("restrict").cloned(),
        read_write: cl.word("read_write").cloned(),
    };
    attrs.refuse_rest();
    Ok(param)
}
