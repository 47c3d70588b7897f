//! What a host value becomes as a `#define`.
//!
//! A definition's text is part of the generated source, which keys every stored binary and tuning result, so
//! it must stay the same from release to release.

use super::layout::Layout;

/// What a value becomes in OpenCL C.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// The macro's text; `None` leaves it undefined.
    pub text: Option<String>,
    /// A type that the text needs.
    pub needs: Option<Layout>,
    /// A second macro: the suffix of its name, and its text.
    pub companion: Option<(&'static str, &'static str)>,
}

impl Definition {
    pub fn of(text: impl ToString) -> Self {
        Self { text: Some(text.to_string()), ..Self::default() }
    }

    pub fn needing(self, layout: Layout) -> Self {
        Self { needs: Some(layout), ..self }
    }
}

/// A C expression with this value, in the integer type of `bits` bits. C has no literal narrower than `int`.
pub fn typed_literal(value: i128, bits: u32, is_signed: bool) -> String {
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
pub fn integer_literal(value: i128) -> Result<String, String> {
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
