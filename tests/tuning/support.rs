//! A family whose variants share one program, so that a search costs one build.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use cl_runtime::tune::{Outcome, Tuning};
use tempfile::TempDir;

pub const LEN: usize = 96;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Fault {
    None,
    /// It changes nothing.
    Lazy,
    /// It misses the elements after the last whole block of 32.
    Tail,
}

kernel_variant! {
    /// Doubles each value in place and adds `step`.
    pub struct Grow {
        #[cl(host)]
        #[values(0..6)]
        pub idle: u32 = 3,
        #[cl(host)]
        pub fault: Fault = Fault::None,
        #[cl(host)]
        pub step: u32 = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(1)]
        pub safe fn grow(count: u32, add: u32, values: &mut [u32]) {
            "if (get_global_id(0) == 0) for (uint i = 0; i < count && i < values_len; \
             i++) values[i] = 2 * values[i] + add;"
        }
    }
}

impl Grow {
    /// Idle launches make a variant slower. The faulty ones make none.
    pub fn launch(&self, queue: &Queue, len: usize, values: &mut Buffer<u32>) -> Result<()> {
        let (count, idle) = match self.fault {
            Fault::None => (len, self.idle),
            Fault::Lazy => (0, 0),
            Fault::Tail => (len / 32 * 32, 0),
        };
        (0..idle).try_for_each(|_| self.grow(queue, 1, 0, 0, values))?;
        self.grow(queue, 1, count as u32, self.step, values)
    }
}

pub fn device() -> Device {
    LazyLock::force(&crate::shared::DRIVER_LIST);
    Device::best().unwrap()
}

/// 0, 1, 2 and so on.
pub fn ramp(device: &Device, len: usize) -> Buffer<u32> {
    device.queue().unwrap().upload(&(0..len as u32).collect::<Vec<_>>()).unwrap()
}

/// A folder, and the path of a file of results in it.
pub fn results_file() -> (TempDir, PathBuf) {
    let folder = tempfile::Builder::new().prefix("my résults ").tempdir().unwrap();
    let path = folder.path().join("tuned.json");
    (folder, path)
}

/// A tuner over the six right variants.
pub fn tuner<'a>(path: &Path, len: usize) -> Tuner<'a, Grow, usize> {
    Tuner::new(&device(), Grow::default(), len).fix("fault").file(path)
}

pub fn run(tuner: Tuner<'_, Grow, usize>) -> Result<Tuning<Grow>> {
    tuner.run(&mut ramp(&device(), LEN), Grow::launch)
}

/// Runs a tuner, and also gives the trials that this run added.
pub fn run_watched(tuner: Tuner<'_, Grow, usize>) -> (Tuning<Grow>, Vec<Grow>) {
    let (sender, added) = std::sync::mpsc::channel();
    let tuner = tuner
        .on_progress(move |progress| sender.send(progress.trials.last().unwrap().variant.clone()).unwrap());
    (run(tuner).unwrap(), added.try_iter().collect())
}

/// Stores `idle` as the winner for a size.
pub fn plant(tuner: Tuner<'_, Grow, usize>, idle: u32) -> Grow {
    run(tuner.filter(move |grow| grow.idle == idle)).unwrap().winner
}

/// Why a variant has no time.
pub fn problem<V: Variant>(tuning: &Tuning<V>, variant: &V) -> String {
    match &tuning.trials.iter().find(|trial| trial.variant == *variant).unwrap().outcome {
        Outcome::Wrong(problem) => format!("wrong: {problem}"),
        Outcome::Failed(problem) => format!("failed: {problem}"),
        other => panic!("{variant} is {other:?}"),
    }
}

pub fn file_names(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    names.collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in: {text}");
}
