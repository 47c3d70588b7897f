//! Puts the file together: the types, then the variant with its options, includes and kernels.

use cl_syntax::rust_names::METHODS;

use super::names::Scope;
use super::types::Types;
use super::{kernels, structs};
use crate::cli::import::c::interface::Interface;
use crate::cli::import::options::{Macros, Value, VariantOption};
use crate::cli::import::paths::{Includes, MARK};
use crate::cli::import::request::Request;

pub struct File {
    pub text: String,
    /// The C names of the kernels that were declared.
    pub kernels: Vec<String>,
    /// The Rust names of the structs and unions.
    pub structs: Vec<String>,
}

pub fn write(
    request: &Request,
    includes: &Includes,
    macros: &Macros,
    interface: &Interface,
    warnings: &mut Vec<String>,
) -> File {
    let mut scope = Scope::of_file(&request.name);
    let types = Types::new(interface, &mut scope);
    let mut items = vec![format!("{MARK}\n"), "use cl_runtime::prelude::*;\n".to_owned()];
    items.extend(interface.enums.iter().map(|(name, values)| structs::constants(name, values, &mut scope)));
    items
        .extend(interface.records.iter().map(|(key, record)| structs::record(key, record, &types, warnings)));

    let mut sources: Vec<String> =
        includes.folders.iter().map(|folder| format!("include_dir!({folder:?});")).collect();
    sources.extend(macros.fixed.iter().map(|directive| format!("source!({directive:?});")));
    sources.extend(includes.files.iter().map(|file| format!("include!({file:?});")));
    sources.extend(macros.in_the_way.iter().map(|name| format!("source!(\"#undef {name}\");")));

    let setters = macros.options.iter().map(|option| format!("with_{}", option.rust_name));
    let mut methods = Scope::with(setters.chain(METHODS.map(str::to_owned)));
    let (mut paragraphs, mut declared) = (vec![sources], Vec::new());
    for kernel in &interface.kernels {
        match kernels::declaration(kernel, &mut methods, &types) {
            Ok(lines) => {
                paragraphs.push(lines);
                declared.push(kernel.name.clone());
            }
            Err(problem) => {
                let warning = format!("kernel `{}` is not declared: {problem}", kernel.name);
                paragraphs.push(vec![format!("// The {warning}.")]);
                warnings.push(format!("{}: {warning}", kernel.place));
            }
        }
    }
    let block: Vec<String> = paragraphs.iter().map(|lines| indented(lines, 2)).collect();
    items.push(format!(
        "kernel_variant! {{\n{}\n    unsafe extern \"OpenCL\" {{\n{}    }}\n}}\n",
        indented(&variant_struct(request, &macros.options), 1),
        block.join("\n"),
    ));
    let structs = interface.records.keys().map(|key| types.name(key).to_owned()).collect();
    File { text: items.join("\n"), kernels: declared, structs }
}

fn variant_struct(request: &Request, options: &[VariantOption]) -> Vec<String> {
    let mut lines = Vec::new();
    if !request.flags.is_empty() {
        lines.push(format!("#[flags({:?})]", request.flags.join(" ")));
    }
    if options.is_empty() {
        lines.push(format!("pub struct {};", request.name));
    } else {
        lines.push(format!("pub struct {} {{", request.name));
        lines.extend(options.iter().flat_map(option_lines).map(|line| format!("    {line}")));
        lines.push("}".to_owned());
    }
    lines
}

fn option_lines(VariantOption { c_name, rust_name, value, notes }: &VariantOption) -> Vec<String> {
    let mut lines: Vec<String> = notes.iter().map(|note| format!("/// {note}")).collect();
    let flag = matches!(value, Value::Flag(_)).then(|| "flag".to_owned());
    let name = (rust_name.to_uppercase() != *c_name).then(|| format!("name = \"{c_name}\""));
    let settings: Vec<String> = flag.into_iter().chain(name).collect();
    lines.extend((!settings.is_empty()).then(|| format!("#[cl({})]", settings.join(", "))));
    lines.push(match value {
        Value::Flag(is_defined) => format!("pub {rust_name}: bool = {is_defined},"),
        Value::Number(number) => format!("pub {rust_name}: {} = {},", number.ty, number.literal),
        Value::Optional(ty, Some(number)) => {
            format!("pub {rust_name}: Option<{ty}> = Some({}),", number.literal)
        }
        Value::Optional(ty, None) => format!("pub {rust_name}: Option<{ty}> = None,"),
    });
    lines
}

/// A name or a path in a comment may hold a line break, after which it would be code.
fn indented(lines: &[String], depth: usize) -> String {
    lines
        .iter()
        .map(|line| format!("{}{}\n", "    ".repeat(depth), line.replace(char::is_control, " ")))
        .collect()
}
