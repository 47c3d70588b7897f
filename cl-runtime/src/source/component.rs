//! How users give a type code of its own.

use cl_compiler::source::Hook;

use super::program::Source;
use crate::info::DeviceInfo;
use crate::types::ClType;
use crate::types::derived::ComponentHook;

/// A struct that brings its own C functions, options and dependencies to every program that uses it.
///
/// In its code, `Self` is the struct and `SELF(name)` is one of its functions. Other code calls that function
/// as `Type_name`, where `Type` is any C name of the struct, such as a variant's type parameter. Aliases made
/// in [`contribute`](Self::contribute) hold in the component's code alone. A generic component has
/// the same bounds on its struct as on this implementation.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[derive(ClStruct, Clone, Copy)]
/// #[cl(component)]
/// #[repr(C)]
/// struct Gain<R: Real> {
///     factor: R,
/// }
///
/// // SAFETY: `apply` touches no memory.
/// unsafe impl<R: Real> Component for Gain<R> {
///     fn contribute(source: Source, _: &DeviceInfo) -> Source {
///         let code = cl_source!("R SELF(apply)(Self gain, R x) { return gain.factor * x; }");
///         source.real::<R>("R").fragment(code)
///     }
/// }
/// ```
///
/// # Safety
///
/// The code becomes part of kernels that may be `safe`. It must stay in bounds, write only where its callers
/// may, fit their private memory, and define nothing that changes the meaning of their code.
pub unsafe trait Component: ClType + DerivedComponent {
    /// Adds this type's code, options, flags and the types that it depends on. It may not add kernels.
    fn contribute(source: Source, device: &DeviceInfo) -> Source;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not marked as a component",
    note = "add `#[cl(component)]` under its `#[derive(ClStruct)]`"
)]
#[doc(hidden)]
pub trait DerivedComponent {}

#[doc(hidden)]
pub fn component_hook<C: Component>() -> ComponentHook {
    ComponentHook(Hook(|source, device| C::contribute(Source(source), device).0))
}
