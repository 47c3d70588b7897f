//! A C expression that knows how tightly it binds, so that it gets only the parentheses that it needs.

use std::fmt;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

#[derive(Clone)]
pub(super) struct Code {
    text: String,
    binding: Binding,
}

impl Code {
    /// A name or a literal.
    pub fn atom(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { binding: if text.starts_with('-') { Binding::Prefix } else { Binding::Postfix }, text }
    }

    pub fn call(function: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("{function}({})", list(args)))
    }

    /// A vector from all its lanes, or from the one value of all of them.
    pub fn vector(ty: &str, lanes: impl IntoIterator<Item = Self>) -> Self {
        Self { text: format!("({ty})({})", list(lanes)), binding: Binding::Prefix }
    }

    pub fn prefixed(self, operator: &str) -> Self {
        // Two minus signs in a row would be a decrement.
        let least = if self.text.starts_with(operator) { Binding::Postfix } else { Binding::Prefix };
        Self { text: format!("{operator}{}", self.at_least(least)), binding: Binding::Prefix }
    }

    pub fn cast(self, ty: &str) -> Self {
        self.prefixed(&format!("({ty})"))
    }

    /// With a member's name or an index after it.
    pub fn followed_by(self, suffix: impl fmt::Display) -> Self {
        Self { text: format!("{}{suffix}", self.at_least(Binding::Postfix)), binding: Binding::Postfix }
    }

    pub fn infix(self, operator: &str, right: Self) -> Self {
        // Few readers know how the looser operators bind among each other, and compilers warn of it.
        let (binding, operands) = match operator {
            "||" => (Binding::LogicalOr, Binding::Comparison),
            "&&" => (Binding::LogicalAnd, Binding::Comparison),
            "|" => (Binding::BitOr, Binding::Prefix),
            "^" => (Binding::BitXor, Binding::Prefix),
            "&" => (Binding::BitAnd, Binding::Prefix),
            "<<" | ">>" => (Binding::Shift, Binding::Prefix),
            "+" | "-" => (Binding::Sum, Binding::Product),
            "*" | "/" | "%" => (Binding::Product, Binding::Prefix),
            _ => (Binding::Comparison, Binding::Shift),
        };
        let continues_chain = self.binding == binding && binding != Binding::Comparison;
        let left = if continues_chain { self.text } else { self.at_least(operands) };
        Self { text: format!("{left} {operator} {}", right.at_least(operands)), binding }
    }

    pub fn choose(self, if_true: Self, if_false: Self) -> Self {
        let [condition, if_true] = [self, if_true].map(|part| part.at_least(Binding::LogicalOr));
        Self { text: format!("{condition} ? {if_true} : {if_false}"), binding: Binding::Conditional }
    }

    fn at_least(self, least: Binding) -> String {
        if self.binding >= least { self.text } else { format!("({})", self.text) }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The items with commas between them.
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
