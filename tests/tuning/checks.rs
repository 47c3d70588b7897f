//! Right before fast: references, restored buffers, and variants that fail.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result, Tolerance};

use crate::support::*;

#[test]
fn a_kernel_that_works_in_place_gets_the_same_input_every_time() {
    let (device, (_folder, path)) = (device(), results_file());
    let (mut values, original, mut calls) = (ramp(&device, LEN), Vec::from_iter(0..LEN as u32), 0);
    let tuning = tuner(&path, LEN).run(&mut values, |grow, queue, len, values| {
        calls += 1;
        assert_eq!(queue.download(values)?, original);
        grow.launch(queue, len, values)
    });
    assert!(tuning.unwrap().trials.iter().all(|trial| trial.time().is_some()));
    assert!(calls >= 2 * 6, "each variant is warmed up, then timed");
    assert_eq!(device.queue().unwrap().download(&values).unwrap(), original);
}

#[test]
fn a_fast_wrong_variant_never_wins() {
    let (_folder, path) = results_file();
    let start = Grow::default().with_idle(100);
    let tuning = run(Tuner::new(&device(), start.clone(), LEN).fix("idle").file(&path)).unwrap();
    assert_eq!(tuning.winner, start);
    assert_has(problem(&tuning, &start.clone().with_fault(Fault::Lazy)), &["wrong: ", "[0] is 0, not 1"]);
    assert_has(
        problem(&tuning, &start.with_fault(Fault::Tail)),
        &["wrong: ", "second size, 61", "[32] is 32, not 65"],
    );
}

#[test]
fn the_second_size_can_be_chosen() {
    let (_folder, path) = results_file();
    let mut sizes = std::collections::BTreeSet::new();
    let tuner = tuner(&path, LEN).second_size(64).max_trials(2);
    let tuning = tuner.run(&mut ramp(&device(), LEN), |grow, queue, len, values| {
        sizes.insert(len);
        grow.launch(queue, len, values)
    });
    assert_eq!((tuning.unwrap().trials.len(), Vec::from_iter(sizes)), (2, vec![64, LEN]));
}

#[test]
fn a_variant_that_goes_wrong_later_loses_its_place() {
    let (_folder, path) = results_file();
    let (start, is_late) = (Grow::default().with_idle(100), std::cell::Cell::new(false));
    let tuning = Tuner::new(&device(), start.clone(), LEN)
        .fix("fault")
        .file(&path)
        .on_progress(|progress| is_late.set(progress.fraction == 1.0 && progress.trials.len() == 7))
        .run(&mut ramp(&device(), LEN), |grow, queue, len, values| match is_late.get() && *grow != start {
            true => grow.clone().with_fault(Fault::Lazy).launch(queue, len, values),
            false => grow.launch(queue, len, values),
        })
        .unwrap();
    assert_eq!(tuning.winner, start);
    assert_has(problem(&tuning, &start.with_idle(0)), &["wrong: "]);
}

/// What `Grow` should make of a ramp, computed on the host.
fn host_reference(queue: &Queue, len: usize, values: &mut Buffer<u32>) -> Result<()> {
    queue.write(&mut *values.slice_mut(..len)?, &Vec::from_iter((0..len as u32).map(|value| 2 * value + 1)))
}

#[test]
fn the_hosts_answer_outranks_a_wrong_starting_variant() {
    let (device, (_folder, path)) = (device(), results_file());
    let start = Grow::default().with_fault(Fault::Tail).with_idle(100);
    let tuner = Tuner::new(&device, start.clone(), LEN).fix("idle").file(&path);
    let tuning = tuner.run_against(&mut ramp(&device, LEN), host_reference, Grow::launch).unwrap();
    assert_eq!(tuning.winner.fault, Fault::None);
    assert_has(problem(&tuning, &start), &["second size"]);
}

kernel_variant! {
    struct Split {
        #[cl(host)]
        #[values(0.0, 0.001, 0.1)]
        error: f32 = 0.0,
    }

    unsafe extern "OpenCL" {
        safe fn split(offset: f32, count: &mut [u32], sum: &mut [f32]) {
            "if (get_global_id(0) == 0 && count_len > 0 && sum_len > 0) { count[0]++; sum[0] += 1 + offset; }"
        }
    }
}

