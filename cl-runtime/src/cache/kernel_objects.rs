//! The driver's objects for one kernel, each with the arguments that it was last given.
//!
//! A kernel object keeps its arguments, so a launch sets only those that changed. Only one thread may use it
//! at a time, so it stays locked from the first argument to the enqueue.

use cl_compiler::source::Kernel;
use smallvec::SmallVec;

use crate::backend;
use crate::backend::ops::*;
use crate::error::Result;
use crate::source::{Entry, HiddenWords};

/// Equal for two arguments of one parameter only if they are the same: a small value's bytes, or an
/// allocation's id and an offset.
pub(crate) type ArgumentId = [u64; 2];

pub(crate) struct KernelObject {
    pub kernel: backend::Kernel,
    /// What each parameter of the C function was last set to; `None` if that is unknown.
    pub arguments: Vec<Option<ArgumentId>>,
    pub hidden: HiddenWords,
    /// The id of the log that it was last given.
    pub log: Option<u64>,
}

impl KernelObject {
    pub fn new(program: &backend::Program, declaration: &Kernel, entry: &Entry) -> Result<Self> {
        Ok(Self {
            kernel: backend::Kernel::new(program, &entry.symbol)?,
            arguments: vec![None; declaration.params.len()],
            hidden: HiddenWords::new(declaration, entry),
            log: None,
        })
    }
}

/// On NVIDIA, a parameter that was once given an SVM pointer refuses buffers. So each mix of pointers and
/// buffers has a kernel object of its own.
#[derive(Default)]
pub(crate) struct KernelObjects {
    pub has_run: bool,
    /// Each with the indices of the parameters that it takes pointers for.
    all: SmallVec<[(Vec<usize>, KernelObject); 1]>,
}

impl KernelObjects {
    /// The object for launches that pass SVM or USM at exactly these indices.
    #[inline]
    pub fn for_pointers(
        &mut self,
        pointers: impl Iterator<Item = usize> + Clone,
        create: impl FnOnce() -> Result<KernelObject>,
    ) -> Result<&mut KernelObject> {
        let index = match self.all.iter().position(|(known, _)| known.iter().copied().eq(pointers.clone())) {
            Some(index) => index,
            None => {
                self.all.push((pointers.collect(), create()?));
                self.all.len() - 1
            }
        };
        Ok(&mut self.all[index].1)
    }
}
