//! When two values are the same variant.

use crate::variant::Variant;

/// `==` will not do for a variant with a float option: NaN differs from itself, and 0.0 equals -0.0. The text
/// tells them apart rightly, but is slow to make, so it has the last word only.
pub(super) fn is_same<V: Variant>(a: &V, b: &V) -> bool {
    let holds_nan = |variant: &V| variant.ne(variant);
    (a == b || holds_nan(a)) && a.to_string() == b.to_string()
}
