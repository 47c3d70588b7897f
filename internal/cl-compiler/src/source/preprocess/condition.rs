//! The value of an `#if` expression whose macros are expanded, as far as the host can tell.
//!
//! Whatever is in doubt gives `None`, never a guess: an unknown name, an overflow, or a negative number that
//! C might convert to unsigned.

use cl_syntax::names::split_word;

/// The binary operators, the loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const DEEPEST_NESTING: u32 = 64;

/// `None` is a value that only the device's compiler knows.
type Value = Option<i64>;

/// `name` gives the value of each name that is left in the text.
pub(super) fn evaluate(text: &str, name: &dyn Fn(&str) -> Value) -> Value {
    let mut parser = Parser { rest: text, name, depth: 0, has_unsigned: false, has_negative: false };
    let value = parser.conditional()?;
    let is_in_doubt = !parser.rest.trim().is_empty() || (parser.has_unsigned && parser.has_negative);
    value.filter(|_| !is_in_doubt)
}

/// Each method that reads gives `None` for text that is no expression.
struct Parser<'a> {
    rest: &'a str,
    name: &'a dyn Fn(&str) -> Value,
    depth: u32,
    has_unsigned: bool,
    has_negative: bool,
}

impl Parser<'_> {
    /// Takes the operator if it comes next, and is not the first half of `&&`, `||`, `<<` or `>>`.
    fn take(&mut self, operator: &str) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix(operator) else { return false };
        let is_half = ["&", "|", "<", ">"].contains(&operator) && after.starts_with(operator);
        if !is_half {
            self.rest = after;
        }
        !is_half
    }

    fn nested(&mut self, read: fn(&mut Self) -> Option<Value>) -> Option<Value> {
        self.depth += 1;
        let value = if self.depth > DEEPEST_NESTING { None } else { read(self) };
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Option<Value> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Some(condition);
        }
        let chosen = self.nested(Self::conditional)?;
        self.take(":").then_some(())?;
        let otherwise = self.nested(Self::conditional)?;
        Some(condition.and_then(|condition| if condition != 0 { chosen } else { otherwise }))
    }

    fn binary(&mut self, level: usize) -> Option<Value> {
        let Some(operators) = LEVELS.get(level) else { return self.nested(Self::unary) };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            left = apply(operator, left, self.binary(level + 1)?);
            self.has_negative |= left.is_some_and(i64::is_negative);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Value> {
        let Some(operator) = ["(", "!", "-", "~", "+"].into_iter().find(|operator| self.take(operator))
        else {
            return self.word();
        };
        if operator == "(" {
            return self.conditional().filter(|_| self.take(")"));
        }
        let value = self.nested(Self::unary)?.and_then(|value| match operator {
            "!" => Some((value == 0).into()),
            "-" => value.checked_neg(),
            "~" => Some(!value),
            _ => Some(value),
        });
        self.has_negative |= value.is_some_and(i64::is_negative);
        Some(value)
    }

    fn word(&mut self) -> Option<Value> {
        let (word, rest) = split_word(self.rest.trim_start());
        self.rest = rest;
        if !word.chars().next()?.is_ascii_digit() {
            return Some((self.name)(word));
        }
        self.has_unsigned |= word.contains(['u', 'U']);
        Some(integer(word).and_then(|value| value.try_into().ok()))
    }
}

/// The value of an integer literal.
fn integer(literal: &str) -> Option<u64> {
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let truths = [left, right].map(|side| side.map(|value| value != 0));
    // One side can settle these, whatever the other is.
    match operator {
        "||" if truths.contains(&Some(true)) => return Some(1),
        "&&" if truths.contains(&Some(false)) => return Some(0),
        _ => {}
    }
    let (left, right) = (left?, right?);
    match operator {
        "||" => Some(0),
        "&&" => Some(1),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<<" => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn what_is_in_doubt_has_no_value() {
        for (text, value) in [
            ("1 + 2 * 3 << 1 == 016", Some(1)),
            ("(0x10 | 1) > 16 ? -4 / 2 : X", Some(-2)),
            ("X && 0 || !(1 || X)", Some(0)),
            ("X && 1", None),
            ("-1 < 1u", None),
            ("1 / 0", None),
            ("1 << 63", None),
            ("X(1)", None),
            ("(1", None),
        ] {
            assert_eq!(evaluate(text, &|_| None), value, "{text}");
        }
    }
}
