//! Writes structs and enums, and has the device's compiler assert their layouts.

use super::spelling::{Spelling, assertion, same_type};
use crate::source::diagnostics::text::Text;
use crate::types::Layout;
use crate::types::definition::integer_literal;
use crate::types::layout::Shape;
use crate::types::structure::Structure;

/// The stand-in for a vector of halves on a device that can only store them.
pub(in crate::source) fn write_half_storage(out: &mut Text, lanes: usize) {
    let stored = lanes.next_power_of_two();
    let align = 2 * stored;
    out.line(format!(
        "typedef struct __attribute__((aligned({align}))) {{ ushort s[{stored}]; }} clrt_half{lanes};"
    ));
}

pub(in crate::source) fn write(out: &mut Text, layout: &Layout, spelling: Spelling) {
    out.line("");
    match &layout.0 {
        Shape::Enum(description, repr) => {
            out.line(format!("typedef {} {};", repr.c_name(), description.c_name));
            for value in description.values {
                out.line(format!(
                    "#define {} {}",
                    value.c_name,
                    integer_literal(value.number).unwrap_or_default()
                ));
            }
        }
        Shape::Struct(structure) => {
            if !structure.is_extern() {
                write_struct(out, structure, spelling);
            }
            write_assertions(out, structure, spelling);
        }
        _ => {}
    }
}

fn write_struct(out: &mut Text, structure: &Structure, spelling: Spelling) {
    let field_align = |layout: &Layout| layout.align().min(structure.packed.unwrap_or(usize::MAX));
    let natural_align = structure.fields.iter().map(|field| field_align(&field.layout)).max().unwrap_or(1);
    let attribute = match structure.packed {
        Some(_) => " __attribute__((packed))".to_owned(),
        None if structure.align > natural_align => format!(" __attribute__((aligned({})))", structure.align),
        None => String::new(),
    };
    out.line(format!("typedef {}{attribute} {} {{", structure.keyword(), structure.name));
    for field in &structure.fields {
        let attribute = match field_align(&field.layout) {
            align if align > 1 && structure.packed.is_some() => format!(" __attribute__((aligned({align})))"),
            _ => String::new(),
        };
        out.line(format!("    {}{attribute};", spelling.declare(&field.layout, "", &field.name)));
    }
    out.line(format!("}} {};", structure.name));
}

fn write_assertions(out: &mut Text, structure: &Structure, spelling: Spelling) {
    let Structure { name, size, align, .. } = structure;
    for field in &structure.fields {
        let (path, offset) = (format!("{name}.{}", field.name), field.offset);
        let condition = format!("CLRT_OFFSET({name}, {}) == {offset}", field.name);
        out.line(assertion(&condition, &format!("{path} is at offset {offset} in Rust")));
        if structure.is_extern() {
            let member = format!("(({name}*)0)->{}", field.name);
            out.line(type_assertion(&format!("__typeof__({member})"), &field.layout, &path, spelling));
        }
    }
    out.line(assertion(&format!("sizeof({name}) == {size}"), &format!("{name} has {size} bytes in Rust")));
    let condition = format!("CLRT_CLANG(__alignof__({name}) == {align})");
    out.line(assertion(&condition, &format!("{name} is aligned to {align} bytes in Rust")));
}

/// Asserts that a type in the user's C is the one that Rust has for `what`.
pub(in crate::source) fn type_assertion(
    c_type: &str,
    layout: &Layout,
    what: &str,
    spelling: Spelling,
) -> String {
    let condition = match layout.0 {
        // C's own enums and pointers to its own structs never compare equal to ours.
        Shape::Enum(..) | Shape::Pointer(_) => format!("sizeof({c_type}) == {}", layout.size()),
        _ => {
            let name = spelling.name(layout);
            // OpenCL's `char` is signed, yet another type than `signed char`.
            let signed = (name == "char" || name.starts_with("char [")).then(|| format!("signed {name}"));
            let names = [name].into_iter().chain(signed);
            names.map(|name| same_type(c_type, &name)).collect::<Vec<_>>().join(" || ")
        }
    };
    assertion(&condition, &format!("{what} is `{layout}` in Rust"))
}
