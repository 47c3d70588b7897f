//! The steps that take a Rust kernel from its tree to the IR that a back end writes, in their order. Read
//! this first.
//!
//! ```text
//!                                             .--------------------> finish: the checked form
//! tree --translate--> IR --prepare--> IR ----+
//!                                             `--prove--> IR ------> finish: the proved form
//! ```
//!
//! Each pass is a module of [`passes`](crate::ir::passes) that rewrites a whole program in place, and keeps
//! the invariants of [`ir`](crate::ir). No pass calls the next one, and a back end runs none. `forms` drives
//! these steps for each kernel of a program, and `steps` runs one pass.

mod forms;
mod memory;
mod needs;
mod refusals;
mod shared_arrays;
mod steps;
mod unused_fields;

pub(super) use forms::{Lowered, Translated};
use steps::Steps;

use crate::error::Result;
use crate::info::DeviceInfo;
use crate::ir::Program;
use crate::ir::passes::bounds::{self, Obligations};
use crate::ir::passes::conceal::{self, Secrets};
use crate::ir::passes::{
    addresses, faults, hoisting, reconverge, short_arrays, single_exits, slabs, spinning, stack_slots, tidy,
    watching,
};
use crate::source::describe::kernel::Watching;
use crate::source::describe::rust_body::{Instrumentation, RustBody};
use crate::source::emit::shadow_format::Shadow;
use crate::source::entry::Form;
use crate::translate::Translation;

/// What both forms share. A pass that only simplifies belongs here, before the refusals, so that the proofs
/// gain too.
fn prepare(Translation { program, externs, .. }: &mut Translation, body: &RustBody) -> Result<()> {
    let mut steps = Steps::after("translate", Form::Checked, program)?;
    refusals::lost_writes(steps.program(), externs)?;
    steps.run("share_slabs", slabs::share_slabs)?;
    steps.run("forward_addresses", addresses::forward_addresses)?;
    steps.run("tidy", tidy::tidy)?;
    steps.run("split_short_arrays", short_arrays::split_short_arrays)?;
    steps.run("tidy", tidy::tidy)?;
    refusals::divergent_barriers(steps.program())?;
    refusals::writes_to_read_only_slices(steps.program(), externs)?;
    if body.instrumentation.contains(&Instrumentation::Stoppable) {
        let is_of_library = body.watching == Watching::OnRequest;
        steps.run("make_stoppable", |program| spinning::make_stoppable(program, is_of_library))?;
    }
    Ok(())
}

/// A copy without the checks that a launch can prove, and what that launch must show. `None` if it gains
/// nothing.
fn prove(checked: &Program, device: &DeviceInfo) -> Result<Option<(Program, Obligations)>> {
    // A simulator is there to find mistakes in what a GPU would run.
    let is_for_cpu = device.is_cpu() && !device.driver_quirks().is_simulator;
    let Some((mut proved, obligations)) = bounds::proved_form(checked, is_for_cpu) else { return Ok(None) };
    let mut steps = Steps::after("proved_form", Form::Proved, &mut proved)?;
    steps.run("tidy", tidy::tidy)?;
    steps.run("hoist_checks", |program| hoisting::hoist_checks(program, is_for_cpu))?;
    Ok(Some((proved, obligations)))
}

/// Fits one form to the device. Only the proved form has `obligations`, and only a watched one a `shadow`,
/// which comes with the index of its argument.
fn finish(
    program: &mut Program,
    obligations: Option<&Obligations>,
    shadow: Option<(&Shadow, usize)>,
    device: &DeviceInfo,
) -> Result<()> {
    let quirks = device.compiler_quirks();
    let is_proved_short = |label| obligations.is_some_and(|proved| proved.is_short(label));
    let form = if obligations.is_some() { Form::Proved } else { Form::Checked };
    let mut steps = Steps::on(form, program);
    if let Some((shadow, argument)) = shadow {
        steps.run("mark", |program| watching::mark(program, &shadow.watchlist, argument))?;
    }
    steps.run("contain", |program| faults::contain(program, &is_proved_short))?;
    if quirks.miscompiles_conditional_barriers {
        steps.run("reconverge", reconverge::before_branches)?;
    }
    if quirks.loses_code_after_nested_exits {
        steps.run("join_inner_exits", single_exits::join_inner_exits)?;
    }
    // A debugger would show one variable's values under another's name.
    if steps.program().shown.is_empty() {
        steps.run("share_stack_slots", stack_slots::share_stack_slots)?;
    }
    // This comes last, since our own passes cannot see through what it writes either.
    let secrets = Secrets {
        negations: quirks.misjudges_sign_of_negation,
        absolute_values: quirks.misjudges_sign_of_absolute_value,
        short_arithmetic: quirks.miscompiles_short_negation,
        widened_bytes: quirks.misjoins_widened_bytes,
        float_zeros: quirks.misfolds_float_zeros,
        ranges_of_functions: quirks.loses_stores_after_late_folds,
        special_arguments: quirks.misfolds_infinity_and_nan,
    };
    steps.run("conceal", |program| conceal::conceal(program, secrets))
}
