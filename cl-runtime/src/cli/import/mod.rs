//! `cl-runtime import`: writes the Rust declarations for existing OpenCL C.
//!
//! `c` reads the code into plain data, `options` and `conditions` work out how it varies, and `rust` writes
//! the file. What Rust cannot express becomes a comment and a warning, so that the rest can still be used.
//! Nothing here has to be trusted: the device's compiler checks the written declarations like any others.

mod c;
mod conditions;
mod options;
mod paths;
mod request;
mod rust;

pub(super) use request::Request;
use serde_json::json;

use self::c::directives::Directives;
use self::c::parser::{Bodies, Parsed, Parser};
use super::report::Report;
use crate::error::{Error, Result};

/// How many of the code's errors are repeated. One missing macro can cause hundreds.
const MOST_ERRORS: usize = 5;

pub(super) fn run(request: &Request) -> Result<Report> {
    let request = request.checked()?;
    rust::names::check_variant_name(&request.name)?;
    paths::check_replaceable(&request.out)?;

    let parser = Parser::new(&request)?;
    let Parsed { interface, errors, files } = parser.parse("", Bodies::Parsed)?;
    let mut warnings = error_warnings(&errors);
    let code = Directives::of(&files)?;
    let mut macros = options::choose(&request.defines, &code, &interface, &mut warnings);
    let interface = conditions::add(&parser, &interface, &mut macros.options, &code, &mut warnings)?;
    if interface.kernels.is_empty() {
        // The files are most likely not OpenCL C at all.
        if let Some(first) = errors.first() {
            return Err(Error::argument("no kernel was found, and the code has errors", first));
        }
        warnings.push("the code has no kernel; if one is under an `#if`, give its macro with -D".to_owned());
    }

    macros.in_the_way = options::in_the_way(&code, &interface);
    let includes = paths::includes(&request, &code, &files)?;
    let file = rust::file::write(&request, &includes, &macros, &interface, &mut warnings);
    std::fs::write(&request.out, &file.text).map_err(|error| Error::io(&request.out, error))?;

    let options: Vec<&str> = macros.options.iter().map(|option| &*option.c_name).collect();
    let counts = [(file.kernels.len(), "kernel"), (file.structs.len(), "struct"), (options.len(), "option")]
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    let out = request.out.to_string_lossy();
    let json = json!({
        "out": out, "kernels": file.kernels, "structs": file.structs, "options": options,
        "warnings": warnings,
    });
    Ok(Report { warnings, ..Report::new(format!("wrote {out}: {}", counts.join(", ")), json) })
}

fn error_warnings(errors: &[String]) -> Vec<String> {
    let mut warnings: Vec<String> = errors.iter().take(MOST_ERRORS).cloned().collect();
    if !errors.is_empty() {
        let count =
            if errors.len() == 1 { "an error".to_owned() } else { format!("{} errors", errors.len()) };
        warnings.push(format!(
            "libclang finds {count} in the code; if the host defined macros, give them with -D"
        ));
    }
    warnings
}
