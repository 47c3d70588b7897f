//! Writes the declaration of one kernel.

use cl_syntax::names;

use super::names::{Scope, snake};
use super::types::{Types, described, innermost, vector};
use crate::cli::import::c::interface::{AddressSpace, CType, ImageAccess, Kernel, Param, Pointee};
use crate::types::scalar_kind::ScalarKind;

/// rustfmt's default width, less the indentation of the block.
const WIDTH: usize = 100 - 8;

/// A parameter's type in Rust, and what its attributes must add.
#[derive(Default)]
struct Declared {
    ty: String,
    is_constant: bool,
    c_type: Option<String>,
}

/// The lines of the declaration, or why there can be none.
pub fn declaration(kernel: &Kernel, methods: &mut Scope, types: &Types<'_>) -> Result<Vec<String>, String> {
    if kernel.is_invalid {
        return Err("its signature has an error".to_owned());
    }
    if names::problem_with(&kernel.name).is_some() {
        return Err("its name is not one that every OpenCL C compiler allows".to_owned());
    }
    let (mut scope, mut params) = (Scope::default(), Vec::new());
    for param in &kernel.params {
        let declared = declare(param, types).ok_or_else(|| {
            format!("Rust has no type for its parameter `{}`, which is {}", param.name, described(&param.ty))
        })?;
        params.push(parameter(param, &scope.claim(snake(&param.name)), declared));
    }

    let (name, mut lines) = (methods.claim(snake(&kernel.name)), Vec::new());
    if kernel.params.iter().any(|param| matches!(param.ty, CType::Image(..))) {
        lines.push(
            "// The C does not fix an image's pixel format. Change it to the one that you use.".to_owned(),
        );
    }
    lines.extend(only_if(&kernel.only_if));
    lines.extend((name != kernel.name).then(|| format!("#[cl(name = \"{}\")]", kernel.name)));
    let one_line = format!("pub fn {name}({});", params.join(", "));
    if one_line.len() <= WIDTH {
        lines.push(one_line);
    } else {
        lines.push(format!("pub fn {name}("));
        lines.extend(params.iter().map(|param| format!("    {param},")));
        lines.push(");".to_owned());
    }
    Ok(lines)
}

fn only_if(conditions: &[String]) -> Option<String> {
    (!conditions.is_empty()).then(|| format!("#[only_if({})]", conditions.join(" && ")))
}

fn parameter(param: &Param, name: &str, Declared { ty, is_constant, c_type }: Declared) -> String {
    let mut parts: Vec<String> = only_if(&param.only_if).into_iter().collect();
    parts.extend(is_constant.then(|| "#[space(constant)]".to_owned()));
    let is_read_write = matches!(param.ty, CType::Image(_, ImageAccess::ReadWrite));
    let settings = [
        param.is_restrict.then(|| "restrict".to_owned()),
        is_read_write.then(|| "read_write".to_owned()),
        c_type.map(|c_type| format!("c_type = {c_type:?}")),
    ];
    let settings: Vec<String> = settings.into_iter().flatten().collect();
    parts.extend((!settings.is_empty()).then(|| format!("#[cl({})]", settings.join(", "))));
    parts.push(format!("{name}: {ty}"));
    parts.join(" ")
}

fn declare(param: &Param, types: &Types<'_>) -> Option<Declared> {
    let plain = |ty: String| Declared { ty, ..Declared::default() };
    match &param.ty {
        CType::Sampler => Some(plain("Sampler".to_owned())),
        CType::Image(shape, access) => image(shape, *access, param.channel).map(plain),
        CType::Pointer(pointee) => pointer(pointee, types.c(&param.ty)?, types),
        ty => {
            let c_type = Some(types.c(ty)?).filter(|_| matches!(ty, CType::Lookalike(..)));
            Some(Declared { c_type, ..plain(types.rust(ty)?) })
        }
    }
}

fn pointer(pointee: &Pointee, c_type: String, types: &Types<'_>) -> Option<Declared> {
    let element = if pointee.ty == CType::Void { "u8".to_owned() } else { types.rust(&pointee.ty)? };
    // Each Rust type stands for one spelling, and a prototype with any other would conflict with the code.
    let (ty, implies_const) = match pointee.space {
        AddressSpace::Global if pointee.is_const => (format!("&[{element}]"), true),
        AddressSpace::Global => (format!("&mut [{element}]"), false),
        AddressSpace::Constant => (format!("&[{element}]"), false),
        AddressSpace::Local => (format!("Local<{element}>"), false),
        AddressSpace::Generic | AddressSpace::Private => return None,
    };
    let has_own_spelling =
        matches!(innermost(&pointee.ty), CType::Void | CType::Lookalike(..) | CType::Pointer(_));
    let differs = has_own_spelling || pointee.is_volatile || pointee.is_const != implies_const;
    Some(Declared {
        ty,
        is_constant: pointee.space == AddressSpace::Constant,
        c_type: differs.then_some(c_type),
    })
}

fn image(shape: &str, access: ImageAccess, channel: Option<ScalarKind>) -> Option<String> {
    let image = match shape {
        "image1d_t" => "Image1d",
        "image1d_array_t" => "Image1dArray",
        "image2d_array_t" => "Image2dArray",
        "image2d_t" => "Image2d",
        "image3d_t" => "Image3d",
        _ => return None,
    };
    let pixel = vector(channel.unwrap_or(ScalarKind::F32), 4);
    let reference = if access == ImageAccess::Read { "&" } else { "&mut " };
    Some(format!("{reference}{image}<{pixel}>"))
}
