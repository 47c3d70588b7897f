//! Writes kernels: whole functions for generated ones, checking prototypes for existing ones.
//!
//! A prototype follows the existing definition, so the device's compiler refuses any declaration that differs
//! from the code, through whatever typedefs and macros the code uses.

use super::plan::Plan;
use super::spelling::{Spelling, assertion, same_type};
use super::{by_value, hidden};
use crate::error::Result;
use crate::source::Space;
use crate::source::describe::kernel::{Body, Kernel, Mutability, Param, ParamKind};
use crate::source::diagnostics::conflicts::Prototype;
use crate::source::diagnostics::text::Text;
use crate::source::entry::Entry;
use crate::source::preprocess::includes::Includer;
use crate::types::layout::Shape;

pub(super) fn write(includer: &mut Includer, kernel: &Kernel, plan: &Plan) -> Result<()> {
    let (out, spelling) = (&mut includer.out, plan.spelling());
    out.line("");
    for (index, param) in kernel.c_params().enumerate() {
        write_c_type_checks(out, kernel, index, param, spelling);
    }
    let Body::C(body) = &kernel.body else {
        let params: Vec<_> = kernel.c_params().map(|param| declare(param, "", spelling)).collect();
        out.line_for(
            &kernel.place,
            format!("__kernel void {}({});", kernel.name, parameter_list(&params, ", ")),
        );
        return Ok(());
    };
    let (mut params, mut prologue, mut span) = (Vec::new(), String::new(), 0);
    for (index, param) in kernel.c_params().enumerate() {
        let name = &param.name;
        let (declared, cast) = (declare(param, name, spelling), declare(param, "", spelling));
        params.push(match &param.kind {
            // A view may start at any element, and a sub-buffer may not, so its offset comes along.
            ParamKind::Slice(..) | ParamKind::Local(_) => {
                let [offset, len] = hidden::span_expressions(span);
                if matches!(param.kind, ParamKind::Slice(..)) {
                    let bytes = format!("({} char*){name}", param.space.qualifier());
                    // C allows no arithmetic on `NULL`.
                    let guard = if param.is_nullable { format!("if ({name}) ") } else { String::new() };
                    prologue += &format!("\n    {guard}{name} = ({cast})({bytes} + {offset});");
                }
                if !param.is_single {
                    prologue += &format!("\n    const ulong {name}_len = {len}; (void){name}_len;");
                }
                span += 1;
                declared
            }
            ParamKind::Value(layout) if matches!(layout.0, Shape::Pointer(_)) => {
                prologue += &format!("\n    {declared} = ({cast})clrt_address_{name};");
                format!("ulong clrt_address_{name}")
            }
            ParamKind::Value(layout) if by_value::needs_bytes(kernel, index, plan.device) => {
                let bytes = format!("clrt_{}_{name}_bytes", kernel.name);
                out.line_for(&kernel.place, hidden::bytes_typedef(layout, &bytes));
                prologue += &format!(
                    "\n    union {{ {bytes} bytes; {cast} value; }} clrt_both_{name} = {{ clrt_raw_{name} }};"
                );
                prologue += &format!("\n    {declared} = clrt_both_{name}.value;");
                format!("{bytes} clrt_raw_{name}")
            }
            _ => declared,
        });
    }
    if let Some(hidden) = hidden::declaration(kernel, &Entry::plain(kernel)) {
        out.line_for(&kernel.place, hidden.typedef);
        params.extend(hidden.parameters);
    }
    out.line_for(&kernel.place, format!("{}\n{{{prologue}", head(kernel, &kernel.symbol(), &params)));
    out.line("#pragma clang diagnostic push\n#pragma clang diagnostic error \"-Wundef\"");
    includer.fragment(body)?;
    includer.out.line_for(&kernel.place, "#pragma clang diagnostic pop\n}");
    Ok(())
}

/// How an existing kernel is declared, for explaining a conflict with its code.
pub(super) fn prototype(kernel: &Kernel, spelling: Spelling) -> Prototype {
    let params = kernel.c_params().map(|param| (param.name.clone(), declare(param, "", spelling)));
    Prototype { name: kernel.name.clone(), params: params.collect() }
}

