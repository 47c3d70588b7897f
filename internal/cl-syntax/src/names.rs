//! Which names OpenCL C can take.
//!
//! The macros refuse a name on the user's token, and the runtime refuses the same names in programs that are
//! put together at run time. Built-in functions are not listed: a variable or a field may share a name with
//! one.

use std::collections::HashSet;
use std::sync::LazyLock;

const KEYWORDS: &str = "auto break case const continue default do else enum extern for goto if inline \
    register restrict return signed sizeof static struct switch typedef union unsigned void volatile while \
    bool true false global __global local __local constant __constant private __private generic __generic \
    kernel __kernel read_only __read_only write_only __write_only read_write __read_write pipe vec_step \
    size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t queue_t image1d_t image1d_array_t image1d_buffer_t \
    image2d_t image2d_array_t image2d_depth_t image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t \
    image2d_msaa_depth_t image2d_array_msaa_depth_t image3d_t _Alignas _Alignof _BitInt _Bool _Complex \
    _Decimal32 _Decimal64 _Decimal128 _ExtInt _Float16 _Generic _Imaginary _Nonnull _Noreturn \
    _Null_unspecified _Nullable _Nullable_result _Static_assert _Thread_local _Accum _Fract _Sat";
const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
const MACROS: &str = "NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX \
    SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX \
    FP_ILOGB0 FP_ILOGBNAN FP_FAST_FMA FP_FAST_FMAF __FILE__ __LINE__ __OPENCL_VERSION__ __OPENCL_C_VERSION__ \
    __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ SELF DEVICE_IS_CPU DEVICE_IS_GPU DEVICE_IS_AMD \
    DEVICE_IS_APPLE DEVICE_IS_ARM DEVICE_IS_INTEL DEVICE_IS_NVIDIA DEVICE_IS_OCLGRIND DEVICE_IS_POCL \
    DEVICE_IS_QUALCOMM _OPENCL_BASE_H_";
const MATH_CONSTANTS: &str = "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2";
const FLOAT_LIMITS: &str = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON";
/// Those of the specification's macros, of the macros that announce extensions, and of the names in generated
/// code.
const PREFIXES: &str = "CLK_ CL_VERSION_ cl_khr_ cles_khr_ cl_amd_ cl_arm_ cl_clang_ cl_ext_ cl_intel_ \
    cl_nv_ clrt_ CLRT_";

/// Why a name cannot be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameProblem {
    NotAnIdentifier,
    Keyword,
    BuiltinMacro,
}

/// Why OpenCL C cannot declare `name`, if it cannot.
pub fn problem_with(name: &str) -> Option<NameProblem> {
    if !is_identifier(name) {
        Some(NameProblem::NotAnIdentifier)
    } else if is_keyword(name) {
        Some(NameProblem::Keyword)
    } else if is_builtin_macro(name) {
        Some(NameProblem::BuiltinMacro)
    } else {
        None
    }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_identifier_char)
}

pub fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether it is a keyword, or the name of a built-in type such as `float4`.
pub fn is_keyword(name: &str) -> bool {
    static ALL: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let types = SCALARS
            .split_whitespace()
            .flat_map(|scalar| ["", "2", "3", "4", "8", "16"].map(|lanes| format!("{scalar}{lanes}")));
        KEYWORDS.split_whitespace().map(str::to_owned).chain(types).collect()
    });
    ALL.contains(name)
}

/// Whether it is a word of a built-in number's type, such as `float4` or `unsigned`.
pub fn is_builtin_type(name: &str) -> bool {
    let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
    is_keyword(name)
        && SCALARS
            .split_whitespace()
            .chain(["bool", "size_t", "signed", "unsigned"])
            .any(|word| word == scalar)
}

/// Whether the compiler or the generated code may define a macro of this name.
pub fn is_builtin_macro(name: &str) -> bool {
    static ALL: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let math = MATH_CONSTANTS
            .split_whitespace()
            .flat_map(|name| ["", "_F", "_H"].map(|suffix| format!("M_{name}{suffix}")));
        let limits = FLOAT_LIMITS
            .split_whitespace()
            .flat_map(|name| ["HALF", "FLT", "DBL"].map(|float| format!("{float}_{name}")));
        MACROS.split_whitespace().map(str::to_owned).chain(math).chain(limits).collect()
    });
    ALL.contains(name) || PREFIXES.split_whitespace().any(|prefix| name.starts_with(prefix))
}

/// The letters, digits and `_` that `text` starts with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_identifier_char(c)).unwrap_or(text.len()))
}

/// Every run of letters, digits and `_`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_identifier_char(c)).filter(|word| !word.is_empty())
}
