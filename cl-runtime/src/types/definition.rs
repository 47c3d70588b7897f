//! What a host value becomes as a `#define`, and what more it takes to be a variant's option.
//!
//! A definition's text is part of the generated source, which keys every stored binary and tuning result, so it
//! must stay the same from release to release.

use super::layout::Layout;

/// What a value becomes in OpenCL C.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// The macro's text; `None` leaves it undefined.
    pub(crate) text: Option<String>,
    /// A type that the text needs.
    pub(crate) needs: Option<Layout>,
    /// A second macro: the suffix of its name, and its text.
    pub(crate) companion: Option<(&'static str, &'static str)>,
}

impl Definition {
    pub(crate) fn of(text: impl ToString) -> Self {
        Self { text: Some(text.to_string()), ..Self::default() }
    }

    pub(super) fn needing(self, layout: Layout) -> Self {
        Self { needs: Some(layout), ..self }
    }
}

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
    note = "use an integer, a float, `bool`, a `#[derive(ClEnum)]` enum, `Space`, `Snippet` or an `Option` of one"
)]
#[doc(hidden)]
pub trait OptionValue: ToDefinition + Clone + Send + Sync + 'static {
    /// Equal only for values with equal definitions, once `Space::Auto` is settled. The top byte stays 0, so that
    /// `Option` can mark a `Some` there.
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

/// A C expression with this value, in the integer type of `bits` bits. C has no literal narrower than `int`.
pub(super) fn typed_literal(value: i128, bits: u32, is_signed: bool) -> String {
    let suffix = match (bits, is_signed) {
        (8, true) => return format!("((char){value})"),
        (8, false) => return format!("((uchar){value})"),
        (16, true) => return format!("((short){value})"),
        (16, false) => return format!("((ushort){value})"),
        (32, true) => "",
        (32, false) => "U",
        (_, true) => "L",
        (_, false) => "UL",
    };
    if value == -(1 << (bits - 1)) {
        // The literal after the minus sign would not fit in the type.
        format!("({}{suffix}-1)", value + 1)
    } else if value < 0 {
        format!("({value}{suffix})")
    } else {
        format!("{value}{suffix}")
    }
}

/// The shortest C literal with this value.
pub(crate) fn integer_literal(value: i128) -> Result<String, String> {
    if value == i64::MIN.into() {
        // The literal after the minus sign would not fit in a `long`.
        Ok(format!("({}-1)", value + 1))
    } else if i64::try_from(value).is_ok() {
        Ok(value.to_string())
    } else if u64::try_from(value).is_ok() {
        Ok(format!("{value}UL"))
    } else {
        Err(format!("{value} does not fit in 64 bits"))
    }
}
