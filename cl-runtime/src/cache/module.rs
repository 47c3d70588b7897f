//! A built program with its kernels, ready to launch.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use opencl3::error_codes::CL_INVALID_KERNEL_NAME;
use smallvec::SmallVec;

use super::Flight;
use super::container::Stored;
use super::key::Record;
use super::tiers::Built;
use crate::driver::{self, KernelFacts};
use crate::error::{Error, Result};
use crate::source::{HiddenWords, Kernel, Rendered};

pub(crate) struct Module {
    pub label: Arc<str>,
    pub kernels: Vec<CompiledKernel>,
    pub built: Arc<Built>,
    /// Filled in by the first check of its kernels against the device's limits.
    pub exceeded_limit: OnceLock<Option<Error>>,
    _flight: Arc<Flight>,
}

pub(crate) struct CompiledKernel {
    pub name: Arc<str>,
    pub program: Arc<str>,
    pub declaration: Kernel,
    pub facts: KernelFacts,
    /// The local size that the declaration or the C source fixes.
    pub work_group: Option<[usize; 3]>,
    /// Locked from the first argument to the enqueue.
    pub instances: Mutex<Instances>,
}

/// On NVIDIA, a parameter that was once given an SVM pointer refuses buffers. So each mix of pointers and
/// buffers has a kernel object of its own.
pub(crate) struct Instances {
    pub has_run: bool,
    /// Each with the indices of the parameters that it takes pointers for.
    all: SmallVec<[(Vec<usize>, Instance); 1]>,
}

impl Instances {
    #[inline]
    pub fn for_pointers(
        &mut self,
        pointers: impl Iterator<Item = usize> + Clone,
        create: impl FnOnce() -> Result<Instance>,
    ) -> Result<&mut Instance> {
        let found = self.all.iter().position(|(known, _)| known.iter().copied().eq(pointers.clone()));
        let index = found.unwrap_or(self.all.len());
        if found.is_none() {
            self.all.push((pointers.collect(), create()?));
        }
        Ok(&mut self.all[index].1)
    }
}

pub(crate) struct Instance {
    pub kernel: driver::Kernel,
    /// What each parameter of the C function was last set to.
    pub stamps: Vec<Option<Stamp>>,
    pub hidden: HiddenWords,
}

/// Equal for two arguments of one parameter only if they are the same.
pub(crate) type Stamp = [u64; 2];

impl Module {
    pub(super) fn new(rendered: Rendered, built: Arc<Built>, flight: Arc<Flight>) -> Result<Self> {
        let label: Arc<str> = rendered.label.into();
        let kernels = rendered.kernels.into_iter().map(|kernel| CompiledKernel::new(kernel, &label, &built));
        let kernels = kernels.collect::<Result<_>>()?;
        Ok(Self { kernels, label, built, exceeded_limit: OnceLock::new(), _flight: flight })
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
    fn new(declaration: Kernel, program: &Arc<str>, built: &Built) -> Result<Self> {
        let subject = format!("{}: kernel `{}` of {program}", declaration.place, declaration.name);
        let instance = Instance::new(&declaration, built).map_err(|error| match error.driver_code() {
            Some(CL_INVALID_KERNEL_NAME) => {
                Error::declaration(&subject, "the code defines no `__kernel` of this name")
            }
            _ => error.during(&subject),
        })?;
        let facts = instance.kernel.facts(&built.program).map_err(|error| error.during(&subject))?;
        let work_group = match (declaration.local_size(), facts.required_work_group) {
            (Some(declared), Some(required)) if declared != required => {
                let problem =
                    format!("its work-group is declared as {declared:?}, but its code requires {required:?}");
                return Err(Error::declaration(subject, problem));
            }
            (declared, required) => declared.or(required),
        };
        let (name, program) = (declaration.name.as_str().into(), program.clone());
        let instances = Mutex::new(Instances { has_run: false, all: [(Vec::new(), instance)].into() });
        Ok(Self { name, program, declaration, facts, work_group, instances })
    }
}

impl Instance {
    pub fn new(declaration: &Kernel, built: &Built) -> Result<Self> {
        let kernel = driver::Kernel::new(&built.program, &declaration.symbol())?;
        Ok(Self {
            kernel,
            stamps: vec![None; declaration.params.len()],
            hidden: HiddenWords::new(declaration),
        })
    }
}

impl fmt::Display for CompiledKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel `{}` of {}", self.name, self.program)
    }
}
