//! Translates a program's Rust kernels for a device, and settles the forms in which each is written.
//!
//! A form is one `__kernel`: with every check, or without those that a launch can prove. Memory that would crash a driver is refused here, before anything is compiled.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::names::identifier;
use super::needs::Needs;
use super::positions;
use crate::error::{Error, Result, kernel_of};
use crate::info::{DeviceInfo, SubGroups};
use crate::ir::passes::bounds::{self, Obligations};
use crate::ir::passes::conceal::{Secrets, conceal};
use crate::ir::passes::stack_slots::share_stack_slots;
use crate::ir::passes::{faults, reconverge};
use crate::ir::{Counter, Input, Label, Line, Program, SiteId, Stmt, StmtKind, Type, walk};
use crate::source::describe::kernel::{Body, Kernel};
use crate::source::describe::rust_body::RustBody;
use crate::source::emit::log_format::Messages;
use crate::source::entry::{Entry, Form, Grouping};
use crate::translate::definition::ExternFunction;
use crate::translate::{Target, Translation};

/// Half of what NVIDIA allows an item. No driver reports a figure.
const MOST_PRIVATE_BYTES: u64 = 256 << 10;

/// The local memory that is left for what the C writer and the driver add to a kernel's own.
const SPARE_LOCAL_BYTES: u64 = 256;

/// A loop of no more turns than this may run to its end after a fault.
const MOST_TURNS_AFTER_FAULT: i128 = 1 << 16;

/// One Rust kernel of a program.
pub(in crate::source) struct Translated {
    /// Among the program's kernels.
    pub index: usize,
    /// The first has every check.
    pub forms: Vec<Lowered>,
    /// What a launch must prove to take the second.
    obligations: Option<Arc<Obligations>>,
    pub externs: Vec<(ExternFunction, Vec<Type>)>,
    pub is_unsafe: bool,
}

/// One form of a kernel, after every pass.
pub(in crate::source) struct Lowered {
    pub program: Program,
    pub needs: Needs,
    pub entry: Entry,
}

/// What the forms of one kernel share.
struct Origin<'a> {
    subject: String,
    device: &'a DeviceInfo,
    messages: Arc<Messages>,
    largest_group: Option<usize>,
    grouping: Grouping,
}

impl Translated {
    /// Each kernel of a program that is written in Rust.
    pub fn all(kernels: &[Kernel], label: &str, device: &DeviceInfo) -> Result<Vec<Self>> {
        let all = Self::all_with(device.sub_groups(), kernels, label, device)?;
        // The user's C would see the driver's ids, and not those that follow from the lanes.
        let calls_c = all.iter().any(|kernel| !kernel.externs.is_empty());
        if calls_c && device.may_shuffle_lanes() && all.iter().any(Self::has_sub_groups) {
            return Self::all_with(None, kernels, label, device);
        }
        Ok(all)
    }

    /// That form, or the kernel's only one. With `None`, all that it has.
    pub fn forms_in(&self, only: Option<Form>) -> &[Lowered] {
        match only {
            None => &self.forms,
            Some(Form::Checked) => &self.forms[..1],
            Some(Form::Proved) => &self.forms[self.forms.len() - 1..],
        }
    }

    pub fn has_sub_groups(&self) -> bool {
        self.forms.iter().any(|form| form.needs.has_sub_groups)
    }

    fn all_with(
        sub_groups: Option<SubGroups>,
        kernels: &[Kernel],
        label: &str,
        device: &DeviceInfo,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            let Body::Translated(body) = &kernel.body else { continue };
            if let Some(image) = kernel.params.iter().find(|param| param.is_array || param.is_read_write) {
                let subject =
                    format!("{}: parameter `{}` of kernel `{}`", kernel.place, image.name, kernel.name);
                return Err(Error::declaration(
                    subject,
                    "only a kernel in C can take an array of images or a read-write image",
                ));
            }
            let Translation { program, sites, routes, externs, largest_group, is_unsafe } =
                translate_to_fit(body, kernel, target(kernel, sub_groups, device), device)?;
            let messages = Arc::new(Messages::new(&kernel.name, label, sites, routes));
            let subject = format!("{}: {}", kernel.place, kernel_of(&kernel.name, label));
            let grouping = positions::grouping(&program);
            let origin = Origin { subject, device, messages, largest_group, grouping };
            // A simulator is there to find mistakes in what a GPU would run.
            let proved =
                bounds::proved_form(&program, device.is_cpu() && !device.driver_quirks().is_simulator);
            let name = identifier(&kernel.name);
            let mut forms = vec![Lowered::new(program, format!("clrt_{name}"), None, &origin)?];
            let mut obligations = None;
            if let Some((program, to_prove)) = proved {
                forms.push(Lowered::new(program, format!("clrs_proved_{name}"), Some(&to_prove), &origin)?);
                obligations = Some(Arc::new(to_prove));
            }
            all.push(Self { index, forms, obligations, externs, is_unsafe });
        }
        Ok(all)
    }

    /// What a launch needs to know.
    pub fn entry(&self) -> Entry {
        let proved = self.forms.get(1).map(|form| Box::new(form.entry.clone()));
        Entry { proved: proved.zip(self.obligations.clone()), ..self.forms[0].entry.clone() }
    }
}

fn target(kernel: &Kernel, sub_groups: Option<SubGroups>, device: &DeviceInfo) -> Target {
    let is_one_row = matches!(kernel.local_size(), Some([_, 1, 1]));
    let sub_groups = sub_groups.filter(|_| is_one_row || !device.has_sub_groups_by_row());
    let sub_group_width = sub_groups.and_then(SubGroups::fixed_width);
    // Unless sub-groups do most of the work, a group operation keeps a value for every item in local memory.
    let affordable =
        sub_group_width.map_or(1 << (device.local_mem_size / 128).max(256).ilog2(), |_| u64::MAX);
    Target {
        has_sub_groups: sub_groups.is_some(),
        sub_group_width,
        largest_group: device.launch_quirks().largest_work_group.min(affordable.min(1024) as usize),
    }
}

