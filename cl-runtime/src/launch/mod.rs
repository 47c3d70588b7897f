//! Launching: arguments, grids and limits. Typed launchers and [`Program::launch`] share this one path.

mod arg;
mod bind;
pub(crate) mod checks;
mod grid;
mod indirect;
pub(crate) mod parameter;
mod program;

use std::sync::Arc;

pub use arg::Arg;
pub use grid::{Extent, Grid, IntoGrid};
pub use indirect::Indirect;
pub use program::Program;
use smallvec::SmallVec;

use crate::cache::background;
use crate::cache::module::{CompiledKernel, Instance, Module};
use crate::device::Queue;
use crate::error::Result;
use crate::memory::ordering::{INLINE_USES, ordered};
use crate::sync::lock;

/// # Safety
///
/// Each argument must have its parameter's kind and type, or be absent, and the kernel must be sound to run
/// with them on this grid.
pub(crate) unsafe fn launch(
    queue: &Queue,
    module: &Module,
    kernel: &CompiledKernel,
    grid: Grid,
    args: &[Arg<'_>],
) -> Result<()> {
    let device = queue.device();
    checks::arguments(device, kernel, args)?;
    let Some(range) = grid.resolve(kernel, device.info())? else { return Ok(()) };
    let enqueue = || {
        // What a kernel object is told about indirect memory cannot be taken back, so it serves once.
        let is_indirect = args.iter().any(Arg::is_indirect);
        let create = || Instance::new(&kernel.declaration, &module.built);
        let mut single_use = is_indirect.then(create).transpose()?;
        let _turn = module.built.program.launch_turn(queue.stream());
        let mut shared = lock(&kernel.instances);
        let is_first = !std::mem::replace(&mut shared.has_run, true);
        let first_launches =
            module.built.first_launches.as_ref().filter(|launches| is_first && launches.is_open());
        let pointers = (0..args.len()).filter(|index| args[*index].is_pointer());
        let instance = single_use.as_mut().map_or_else(|| shared.for_pointers(pointers, create), Ok)?;
        // SAFETY: the caller's promise. The sub-buffers live until the command has retained them.
        let event = unsafe {
            let _sub_buffers = bind::arguments(instance, queue, &kernel.declaration, args)?;
            let wants_event = queue.is_profiling() || first_launches.is_some();
            instance.kernel.enqueue(queue.stream(), range.global(), range.local.as_ref(), wants_event)?
        };
        if let Some(event) = event.map(Arc::new) {
            queue.record_launch(&kernel.name, &module.label, &event);
            if let Some(first_launches) = first_launches {
                first_launches.add(event);
                background::guard_exit();
                queue.flush()?;
            }
        }
        Ok(())
    };
    let mut uses = SmallVec::<[_; INLINE_USES]>::new();
    for arg in args {
        arg.for_each_use(|used| {
            uses.push(used);
            Ok(())
        })?;
    }
    ordered(queue, &mut uses, enqueue, |()| queue.stream().now())
        .map_err(|error| range.explain(error, kernel))
}
