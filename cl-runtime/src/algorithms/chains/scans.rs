//! `inclusive_scan` and `exclusive_scan`.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch};

use super::chain::{Chain, Facts};
use crate::algorithms::kernels::pieces::{elements, places};
use crate::algorithms::kernels::scan::scan;
use crate::algorithms::runner::Runner;
use crate::algorithms::storable::{Storable, on_stored};

type Stored<C> = <<C as Chain>::Item as Storable>::Stored;

pub struct Scanned<'f, C: Chain<Item: Storable>, G, F> {
    chain: C,
    /// Gives the first total of an exclusive scan, and `None` for an inclusive one.
    first: DeviceFn<'f, G>,
    op: DeviceFn<'f, F>,
    /// The results, once something has needed them by number.
    totals: Option<Scratch<Stored<C>>>,
}

impl<'f, C: Chain<Item: Storable>, G, F> Scanned<'f, C, G, F> {
    pub fn new(chain: C, first: DeviceFn<'f, G>, op: DeviceFn<'f, F>) -> Self {
        Self { chain, first, op, totals: None }
    }
}

impl<C, T, G, F> Scanned<'_, C, G, F>
where
    C: Chain<Item = T>,
    T: Storable,
    G: Fn() -> Option<T::Stored>,
    F: Fn(T, T) -> T,
{
    fn run(&mut self, runner: &Runner, store: DeviceFn<'_, impl FnMut(usize, T::Stored)>) -> Result<()> {
        self.chain.facts().require_repeatable("a scan")?;
        let (len, load) = self.chain.numbered(runner)?;
        let load = device_fn!(move |index: usize| T::pack((load)(index)));
        scan(runner, len, load, self.first.by_ref(), &on_stored(self.op.by_ref()), store)
    }
}

impl<C, T, G, F> Chain for Scanned<'_, C, G, F>
where
    C: Chain<Item = T>,
    T: Storable,
    G: Fn() -> Option<T::Stored>,
    F: Fn(T, T) -> T,
{
    type Item = T;

    fn facts(&self) -> Facts<'_> {
        Facts::of_source(self.chain.facts().queue)
    }

    fn length(&mut self, runner: &Runner) -> Result<usize> {
        self.chain.length(runner)
    }

    fn numbered(&mut self, runner: &Runner) -> Result<(usize, DeviceFn<'_, impl FnMut(usize) -> T>)> {
        let totals = match self.totals.take() {
            Some(totals) => totals,
            None => {
                let mut totals = runner.queue.scratch(self.length(runner)?)?;
                self.run(runner, places(&mut totals)).map(|()| totals)?
            }
        };
        let totals = &*self.totals.insert(totals);
        let load = elements(totals);
        Ok((totals.len(), device_fn!(move |index: usize| T::unpack((load)(index)))))
    }

    fn send(&mut self, runner: &Runner, store: DeviceFn<'_, impl FnMut(usize, T)>) -> Result<()> {
        self.run(runner, device_fn!(move |index: usize, total: T::Stored| (store)(index, T::unpack(total))))
    }
}
