//! Adds the fix to those of a compiler's errors that come from this crate's conventions.

use crate::error::Diagnostic;
use cl_syntax::names::split_word;

/// The text of the `#error` that stands for an include which the host took to be inactive.
pub(in crate::source) const SKIPPED_INCLUDE: &str = "clrt_skipped";

/// How the names start that OpenCL C 2.0 added.
const NEWER_NAMES: &str = "work_group_ sub_group_ get_sub_group_ get_num_sub_groups get_max_sub_group_size \
    get_global_linear_id get_local_linear_id get_enqueued_ memory_order memory_scope atomic_int atomic_uint \
    atomic_long atomic_ulong atomic_float atomic_double atomic_flag atomic_size_t atomic_init atomic_load \
    atomic_store atomic_exchange atomic_compare_exchange atomic_fetch_ atomic_work_item_fence \
    ATOMIC_VAR_INIT to_global to_local to_private get_fence enqueue_kernel get_default_queue ndrange_ \
    queue_t clk_event_t reserve_id_t read_pipe write_pipe ctz";

/// Clang's words for what only OpenCL C 2.0 allows.
const NEWER_FEATURES: [&str; 7] = [
    "global variables must have a constant address space",
    "program scope variable must reside in constant",
    "variables in function scope cannot be declared static",
    "does not support the 'generic'",
    "does not support the 'pipe'",
    "prior to OpenCL",
    "blocks support disabled",
];

pub(in crate::source) fn is_newer_name(name: &str) -> bool {
    NEWER_NAMES.split_whitespace().any(|start| name.starts_with(start))
}

/// What to add to one of the compiler's errors, if anything. `source` is the generated source.
pub(in crate::source) fn hint(error: &Diagnostic, source: &str, flags: &str) -> Option<String> {
    let message = &*error.message;
    let is_unknown = ["undeclared", "is not defined", "implicit declaration", "unknown type name"];
    let unknown =
        message.split('\'').nth(1).filter(|_| is_unknown.iter().any(|words| message.contains(words)));
    let is_newer =
        unknown.is_some_and(is_newer_name) || NEWER_FEATURES.iter().any(|words| message.contains(words));
    let newer_language =
        r#"add the flag `-cl-std=CL2.0` or `-cl-std=CL3.0`, as in #[flags("-cl-std=CL2.0")]"#;
    let is_old_language = flags.contains("-cl-std=CL1.");
    if is_newer && is_old_language {
        Some(format!("this is OpenCL C 2.0, and the language is 1.2 unless you ask; {newer_language}"))
    } else if is_newer {
        Some("this is an optional part of OpenCL C 3.0, which the device may lack".to_owned())
    } else if message.contains("changes address space") && is_old_language {
        Some(format!(
            "in OpenCL C 1.2 a pointer with no address space is private; name the space, or {newer_language}"
        ))
    } else if let Some(name) = unknown {
        let nearest = nearest_macro(name, source).filter(|_| !message.contains("did you mean"))?;
        Some(format!("did you mean `{nearest}`?"))
    } else if message.contains("is ambiguous") || message.contains("greater rank") {
        let literal = macros(source).find(|name| name.ends_with("_LIT"))?;
        Some(format!("a bare `0.5` is a double, and a bare `1` an int; write constants as `{literal}(0.5)`"))
    } else if message.contains(SKIPPED_INCLUDE) {
        Some(
            "this include was left out, because its conditions looked false; \
             if the driver or the environment defines a macro that they test, \
             pass that macro as an option or a `-D` flag too"
                .to_owned(),
        )
    } else {
        None
    }
}

fn macros(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| Some(split_word(line.strip_prefix("#define ")?).0))
}

/// Options are upper case in C, so case does not count.
fn nearest_macro<'a>(unknown: &str, source: &'a str) -> Option<&'a str> {
    let upper = unknown.to_uppercase();
    let distances = macros(source)
        .filter(|name| *name != unknown)
        .map(|name| (strsim::damerau_levenshtein(&upper, &name.to_uppercase()), name));
    distances.filter(|(distance, _)| *distance <= unknown.len() / 4).min().map(|(_, name)| name)
}
