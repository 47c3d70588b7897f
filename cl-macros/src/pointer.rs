//! The parameters that are pointers to device memory in C: `&[T]`, `&T`, their `mut` forms, and an `Option`
//! of any.
//!
//! A launcher takes a buffer or a view for each, so its signature has another type than the declaration.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Expr, Type};

use crate::errors::Errors;
use crate::types::{bare, is_named, last_segment};

const IMAGES: [&str; 7] =
    ["Image", "Image1d", "Image2d", "Image3d", "ImageArray", "Image1dArray", "Image2dArray"];

/// The runtime's types that people write behind a `&` by mistake. The macros say what to write instead.
const MISTAKES: [&str; 7] = ["Buffer", "Vec", "DeviceSlice", "View", "ViewMut", "Sampler", "Indirect"];

pub struct Pointer<'a> {
    ty: &'a Type,
    /// The `T`. Unless this is a slice, it may also be an alias of an image.
    pub element: &'a Type,
    pub is_slice: bool,
    pub is_mutable: bool,
    pub is_optional: bool,
}

/// Whether the type is written as one of the runtime's images.
fn is_image(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|(name, arguments)| IMAGES.contains(&&*name) && !arguments.is_empty())
}

/// Refuses a `#[space]` on a parameter that is no pointer, or one that can be written.
pub fn check_space(space: Option<&Expr>, pointer: Option<&Pointer>, errors: &Errors) {
    if let Some(space) = space.filter(|_| pointer.is_none_or(|pointer| pointer.is_mutable)) {
        errors.add(space, "#[space] is for a read-only `&[T]`, since constant memory cannot be written");
    }
}

impl<'a> Pointer<'a> {
    pub fn of(ty: &'a Type) -> Option<Self> {
        let in_option = last_segment(ty)
            .filter(|(name, _)| name == "Option")
            .and_then(|(_, inner)| inner.first().copied());
        let Type::Reference(reference) = bare(in_option.unwrap_or(ty)) else { return None };
        let (element, is_slice) = match bare(&reference.elem) {
            Type::Slice(slice) => (&*slice.elem, true),
            image if is_image(image) => return None,
            element => (element, false),
        };
        Some(Self {
            ty,
            element,
            is_slice,
            is_mutable: reference.mutability.is_some(),
            is_optional: in_option.is_some(),
        })
    }

    /// Whether it is a plain reference, which in a Rust kernel may also be to a struct of buffers.
    pub fn is_plain_reference(&self) -> bool {
        !(self.is_slice || self.is_optional || self.is_mistake())
    }

    fn is_mistake(&self) -> bool {
        MISTAKES.iter().any(|name| is_named(self.element, name))
    }

    /// What the launcher takes. It is on the user's own span, so that an unmet bound points there.
    pub fn launcher_type(&self, runtime: &TokenStream) -> TokenStream {
        let (span, element) = (self.ty.span(), self.element);
        let runtime = self.respanned(runtime);
        // A slice has no bound on its element, so a mistake that is reported already gets no second error.
        let memory = match self.is_slice || self.is_mistake() {
            true => quote_spanned!(span=> #runtime::DeviceSlice<#element>),
            false => quote_spanned!(span=> <#element as #runtime::__private::Referent>::Memory),
        };
        let mutability = self.is_mutable.then(|| quote_spanned!(span=> mut));
        let reference = quote_spanned!(span=> &#mutability #memory);
        if self.is_optional { quote_spanned!(span=> ::core::option::Option<#reference>) } else { reference }
    }

    /// Completes `declared`, the `Param` of the launcher's type, which cannot tell one element from a slice.
    pub fn refine(&self, declared: TokenStream, runtime: &TokenStream) -> TokenStream {
        if self.is_slice {
            return declared;
        }
        let (element, runtime) = (self.element, self.respanned(runtime));
        quote_spanned!(self.ty.span()=> <#element as #runtime::__private::Referent>::refine(#declared))
    }

    fn respanned(&self, path: &TokenStream) -> TokenStream {
        let respan = |mut token: proc_macro2::TokenTree| {
            token.set_span(self.ty.span());
            token
        };
        path.clone().into_iter().map(respan).collect()
    }
}
