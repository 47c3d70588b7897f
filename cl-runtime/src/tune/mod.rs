//! Finds the fastest variant that gives the right answer, and remembers it. Start at [`Tuner`].

// As in the crate, each module imports only from those above it.
pub(crate) mod size;

mod outputs;

mod search;

mod report;

mod plot;

mod lock;

pub(crate) mod file;

pub(crate) mod store;

mod candidates;

mod journal;

mod stopwatch;

mod tuner;

mod lookup;

mod session;

mod run;

pub use outputs::Outputs;
pub use report::{Outcome, Progress, Trial, Tuning};
pub use search::{Search, Strategy};
pub use size::ProblemSize;
pub use tuner::Tuner;
