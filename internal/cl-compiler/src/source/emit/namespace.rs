//! Refuses names that would clash in C, where a macro silently rewrites whatever shares its name.
//!
//! A clash is refused where one author made it, and so can mend it. Between two authors, the option is hidden
//! instead.

use std::collections::{BTreeSet, HashMap};

use super::nearness::Nearness;
use super::type_set::TypeSet;
use crate::error::{Error, Result};
use crate::source::Options;
use crate::source::Source;
use crate::source::describe::aliases::AliasKind;
use crate::source::describe::kernel::ParamKind;
use crate::types::layout::Shape;
use crate::types::{Layout, names};

/// What each name stands for.
#[derive(Clone, Default)]
struct Scope(HashMap<String, String>);

impl Scope {
    fn refuse_taken(&self, name: &str, meaning: &str) -> Result<()> {
        let Some(first) = self.0.get(name) else { return Ok(()) };
        let problem =
            format!("it is both {first} and {meaning}; rename one, or give it #[cl(name = \"..\")]");
        Err(Error::declaration(format_args!("C name `{name}`"), problem))
    }

    fn claim(&mut self, name: &str, meaning: impl Into<String>) -> Result<()> {
        let meaning = meaning.into();
        self.refuse_taken(name, &meaning)?;
        self.0.insert(name.to_owned(), meaning);
        Ok(())
    }
}

/// The components' options that have the name of one of the program's type parameters, kernels or parameters.
pub(in crate::source) fn shadowed_options(source: &Source, options: &Options) -> BTreeSet<String> {
    let types = source.aliases.iter().flat_map(|alias| alias.types()).map(|(name, _)| name);
    let in_c = || source.kernels.iter().filter(|kernel| !kernel.is_translated());
    let kernels = in_c().filter(|kernel| !kernel.is_generated()).map(|kernel| kernel.name.clone());
    let params = in_c().filter(|kernel| kernel.is_generated()).flat_map(|kernel| kernel.c_params());
    let has = |options: &Options, name: &str| options.names().any(|option| option == name);
    let names = types.chain(kernels).chain(params.map(|param| param.name.clone()));
    names.filter(|name| has(options, name) && !has(&source.options, name)).collect()
}

/// Whether the option is set only by parts of the program that did not choose this type.
fn is_foreign_to(layout: &Layout, option: &str, source: &Source, types: &TypeSet) -> bool {
    let components = types.components.iter().map(|component| (&component.source, Some(&component.layout)));
    let parts = components.chain([(source, None)]);
    let mut setters =
        parts.filter(|(source, _)| source.options.names().any(|name| name == option)).peekable();
    setters.peek().is_some() && setters.all(|(source, own)| !Nearness::of(source, own).chooses(layout))
}

/// Checks a program's names. Returns a test for whether a type name is still free.
pub(in crate::source) fn check(
    source: &Source,
    options: &Options,
    types: &TypeSet,
) -> Result<impl Fn(&str) -> bool + use<>> {
    let mut macros = Scope::default();
    let shadowed = shadowed_options(source, options);
    options
        .names()
        .filter(|name| !shadowed.contains(*name))
        .try_for_each(|name| macros.claim(name, "an option"))?;
    for layout in &types.named {
        if let Shape::Enum(description, _) = layout.0 {
            for value in description.values {
                macros.claim(
                    &types.names.value(layout, value),
                    format!("the value `{}::{}`", (description.path)(), value.rust_name),
                )?;
            }
        }
    }
    let own_aliases = || source.aliases.iter().filter(|alias| alias.kind != AliasKind::Extern);
    for alias in own_aliases() {
        names::check("type parameter", &alias.name)?;
        for (name, _) in alias.macros() {
            macros.claim(&name, format!("a macro of the type parameter `{}`", alias.name))?;
        }
    }

    let mut globals = macros.clone();
    for layout in &types.named {
        let structure = layout.as_structure();
        if !structure.is_some_and(|structure| structure.is_extern()) {
            globals.claim(&types.names.of(layout), "a type")?;
        }
        let fields = structure.into_iter().flat_map(|structure| &structure.fields);
        for field in fields.filter(|field| !is_foreign_to(layout, &field.name, source, types)) {
            macros.refuse_taken(&field.name, &format!("a field of `{layout}`"))?;
        }
        if let Some(rust) =
            structure.and_then(|structure| structure.rust.as_ref()).filter(|rust| !rust.is_extern)
        {
            macros.refuse_taken(rust.bare_name, "a type")?;
        }
    }
    for (name, _) in own_aliases().flat_map(|alias| alias.types()) {
        globals.claim(&name, "a type parameter")?;
    }

    let mut kernels = Scope::default();
    for kernel in &source.kernels {
        // The names in a Rust kernel are changed where C cannot take them.
        if kernel.is_translated() {
            kernels.claim(&kernel.name, "a kernel")?;
            continue;
        }
        names::check("kernel", &kernel.name)?;
        kernels.claim(&kernel.name, "a kernel")?;
        if !kernel.is_generated() {
            macros.refuse_taken(&kernel.name, "a kernel")?;
            continue;
        }
        let mut params = macros.clone();
        for param in kernel.c_params() {
            names::check("parameter", &param.name)?;
            params.claim(&param.name, format!("a parameter of `{}`", kernel.name))?;
            if matches!(param.kind, ParamKind::Slice(..) | ParamKind::Local(_)) {
                params.claim(&format!("{}_len", param.name), format!("the length of `{}`", param.name))?;
            }
        }
    }
    Ok(move |name: &str| !globals.0.contains_key(name))
}
