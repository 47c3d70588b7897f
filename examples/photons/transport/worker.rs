//! One device's part of a simulation.

use std::ops::Range;
use std::time::{Duration, Instant};

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::budget::Allowance;
use super::kernel::{Beam, RUN, Transport};
use super::map::Map;
use super::phase::Phase;
use super::photon::Layer;
use super::tally::{MAP_SIDE, Tally, map_copies};
use super::totals::Totals;
use super::{Experiment, Findings};

/// Long enough to hide a launch's ragged end, and short enough for a progress bar and a desktop's watchdog.
const LAUNCH_TIME: Duration = Duration::from_millis(100);
/// The device's sums hold four times this many photons.
const MOST_RUNS: u64 = (1 << 32) / RUN;
/// Groups share this many tallies, so that they seldom wait for one.
const TALLIES: usize = 256;

pub struct Worker<'a, R: Real, P: Phase<R>> {
    experiment: &'a Experiment,
    variant: Transport<R, P>,
    queue: Queue,
    layers: Buffer<Layer<R, P>>,
    tallies: Buffer<Tally>,
    cells: Option<Buffer<u64>>,
    findings: Findings,
}

impl<'a, R: Real, P: Phase<R>> Worker<'a, R, P> {
    /// Uploads the layers, and gets the kernel ready.
    pub fn new(
        device: &Device,
        experiment: &'a Experiment,
        variant: Transport<R, P>,
        layers: &[Layer<R, P>],
    ) -> Result<Self> {
        let queue = device.queue()?;
        let cells = MAP_SIDE * MAP_SIDE * map_copies(device.info());
        let mut worker = Self {
            experiment,
            layers: queue.upload(layers)?,
            tallies: queue.zeros(TALLIES)?,
            cells: variant.map.then(|| queue.zeros(cells)).transpose()?,
            findings: Findings { totals: Totals::default(), map: experiment.map_extent.map(Map::empty) },
            variant,
            queue,
        };
        // The first launch compiles, or loads from the cache. An empty one keeps that out of the timing.
        worker.launch(0..0)?;
        Ok(worker)
    }

    /// Simulates batch after batch until the allowance is spent, sizing them to suit this device and stack.
    pub fn work(mut self, allowance: &Allowance, progress: impl Fn(f64)) -> Result<Findings> {
        let fewest_runs = u64::from(self.queue.device().info().compute_units * self.variant.group);
        let (mut runs, items) = (fewest_runs, self.variant.grid(self.queue.device().info()) as u64);
        while let Some(photons) = allowance.claim(runs) {
            let start = Instant::now();
            self.launch(photons)?;
            progress(allowance.spent());
            let growth = LAUNCH_TIME.div_duration_f64(start.elapsed()).min(16.0);
            runs = ((runs as f64 * growth) as u64).min(MOST_RUNS).max(fewest_runs);
            // Items with equally many runs finish together.
            runs -= runs % if runs > items { items } else { fewest_runs };
        }
        Ok(self.findings)
    }

    fn launch(&mut self, numbers: Range<u64>) -> Result<()> {
        let Experiment { stack, seed, map_extent, .. } = self.experiment;
        let (queue, photons) = (&self.queue, numbers.end - numbers.start);
        let beam = Beam {
            seed: *seed,
            first_run: numbers.start / RUN,
            photons,
            weight: R::from_f64(1.0 - stack.specular()),
        };
        let cells_per_cm = map_extent.map_or(R::ZERO, |extent| R::from_f64(MAP_SIDE as f64 / extent));
        let grid = self.variant.grid(self.queue.device().info());
        self.variant.walk(
            queue,
            grid,
            &self.layers,
            beam,
            &mut self.tallies,
            self.cells.as_deref_mut(),
            cells_per_cm,
        )?;

        self.findings.totals.add(&queue.download(&self.tallies)?, photons, stack.specular());
        queue.fill(&mut self.tallies, Tally::default())?;
        if let (Some(map), Some(cells)) = (&mut self.findings.map, &mut self.cells) {
            map.add(&queue.download(cells)?);
            queue.fill(cells, 0)?;
        }
        Ok(())
    }
}