/// All of a generated kernel that comes before its body.
pub(super) fn head(kernel: &Kernel, symbol: &str, params: &[String]) -> String {
    let required = |[x, y, z]: [usize; 3]| format!(" __attribute__((reqd_work_group_size({x}, {y}, {z})))");
    let size = kernel.local_size().map(required).unwrap_or_default();
    format!("__kernel{size} void {symbol}(\n    {})", parameter_list(params, ",\n    "))
}

fn parameter_list(params: &[String], separator: &str) -> String {
    if params.is_empty() { "void".to_owned() } else { params.join(separator) }
}

/// The parameter's declaration; with an empty name, its type.
fn declare(param: &Param, name: &str, spelling: Spelling) -> String {
    let name = if param.restrict && !name.is_empty() { &format!("restrict {name}") } else { name };
    let declared = match (&param.c_type, &param.kind) {
        (Some(c_type), _) => format!("{c_type} {name}"),
        (_, ParamKind::Value(layout)) => spelling.declare(layout, "", name),
        (_, ParamKind::Slice(element, _) | ParamKind::Local(element)) => {
            let is_const = matches!(param.kind, ParamKind::Slice(_, Mutability::ReadOnly))
                && param.space != Space::Constant;
            let qualifiers = format!("{}{}", address_space(param), if is_const { " const" } else { "" });
            spelling.declare(element, &qualifiers, &format!("*{name}"))
        }
        (_, ParamKind::Image(dimensions, mutability)) => {
            let access = match mutability {
                Mutability::ReadOnly => "__read_only",
                Mutability::Writable if param.is_read_write => "__read_write",
                Mutability::Writable => "__write_only",
            };
            format!("{access} image{dimensions}d{}_t {name}", if param.is_array { "_array" } else { "" })
        }
        _ => format!("sampler_t {name}"),
    };
    declared.trim_end().to_owned()
}

fn address_space(param: &Param) -> &'static str {
    if matches!(param.kind, ParamKind::Local(_)) { "__local" } else { param.space.qualifier() }
}

/// A prototype that repeats the user's own spelling proves nothing about it, so that is asserted apart.
fn write_c_type_checks(out: &mut Text, kernel: &Kernel, index: usize, param: &Param, spelling: Spelling) {
    /// What Clang's `__builtin_classify_type` gives for a pointer.
    const POINTER_CLASS: u8 = 5;
    let (Some(c_type), Some(layout)) = (&param.c_type, param.layout()) else { return };
    let holder = format!("clrt_{}_param{index}", kernel.name);
    let value = format!("((({holder}*)0)->clrt_value)");
    let (size, align) = (layout.size(), layout.align());
    let what = format!("parameter `{}` of `{}`", param.name, kernel.name);
    let mut line = |text: String| out.line_for(&kernel.place, text);
    line(format!("typedef struct {{ {c_type} clrt_value; }} {holder};"));
    let is_pointer = !matches!(param.kind, ParamKind::Value(_));
    let comparison = if is_pointer { "==" } else { "!=" };
    let condition = format!("CLRT_CLANG(__builtin_classify_type({value}) {comparison} {POINTER_CLASS})");
    line(assertion(
        &condition,
        &format!("{what} is {} in Rust", if is_pointer { "a pointer" } else { "a value" }),
    ));
    if is_pointer {
        // A cast between address spaces does not compile.
        let space = address_space(param);
        line(assertion(
            &format!("sizeof((const volatile {space} void*){value})"),
            &format!("{what} is {space} in Rust"),
        ));
        if c_type.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "void") {
            return;
        }
    }
    let object = if is_pointer { format!("__typeof__(*{value})") } else { format!("__typeof__({value})") };
    let mut fits =
        vec![format!("(sizeof({object}) == {size} && CLRT_CLANG(__alignof__({object}) == {align}))")];
    if let Shape::Scalar(kind) = layout.0
        && is_pointer
    {
        let vector = |lanes| spelling.name(&crate::types::Layout(Shape::Vector(kind, lanes)));
        let vectors = [2, 4, 8, 16].map(vector).into_iter().filter(|vector| !vector.starts_with("clrt_"));
        fits.extend(vectors.map(|vector| same_type(&object, &vector)));
    }
    line(assertion(
        &fits.join(" || "),
        &format!("{what} holds `{layout}` in Rust: size {size}, alignment {align}"),
    ));
}
