//! Host values as `#define`s, as parts of a cache key, and as text.

use half::f16;

use super::{ClEnum, Layout, Real, Tag};
use crate::error::suggestion;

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

    fn needing(self, layout: Layout) -> Self {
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
/// | a [`ClEnum`](trait@ClEnum) | its number |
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
    /// Equal only for values with equal definitions, once `Space::Auto` is settled. The top byte is free.
    fn option_key(&self, auto_is_constant: bool) -> u128;
    fn option_text(&self) -> String;
    fn parse_option(text: &str) -> Result<Self, String>;
    /// The values to go through when the option has no `#[values]`.
    fn own_values() -> Vec<Self> {
        Vec::new()
    }
    fn settle_auto(&mut self, _auto_is_constant: bool) {}
}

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

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl ToDefinition for $integer {
            fn to_definition(&self) -> Result<Definition, String> {
                integer_literal(*self as i128).map(Definition::of)
            }
        }

        #[diagnostic::do_not_recommend]
        impl OptionValue for $integer {
            #[inline]
            fn option_key(&self, _: bool) -> u128 {
                (*self as u64).into()
            }
            fn option_text(&self) -> String {
                self.to_string()
            }
            fn parse_option(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| format!("expected a whole number from {} to {}", Self::MIN, Self::MAX))
            }
        }
    )*};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

/// A literal with exactly the bits of `value`.
fn float_literal<R: Real>(value: R, bits: u64) -> String {
    let (open, suffix, close, from_bits) = match R::BITS {
        16 => ("((half)", "f", ")", format!("as_half((ushort){bits:#x})")),
        32 => ("", "f", "", format!("as_float({bits:#x}U)")),
        _ => ("", "", "", format!("as_double({bits:#x}UL)")),
    };
    let wide = value.to_f64();
    let magnitude = match wide.abs() {
        magnitude if magnitude.is_nan() => return from_bits,
        f64::INFINITY if R::BITS == 64 => "((double)INFINITY)".to_owned(),
        f64::INFINITY => "INFINITY".to_owned(),
        0.0 => format!("0.0{suffix}"),
        magnitude => {
            let (biased, fraction) = (magnitude.to_bits() >> 52, magnitude.to_bits() & ((1 << 52) - 1));
            let digits = format!("{fraction:013x}");
            let (whole, exponent) = (u8::from(biased > 0), biased.max(1) as i64 - 1023);
            format!("0x{whole}.{:0<1}p{exponent}{suffix}", digits.trim_end_matches('0'))
        }
    };
    if wide.is_sign_negative() {
        format!("{open}(-{magnitude}){close}")
    } else {
        format!("{open}{magnitude}{close}")
    }
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl ToDefinition for $float {
            fn to_definition(&self) -> Result<Definition, String> {
                Ok(Definition::of(float_literal(*self, self.to_bits().into())).needing(Layout::of::<Self>()))
            }
        }

        #[diagnostic::do_not_recommend]
        impl OptionValue for $float {
            #[inline]
            fn option_key(&self, _: bool) -> u128 {
                self.to_bits().into()
            }
            fn option_text(&self) -> String {
                format!("{self:?}")
            }
            fn parse_option(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| "expected a number such as 0.5 or 1e-3".to_owned())
            }
        }
    )*};
}
floats!(f16 f32 f64);

impl ToDefinition for bool {
    fn to_definition(&self) -> Result<Definition, String> {
        Ok(Definition::of(u8::from(*self)))
    }
}

#[diagnostic::do_not_recommend]
impl OptionValue for bool {
    #[inline]
    fn option_key(&self, _: bool) -> u128 {
        (*self).into()
    }
    fn option_text(&self) -> String {
        self.to_string()
    }
    fn parse_option(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err("expected `true` or `false`".to_owned()),
        }
    }
    fn own_values() -> Vec<Self> {
        vec![false, true]
    }
}

#[diagnostic::do_not_recommend]
impl<E: ClEnum> ToDefinition for E {
    fn to_definition(&self) -> Result<Definition, String> {
        Ok(self.to_repr().to_definition()?.needing(Layout::of::<Tag<E>>()))
    }
}

#[diagnostic::do_not_recommend]
impl<E: ClEnum> OptionValue for E {
    fn option_key(&self, auto_is_constant: bool) -> u128 {
        self.to_repr().option_key(auto_is_constant)
    }
    fn option_text(&self) -> String {
        let values = E::DESCRIPTION.values.iter();
        values.filter(|value| value.number == self.to_repr().into()).map(|value| value.text).collect()
    }
    fn parse_option(text: &str) -> Result<Self, String> {
        let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
        let values = E::DESCRIPTION.values;
        let exact = values.iter().position(|value| value.text == text);
        match exact.or_else(|| values.iter().position(|value| plain(value.text) == plain(text))) {
            Some(index) => Ok(E::ALL[index]),
            None => Err(suggestion(text, values.iter().map(|value| value.text))),
        }
    }
    fn own_values() -> Vec<Self> {
        E::ALL.to_vec()
    }
}

impl<T: ToDefinition> ToDefinition for Option<T> {
    fn to_definition(&self) -> Result<Definition, String> {
        self.as_ref().map_or(Ok(Definition::default()), T::to_definition)
    }
}

#[diagnostic::do_not_recommend]
impl<T: OptionValue> OptionValue for Option<T> {
    fn option_key(&self, auto_is_constant: bool) -> u128 {
        self.as_ref().map_or(0, |value| value.option_key(auto_is_constant) + (1 << 120))
    }
    fn option_text(&self) -> String {
        match self {
            Some(value) => value.option_text(),
            // An enum may have a `None` of its own.
            None if T::parse_option("none").is_ok() => "unset".to_owned(),
            None => "none".to_owned(),
        }
    }
    fn parse_option(text: &str) -> Result<Self, String> {
        match T::parse_option(text) {
            Err(_) if matches!(text.to_lowercase().as_str(), "none" | "unset") => Ok(None),
            parsed => parsed.map(Some),
        }
    }
    fn own_values() -> Vec<Self> {
        let inner = T::own_values();
        (!inner.is_empty()).then_some(None).into_iter().chain(inner.into_iter().map(Some)).collect()
    }
    fn settle_auto(&mut self, auto_is_constant: bool) {
        if let Some(value) = self {
            value.settle_auto(auto_is_constant);
        }
    }
}

impl ToDefinition for &str {
    fn to_definition(&self) -> Result<Definition, String> {
        Ok(Definition::of(self))
    }
}

impl ToDefinition for String {
    fn to_definition(&self) -> Result<Definition, String> {
        Ok(Definition::of(self))
    }
}
