//! Launching and waiting under a queue's [watchdog](super::watchdog).

use std::fmt::Display;
use std::time::Duration;

use super::queue::Queue;
use crate::cache::{Keep, SharedModule};
use crate::error::{Error, Result};
use crate::source::{Reading, Source};

impl Queue {
    /// `module`, or its stoppable form if the watchdog wants those and `kernel` has a loop that may not end.
    #[inline]
    pub(crate) fn module_to_launch(
        &self,
        module: SharedModule,
        kernel: &str,
        describe: &dyn Fn() -> Result<Source>,
    ) -> SharedModule {
        if !self.watchdog().wants_stoppable_forms() {
            return module;
        }
        self.stoppable_form(&module, kernel, describe).unwrap_or(module)
    }

    /// If it cannot be built, the real form runs as one in C does.
    #[cold]
    fn stoppable_form(
        &self,
        module: &SharedModule,
        kernel: &str,
        describe: &dyn Fn() -> Result<Source>,
    ) -> Option<SharedModule> {
        let build = || {
            let rendered =
                describe().ok()?.stoppable()?.rendered(self.device().info(), Reading::Embedded).ok()?;
            let is_needed = rendered.entries.iter().any(|entry| entry.watches_loops);
            let stoppable = is_needed.then(|| self.device().module_of(rendered, Keep::InMemory))?.ok()?;
            Some(Box::new(stoppable) as _)
        };
        let stoppable: &SharedModule = module.stoppable.get_or_init(build).as_ref()?.downcast_ref()?;
        stoppable.kernel(kernel).ok().filter(|kernel| kernel.entry.watches_loops)?;
        self.watchdog().note_stoppable_form();
        Some(stoppable.clone())
    }

    /// Waits for the work, and if that takes too long, blames `culprit` and fails every use of the queue until it ends.
    #[cold]
    pub(crate) fn finish_within(&self, patience: Duration, culprit: &dyn Display) -> Result<()> {
        self.driver_queue().finish_within(patience, || {
            let problem = format!(
                "it has not ended after {patience:.0?}, and cannot be stopped; the device and the memory that it \
                 writes stay busy until it ends or the process does. If it is only slow, raise the tuner's `time_limit`"
            );
            Error::argument(culprit, problem)
        })
    }
}