/// Translates a kernel, with room for smaller groups if its group operations would otherwise not fit in local memory.
fn translate_to_fit(
    body: &RustBody,
    kernel: &Kernel,
    mut target: Target,
    device: &DeviceInfo,
) -> Result<Translation> {
    loop {
        let translation = body.translate(kernel, target)?;
        let fits = || {
            Needs::of(&translation.program).local_memory.saturating_add(SPARE_LOCAL_BYTES)
                <= device.local_mem_size
        };
        if translation.largest_group.is_none_or(|items| items <= 32) || fits() {
            return Ok(translation);
        }
        target.largest_group /= 2;
    }
}

fn secrets(device: &DeviceInfo) -> Secrets {
    let quirks = device.compiler_quirks();
    Secrets {
        negations: quirks.misjudges_sign_of_negation,
        short_arithmetic: quirks.miscompiles_short_negation,
        widened_bytes: quirks.misjoins_widened_bytes,
        float_zeros: quirks.misfolds_float_zeros,
        special_arguments: quirks.misfolds_infinity_and_nan,
    }
}

impl Lowered {
    fn new(
        mut program: Program,
        symbol: String,
        proved: Option<&Obligations>,
        origin: &Origin<'_>,
    ) -> Result<Self> {
        let short_loops = short_loops(&program);
        faults::contain(&mut program, &|label| {
            short_loops.contains(&label) || proved.is_some_and(|proved| proved.is_short(label))
        });
        if origin.device.compiler_quirks().miscompiles_conditional_barriers {
            reconverge::before_branches(&mut program);
        }
        share_stack_slots(&mut program);
        conceal(&mut program, secrets(origin.device));
        let needs = Needs::of(&program);
        let roomy_group = check_memory(&program, &needs, origin)?;
        let reports = program
            .functions_that(|stmt| matches!(stmt.kind, StmtKind::Check { .. } | StmtKind::Print { .. }));
        let entry = Entry {
            symbol,
            messages: reports[program.functions.len()].then(|| origin.messages.clone()),
            watches_loops: program.functions_that(Stmt::asks_about_faults)[program.functions.len()],
            largest_group: origin.largest_group.into_iter().chain(roomy_group).min(),
            grouping: origin.grouping,
            checks: checks(&program, &needs),
            proved: None,
        };
        Ok(Self { program, needs, entry })
    }
}

fn checks(program: &Program, needs: &Needs) -> Vec<(SiteId, Line)> {
    let called = program.functions.iter().zip(&needs.is_called).filter(|(_, is_called)| **is_called);
    let mut checks = Vec::new();
    for function in called.map(|(function, _)| function).chain([&program.kernel]) {
        walk(&function.body, &mut |stmt| {
            // Those beyond the program's own only end a wait after another item's fault.
            if let StmtKind::Check { site, .. } = stmt.kind
                && site < program.site_count
            {
                checks.push((site, stmt.line));
            }
        });
    }
    checks
}

/// Gives the largest group that has room for its items' private memory, if the device's largest has not.
fn check_memory(
    program: &Program,
    needs: &Needs,
    Origin { subject, device, .. }: &Origin<'_>,
) -> Result<Option<usize>> {
    let check = |bytes, limit, what: &str| {
        Error::check_limit(bytes, limit, || format!("{subject}: {what}, in bytes,"))
    };
    check(needs.local_memory, ("the device's local_mem_size", device.local_mem_size), "local memory")?;
    let limit = ("the device's max_constant_buffer_size", device.max_constant_buffer_size);
    check(needs.constant_memory, limit, "the memory of its constant tables")?;
    check(needs.private_memory, ("the most for one work-item", MOST_PRIVATE_BYTES), "private memory")?;
    let quirks = device.launch_quirks();
    let Some(room) = quirks.private_memory_of_group.filter(|_| needs.private_memory > 0) else {
        return Ok(None);
    };
    if let Some(size) = program.work_group {
        let bytes = size.iter().fold(needs.private_memory, |bytes, side| bytes.saturating_mul(*side as u64));
        check(bytes, ("the most on this device", room), "the private memory of a work-group")?;
    }
    Ok(Some((room / needs.private_memory) as usize).filter(|items| *items < quirks.largest_work_group))
}

/// The kernel's loops that end soon whatever happens in them: they count to a small constant, or over a slice.
fn short_loops(program: &Program) -> FxHashSet<Label> {
    let inputs = program.kernel.params.iter().zip(&program.inputs);
    let lengths: Vec<usize> =
        inputs.filter(|(_, input)| matches!(input, Input::Length(_))).map(|(param, _)| param.id).collect();
    let is_short = |Counter { variable, start, end, .. }: &Counter| {
        let first = start.as_whole().or(variable.ty.lane().map(|ty| ty.min()));
        let turns = end.as_whole().zip(first).map(|(end, first)| end - first);
        turns.is_some_and(|turns| turns <= MOST_TURNS_AFTER_FAULT)
            || end.as_variable().is_some_and(|end| lengths.contains(&end.id))
    };
    let mut labels = FxHashSet::default();
    walk(&program.kernel.body, &mut |stmt| {
        if let StmtKind::Loop { label, counter: Some(counter), .. } = &stmt.kind {
            labels.extend(is_short(counter).then_some(*label));
        }
    });
    labels
}
