//! What a name tells about the thing that it names. Rust's naming conventions are all that a macro has to go by.

use proc_macro2::Ident;
use syn::Type;
use syn::ext::IdentExt;

use crate::types::bare;

const PRIMITIVES: [&str; 13] =
    ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "isize", "usize", "f32", "f64"];

/// The inherent methods of numbers that the runtime has twins for, less those that start with one of `FAMILIES`.
const NUMBER_METHODS: &str = "abs abs_diff acos acosh asin asinh atan atan2 atanh cbrt ceil clamp cmp copysign cos cosh \
    div_ceil div_euclid exp exp2 exp_m1 floor fract hypot ilog2 ln ln_1p log log10 log2 max min mul_add next_multiple_of \
    next_power_of_two partial_cmp pow powf powi recip rem_euclid reverse_bits round round_ties_even signum sin sin_cos sinh \
    sqrt swap_bytes tan tanh total_cmp trunc unsigned_abs to_bits to_degrees to_radians to_be to_le to_be_bytes to_le_bytes \
    to_ne_bytes is_nan is_infinite is_finite is_normal is_sign_negative is_sign_positive is_negative is_positive \
    is_power_of_two is_multiple_of cast_signed cast_unsigned";
const FAMILIES: [&str; 8] =
    ["wrapping_", "saturating_", "checked_", "overflowing_", "count_", "leading_", "trailing_", "rotate_"];

/// The types that live on the heap.
pub const HEAP_TYPES: [&str; 9] =
    ["Vec", "VecDeque", "Box", "String", "Rc", "Arc", "HashMap", "HashSet", "BTreeMap"];
pub const NO_HEAP: &str =
    "a device has no heap; use an array, `private_array`, or a slice that the kernel takes";

pub const WORK_ITEM_FUNCTIONS: [&str; 6] =
    ["global_id", "global_size", "local_id", "local_size", "group_id", "group_count"];

pub fn is_number_method(name: &str) -> bool {
    NUMBER_METHODS.split_whitespace().any(|known| known == name)
        || FAMILIES.iter().any(|family| name.starts_with(family))
}

/// How many parameters a method of numbers has, with its receiver.
pub fn number_method_arity(name: &str) -> usize {
    const BINARY: &str = "abs_diff atan2 cmp copysign div_ceil div_euclid hypot is_multiple_of log max min \
        next_multiple_of partial_cmp pow powf powi rem_euclid total_cmp";
    match name.split_once('_') {
        _ if matches!(name, "clamp" | "mul_add") => 3,
        _ if BINARY.split_whitespace().any(|known| known == name) => 2,
        Some((_, "neg" | "abs")) => 1,
        Some(("wrapping" | "saturating" | "checked" | "overflowing" | "rotate", _)) => 2,
        _ => 1,
    }
}

pub fn is_primitive_name(name: &Ident) -> bool {
    PRIMITIVES.iter().any(|known| name == known)
}

pub fn is_primitive(ty: &Type) -> bool {
    matches!(bare(ty), Type::Path(path) if path.path.get_ident().is_some_and(is_primitive_name))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// A variable, function or module.
    Lower,
    /// A type or a variant.
    Camel,
    /// A constant, or something of one letter.
    Upper,
}

impl Case {
    pub fn of(name: &Ident) -> Self {
        let text = name.unraw().to_string();
        match text.trim_start_matches('_').starts_with(char::is_uppercase) {
            false => Self::Lower,
            true if text.contains(char::is_lowercase) => Self::Camel,
            true => Self::Upper,
        }
    }
}

/// `Some`, `None`, `Ok` or `Err`, if the path is one of std's.
pub fn standard_variant(path: &syn::Path) -> Option<String> {
    let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
    let name = names.next().filter(|name| ["Some", "None", "Ok", "Err"].contains(&&**name))?;
    names.next().is_none_or(|owner| owner == "Option" || owner == "Result").then_some(name)
}

/// The expression without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare_expr(expr: &syn::Expr) -> &syn::Expr {
    match expr {
        syn::Expr::Group(group) => bare_expr(&group.expr),
        syn::Expr::Paren(paren) => bare_expr(&paren.expr),
        _ => expr,
    }
}

/// The text of a number as the runtime reads it; `None` for any other literal.
pub fn digits(literal: &syn::Lit) -> Option<String> {
    match literal {
        syn::Lit::Int(number) => Some(number.base10_digits().to_owned()),
        syn::Lit::Float(number) => Some(number.base10_digits().to_owned()),
        syn::Lit::Byte(byte) => Some(byte.value().to_string()),
        _ => None,
    }
}
