//! Takes each Rust kernel of a program through the pipeline for a device, and describes the forms that come
//! out.
//!
//! A form is one function for a back end to write: with every check, or without those that a launch can
//! prove.
//!
//! ```text
//! fn saxpy(..)     =>     clrt_saxpy           checks `i < x_len` and `i < y_len`
//!                         clrs_proved_saxpy    checks nothing, and is taken if the grid fits in both slices
//! ```
//!
//! Invariants:
//!
//! - The checked form exists and comes first. Both forms have the same parameters.
//! - A kernel that needs more memory than the device has is refused here, before a driver sees it.

use std::sync::Arc;

use super::memory::check_memory;
use super::needs::Needs;
use super::{finish, prepare, prove, shared_arrays, unused_fields};
use crate::error::{Error, Result, kernel_of};
use crate::info::{DeviceInfo, SubGroups};
use crate::ir::passes::bounds::Obligations;
use crate::ir::passes::races::Races;
use crate::ir::{Line, Program, SiteId, Stmt, StmtKind, Type, walk};
use crate::source::describe::kernel::{Body, Kernel, Watching};
use crate::source::describe::rust_body::{Instrumentation, RustBody};
use crate::source::emit::log_format::Messages;
use crate::source::emit::shadow_format::Shadow;
use crate::source::entry::{Entry, Form, Grouping};
use crate::translate::definition::ExternFunction;
use crate::translate::{Target, Translation};

/// The translator recurses through every call, and an unoptimised build's frames are large. Unused stack is
/// free.
const STACK_BYTES: usize = 256 << 20;

/// The local memory that is left for what the C writer and the driver add to a kernel's own.
const SPARE_LOCAL_BYTES: u64 = 256;

/// One Rust kernel of a program.
pub(in crate::source) struct Translated {
    /// Among the program's kernels.
    pub index: usize,
    /// The kernel as it is written and launched, without the fields that it does not use.
    pub declaration: Kernel,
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
    races: Option<Arc<Races>>,
    arrays: Arc<[(usize, Watching)]>,
    /// Present for a watched kernel, with the index of the argument that holds it.
    shadow: Option<(Arc<Shadow>, usize)>,
}

impl Translated {
    /// Each kernel of a program that is written in Rust.
    pub fn all(kernels: &[Kernel], label: &str, device: &DeviceInfo) -> Result<Vec<Self>> {
        if !kernels.iter().any(|kernel| matches!(kernel.body, Body::Translated(_))) {
            return Ok(Vec::new());
        }
        let translate = || Self::all_on_this_thread(kernels, label, device);
        let builder =
            std::thread::Builder::new().name("cl-runtime translation".to_owned()).stack_size(STACK_BYTES);
        std::thread::scope(|scope| match builder.spawn_scoped(scope, translate) {
            // Only a user's constant or `Default` can panic here, as it would have on the caller's thread.
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => translate(),
        })
    }

    fn all_on_this_thread(kernels: &[Kernel], label: &str, device: &DeviceInfo) -> Result<Vec<Self>> {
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
            let Translation { mut program, sites, routes, externs, largest_group, is_unsafe } =
                translate_to_fit(body, kernel, target(kernel, sub_groups, device), device)?;
            let declaration = unused_fields::leave_out(&mut program, kernel);
            let arrays = shared_arrays::policies(&program, kernel, body);
            let is_watched = body.instrumentation.contains(&Instrumentation::Watched);
            let watched =
                is_watched.then(|| shared_arrays::watched(&program, kernel, &arrays, device)).flatten();
            let shadow = watched.as_ref().map(|watched| (watched.shadow.clone(), kernel.params.len() - 1));
            let messages = Arc::new(Messages::new((&kernel.name, label), sites, routes, watched));
            let subject = format!("{}: {}", kernel.place, kernel_of(&kernel.name, label));
            let grouping = Grouping::of_rust(&program);
            let races = Races::of(&program).map(Arc::new);
            let origin = Origin { subject, device, messages, largest_group, grouping, races, arrays, shadow };
            // With one form, a breakpoint has one place.
            let proved = if kernel.is_for_debugger() { None } else { prove(&program, device)? };
            let mut forms = vec![Lowered::new(program, Form::Checked.symbol(&kernel.name), None, &origin)?];
            let mut obligations = None;
            if let Some((program, to_prove)) = proved {
                let symbol = Form::Proved.symbol(&kernel.name);
                forms.push(Lowered::new(program, symbol, Some(&to_prove), &origin)?);
                obligations = Some(Arc::new(to_prove));
            }
            all.push(Self { index, declaration, forms, obligations, externs, is_unsafe });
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
        matrix_units: device.matrix_units(),
        local_memory: device.local_array_mem_size(),
        has_sub_groups: sub_groups.is_some(),
        sub_group_width,
        largest_group: device.launch_quirks().largest_work_group.min(affordable.min(1024) as usize),
    }
}

/// Translates a kernel, with room for smaller groups if its group operations would otherwise not fit in local
/// memory.
fn translate_to_fit(
    body: &RustBody,
    kernel: &Kernel,
    mut target: Target,
    device: &DeviceInfo,
) -> Result<Translation> {
    loop {
        let mut translation = body.translate(kernel, target)?;
        prepare(&mut translation, body)?;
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

impl Lowered {
    fn new(
        mut program: Program,
        symbol: String,
        proved: Option<&Obligations>,
        origin: &Origin<'_>,
    ) -> Result<Self> {
        let shadow = origin.shadow.as_ref().map(|(shadow, argument)| (&**shadow, *argument));
        finish(&mut program, proved, shadow, origin.device)?;
        let needs = Needs::of(&program);
        let roomy_group = check_memory(&program, &needs, &origin.subject, origin.device)?;
        let reports = program.functions_that(|stmt| {
            matches!(stmt.kind, StmtKind::Check { .. } | StmtKind::Print { .. }) || stmt.is_mark()
        });
        let entry = Entry {
            symbol,
            messages: reports[program.functions.len()].then(|| origin.messages.clone()),
            watches_loops: program.functions_that(Stmt::asks_about_faults)[program.functions.len()],
            adds_halves: needs.adds_halves,
            largest_group: origin.largest_group.into_iter().chain(roomy_group).min(),
            grouping: origin.grouping,
            checks: checks(&program, &needs),
            proved: None,
            races: origin.races.clone(),
            arrays: origin.arrays.clone(),
            shadow: origin.shadow.as_ref().map(|(shadow, _)| shadow.clone()),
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
