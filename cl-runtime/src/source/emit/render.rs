//! Turns a description into one self-contained OpenCL C text.
//!
//! The order is fixed: the prelude, types and components, the program's own code, the types that need that code, and
//! the kernels. The text depends on nothing but the description, the included files and the `DeviceInfo`.

use std::collections::BTreeSet;

use super::components::{self, Functions, function_macros};
use super::plan::Plan;
use super::type_set::is_late;
use super::{flags, kernel_checks, prelude, signature, typedefs};
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::describe::aliases::{Alias, AliasKind};
use crate::source::preprocess::files::{Files, Reading};
use crate::source::preprocess::includes::Includer;
use crate::source::rendered::Rendered;
use crate::source::{Options, Source};

impl Source {
    /// The OpenCL C for this device, with every `#include` resolved. It is the same on every run.
    pub fn render(&self, device: &DeviceInfo) -> Result<String> {
        Ok(self.rendered(device, Reading::Embedded)?.text.into_string())
    }

    /// Every option, those of components too.
    pub(crate) fn all_options(&self, device: &DeviceInfo) -> Result<Options> {
        Ok(Plan::new(self, device)?.options)
    }

    pub(crate) fn rendered(&self, device: &DeviceInfo, reading: Reading) -> Result<Rendered> {
        let plan = Plan::new(self, device)?;
        self.kernels.iter().try_for_each(|kernel| kernel_checks::check(kernel, &self.label, device))?;
        plan.check_features()?;
        let flags = flags::assemble(&plan)?;
        // Computed includes need marks before them in the text, so finding a new one takes another pass.
        let mut tracked = BTreeSet::new();
        loop {
            let folders = plan.sources().flat_map(|source| source.folders.clone()).collect();
            let mut includer = Includer::new(Files::new(folders, reading), &flags, tracked.clone());
            plan.write(&mut includer)?;
            if includer.tracked == tracked {
                let (name, label, kernels) = (self.name.clone(), self.label.clone(), self.kernels.clone());
                return Ok(Rendered { name, label, text: includer.out, flags, kernels });
            }
            tracked = includer.tracked;
        }
    }
}

impl Plan<'_> {
    fn write(&self, includer: &mut Includer) -> Result<()> {
        prelude::write(self, includer);
        let mut functions = Functions::new();
        self.write_types(includer, &mut functions, false)?;
        for fragment in &self.source.fragments {
            includer.out.line("");
            includer.fragment(fragment)?;
        }
        self.write_types(includer, &mut functions, true)?;
        self.source.kernels.iter().try_for_each(|kernel| signature::write(includer, kernel, self.spelling))
    }

    /// Writes the types, components and aliases that go before the program's own code, or those after it.
    fn write_types(&self, includer: &mut Includer, functions: &mut Functions, late: bool) -> Result<()> {
        let is_due = |alias: &&Alias| late == (alias.kind == AliasKind::Extern || is_late(&alias.layout));
        for layout in self.types.named.iter().filter(|layout| is_late(layout) == late) {
            typedefs::write(&mut includer.out, layout, self.spelling);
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
