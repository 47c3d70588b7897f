//! `inclusive_scan` and `exclusive_scan`.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch};

use super::chain::{Chain, Facts};
use crate::algorithms::kernels::constant::with_constant;
use crate::algorithms::kernels::pieces::{elements, places};
use crate::algorithms::kernels::scan::scan;
use crate::algorithms::runner::Runner;
use crate::algorithms::storable::{Storable, on_stored};

type Stored<C> = <<C as Chain>::Item as Storable>::Stored;

pub struct Scanned<'f, C: Chain<Item: Storable>, F> {
    chain: C,
    /// The first total of an exclusive scan, and `None` for an inclusive one.
    first: Option<Stored<C>>,
    op: DeviceFn<'f, F>,
    /// The results, once something has needed them by number.
    totals: Option<Scratch<Stored<C>>>,
}

impl<'f, C: Chain<Item: Storable>, F> Scanned<'f, C, F> {
    pub fn new(chain: C, first: Option<Stored<C>>, op: DeviceFn<'f, F>) -> Self {
        Self { chain, first, op, totals: None }
    }
}

impl<C, T, F> Scanned<'_, C, F>
where
    C: Chain<Item = T>,
    T: Storable,
    F: Fn(T, T) -> T,
{
    fn run(&mut self, runner: &Runner, store: DeviceFn<'_, impl FnMut(usize, T::Stored)>) -> Result<()> {
        self.chain.facts().require_repeatable("a scan")?;
        let (len, load) = self.chain.numbered(runner)?;
        let load = device_fn!(move |index: usize| T::pack((load)(index)));
        let op = on_stored(self.op.by_ref());
        match self.first {
            Some(first) => with_constant!(runner, first, T::Stored, |first| {
                scan(runner, len, load, device_fn!(move || Some((first)())), &op, store)
            }),
            None => scan(runner, len, load, device_fn!(|| None::<T::Stored>), &op, store),
        }
    }
}

impl<C, T, F> Chain for Scanned<'_, C, F>
where
    C: Chain<Item = T>,
    T: Storable,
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
