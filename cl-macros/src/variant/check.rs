//! Finds the mistakes that the tokens show, so that each is reported on its own token with the fix.
//!
//! A macro sees no types. Whatever hides behind an alias or a type parameter is left to trait bounds and the
//! runtime.

use cl_syntax::rust_names::METHODS;
use cl_syntax::{lexer, names};
use syn::ext::IdentExt;
use syn::{Expr, LitStr, Type};

use super::ast::{Addition, Code, Kernel, OptionField, Param, Variant};
use super::operations;
use crate::errors::Errors;
use crate::names::{CName, check_distinct};
use crate::pointer::{Pointer, check_space};
use crate::types::{bare, check_crosses, is_named, last_segment};

pub fn check(variant: &Variant, errors: &Errors) {
    let with_define = variant.options.iter().filter(|option| variant.has_define(option));
    let mut globals: Vec<(&CName, &str)> =
        variant.parameters.iter().map(|param| (&param.c_name, "a type parameter")).collect();
    globals.extend(with_define.map(|option| (&option.c_name, "an option")));
    globals.iter().for_each(|(name, _)| name.check(errors));
    check_distinct(globals.iter().copied(), errors);

    for option in &variant.options {
        if option.ident == "device" {
            errors.add(
                &option.ident,
                "`device` is the `&DeviceInfo` in attributes; give the option another name",
            );
        }
        if option.is_typed && (option.is_flag || !variant.has_define(option)) {
            errors.add(&option.ident, "#[cl(typed)] is for an option whose value becomes a `#define`");
        }
        for value in option.values.iter().flatten() {
            if matches!(
                operations::bare(value), Expr::Range(range) if range.start.is_none() || range.end.is_none()
            ) {
                errors.add(value, "a range of values needs both its ends");
            }
        }
        if option.is_flag && !is_named(&option.ty, "bool") {
            errors.add(
                &option.ty,
                "#[cl(flag)] is for a `bool`; an `Option<T>` is undefined when it is `None`",
            );
        }
    }
    for addition in
        variant.additions.iter().chain(variant.conditional.iter().flat_map(|(_, additions)| additions))
    {
        match addition {
            Addition::Define(name, _) => {
                name.check(errors);
                check_distinct(
                    globals
                        .iter()
                        .copied()
                        .filter(|(other, _)| other.text == name.text)
                        .take(1)
                        .chain([(name, "")]),
                    errors,
                );
            }
            Addition::Uses(ty) => check_crosses(ty, errors),
            Addition::Flags(_) => {}
        }
    }
    for code in &variant.code {
        if let Code::Snippet(ident) = code
            && !variant.options.iter().any(|option| option.ident == *ident)
        {
            errors.add(ident, format_args!("there is no option `{ident}`; declare it as `{ident}: Snippet`"));
        }
    }
    check_distinct(variant.kernels.iter().map(|kernel| (&kernel.c_name, "another kernel")), errors);
    variant.kernels.iter().for_each(|kernel| check_kernel(variant, kernel, &globals, errors));
}

fn check_kernel(variant: &Variant, kernel: &Kernel, globals: &[(&CName, &str)], errors: &Errors) {
    let name = kernel.ident.unraw().to_string();
    let is_setter = variant.options.iter().any(|option| name == format!("with_{}", option.ident.unraw()));
    if METHODS.contains(&name.as_str()) || is_setter {
        let advice = format!("rename the kernel, and keep its C name with #[cl(name = \"{name}\")]");
        errors.add(&kernel.ident, format_args!("`{name}` is already a method of every variant; {advice}"));
    }
    kernel.c_name.check(errors);
    kernel.params.iter().for_each(|param| check_param(param, errors));
    // An existing kernel's parameter names never reach C.
    let Some(body) = &kernel.body else { return };
    check_conditions(variant, body, errors);
    for param in &kernel.params {
        param.c_name.check(errors);
        let has_length = |other: &&Param| {
            other.pointer().is_some_and(|pointer| pointer.is_slice) || is_named(&other.ty, "Local")
        };
        let mut owners = kernel.params.iter().filter(has_length);
        if let Some((_, meaning)) = globals.iter().find(|(other, _)| other.text == param.c_name.text) {
            param.c_name.refuse(&format!("is already the C name of {meaning}"), errors);
        } else if let Some(owner) =
            owners.find(|other| param.c_name.text == format!("{}_len", other.c_name.text))
        {
            errors.add(
                &param.ident,
                format_args!(
                    "the kernel gets the length of `{}` under this name; remove the parameter",
                    owner.ident
                ),
            );
        }
    }
}

/// A `bool` is defined as 0 or 1, so `#ifdef` would take it for true either way.
fn check_conditions(variant: &Variant, body: &LitStr, errors: &Errors) {
    let is_plain_bool =
        |option: &&OptionField| is_named(&option.ty, "bool") && !option.is_flag && variant.has_define(option);
    for line in lexer::lines(&lexer::normalise(&body.value())) {
        let words: Vec<&str> = names::words(line.directive().unwrap_or_default()).collect();
        for name in variant.options.iter().filter(is_plain_bool).map(|option| &*option.c_name.text) {
            let is_tested =
                |pair: &[&str]| ["ifdef", "ifndef", "defined"].contains(&pair[0]) && pair[1] == name;
            // `defined(X) && X` is right.
            if words.windows(2).any(is_tested) && words.iter().filter(|word| **word == name).count() == 1 {
                let advice = format!("write `#if {name}`, or mark the option #[cl(flag)]");
                errors.add(body, format_args!("`{name}` is defined even when it is false; {advice}"));
            }
        }
    }
}

fn check_param(param: &Param, errors: &Errors) {
    let is_memory =
        |ty: &Type| ["Buffer", "Vec", "DeviceSlice", "View", "ViewMut"].iter().any(|name| is_named(ty, name));
    let is_image = |ty: &Type| last_segment(ty).is_some_and(|(name, _)| name.starts_with("Image"));
    let pointer = param.pointer();
    match (&pointer, bare(&param.ty)) {
        (Some(Pointer { element, is_slice: false, .. }), _) if is_memory(element) => {
            errors.add(
                &param.ty,
                "declare it as `&[T]` or `&mut [T]`; the launcher then takes a buffer or a view",
            );
        }
        (_, Type::Reference(reference))
            if is_named(&reference.elem, "Sampler") || is_named(&reference.elem, "Indirect") =>
        {
            errors.add(reference.and_token, "this is passed by value; remove the `&`");
        }
        (Some(pointer), _) => check_crosses(pointer.element, errors),
        (_, Type::Reference(_)) => {}
        (_, ty) if is_memory(ty) || matches!(ty, Type::Ptr(_)) => {
            errors.add(ty, "declare it as `&[T]` or `&mut [T]`")
        }
        (_, ty) if is_image(ty) && last_segment(ty).is_some_and(|(_, arguments)| !arguments.is_empty()) => {
            errors.add(ty, "write `&` for an image to read, or `&mut` for one to write");
        }
        (_, Type::Array(_)) => {
            errors.add(&param.ty, "C cannot pass an array by value; use a vector, a struct or a slice")
        }
        (_, ty) if is_named(ty, "Option") => {
            errors.add(ty, "write the plain type, with #[only_if(..)]; the launcher then takes an `Option`");
        }
        (_, ty) => check_crosses(ty, errors),
    }
    check_space(param.space.as_ref(), pointer.as_ref(), errors);
    if let Some(restrict) =
        param.restrict.as_ref().filter(|_| pointer.is_none() && !is_named(&param.ty, "Local"))
    {
        errors.add(restrict, "only a slice or a `Local` can be `restrict`");
    }
}
