//! Numbers, booleans, enums and `Option`s as `#define`s, as parts of a cache key, and as text.
//!
//! A value's text parses back to the same value, because stored tuning results name variants by it.

use half::f16;

use super::definition::{Definition, OptionValue, ToDefinition, integer_literal, typed_literal};
use super::{ClEnum, Layout, Real, Tag};
use crate::error::suggestion;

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
            fn typed_definition(&self) -> Result<Definition, String> {
                Ok(Definition::of(typed_literal(*self as i128, Self::BITS, Self::MIN != 0)))
            }
            fn parse_option(text: &str) -> Result<Self, String> {
                text.parse().map_err(
                    |_| format!("expected a whole number from {} to {}", Self::MIN, Self::MAX)
                )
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
                Ok(
                    Definition::of(
                        float_literal(*self, self.to_bits().into())
                    ).needing(Layout::of::<Self>().0)
                )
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
        Ok(self.to_repr().to_definition()?.needing(Layout::of::<Tag<E>>().0))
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
    fn typed_definition(&self) -> Result<Definition, String> {
        Ok(self.to_repr().typed_definition()?.needing(Layout::of::<Tag<E>>().0))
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
    fn typed_definition(&self) -> Result<Definition, String> {
        self.as_ref().map_or(Ok(Definition::default()), T::typed_definition)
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
