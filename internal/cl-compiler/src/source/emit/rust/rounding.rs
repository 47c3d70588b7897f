//! Functions that round a float, worked out with integers, for a driver whose own are wrong.

use super::code::list;
use super::math::function_name;
use super::types::scalar_name;
use super::unit::{Unit, static_function};
use crate::ir::{Math, Scalar};

/// `x` without its fraction. From 2^52 on a double has none.
const TRUNC: [&str; 3] = [
    "int exponent = (int)(as_ulong(x) >> 52 & 0x7ff) - 1023;",
    "ulong fraction = exponent < 0 ? ~0UL >> 1 : exponent < 52 ? ~0UL >> 12 >> exponent : 0;",
    "return as_double(as_ulong(x) & ~fraction);",
];

/// `digits` are widened to 53 bits for either type. Their product has 106, so it and `z` are laid out in 128,
/// with their highest bits at 124 or 125. Bits that fall off the low end are kept as one, which is all that
/// rounding needs to know of them.
const FMA: &str = "\
if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0) return x * y + z;
if (!isfinite(z)) return z;
if (z == 0) return x * y;
ulong bits[3] = {as_WORD(x), as_WORD(y), as_WORD(z)}, digits[3];
int exponents[3];
for (int i = 0; i < 3; i++) {
    int field = bits[i] >> FRACTION & (2 * BIAS + 1);
    digits[i] = (bits[i] & ((1UL << FRACTION) - 1)) | (ulong)(field != 0) << FRACTION;
    int zeros = (int)clz(digits[i]) - 11;
    digits[i] <<= zeros;
    exponents[i] = max(field, 1) - BIAS - FRACTION - zeros;
}
ulong2 big = (ulong2)((digits[0] << 10) * (digits[1] << 10), mul_hi(digits[0] << 10, digits[1] << 10));
ulong2 small = (ulong2)(0, digits[2] << 9);
ulong sign = (x < 0) != (y < 0), subtracts = sign ^ (z < 0);
int exponent = exponents[0] + exponents[1] - 20, gap = exponent - (exponents[2] - 73);
if (gap < 0) {
    ulong2 other = big;
    big = small, small = other, sign ^= subtracts, exponent -= gap, gap = -gap;
}
for (gap = min(gap, 128); gap > 0; gap -= 32) {
    int by = min(gap, 32);
    small = (ulong2)(small.y << (64 - by) | small.x >> by | (small.x << (64 - by) != 0), small.y >> by);
}
if (subtracts) small = (ulong2)(-small.x, ~small.y + (small.x == 0));
ulong2 sum = big + small;
sum.y += sum.x < big.x;
if (sum.y >> 63) sum = (ulong2)(-sum.x, ~sum.y + (sum.x == 0)), sign ^= 1;
if (!sum.y && !sum.x) return 0;
if (!sum.y) sum = (ulong2)(0, sum.x), exponent -= 64;
int zeros = clz(sum.y);
ulong top = sum.y << zeros | sum.x >> 1 >> (63 - zeros) | (sum.x << zeros != 0);
int field = exponent + 127 - zeros + BIAS, dropped = 63 - FRACTION + max(1 - field, 0);
ulong kept = top >> 1 >> (dropped - 1), rest = top << (64 - dropped);
kept += rest > 1UL << 63 || (rest == 1UL << 63 && kept & 1);
kept = dropped > 64 ? 0 : kept + ((ulong)(max(field, 1) - 1) << FRACTION);
if (field > 2 * BIAS) kept = (2UL * BIAS + 1) << FRACTION;
return as_FLOAT((WORD)(sign << (8 * sizeof(WORD) - 1) | kept));";

/// The remainder of the digits, which takes in the gap between the exponents as many bits at a time as fit.
const FMOD: &str = "\
WORD magnitude = (WORD)~0UL >> 1, a = as_WORD(x) & magnitude, b = as_WORD(y) & magnitude;
if (!isfinite(x) || isnan(y) || b == 0) return NAN;
if (a < b) return x;
int high = max((int)(a >> FRACTION), 1) - 1, low = max((int)(b >> FRACTION), 1) - 1;
ulong divisor = b - ((ulong)low << FRACTION), rest = (a - ((ulong)high << FRACTION)) % divisor;
for (int gap = high - low; gap > 0; gap -= 63 - FRACTION) rest = (rest << min(gap, 63 - FRACTION)) % divisor;
int zeros = min((int)clz(rest) - (63 - FRACTION), low);
rest = rest ? (rest << zeros) + ((ulong)(low - zeros) << FRACTION) : 0;
return as_FLOAT((WORD)(rest | (as_WORD(x) & ~magnitude)));";

impl Unit<'_> {
    /// The helper that stands in for an OpenCL function of this type, if it needs any.
    pub fn exact_function(&mut self, function: Math, float: Scalar) -> Option<String> {
        // Each result is the whole part, or the next number away from zero.
        let rounds_away = match (function, float) {
            (Math::MulAdd, Scalar::F32 | Scalar::F64) => return Some(self.by_digits("fma", FMA, 3, float)),
            (Math::Trunc, Scalar::F64) => return Some(self.of_double("trunc", &TRUNC)),
            (Math::Floor, Scalar::F64) => "x < whole",
            (Math::Ceil, Scalar::F64) => "x > whole",
            (Math::Round, Scalar::F64) => "fabs(x - whole) >= 0.5",
            (Math::RoundTiesEven, Scalar::F64) => {
                "fabs(x - whole) > 0.5 || (fabs(x - whole) == 0.5 && (long)whole & 1)"
            }
            _ => return None,
        };
        let body = [
            format!("double whole = {}(x);", self.of_double("trunc", &TRUNC)),
            format!("return {rounds_away} ? whole + copysign(1.0, x) : whole;"),
        ];
        Some(self.of_double(function_name(function), &body))
    }

    fn of_double(&mut self, function: &str, body: &[impl AsRef<str>]) -> String {
        self.helper(function, |_, name| static_function(&format!("double {name}(double x)"), body))
    }

    pub fn exact_remainder(&mut self, float: Scalar) -> String {
        self.by_digits("fmod", FMOD, 2, float)
    }

    /// A helper whose text serves both `f32` and `f64`.
    fn by_digits(&mut self, function: &str, text: &str, arity: usize, float: Scalar) -> String {
        let (ty, word) = (scalar_name(float), scalar_name(float.unsigned()));
        let [fraction, bias] = if float == Scalar::F32 { ["23", "127"] } else { ["52", "1023"] };
        let words = [("FLOAT", ty), ("WORD", word), ("FRACTION", fraction), ("BIAS", bias)];
        let text = words.into_iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value));
        let body: Vec<&str> = ["#pragma OPENCL FP_CONTRACT OFF"].into_iter().chain(text.lines()).collect();
        let params = list(["x", "y", "z"][..arity].iter().map(|param| format!("{ty} {param}")));
        self.helper(&format!("{function}_{ty}"), |_, name| {
            static_function(&format!("{ty} {name}({params})"), &body)
        })
    }
}
