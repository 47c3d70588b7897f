use cl_runtime::prelude::*;
use clap::Parser;

use crate::options::Gemm;
use crate::problem::{self, Problem};
use crate::{Args, parse_size};

/// One of each path through the kernel: staged, double-buffered and direct, with narrow and wide vectors.
const PATHS: [&str; 5] = [
    "tile_m=16,tile_n=16,tile_k=8,item_m=4,item_n=4,width=4,double_buffer=true",
    "tile_m=16,tile_n=32,tile_k=8,item_m=2,item_n=8,width=8",
    "tile_m=12,tile_n=8,tile_k=2,item_m=3,item_n=2,width=1,double_buffer=true",
    "tile_m=16,tile_n=16,item_m=2,item_n=4,width=2,stage=false",
    "tile_m=16,tile_n=32,item_m=4,item_n=16,width=16,stage=false",
];

/// A single element, ragged edges, whole aligned tiles beside ragged ones, and an empty sum.
const SIZES: [[usize; 3]; 4] = [[1, 1, 1], [19, 37, 11], [21, 48, 24], [3, 5, 0]];

fn check<R: Real>(device: &Device, options: &str) {
    let gemm: Gemm<R> = options.parse().unwrap();
    for size in SIZES {
        let mut problem = Problem::new(device, size).unwrap();
        problem.check(&gemm).unwrap();
        let Problem { queue, a, b, c, .. } = &mut problem;
        let remaining = queue.remaining_checks(|| gemm.multiply(queue, size, a, b, c)).unwrap();
        assert!(remaining.iter().all(|check| check.may_race_on.is_none()), "{gemm}, {size:?}: {remaining:?}");
    }
}

#[test]
fn every_path_agrees_with_the_host_at_odd_sizes_and_is_proved_free_of_races() {
    let device = Device::best().unwrap();
    PATHS.iter().for_each(|options| check::<f32>(&device, options));
    if device.info().fp64 {
        check::<f64>(&device, PATHS[0]);
    }
}

#[test]
fn it_tunes_itself_and_finds_the_winner_again() {
    let (device, folder, size) = (Device::best().unwrap(), tempfile::tempdir().unwrap(), [24, 32, 16]);
    let is_quick_to_build = |gemm: &Gemm<f32>| !gemm.stage && gemm.item_m * gemm.item_n <= 16;
    let tuner =
        || problem::tuner(&device, size).file(folder.path().join("gemm.json")).filter(is_quick_to_build);
    let tuning = Problem::new(&device, size).unwrap().tune(tuner().max_trials(2)).unwrap();
    assert_eq!(tuning.trials.iter().filter_map(|trial| trial.time()).count(), 2, "{tuning:#}");
    assert_eq!(tuner().lookup().unwrap(), tuning.winner);
}

#[test]
fn options_that_make_no_grid_are_an_error() {
    let mut problem = Problem::<f32>::new(&Device::best().unwrap(), [4; 3]).unwrap();
    for options in
        ["tile_m=0", "item_n=0", "width=0", "width=3", "tile_k=0", "stage=false,double_buffer=true"]
    {
        let error = problem.check(&options.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains("#[require("), "{options}: {error}");
    }
}

#[test]
fn flags_are_checked() {
    assert_eq!((parse_size("7").unwrap(), parse_size("1x2x3").unwrap()), ([7; 3], [1, 2, 3]));
    for flag in ["--size=0", "--size=1x2", "--size=3000000000", "--seconds=-1", "--seconds=nan", "--trials=0"]
    {
        let kind = Args::try_parse_from(["gemm", flag]).err().map(|error| error.kind());
        assert_eq!(kind, Some(clap::error::ErrorKind::ValueValidation), "{flag}");
    }
}
