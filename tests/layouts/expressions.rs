//! Writes random attribute expressions, each with a twin that says in plain checked `i128` what it should
//! give.

use std::fmt::Write;

use fastrand::Rng;

const CASES: usize = 120;
/// The options, by the names of their types.
const TYPES: [&str; 5] = ["u8", "i32", "u32", "i64", "u64"];

/// An expression as an attribute has it, and as code that gives an `i128` or leaves with `?`.
struct Twin(String, String);

struct Generator(Rng);

impl Generator {
    fn any_type(&mut self) -> &'static str {
        TYPES[self.0.usize(..TYPES.len())]
    }

    /// With a type, it is also valid Rust of that type. Without one it mixes types.
    fn number(&mut self, ty: Option<&str>, depth: u32) -> Twin {
        let own = ty.unwrap_or(self.any_type());
        if depth == 0 {
            return Twin(format!("of_{own}"), format!("i128::from(v.of_{own})"));
        }
        let depth = self.0.u32(..depth);
        match self.0.u8(..16) {
            0..5 => {
                let (op, method) =
                    [("+", "add"), ("-", "sub"), ("*", "mul"), ("*", "mul"), ("/", "div"), ("%", "rem")]
                        [self.0.usize(..6)];
                let (Twin(a, x), Twin(b, y)) = (self.number(ty, depth), self.right_operand(ty, depth));
                Twin(format!("({a} {op} {b})"), format!("i128::checked_{method}({x}, {y})?"))
            }
            5 => {
                let (Twin(a, x), bits) = (self.number(ty, depth), self.0.u32(1..8));
                match self.0.u8(..3) {
                    0 => Twin(format!("({a} << {bits})"), format!("i128::checked_mul({x}, 1 << {bits})?")),
                    1 => Twin(format!("({a} >> {bits})"), format!("({x} >> {bits})")),
                    _ => Twin(format!("({a} & {bits})"), format!("({x} & {bits})")),
                }
            }
            6 => {
                let Twin(a, x) = self.number(ty, depth);
                Twin(format!("{a}.pow(2)"), format!("i128::checked_pow({x}, 2)?"))
            }
            7 if own.starts_with('i') => {
                let Twin(a, x) = self.number(ty, depth);
                Twin(format!("(-{a})"), format!("i128::checked_neg({x})?"))
            }
            7..10 => {
                let (Twin(test, holds), Twin(a, x), Twin(b, y)) =
                    (self.condition(ty, depth), self.number(ty, depth), self.number(ty, depth));
                // The sums make both branches arithmetic, which is what lets them differ in type.
                let written = match self.0.bool() {
                    true => format!("(if {test} {{ {a} + 0 }} else {{ {b} + 0 }})"),
                    false => format!("(match {test} {{ true => {a} + 0, false => {b} + 0 }})"),
                };
                Twin(written, format!("(if {holds} {{ {x} }} else {{ {y} }})"))
            }
            10 => {
                let from = self.any_type();
                let (Twin(a, x), Twin(b, y)) = (self.number(Some(from), depth), self.number(Some(from), 0));
                Twin(
                    format!("(({a} * {b}) as {own})"),
                    format!("(cast::<{from}, {own}>(i128::checked_mul({x}, {y})?)? as {own} as i128)"),
                )
            }
            // In these, Rust needs the type, so the result must fit it.
            _ => {
                let (Twin(a, x), Twin(b, y)) = (self.number(Some(own), depth), self.number(Some(own), 0));
                let product = format!("{a} * {b}");
                let written = match self.0.u8(..6) {
                    0 => format!("identity({product})"),
                    1 => format!("[{product}][0]"),
                    2 => format!("({{ let named = {product}; named }})"),
                    3 => format!("Some({b}).map(|factor| {a} * factor).unwrap()"),
                    4 => format!("format!(\"{{}}\", {product}).parse::<{own}>().unwrap()"),
                    _ => format!("({{ let mut total = {b}; total *= {a}; total }})"),
                };
                Twin(written, format!("fit::<{own}>(i128::checked_mul({x}, {y})?)?"))
            }
        }
    }

    fn right_operand(&mut self, ty: Option<&str>, depth: u32) -> Twin {
        match self.0.u8(1..40) {
            literal @ ..10 => Twin(literal.to_string(), literal.to_string()),
            _ => self.number(ty, depth),
        }
    }

    fn condition(&mut self, ty: Option<&str>, depth: u32) -> Twin {
        let op = ["<", "<=", "==", "!=", ">", ">="][self.0.usize(..6)];
        let (Twin(a, x), Twin(b, y)) = (self.number(ty, depth), self.right_operand(ty, depth));
        let (written, twin) = (format!("{a} {op} {b}"), format!("({x}) {op} ({y})"));
        match self.0.u8(..6) {
            0 => Twin(format!("!({written})"), format!("!({twin})")),
            1 => Twin(format!("of_u8 > 1 && {written}"), format!("v.of_u8 > 1 && {twin}")),
            2 => Twin(format!("of_u8 > 1 || {written}"), format!("v.of_u8 > 1 || {twin}")),
            _ => Twin(written, twin),
        }
    }
}

/// The family `Random`, whose option `case` picks one define and one requirement, and the twins of both.
pub fn write(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let (mut attributes, mut cases) = (String::new(), String::new());
    for case in 0..CASES {
        let (Twin(number, value), Twin(condition, holds)) =
            (generator.number(None, 4), generator.condition(None, 3));
        writeln!(attributes, "#[when(case == {case} && !is_requirement, define(VALUE = {number}))]").unwrap();
        writeln!(attributes, "#[require(case != {case} || !is_requirement || ({condition}))]").unwrap();
        writeln!(
            cases,
            "Case {{ number: {number:?}, value: |v| Some({value}), condition: {condition:?}, \
                holds: |v| Some({holds}) }},"
        )
        .unwrap();
    }
    let options: String = TYPES.iter().map(|ty| format!("of_{ty}: {ty}, ")).collect();
    format!(
        "kernel_variant! {{\n{attributes} pub struct Random {{ case: usize, is_requirement: bool, \
         {options} }}\n\
         unsafe extern \"OpenCL\" {{}}\n}}\npub const CASES: &[Case] = &[\n{cases}];\n"
    )
}
