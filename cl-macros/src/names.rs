//! Names in OpenCL C: which are taken, and how Rust's become them.

use proc_macro2::{Ident, Span};
use syn::LitStr;
use syn::ext::IdentExt;

use crate::errors::Errors;

const KEYWORDS: &str = "auto break case const continue default do else enum extern for goto if inline register \
    restrict return signed sizeof static struct switch typedef union unsigned void volatile while bool true false \
    global __global local __local constant __constant private __private generic __generic kernel __kernel \
    read_only __read_only write_only __write_only read_write __read_write pipe vec_step size_t ptrdiff_t intptr_t \
    uintptr_t event_t sampler_t queue_t image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t \
    image3d_t _Bool _Complex _Imaginary";
const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
const MACROS: &str = "NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN \
    UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX FP_ILOGB0 FP_ILOGBNAN \
    FP_FAST_FMA FP_FAST_FMAF __FILE__ __LINE__ __OPENCL_VERSION__ __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ \
    __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ SELF DEVICE_IS_CPU DEVICE_IS_GPU DEVICE_IS_AMD DEVICE_IS_APPLE \
    DEVICE_IS_ARM DEVICE_IS_INTEL DEVICE_IS_NVIDIA DEVICE_IS_OCLGRIND DEVICE_IS_POCL DEVICE_IS_QUALCOMM";
const MATH_CONSTANTS: &str = "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2";
const FLOAT_LIMITS: &str = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON";
const PREFIXES: &str = "CLK_ CL_VERSION_ cl_khr_ clrt_ CLRT_";

/// `keywords`, `macros` or `prefixes`.
pub fn list(which: &str) -> &'static [String] {
    static LISTS: std::sync::LazyLock<[Vec<String>; 3]> = std::sync::LazyLock::new(|| {
        let words = |text: &'static str| text.split_whitespace().map(str::to_owned);
        let types = words(SCALARS)
            .flat_map(|scalar| ["", "2", "3", "4", "8", "16"].map(|lanes| format!("{scalar}{lanes}")));
        let math =
            words(MATH_CONSTANTS).flat_map(|name| ["", "_F", "_H"].map(|suffix| format!("M_{name}{suffix}")));
        let limits = words(FLOAT_LIMITS)
            .flat_map(|name| ["HALF", "FLT", "DBL"].map(|float| format!("{float}_{name}")));
        [
            words(KEYWORDS).chain(types).collect(),
            words(MACROS).chain(math).chain(limits).collect(),
            words(PREFIXES).collect(),
        ]
    });
    &LISTS[["keywords", "macros"].iter().position(|name| *name == which).unwrap_or(2)]
}

/// A name in C, and the token that gave it.
#[derive(Clone)]
pub struct CName {
    pub text: String,
    span: Span,
}

impl CName {
    /// `#[cl(name)]` if there is one, else the identifier.
    pub fn of(ident: &Ident, given: Option<&LitStr>) -> Self {
        Self::derived(ident.unraw().to_string(), ident.span(), given)
    }

    pub fn derived(text: String, span: Span, given: Option<&LitStr>) -> Self {
        given.map_or(Self { text, span }, |name| Self { text: name.value(), span: name.span() })
    }

    /// Reports a name that C cannot declare.
    pub fn check(&self, errors: &Errors) {
        let name = &self.text;
        let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let problem = if !is_identifier {
            "is not a C name, which has only ASCII letters, digits and `_`"
        } else if list("keywords").contains(name) {
            "is an OpenCL C keyword"
        } else if list("macros").contains(name)
            || list("prefixes").iter().any(|prefix| name.starts_with(prefix))
        {
            "is a built-in macro of OpenCL C"
        } else {
            return;
        };
        self.refuse(problem, errors);
    }

    pub fn refuse(&self, problem: &str, errors: &Errors) {
        errors.add(self, format_args!("`{}` {problem}; rename it, or add #[cl(name = \"..\")]", self.text));
    }
}

impl quote::ToTokens for CName {
    fn to_tokens(&self, tokens: &mut proc_macro2::TokenStream) {
        LitStr::new(&self.text, self.span).to_tokens(tokens);
    }
}

/// Reports each name that an earlier one has already. Each comes with what it names, such as "an option".
pub fn check_distinct<'a>(names: impl IntoIterator<Item = (&'a CName, &'a str)>, errors: &Errors) {
    let mut seen = std::collections::HashMap::new();
    for (name, meaning) in names {
        if let Some(first) = seen.insert(&name.text, meaning) {
            name.refuse(&format!("is already the C name of {first}"), errors);
        }
    }
}

/// `HalfSpace` as `half_space`, and `HTTPServer` as `http_server`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = letters[..index].last().filter(|before| **before != '_');
        let ends_acronym = letters.get(index + 1).is_some_and(|after| after.is_lowercase());
        if letter.is_uppercase() && before.is_some_and(|before| before.is_lowercase() || ends_acronym) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
