//! What is tried, and for how long.

use std::time::Duration;

use cl_runtime::prelude::*;

use crate::support::*;

#[test]
fn the_variant_with_far_less_work_wins() {
    let (_folder, path) = results_file();
    // Each launch that the tuner waits for is slow on a simulator.
    let many = if device().info().vendor == Vendor::Oclgrind { 30 } else { 300 };
    let tuning = tuner(&path, LEN).run(&mut ramp(&device(), LEN), |grow, queue, len, values| {
        grow.clone().with_idle(if grow.idle == 4 { 0 } else { many }).launch(queue, len, values)
    });
    let tuning = tuning.unwrap();
    assert_eq!(tuning.winner.idle, 4, "{tuning}");
    assert_eq!(tuning.trials.iter().map(|trial| trial.variant.idle).collect::<Vec<_>>(), [3, 0, 1, 2, 4, 5]);
}

#[test]
fn a_budget_counts_earlier_runs_and_a_larger_one_goes_on() {
    let (_folder, path) = results_file();
    let counts = |tuner| {
        let (tuning, added) = run_watched(tuner);
        (tuning.trials.len(), added.len())
    };
    assert_eq!(counts(tuner(&path, LEN).time_limit(Duration::ZERO)), (1, 1));
    assert_eq!(counts(tuner(&path, LEN).time_limit(Duration::ZERO)), (1, 0));
    assert_eq!(counts(tuner(&path, LEN).max_trials(3)), (3, 2));
    assert_eq!(counts(tuner(&path, LEN).max_trials(2)), (3, 0));
    assert_eq!(counts(tuner(&path, LEN).max_trials(99)), (6, 3));
    assert_eq!(counts(tuner(&path, LEN).time_limit(Duration::MAX)), (6, 0));
}

#[test]
fn progress_comes_after_each_trial_with_the_best_so_far() {
    let ((_folder, path), mut fractions) = (results_file(), Vec::new());
    run(tuner(&path, LEN).max_trials(4).on_progress(|progress| {
        assert_eq!(
            progress.best.unwrap().time(),
            progress.trials.iter().filter_map(|trial| trial.time()).min()
        );
        fractions.push(progress.fraction);
    }))
    .unwrap();
    assert_eq!(fractions, [0.25, 0.5, 0.75, 1.0]);
}

kernel_variant! {
    /// Ten to the fifteenth combinations.
    #[require(a % 2 == 0, b <= c)]
    struct Vast {
        #[cl(host)] #[values(0..1000)] a: u32 = 0,
        #[cl(host)] #[values(0..1000)] b: u32 = 0,
        #[cl(host)] #[values(0..1000)] c: u32 = 0,
        #[cl(host)] #[values(0..1000)] d: u32 = 0,
        #[cl(host)] #[values(0..1000)] e: u32 = 0,
    }

    unsafe extern "OpenCL" {}
}

#[test]
fn a_vast_space_is_sampled_under_its_requirements_as_the_seed_decides() {
    let tried = |seed| {
        let (device, (_folder, path)) = (device(), results_file());
        let tuner = Tuner::new(&device, Vast::default(), LEN).file(&path).max_trials(4).seed(seed);
        let launch = |_: &Vast, queue: &Queue, len, values: &mut Buffer<u32>| {
            Grow::default().launch(queue, len, values)
        };
        let trials = tuner.run(&mut ramp(&device, LEN), launch).unwrap().trials;
        assert!(
            trials.iter().all(|trial| trial.time().is_some() && trial.variant.b <= trial.variant.c),
            "{trials:?}"
        );
        trials.into_iter().map(|trial| trial.variant).collect::<Vec<_>>()
    };
    let first = tried(1);
    assert_eq!((first.len(), &first), (4, &tried(1)));
    assert_ne!(first, tried(2));
}

kernel_variant! {
    struct Table {
        table: Space = Space::Auto,
    }

    unsafe extern "OpenCL" {
        safe fn first(#[space(table)] from: &[u32], to: &mut [u32]) {
            "if (get_global_id(0) == 0 && from_len > 1 && to_len > 0) to[0] = from[1];"
        }
    }
}

#[test]
fn candidates_are_built_once_and_stay_out_of_the_disk_cache() {
    let (device, cache) = (device().separate(), tempfile::tempdir().unwrap());
    device.configure_cache(|config| config.directory = Some(cache.path().into()));
    let (from, mut to) = (ramp(&device, 2), ramp(&device, 1));
    let tuner = || Tuner::new(&device, Table::default(), ());
    let tuning = tuner().run(&mut to, |table, queue, (), to| table.first(queue, 1, &from, to)).unwrap();
    let tried: Vec<_> = tuning.trials.iter().map(|trial| trial.variant.table).collect();
    assert_eq!(tried, [Space::Auto, Space::Global, Space::Constant]);

    device.flush_cache();
    assert_eq!((device.cache_stats().compiles, file_names(&cache.path().join("programs"))), (2, vec![]));
    assert_eq!(file_names(&cache.path().join("tuning")).len(), 1);
    assert_eq!(tuner().lookup().unwrap(), tuning.winner);
}
