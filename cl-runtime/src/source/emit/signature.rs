//! Writes kernels: whole functions for generated ones, checking prototypes for existing ones.

use super::hidden;
use super::spelling::{Spelling, assertion, same_type};
use crate::error::{Error, Result};
use crate::info::DeviceInfo;
use crate::source::Space;
use crate::source::describe::kernel::Body;
use crate::source::describe::kernel::{Kernel, Mutability, Param, ParamKind};
use crate::source::diagnostics::text::Text;
use crate::source::preprocess::includes::Includer;
use crate::source::preprocess::lexer;
use crate::types::layout::Shape;

/// Refuses what C or this device cannot take, before anything is compiled.
pub(in crate::source) fn check(kernel: &Kernel, program: &str, device: &DeviceInfo) -> Result<()> {
    let subject = format!("kernel `{}` of {program}", kernel.name);
    if kernel.work_group.as_ref().is_some_and(|size| !(1..=3).contains(&size.len())) {
        return Err(Error::declaration(subject, "a work-group has one, two or three dimensions"));
    }
    if let Some(local) = kernel.local_size() {
        device.check_work_group(local, &subject)?;
    }
    let mut bytes = 0u64;
    for param in kernel.c_params() {
        let subject = format!("parameter `{}` of {subject}", param.name);
        if let Some(problem) = problem_with(param, kernel) {
            return Err(Error::declaration(subject, problem));
        }
        match param.kind {
            ParamKind::Image(..) | ParamKind::Sampler if !device.images => {
                return Err(device.unsupported(subject, "images"));
            }
            ParamKind::Image(3, Mutability::Writable) if !device.has_extension("cl_khr_3d_image_writes") => {
                return Err(device.unsupported(subject, "cl_khr_3d_image_writes"));
            }
            _ => {}
        }
        let pointer = u64::from(device.address_bits / 8).max(1);
        let mut add =
            |size: u64, align: u64| bytes = bytes.next_multiple_of(align) + size.min(u32::MAX.into());
        match &param.kind {
            ParamKind::Value(layout) => add(layout.size() as u64, layout.align() as u64),
            _ => add(pointer, pointer),
        }
    }
    if hidden::size(kernel) > 0 {
        bytes = bytes.next_multiple_of(8) + hidden::size(kernel);
    }
    Error::check_limit(bytes, ("the device's max_parameter_size", device.max_parameter_size), || {
        let values = kernel.params.iter().filter(|param| matches!(param.kind, ParamKind::Value(_)));
        match values.max_by_key(|param| param.layout().map(|layout| layout.size())) {
            Some(largest) => {
                format!("{subject}: the argument list (pass `{}` as a slice), in bytes,", largest.name)
            }
            None => format!("{subject}: the argument list, in bytes,"),
        }
    })?;
    let constants = kernel.c_params().filter(|param| param.space == Space::Constant).count();
    Error::check_limit(
        constants as u64,
        ("the device's max_constant_args", device.max_constant_args.into()),
        || format!("{subject}: the list of `__constant` arguments"),
    )
}

fn problem_with(param: &Param, kernel: &Kernel) -> Option<&'static str> {
    let is_pointer = matches!(param.kind, ParamKind::Slice(..) | ParamKind::Local(_));
    Some(match &param.kind {
        _ if param.layout().is_some_and(|layout| layout.size() == 0) => "its type has no bytes to pass",
        _ if param.restrict && !is_pointer => "only a slice or local array can be `restrict`",
        _ if param.c_type.as_ref().is_some_and(|c_type| lexer::macro_text(c_type).as_ref() != Ok(c_type)) => {
            "`c_type` must be one line of C, with no comment and no space around it"
        }
        ParamKind::Slice(_, Mutability::ReadOnly) => return None,
        _ if param.space == Space::Constant => "only a read-only slice can be `__constant`",
        ParamKind::Value(layout) => match layout.0 {
            Shape::Array(..) => "C cannot pass an array by value; wrap it in a struct, or pass a slice",
            Shape::Pointer(_) if !kernel.is_generated() || param.c_type.is_some() => {
                "a pointer parameter of existing code is declared as a slice"
            }
            _ => return None,
        },
        ParamKind::Image(0 | 4.., _) => "an image has one, two or three dimensions",
        ParamKind::Image(..) | ParamKind::Sampler if param.c_type.is_some() => {
            "`c_type` is for values and pointers"
        }
        _ => return None,
    })
}

pub(in crate::source) fn write(includer: &mut Includer, kernel: &Kernel, spelling: Spelling) -> Result<()> {
    let out = &mut includer.out;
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
    for param in kernel.c_params() {
        let name = &param.name;
        let (declared, cast) = (declare(param, name, spelling), declare(param, "", spelling));
        params.push(match &param.kind {
            // A view may start at any element, and a sub-buffer may not, so its offset comes along.
            ParamKind::Slice(..) | ParamKind::Local(_) => {
                let [offset, len] = hidden::span_expressions(span);
                if matches!(param.kind, ParamKind::Slice(..)) {
                    let bytes = format!("({} char*){name}", param.space.qualifier());
                    prologue += &format!("\n    {name} = ({cast})({bytes} + {offset});");
                }
                prologue += &format!("\n    const ulong {name}_len = {len}; (void){name}_len;");
                span += 1;
                declared
            }
            ParamKind::Value(layout) if matches!(layout.0, Shape::Pointer(_)) => {
                prologue += &format!("\n    {declared} = ({cast})clrt_address_{name};");
                format!("ulong clrt_address_{name}")
            }
            // Older compilers refuse a struct with pointers as a parameter, and NVIDIA's may copy a union as one
            // of its members, losing what lies in that member's padding. So these arrive as bytes.
            ParamKind::Value(layout) if layout.holds_pointer_or_union() => {
                let (bytes, size, align) =
                    (format!("clrt_{}_{name}_bytes", kernel.name), layout.size(), layout.align());
                let shape = format!("struct __attribute__((aligned({align}))) {{ uchar bytes[{size}]; }}");
                out.line_for(&kernel.place, format!("typedef {shape} {bytes};"));
                prologue += &format!(
                    "\n    union {{ {bytes} bytes; {cast} value; }} clrt_both_{name} = {{ clrt_raw_{name} }};"
                );
                prologue += &format!("\n    {declared} = clrt_both_{name}.value;");
                format!("{bytes} clrt_raw_{name}")
            }
            _ => declared,
        });
    }
    if let Some(hidden::Declaration { typedef, parameter }) = hidden::declaration(kernel) {
        out.line_for(&kernel.place, typedef);
        params.push(parameter);
    }
    let size =
        kernel.local_size().map(|[x, y, z]| format!(" __attribute__((reqd_work_group_size({x}, {y}, {z})))"));
    let (size, params) = (size.unwrap_or_default(), parameter_list(&params, ",\n    "));
    out.line_for(
        &kernel.place,
        format!("__kernel{size} void {}(\n    {params})\n{{{prologue}", kernel.symbol()),
    );
    out.line("#pragma clang diagnostic push\n#pragma clang diagnostic error \"-Wundef\"");
    includer.fragment(body)?;
    includer.out.line_for(&kernel.place, "#pragma clang diagnostic pop\n}");
    Ok(())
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
        (_, ParamKind::Image(dimensions, Mutability::ReadOnly)) => {
            format!("__read_only image{dimensions}d_t {name}")
        }
        (_, ParamKind::Image(dimensions, Mutability::Writable)) => {
            format!("__write_only image{dimensions}d_t {name}")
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