#[test]
fn every_output_is_restored_and_compared_within_the_tolerance() {
    let (device, (_folder, path)) = (device(), results_file());
    let queue = device.queue().unwrap();
    let (mut count, mut sums) = (queue.upload(&[7u32]).unwrap(), queue.upload(&[5.0f32, 0.0]).unwrap());
    let mut right = |tolerance| {
        let tuner = Tuner::new(&device, Split::default(), ()).tolerance(tolerance).file(&path);
        let outputs = &mut (&mut count, sums.slice_mut(1..).unwrap());
        let tuning = tuner
            .run(outputs, |split, queue, (), (count, sum)| split.split(queue, 1, split.error, count, sum));
        let tuning = tuning.unwrap();
        assert_has(problem(&tuning, &Split { error: 0.1 }), &[".1[0] is 1.1"]);
        tuning.trials.iter().filter(|trial| trial.time().is_some()).count()
    };
    assert_eq!([right(Tolerance::relative(0.01)), right(Tolerance::EXACT)], [2, 1]);
    assert_eq!((queue.download(&count).unwrap(), queue.download(&sums).unwrap()), (vec![7], vec![5.0, 0.0]));
}

kernel_variant! {
    struct Paint {
        #[cl(host)]
        #[values(1, 0)]
        columns: usize = 1,
    }

    unsafe extern "OpenCL" {
        safe fn paint(columns: i32, canvas: &mut Image2d<Float4>) {
            "if (get_global_id(0) == 0 && columns > 0) write_imagef(canvas, (int2)(0, 0), (float4)(1));"
        }
    }
}

#[test]
fn an_image_can_be_the_output() {
    let (device, (_folder, path)) = (device(), results_file());
    let queue = device.queue().unwrap();
    let mut canvas = queue.upload_image([1, 1], &[Float4::splat(0.5)]).unwrap();
    let tuning = Tuner::new(&device, Paint::default(), ())
        .file(&path)
        .run(&mut canvas, |paint, queue, (), canvas| paint.paint(queue, 1, paint.columns as i32, canvas))
        .unwrap();
    assert_has(problem(&tuning, &Paint { columns: 0 }), &["is 0.5, not 1.0"]);
    assert_eq!(queue.download_image(&canvas).unwrap(), [Float4::splat(0.5)]);
}

kernel_variant! {
    struct Stage<R: Real> {
        /// The tile's length, in 32nds of the bytes of local memory.
        #[cl(host)]
        #[values(1, 6)]
        share: u64 = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(1)]
        safe fn stage(tile: Local<R>, out: &mut [R]) {
            "if (get_global_id(0) == 0 && tile_len > 0 && out_len > 0) { tile[tile_len - 1] = 1; \
             out[0] = tile[tile_len - 1]; }"
        }
    }
}

fn tune_tile<R: Real>(device: &Device) -> cl_runtime::tune::Tuning<Stage<R>> {
    let (mut out, (_folder, path)) = (device.queue().unwrap().zeros::<R>(1).unwrap(), results_file());
    let tile = |stage: &Stage<R>| Local::new((device.info().local_mem_size * stage.share / 32) as usize);
    let tuner = Tuner::new(device, Stage::default(), ()).file(&path);
    tuner.run(&mut out, |stage, queue, (), out| stage.stage(queue, 1, tile(stage), out)).unwrap()
}

#[test]
fn a_tile_that_fits_as_f32_but_not_as_f64_is_skipped() {
    let device = device();
    assert_eq!(tune_tile::<f32>(&device).trials.iter().filter_map(|trial| trial.time()).count(), 2);
    if device.info().fp64 {
        let tuning = tune_tile::<f64>(&device);
        assert_eq!(tuning.winner.share, 1);
        assert_has(problem(&tuning, &Stage::default().with_share(6)), &["failed: ", "local_mem_size"]);
    }
}

kernel_variant! {
    /// With a group of 1 it does not build, with 2 it is wrong, and the last group is too large.
    #[require(group != 3)]
    struct Hopeless {
        #[values(1, 2, 3, 1 << 24)]
        group: usize = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        safe fn spoil(values: &mut [u32]) {
            r#"
            #if GROUP == 1
            misspelt();
            #endif
            if (get_global_id(0) == 0 && values_len > 0) values[0] = 99;
            "#
        }
    }
}

