//! Turns a description into one self-contained OpenCL C text.
//!
//! The order is fixed: the prelude, types and components, the program's own code, the types that need that code, and
//! the kernels. The text depends on nothing but the description, the included files and the `DeviceInfo`.

use std::collections::BTreeSet;

use super::components::{self, Functions, function_macros};
use super::plan::Plan;
use super::rust::{self, Translated};
use super::{externs, flags, kernel_checks, prelude, signature, typedefs};
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::describe::aliases::{Alias, AliasKind};
use crate::source::preprocess::files::Reading;
use crate::source::preprocess::growth::Writer;
use crate::source::preprocess::includes::Includer;
use crate::source::preprocess::review::review;
use crate::source::rendered::{Entry, Rendered};
use crate::source::{Options, Source};

impl Source {
    /// The OpenCL C for this device, with every `#include` resolved. It is the same on every run.
    pub fn render(&self, device: &DeviceInfo) -> Result<String> {
        Ok(self.rendered(device, Reading::Embedded)?.text.into_string())
    }

    /// Every option, those of components too.
    pub(crate) fn all_options(&self, device: &DeviceInfo) -> Result<Options> {
        Ok(Plan::new(self, &[], device, BTreeSet::new())?.options)
    }

    pub(crate) fn rendered(&self, device: &DeviceInfo, reading: Reading) -> Result<Rendered> {
        // A Rust kernel is translated only once its work-group and parameters are known to be sound.
        let check = |kernel| kernel_checks::check(kernel, &self.label, device);
        self.checked()?.kernels.iter().filter(|kernel| kernel.is_translated()).try_for_each(check)?;
        let translated = Translated::all(&self.kernels, &self.label, device)?;
        let mut plan = Plan::new(self, &translated, device, BTreeSet::new())?;
        self.kernels.iter().filter(|kernel| !kernel.is_translated()).try_for_each(check)?;
        plan.check_features()?;
        let flags = flags::assemble(&plan)?;
        let (mut includer, code_len) = plan.written(reading, &flags)?;
        // Only the text, with its includes, shows which extern structs the code defines.
        let supplied = externs::to_supply(&plan, &includer.out, code_len, &flags);
        if !supplied.is_empty() {
            plan = Plan::new(self, &translated, device, supplied)?;
            (includer, _) = plan.written(reading, &flags)?;
        }
        review(&mut includer, &plan.reliances(), &flags)?;
        let existing = self.kernels.iter().filter(|kernel| !kernel.is_generated());
        let mut entries: Vec<Entry> = self.kernels.iter().map(Entry::plain).collect();
        translated.iter().for_each(|kernel| entries[kernel.index] = kernel.entry());
        Ok(Rendered {
            name: self.name.clone(),
            label: self.label.clone(),
            text: includer.out,
            flags,
            kernels: self.kernels.clone(),
            entries,
            prototypes: existing.map(|kernel| signature::prototype(kernel, plan.spelling)).collect(),
        })
    }
}

impl Plan<'_> {
    /// The whole text, and how many of its bytes come before the kernels.
    fn written(&self, reading: Reading, flags: &str) -> Result<(Includer, usize)> {
        let folders = self.sources().flat_map(|source| source.folders.clone()).collect();
        Writer { folders, reading, flags, device: self.device, write: &|includer| self.write(includer) }.run()
    }

    /// Returns how many bytes come before the kernels.
    fn write(&self, includer: &mut Includer) -> Result<usize> {
        prelude::write(self, includer);
        let structures = self.types.named.iter().filter_map(|layout| layout.as_structure());
        for supplied in structures.filter(|structure| self.types.supplied.contains(&structure.name)) {
            typedefs::write_forward_declaration(&mut includer.out, supplied);
        }
        let mut functions = Functions::new();
        self.write_types(includer, &mut functions, false)?;
        for fragment in self.source.fragments.iter().chain(&self.extern_code) {
            includer.out.line("");
            includer.fragment(fragment)?;
        }
        self.write_types(includer, &mut functions, true)?;
        let code_len = includer.out.as_str().len();
        let mut in_c = self.source.kernels.iter().filter(|kernel| !kernel.is_translated());
        in_c.try_for_each(|kernel| signature::write(includer, kernel, self))?;
        if !self.translated.is_empty() {
            let macros: Vec<&str> =
                self.options.iter().filter(|_| self.has_c).map(|(name, _)| name).collect();
            rust::write(&mut includer.out, self.source, self.translated, self.device, &macros)?;
        }
        Ok(code_len)
    }

    /// Writes the types, components and aliases that go before the program's own code, or those after it.
    fn write_types(&self, includer: &mut Includer, functions: &mut Functions, late: bool) -> Result<()> {
        let is_due =
            |alias: &&Alias| late == (alias.kind == AliasKind::Extern || self.types.is_late(&alias.layout));
        for layout in self.types.named.iter().filter(|layout| self.types.is_late(layout) == late) {
            typedefs::write(&mut includer.out, layout, &self.types, self.spelling);
        }
        self.bare_names.iter().filter(is_due).for_each(|alias| alias.write(&mut includer.out, self.spelling));
        for component in self.types.components.iter().filter(|component| component.is_late == late) {
            let own = components::write(includer, component, functions, self.spelling)?;
            for alias in self.bare_names.iter().chain(&self.source.aliases) {
                for (name, text) in function_macros(alias, &component.layout, &own) {
                    includer.out.line(format!("#define {name}{text}"));
                }
            }
            functions.insert(component.layout.mangled(), own);
        }
        self.source
            .aliases
            .iter()
            .filter(is_due)
            .for_each(|alias| alias.write(&mut includer.out, self.spelling));
        Ok(())
    }
}
