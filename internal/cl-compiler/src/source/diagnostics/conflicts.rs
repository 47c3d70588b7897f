//! Finds the parameters in which an existing kernel differs from its declaration.
//!
//! A compiler only says "conflicting types". Macros, typedefs and `#if`s keep the host from reading the
//! parameter list itself, so the compiler is asked twice more: for the list as it sees it, and to compare
//! each parameter alone.

use cl_syntax::names::{is_identifier_char, is_keyword, words};

/// By how many parameters a declaration may be off for the code's list to be found. Each takes a build.
const MOST_MISSING: usize = 8;

/// An existing kernel as Rust declares it.
#[derive(Clone)]
pub(in crate::source) struct Prototype {
    pub name: String,
    /// Each parameter's name in Rust, and its type in C.
    pub params: Vec<(String, String)>,
}

/// Builds a text, and gives the log.
pub type Rebuild<'a> = &'a dyn Fn(&str) -> String;

impl Prototype {
    /// A sentence for each difference. `source` is the text that failed to build.
    pub fn differences(&self, source: &str, rebuild: Rebuild<'_>) -> Vec<String> {
        let Some(actual) = self.actual_params(source, rebuild) else { return Vec::new() };
        if actual.len() != self.params.len() {
            let (declared, list) = (self.params.len(), actual.join(", "));
            let advice = "declare each of them in this order, with #[only_if] for those under an `#if`";
            return vec![format!(
                "Rust declares {declared} parameters, but the code has {}: `{list}`; {advice}",
                actual.len()
            )];
        }
        let pairs = || actual.iter().zip(&self.params).enumerate();
        let comparisons: String = pairs()
            .map(|(index, (actual, (_, declared)))| {
                format!("void clrt_param_{index}({actual}); void clrt_param_{index}({declared});\n")
            })
            .collect();
        let log = rebuild(&format!("{source}{comparisons}"));
        let differing =
            pairs().filter(|(index, _)| log.contains(&format!("conflicting types for 'clrt_param_{index}'")));
        differing
            .map(|(index, (actual, (name, declared)))| {
                let (number, actual) = (index + 1, type_of(actual));
                let fix = fix(declared, &actual);
                format!(
                    "parameter {number}, `{name}`, is declared as `{declared}`, but the code has `{actual}`; \
                     {fix}"
                )
            })
            .collect()
    }

    /// The code's parameters after preprocessing.
    fn actual_params(&self, source: &str, rebuild: Rebuild<'_>) -> Option<Vec<String>> {
        // Older compilers have no variadic macros, so the number of parameters is found by trying.
        let mut count = self.params.len().max(1);
        for _ in 0..=MOST_MISSING {
            let log = rebuild(&self.with_quoting_macro(source, count));
            if let Some((_, rest)) = log.split_once("clrt_start") {
                return Some(split_params(rest.split_once("clrt_end")?.0));
            }
            count = if log.contains("too many arguments") { count + 1 } else { count.checked_sub(1)? };
        }
        None
    }

    /// Turns the kernel's name into a macro of `count` parameters, whose failing assertion quotes them.
    fn with_quoting_macro(&self, source: &str, count: usize) -> String {
        let (name, undef) = (&self.name, format!("#undef {}\n", self.name));
        let params = (0..count).map(|index| format!("clrt_{index}")).collect::<Vec<_>>().join(", ");
        // The markers are split, so that a log which repeats this line does not hold them.
        let assertion = format!(r#"_Static_assert(0, "clrt_" "start" CLRT_QUOTE(({params})) "clrt_" "end")"#);
        let definition =
            format!("{name}({params}) clrt_quoted(void); {assertion}; __kernel void {name}({params})");
        // The prototype from Rust comes last, and may have another number of parameters.
        let code = source.rsplit_once(&format!("__kernel void {name}(")).map_or(source, |(code, _)| code);
        code.replacen(&undef, &format!("{undef}#define CLRT_QUOTE(list) #list\n#define {definition}\n"), 1)
    }
}

/// The parameters of a list in parentheses.
fn split_params(list: &str) -> Vec<String> {
    let list = list.strip_prefix('(').and_then(|list| list.strip_suffix(')')).unwrap_or(list);
    let mut depth = 0;
    let params = list.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    params.map(str::trim).filter(|param| !["", "void"].contains(param)).map(str::to_owned).collect()
}

/// A parameter's declaration without its name.
fn type_of(declaration: &str) -> String {
    let (declaration, star) = match declaration.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((element, extent)) if !extent.contains('[') && !element.ends_with(')') => {
            (element.trim_end(), "*")
        }
        _ => (declaration, ""),
    };
    let rest = declaration.trim_end_matches(is_identifier_char);
    let has_name = !rest.is_empty() && !is_keyword(&declaration[rest.len()..]);
    format!("{}{star}", if has_name { rest.trim_end() } else { declaration })
}

fn fix(declared: &str, actual: &str) -> String {
    let space = |c_type: &str| {
        let is_in = |space: &&str| words(c_type).any(|word| word.trim_start_matches("__") == *space);
        ["global", "constant", "local"].into_iter().find(is_in)
    };
    match (space(declared), space(actual)) {
        (declared, actual) if declared == actual && declared.is_some() => None,
        (_, Some("constant")) => Some("declare it as `#[space(constant)] &[T]`"),
        (_, Some("local")) => Some("declare it as `Local<T>`"),
        (_, Some(_)) => Some("declare it as `&[T]` or `&mut [T]`, with no #[space]"),
        (_, None) => Some("declare it with the matching Rust type"),
    }
    .map_or_else(
        || format!("change the Rust type, or if it holds the same data add #[cl(c_type = \"{actual}\")]"),
        str::to_owned,
    )
}
