//! What every contestant does: launch `y[i] += a * x[i] + 1` on one group of work-items, many times, and
//! wait.

use anyhow::{Result, ensure};

/// The grid, which is also the work-group.
pub const ITEMS: usize = 64;
pub const LAUNCHES: usize = 2000;

/// The arguments of one launch. Each set has its own buffers of `len` elements: one full of `x`, and an
/// output.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub a: f32,
    pub x: f32,
    pub len: usize,
}

/// The two differ in every argument. The numbers are small, so that the sums stay exact in `f32`.
pub const ARGUMENTS: [Arguments; 2] =
    [Arguments { a: 1.0, x: 2.0, len: ITEMS }, Arguments { a: 3.0, x: 1.0, len: ITEMS - 1 }];

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// Every launch has the first set of arguments, so nobody needs to set them again.
    Unchanged,
    /// The sets alternate, so everybody sets every argument at every launch.
    Changing,
}

impl Case {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Changing => "changing",
        }
    }

    /// The index in [`ARGUMENTS`] for this launch of a run.
    pub fn set_for(self, launch: usize) -> usize {
        if self == Self::Changing { launch % 2 } else { 0 }
    }

    /// Whether code written by hand has to set the arguments before this launch.
    pub fn needs_arguments(self, launch: usize) -> bool {
        self == Self::Changing || launch == 0
    }
}

pub trait Contestant {
    /// Makes [`LAUNCHES`] launches, and waits for them.
    fn run(&mut self, case: Case) -> Result<()>;

    /// The `y` of one set of arguments.
    fn output(&self, set: usize) -> Result<Vec<f32>>;
}

/// Fails unless every launch of `runs` runs of each case took place, with its own arguments.
pub fn check(contestant: &dyn Contestant, cases: &[Case], runs: usize) -> Result<()> {
    for (set, Arguments { a, x, len }) in ARGUMENTS.into_iter().enumerate() {
        let sets_used = cases.iter().flat_map(|case| (0..LAUNCHES).map(|launch| case.set_for(launch)));
        let launches = runs * sets_used.filter(|used| *used == set).count();
        ensure!(contestant.output(set)? == vec![launches as f32 * (a * x + 1.0); len], "launches were lost");
    }
    Ok(())
}
