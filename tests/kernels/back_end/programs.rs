//! Rust kernels go through the same cache, bundles, matrix check and tuner as those in C.

#[path = "../../support/allocations.rs"]
mod allocations;

use cl_runtime::prelude::*;
use cl_runtime::tune::Outcome;
use cl_runtime::{Bundle, Matrix, Result};

use self::allocations::ALLOCATIONS;
use super::faults::fault_of;
use crate::support::{cached_in, device, fails_with, has, queue};

kernel_variant! {
    struct Lookup {
        #[values(1, 2, 1 << 20)]
        group: usize = 1,
        /// Anything but 0 reads past the end.
        #[values(0, 1)]
        max: usize = 0,
    }

    unsafe extern "OpenCL" {
        safe fn in_c(out: &mut [u32]) {
            "if (out_len > 0) out[0] = GROUP;"
        }
    }
}

#[device]
impl Lookup {
    #[kernel]
    #[work_group(self.group)]
    fn lookup(&self, indices: &[u32], out: &mut [u32]) {
        let i = global_id(0);
        out[i] = indices[indices[i] as usize + self.max].max(1);
    }
}

impl Lookup {
    fn run(&self, queue: &Queue, indices: &[u32]) -> Result<Vec<u32>> {
        let (table, mut out) = (queue.upload(indices)?, queue.zeros(indices.len())?);
        self.lookup(queue, indices.len(), &table, &mut out)?;
        queue.download(&out)
    }
}

/// Runs the default variant well and badly. Returns the compiles, disk hits and bundle hits.
fn use_on(device: &Device) -> Result<[u64; 3]> {
    let (queue, variant) = (device.queue()?, Lookup::default());
    assert_eq!(variant.run(&queue, &[2, 3, 1, 0])?, [1, 1, 3, 2]);
    let fault = fault_of(variant.run(&queue, &[0, 5]));
    assert_eq!((&*fault.program, fault.index), ("Lookup(group=1,max=0)", Some(5)));
    let mut out = queue.zeros(1)?;
    variant.in_c(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [1]);
    device.flush_cache();
    let stats = device.cache_stats();
    Ok([stats.compiles, stats.disk_hits, stats.bundle_hits])
}

#[test]
fn a_stored_binary_runs_and_faults_as_a_new_one_does() -> Result<()> {
    if !has("driver") {
        return Ok(());
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(use_on(&cached_in(folder.path()))?, [1, 0, 0]);
    assert_eq!(use_on(&cached_in(folder.path()))?, [0, 1, 0]);
    let (mut bundle, fresh) = (Bundle::new(), device().separate());
    bundle.add(device(), &Lookup::default())?;
    // SAFETY: this process has just made the bundle.
    unsafe { fresh.load_bundle(&bundle) };
    assert_eq!(use_on(&fresh)?, [0, 0, 1]);
    Ok(())
}

#[test]
fn the_matrix_builds_every_variant_and_finds_those_that_fault() -> Result<()> {
    let report = Lookup::check_all(device())?;
    assert_eq!((report.passed.len(), report.skipped.len()), (4, 2));
    let run = |variant: &Lookup| variant.run(&queue(), &[1, 0]);
    let compared = Matrix::of(device(), Lookup::all()).compare(&Lookup::default(), 0.0, run);
    fails_with(compared, &["2 of 4", "[group=2,max=1]", "index out of bounds"]);
    Ok(())
}

#[test]
fn the_tuner_passes_over_variants_that_fault() -> Result<()> {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let (indices, mut out) = (queue.upload(&[1u32, 0])?, queue.zeros::<u32>(2)?);
    let tuner = Tuner::new(device(), Lookup::default(), 2).file(folder.path().join("tuned.json"));
    let tuning =
        tuner.run(&mut out, |variant, queue, size, out| variant.lookup(queue, size, &indices, out))?;
    assert_eq!(tuning.winner.max, 0);
    let faulted = tuning.trials.iter().filter(
        |trial| matches!(&trial.outcome, Outcome::Failed(problem) if problem.contains("index out of bounds")),
    );
    assert_eq!(faulted.map(|trial| trial.variant.max).collect::<Vec<_>>(), [1, 1]);
    Ok(())
}

#[test]
fn a_warm_launch_allocates_nothing() -> Result<()> {
    if !has("driver") {
        return Ok(());
    }
    let queue = device().separate().queue()?;
    let (indices, mut out) = (queue.upload(&[1, 0])?, queue.zeros(2)?);
    let mut allocations = |launches| -> Result<u64> {
        let before = ALLOCATIONS.get();
        (0..launches).try_for_each(|_| Lookup::default().lookup(&queue, 2, &indices, &mut out))?;
        let count = ALLOCATIONS.get() - before;
        queue.finish().map(|()| count)
    };
    assert_ne!(allocations(1)?, 0);
    assert_eq!(allocations(100)?, 0);

    if device().info().vendor == Vendor::Oclgrind {
        crate::support::skip("the simulator gets a sub-buffer for each view");
        return Ok(());
    }
    // Nor does one whose new length has to be tested against the proof.
    let (mut longer, before) = (queue.zeros(100)?, ALLOCATIONS.get());
    for len in 2..100 {
        Lookup::default().lookup(&queue, 2, &indices, &mut longer.slice_mut(..len)?)?;
    }
    assert_eq!(ALLOCATIONS.get(), before);
    Ok(())
}

#[derive(ClParams)]
struct Layers<'a> {
    from: NdSlice<'a, u32, 2>,
    to: NdSliceMut<'a, u32, 2>,
    unused: &'a [u32],
    gain: u32,
}

#[kernel]
fn amplify(first: &mut Layers, second: &Layers, third: &Layers, fourth: &Layers) {
    if let Some(index) = first.to.own_index() {
        first.to[index] = first.gain * second.from[index] + third.to[index] + fourth.from[index];
    }
}

#[test]
fn a_warm_launch_with_structs_of_buffers_allocates_nothing() -> Result<()> {
    if !has("driver") {
        return Ok(());
    }
    let queue = queue();
    let (from, mut to) = (NdSlice::new(&[1, 2], [1, 2]), [0; 2]);
    let layers = Layers { from, to: NdSliceMut::new(&mut to, [1, 2]), unused: &[], gain: 3 };
    let (mut first, other) =
        (LayersBuffers::upload(&queue, &layers)?, LayersBuffers::upload(&queue, &layers)?);
    let mut launch = || amplify(&queue, first.to.grid(), &mut first, &other, &other, &other);
    launch().and_then(|()| queue.finish())?;
    let before = ALLOCATIONS.get();
    (0..100).try_for_each(|_| launch())?;
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(queue.download(first.to.flat())?, [4, 8]);
    Ok(())
}