#[test]
fn when_every_variant_fails_the_error_has_each_reason_and_nothing_is_stored() {
    let (device, (_folder, path)) = (device(), results_file());
    let (mut values, tuner) =
        (ramp(&device, LEN), || Tuner::new(&device, Hopeless::default(), LEN).file(&path));
    let launch =
        |hopeless: &Hopeless, queue: &Queue, _, values: &mut Buffer<u32>| hopeless.spoil(queue, 1, values);

    let error = tuner().run_against(&mut values, host_reference, launch).unwrap_err();
    let Error::Variants { tried: 3, failures, .. } = &error else { panic!("{error}") };
    let reasons: Vec<_> = failures.iter().map(|(_, reason)| reason).collect();
    assert!(matches!(reasons[..], [Error::Build(_), Error::Mismatch { .. }, Error::Limit { .. }]), "{error}");

    assert_has(
        tuner().run(&mut values, launch).unwrap_err(),
        &["group=1, which is the reference", "misspelt"],
    );
    assert_eq!(device.queue().unwrap().download(&values).unwrap()[0], 0);
    assert!(!std::fs::read_to_string(&path).unwrap().contains("Hopeless"));
}

#[test]
fn mistakes_in_the_call_are_named() {
    let (device, (_folder, path)) = (device(), results_file());
    assert_has(run(tuner(&path, LEN).fix("idel")).unwrap_err(), &["no option `idel`", "did you mean `idle`"]);
    assert_has(run(tuner(&path, LEN).max_trials(0)).unwrap_err(), &["max_trials", "at least 1"]);
    assert_has(run(tuner(&path, LEN).filter(|_| false)).unwrap_err(), &["no combination"]);
    assert_has(run(tuner(&path, 0)).unwrap_err(), &["a variant that did nothing would win"]);

    let (mut values, own_queue) = (ramp(&device, LEN), device.queue().unwrap());
    let elsewhere =
        tuner(&path, LEN).run(&mut values, |grow, _, len, values| grow.launch(&own_queue, len, values));
    assert_has(elsewhere.unwrap_err(), &["launched no kernel on the queue that it was given"]);

    let only_whole = tuner(&path, LEN).run(&mut values, |grow, queue, len, values| {
        queue.write(values, &vec![1; len])?;
        grow.launch(queue, len, values)
    });
    assert_has(only_whole.unwrap_err(), &["at the second size, 61", "`second_size`"]);
}

kernel_variant! {
    struct Ones { #[values(1, 2)] group: usize = 1 }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        safe fn ones(out: &mut [u32]) { "size_t i = get_global_id(0); if (i < out_len) out[i] = 1;" }
    }
}

#[test]
fn a_closure_that_ignores_its_variant_is_told_so() {
    let ((_folder, path), captured) = (results_file(), Ones::default());
    let tuner = Tuner::new(&device(), captured.clone(), LEN).file(path);
    let tuning = tuner.run(&mut ramp(&device(), LEN), |_, queue, len, out| captured.ones(queue, len, out));
    assert_has(problem(&tuning.unwrap(), &Ones { group: 2 }), &["launch the one that it is given"]);
}

#[test]
fn a_panic_leaves_the_outputs_as_they_were() {
    let (_folder, path) = results_file();
    let (device, before) = (device(), (0..LEN as u32).collect::<Vec<_>>());
    for (fatal_call, is_callback_fatal) in [(1, false), (5, false), (usize::MAX, true)] {
        let (mut values, mut calls) = (ramp(&device, LEN), 0);
        let tuner = tuner(&path, LEN).fresh().on_progress(|_| assert!(!is_callback_fatal, "on purpose"));
        let launch = |grow: &Grow, queue: &Queue, len, values: &mut Buffer<u32>| {
            grow.launch(queue, len, values)?;
            calls += 1;
            assert!(calls != fatal_call, "on purpose");
            Ok(())
        };
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tuner.run(&mut values, launch)))
                .is_err()
        );
        assert_eq!(device.queue().unwrap().download(&values).unwrap(), before);
    }
}
