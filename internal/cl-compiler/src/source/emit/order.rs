//! Writes a planned program, part by part.
//!
//! The order is fixed: the prelude, types and components, the program's own code, the types that need that
//! code, and the kernels.

use super::collisions::Cures;
use super::components::{self, Functions, function_macros};
use super::parts::{Macros, Part, Stretches, with_macros};
use super::plan::Plan;
use super::{prelude, rust, signature, typedefs};
use crate::error::Result;
use crate::source::Fragment;
use crate::source::describe::aliases::{Alias, AliasKind};
use crate::source::preprocess::includes::Includer;

/// Where things are in the text.
pub(super) struct Outline {
    /// How many bytes come before the kernels.
    pub code_len: usize,
    /// How many come before the Rust kernels, which are last.
    pub rust_start: usize,
    pub stretches: Stretches,
}

pub(super) fn write(plan: &Plan, cures: &Cures, includer: &mut Includer) -> Result<Outline> {
    let mut program = Program { plan, cures, functions: Functions::new(), stretches: Stretches::new() };
    prelude::write(plan, includer);
    let supplied = plan.types.named.iter().filter(|layout| plan.types.is_supplied(layout));
    for structure in supplied.filter_map(|layout| layout.as_structure()) {
        typedefs::write_forward_declaration(&mut includer.out, structure);
    }
    program.write_types(includer, false)?;
    for fragment in &plan.source.fragments {
        let part = if fragment.is_snippet { Part::Snippets } else { Part::Program };
        program.write_part(includer, part, |includer| write_fragment(includer, fragment))?;
    }
    for (index, block) in plan.extern_blocks.iter().enumerate() {
        program.write_part(includer, Part::Block(index), |includer| {
            block.code.iter().try_for_each(|fragment| write_fragment(includer, fragment))
        })?;
    }
    program.write_types(includer, true)?;
    let code_len = includer.out.as_str().len();
    program.write_part(includer, Part::Program, |includer| {
        let mut in_c = plan.source.kernels.iter().filter(|kernel| !kernel.is_translated());
        in_c.try_for_each(|kernel| signature::write(includer, kernel, plan))
    })?;
    let rust_start = includer.out.as_str().len();
    if !plan.translated.is_empty() {
        rust::write(
            &mut includer.out,
            plan.source,
            (plan.translated, None),
            plan.device,
            &plan.types.names,
            &plan.macros(),
        )?;
    }
    Ok(Outline { code_len, rust_start, stretches: program.stretches })
}

fn write_fragment(includer: &mut Includer, fragment: &Fragment) -> Result<()> {
    includer.out.line("");
    includer.fragment(fragment)
}

/// A program while it is written.
struct Program<'a> {
    plan: &'a Plan<'a>,
    cures: &'a Cures,
    functions: Functions,
    stretches: Stretches,
}

impl Program<'_> {
    /// Writes the types, components and aliases that go before the program's own code, or those after it.
    fn write_types(&mut self, includer: &mut Includer, late: bool) -> Result<()> {
        let (plan, spelling) = (self.plan, self.plan.spelling());
        let is_due =
            |alias: &&Alias| late == (alias.kind == AliasKind::Extern || plan.types.is_late(&alias.layout));
        for layout in plan.types.named.iter().filter(|layout| plan.types.is_late(layout) == late) {
            with_macros(includer, &plan.options_hidden_from(layout), |includer| {
                typedefs::write(&mut includer.out, layout, &plan.types, spelling)
            });
        }
        plan.bare_names.iter().filter(is_due).for_each(|alias| alias.write(&mut includer.out, spelling));
        for (index, component) in plan.types.components.iter().enumerate() {
            if component.is_late != late {
                continue;
            }
            let functions = self.functions.clone();
            let own = self.write_part(includer, Part::Component(index), |includer| {
                components::write(includer, component, &functions, spelling)
            })?;
            let aliases = plan.bare_names.iter().chain(&plan.source.aliases);
            for alias in aliases.filter(|alias| alias.layout == component.layout) {
                for (name, text) in function_macros(&alias.name, &component.layout, &own, spelling) {
                    includer.out.line(format!("#define {name}{text}"));
                }
            }
            self.functions.insert(plan.types.names.prefix(&component.layout), own);
        }
        self.write_part(includer, Part::Program, |includer| {
            plan.source
                .aliases
                .iter()
                .filter(is_due)
                .for_each(|alias| alias.write(&mut includer.out, spelling))
        });
        Ok(())
    }

    /// Calls `write` with the names in force that keep this part apart from the others.
    fn write_part<T>(
        &mut self,
        includer: &mut Includer,
        part: Part,
        write: impl FnOnce(&mut Includer) -> T,
    ) -> T {
        let mut macros: Macros = self.plan.own_names(part, &self.functions);
        macros.extend(self.cures.get(&part).into_iter().flatten().cloned());
        let start = includer.out.as_str().len();
        let answer = with_macros(includer, &macros, write);
        self.stretches.push((part, start..includer.out.as_str().len()));
        answer
    }
}
