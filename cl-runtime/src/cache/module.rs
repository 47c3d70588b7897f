//! A built program with its kernels, ready to launch.
//!
//! Every declared kernel is created once when the module is, so a missing one is found before any launch.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use cl_compiler::source::Kernel;

use super::container::Stored;
use super::key::Record;
use super::tiers::{Built, SharedBuild};
use crate::driver::{self, KernelFacts, Refusal};
use crate::error::{Error, Result, kernel_of, suggestion};
use crate::ir::passes::bounds::Obligations;
use crate::source::{Entry, Rendered};

pub(crate) struct Module {
    pub label: Arc<str>,
    pub kernels: Vec<CompiledKernel>,
    pub built: Arc<Built>,
    /// Filled in by the first check of its kernels against the device's limits.
    pub exceeded_limit: OnceLock<Option<Error>>,
    /// Filled in by its first launch in a tuner: the stoppable form, if a kernel has a loop that needs one. It is a
    /// `SharedModule`, which is defined in terms of this type.
    pub stoppable: OnceLock<Option<Box<dyn Any + Send + Sync>>>,
    /// Keeps the build on offer to other variants with the same source.
    _build: Arc<SharedBuild>,
}

pub(crate) struct CompiledKernel {
    pub name: Arc<str>,
    pub program: Arc<str>,
    pub declaration: Kernel,
    pub entry: Entry,
    pub facts: KernelFacts,
    /// The local size that the declaration or the C source fixes.
    pub work_group: Option<[usize; 3]>,
    /// What `launch` keeps between launches, and drops with the module. That layer is above this one, and alone
    /// knows the type.
    pub launch_state: OnceLock<Box<dyn Any + Send + Sync>>,
    pub proved: Option<Box<ProvedKernel>>,
}

/// The form of a Rust kernel that lacks some checks. A launch may run it only after proving its obligations.
pub(crate) struct ProvedKernel {
    pub kernel: CompiledKernel,
    pub obligations: Arc<Obligations>,
    /// The proofs that `launch` keeps, in the same way as [`CompiledKernel::launch_state`].
    pub verdicts: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Module {
    pub(super) fn new(rendered: Rendered, built: Arc<Built>, build: Arc<SharedBuild>) -> Result<Self> {
        let label: Arc<str> = rendered.label.as_str().into();
        let kernels = rendered.kernels.iter().zip(&rendered.entries);
        let kernels = kernels.map(|(kernel, entry)| {
            CompiledKernel::new(kernel.clone(), entry.clone(), &rendered, &label, &built)
        });
        let kernels = kernels.collect::<Result<_>>()?;
        Ok(Self {
            kernels,
            label,
            built,
            exceeded_limit: OnceLock::new(),
            stoppable: OnceLock::new(),
            _build: build,
        })
    }

    /// The kernel with the name that a user gave.
    pub fn kernel(&self, name: &str) -> Result<&CompiledKernel> {
        self.kernels.iter().find(|kernel| *kernel.name == *name).ok_or_else(|| {
            let advice = suggestion(name, self.kernels.iter().map(|kernel| &*kernel.name));
            Error::argument(&self.label, format_args!("it declares no kernel `{name}`; {advice}"))
        })
    }

    pub fn to_stored(&self) -> Result<Stored> {
        let binary = self
            .built
            .program
            .binary()
            .map_err(|error| error.during(format_args!("bundling {}", self.label)))?;
        Ok(Stored {
            record: Record { program: self.label.to_string(), key: self.built.key.clone() },
            binary: binary.into(),
        })
    }
}

impl CompiledKernel {
    fn new(
        declaration: Kernel,
        mut entry: Entry,
        rendered: &Rendered,
        program: &Arc<str>,
        built: &Built,
    ) -> Result<Self> {
        let subject = format!("{}: {}", declaration.place, kernel_of(&declaration.name, program));
        let created = driver::Kernel::new(&built.program, &entry.symbol);
        let kernel = created.map_err(|error| match Refusal::of(&error) {
            Some(Refusal::KernelName) => Error::declaration(&subject, rendered.why_missing(&declaration)),
            _ => error.during(&subject),
        })?;
        let facts = kernel.facts(&built.program).map_err(|error| error.during(&subject))?;
        let work_group = match (declaration.local_size(), facts.required_work_group) {
            (Some(declared), Some(required)) if declared != required => {
                let problem =
                    format!("its work-group is declared as {declared:?}, but its code requires {required:?}");
                return Err(Error::declaration(subject, problem));
            }
            (declared, required) => declared.or(required),
        };
        let proved = entry.proved.take().map(|(entry, obligations)| {
            let kernel = Self::new(declaration.clone(), *entry, rendered, program, built)?;
            Ok::<_, Error>(Box::new(ProvedKernel { kernel, obligations, verdicts: OnceLock::new() }))
        });
        let proved = proved.transpose()?;
        let (name, program) = (declaration.name.as_str().into(), program.clone());
        Ok(Self {
            name,
            program,
            declaration,
            entry,
            facts,
            work_group,
            launch_state: OnceLock::new(),
            proved,
        })
    }
}

impl fmt::Display for CompiledKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&kernel_of(&self.name, &self.program))
    }
}
