//! What a host value becomes as a `#define`, and what more it takes to be a variant's option.
//!
//! A definition's text is part of the generated source, which keys every stored binary and tuning result, so
//! it must stay the same from release to release.

pub(crate) use cl_compiler::types::definition::{Definition, integer_literal, typed_literal};

pub trait ToDefinition {
    /// The definition, or why there is none.
    fn to_definition(&self) -> Result<Definition, String>;
}

/// A value that can be `#define`d. Sealed.
///
/// | Type | In OpenCL C |
/// | --- | --- |
/// | integers | a bare decimal |
/// | floats | a hexadecimal literal with the same bits |
/// | `bool` | 0 or 1 |
/// | a [`ClEnum`](trait@crate::ClEnum) | its number |
/// | [`Space`](crate::Space) | `__global` or `__constant`, and `NAME_IS_CONSTANT` |
/// | `Option<T>` | undefined when `None` |
/// | [`Snippet`](crate::Snippet), `&str`, `String` | that C text |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a `#define`",
    note = "use an integer, a float, `bool`, a `ClEnum`, `Space`, `Snippet`, a string or an `Option` of one"
)]
pub trait DefineValue: ToDefinition {}

#[diagnostic::do_not_recommend]
impl<T: ToDefinition + ?Sized> DefineValue for T {}

/// The type of a variant's option.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an option",
    note = "use an integer, a float, `bool`, a `#[derive(ClEnum)]` enum, `Space`, \
        `Snippet` or an `Option` of one"
)]
#[doc(hidden)]
pub trait OptionValue: ToDefinition + Clone + Send + Sync + 'static {
    /// Equal only for values with equal definitions, once `Space::Auto` is settled. The top byte stays 0, so
    /// that `Option` can mark a `Some` there.
    fn option_key(&self, auto_is_constant: bool) -> u128;
    fn option_text(&self) -> String;
    fn parse_option(text: &str) -> Result<Self, String>;
    /// The definition under `#[cl(typed)]`, whose text has the value's own type in C.
    fn typed_definition(&self) -> Result<Definition, String> {
        self.to_definition()
    }
    /// The values to go through when the option has no `#[values]`.
    fn own_values() -> Vec<Self> {
        Vec::new()
    }
    /// Replaces `Space::Auto` by the space that a launch chose.
    fn settle_auto(&mut self, _auto_is_constant: bool) {}
}

/// An option with `#[cl(typed)]`.
#[doc(hidden)]
pub struct Typed<T>(pub T);

#[diagnostic::do_not_recommend]
impl<T: OptionValue> ToDefinition for Typed<T> {
    fn to_definition(&self) -> Result<Definition, String> {
        self.0.typed_definition()
    }
}
