//! Monte Carlo transport of light through plane layers, by the method of MCML.
//!
//! Start at `kernel.rs`, which is the device's side, and `worker.rs`, which launches it.

pub mod budget;
pub mod kernel;
pub mod map;
pub mod phase;
pub mod photon;
pub mod profile;
pub mod published;
mod random;
pub mod report;
pub mod stack;
pub mod tally;
pub mod totals;
mod worker;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;

use budget::{Allowance, Budget};
use kernel::Transport;
use map::Map;
use phase::{HenyeyGreenstein, Isotropic, Phase, Tabulated};
use profile::Profile;
use stack::{Layer, Stack};
use totals::Totals;
use worker::Worker;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Precision {
    F32,
    F64,
}

/// Which phase function the layers have.
#[derive(Clone, Debug)]
pub enum Scattering {
    HenyeyGreenstein,
    Isotropic,
    /// A table of this profile, or without one, of the Henyey-Greenstein law for each layer.
    Table(Option<Profile>),
}

/// What to simulate, and with which variant of the kernel.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub stack: Stack,
    pub scattering: Scattering,
    pub precision: Precision,
    /// Options of [`Transport`], such as `table=global,group=128`.
    pub options: String,
    /// The depth and radius in cm of the absorption map, if one is wanted.
    pub map_extent: Option<f64>,
    pub seed: u64,
}

/// What some photons showed.
#[derive(Clone, Debug)]
pub struct Findings {
    pub totals: Totals,
    pub map: Option<Map>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub findings: Findings,
    /// How many photons each device simulated.
    pub shares: Vec<u64>,
    /// Without the time to compile.
    pub elapsed: Duration,
}

/// Called from every device's thread with the share of the work that is done.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

impl Experiment {
    pub fn new(stack: Stack) -> Self {
        Self {
            stack,
            scattering: Scattering::HenyeyGreenstein,
            precision: Precision::F32,
            options: String::new(),
            map_extent: None,
            seed: 0,
        }
    }

    /// Spends the budget on all of `devices` at once. Faster ones do more.
    pub fn run(&self, devices: &[Device], budget: Budget, progress: Progress) -> Result<Outcome> {
        // Choices made at run time become type arguments here and in `run_in`. Only the chosen kernel is
        // built.
        match self.precision {
            Precision::F32 => self.run_in::<f32>(devices, budget, progress),
            Precision::F64 => self.run_in::<f64>(devices, budget, progress),
        }
    }

    fn run_in<R: Real>(&self, devices: &[Device], budget: Budget, progress: Progress) -> Result<Outcome> {
        match &self.scattering {
            Scattering::HenyeyGreenstein => {
                let phase = |layer: &Layer| HenyeyGreenstein::<R>::new(layer.anisotropy);
                self.run_with(&self.stack.table::<R, _>(phase), devices, budget, progress)
            }
            Scattering::Isotropic => {
                let is_even = self.stack.layers().iter().all(|layer| layer.anisotropy == 0.0);
                ensure!(is_even, "isotropic scattering needs g = 0 in every layer");
                self.run_with(
                    &self.stack.table::<R, _>(|_| Isotropic::<R>::default()),
                    devices,
                    budget,
                    progress,
                )
            }
            Scattering::Table(profile) => {
                let phase = |layer: &Layer| match profile {
                    Some(profile) => Tabulated::<R>::new(profile),
                    None => Tabulated::new(&Profile::henyey_greenstein(layer.anisotropy)),
                };
                self.run_with(&self.stack.table::<R, _>(phase), devices, budget, progress)
            }
        }
    }

    fn run_with<R: Real, P: Phase<R>>(
        &self,
        layers: &[photon::Layer<R, P>],
        devices: &[Device],
        budget: Budget,
        progress: Progress,
    ) -> Result<Outcome> {
        let variant: Transport<R, P> = self.options.parse()?;
        ensure!(
            !variant.map || self.map_extent.is_some(),
            "the option `map` needs a file to draw the map in"
        );
        let variant = variant.with_map(self.map_extent.is_some());
        let workers = on_threads(devices, |device| {
            Worker::new(device, self, variant.clone(), layers).with_context(|| format!("on {device}"))
        })?;
        // Storing a new program can hold up launches on PoCL, so let that finish before the clock starts.
        devices.iter().for_each(Device::flush_cache);

        let allowance = Allowance::start(budget);
        let parts = on_threads(workers, |worker| {
            Ok(worker.work(&allowance, progress).inspect_err(|_| allowance.cancel())?)
        })?;
        let elapsed = allowance.elapsed();
        let shares = parts.iter().map(|part| part.totals.photons()).collect();
        let findings = parts.into_iter().reduce(Findings::merge).context("there is no device to run on")?;
        Ok(Outcome { findings, shares, elapsed })
    }
}

impl Findings {
    fn merge(mut self, other: Self) -> Self {
        self.totals.merge(&other.totals);
        self.map.iter_mut().zip(&other.map).for_each(|(map, other)| map.merge(other));
        self
    }
}

fn on_threads<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| job(item))).collect();
        threads.into_iter().map(|thread| thread.join().expect("no worker panics")).collect()
    })
}
