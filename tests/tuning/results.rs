//! Which stored result applies.

use std::fs;

use cl_runtime::prelude::*;

use crate::support::*;

#[test]
fn a_stored_result_says_so_and_a_fresh_search_replaces_it() {
    let (_folder, path) = results_file();
    assert!(!run(tuner(&path, LEN)).unwrap().is_stored);
    assert_has(run(tuner(&path, LEN)).unwrap(), &["stored result", "fresh"]);
    let (tuning, added) = run_watched(tuner(&path, LEN).fresh().max_trials(2));
    assert_eq!((tuning.is_stored, added.len()), (false, 2));
    assert_eq!(run(tuner(&path, LEN).max_trials(2)).unwrap().trials.len(), 2);
}

#[test]
fn a_stored_result_is_returned_without_running_anything() {
    let (device, (_folder, path)) = (device().separate(), results_file());
    let first = run(tuner(&path, LEN)).unwrap();
    let again = || Tuner::new(&device, Grow::default(), LEN).fix("fault").file(&path);
    let stored = again().run(&mut ramp(&device, LEN), |_, _, _, _| panic!("it ran")).unwrap();
    assert_eq!((&stored.winner, stored.time, &stored.trials), (&first.winner, first.time, &first.trials));
    assert_eq!(again().lookup().unwrap(), first.winner);
    assert_eq!(device.cache_stats(), Default::default());
}

#[test]
fn a_lookup_falls_back_to_the_nearest_size_and_then_to_the_start() {
    let (_folder, path) = results_file();
    let found = |len| tuner(&path, len).lookup().unwrap().idle;
    assert_eq!(found(8), 3);
    assert_eq!(tuner(&path, 8).stored_winner(), Ok(None));
    plant(tuner(&path, 8), 1);
    plant(tuner(&path, 80), 5);
    assert_eq!(tuner(&path, 9).stored_winner().unwrap().unwrap().idle, 1);
    assert_eq!([0, 8, 24, 27, 80, usize::MAX].map(found), [1, 1, 1, 5, 5, 5]);
    assert_eq!(tuner(&path, 8).filter(|grow| grow.idle != 1).lookup().unwrap().idle, 5);
    assert_eq!(
        Tuner::new(&device(), Grow::default(), [8, 8]).fix("fault").file(&path).lookup().unwrap().idle,
        3
    );
}

#[test]
fn a_new_size_tries_the_nearest_winner_first() {
    let (_folder, path) = results_file();
    let planted = plant(tuner(&path, 80), 5);
    assert_eq!(run_watched(tuner(&path, LEN).max_trials(2)).1, [Grow::default(), planted]);
}

#[test]
fn names_and_unsearched_options_keep_results_apart() {
    let (_folder, path) = results_file();
    let by_step = |step| Tuner::new(&device(), Grow::default().with_step(step), LEN).fix("fault").file(&path);
    let tuners = || [by_step(1), by_step(2), by_step(1).name("other")];
    let planted: Vec<_> =
        tuners().into_iter().zip([0, 1, 2]).map(|(tuner, idle)| plant(tuner, idle)).collect();
    assert_eq!(planted, tuners().map(|tuner| tuner.lookup().unwrap()));
    assert_eq!(by_step(9).lookup().unwrap(), Grow::default().with_step(9));
}

#[test]
fn another_device_or_driver_or_an_unlisted_value_is_a_miss() {
    let (_folder, path) = results_file();
    plant(tuner(&path, LEN), 5);
    let text = fs::read_to_string(&path).unwrap();
    let found = |from: &str, to: &str| {
        assert!(text.contains(from));
        fs::write(&path, text.replace(from, to)).unwrap();
        tuner(&path, LEN).lookup().unwrap().idle
    };
    assert_eq!(found("idle=5", "idle=4"), 4);
    assert_eq!([found("idle=5", "idle=77"), found("idle=5", "idle=x")], [3, 3]);
    for part in ["platform", "device", "driver"] {
        assert_eq!(found(&format!("\"{part}\": \""), &format!("\"{part}\": \"new ")), 3);
    }
}

/// Versions of one family. Only `wide` variants have the define, so it can be edited for them alone.
macro_rules! version {
    ($module:ident, $body:tt, $extra:tt) => {
        mod $module {
            use cl_runtime::prelude::*;

            kernel_variant! {
                #[when(wide, define(EXTRA = $extra))]
                pub struct Mark { pub wide: bool = false }
                unsafe extern "OpenCL" {
                    pub safe fn mark(out: &mut [u32]) { $body }
                }
            }
        }
    };
}
version!(original, "if (get_global_id(0) == 0 && out_len > 0) out[0] = 1;", 1);
version!(new_body, "if (get_global_id(0) == 0 && out_len > 0) out[0] = 2;", 1);
version!(new_define, "if (get_global_id(0) == 0 && out_len > 0) out[0] = 1;", 2);

#[test]
fn editing_the_kernel_invalidates_its_results() {
    let (device, (_folder, path)) = (device(), results_file());
    let mut out = ramp(&device, 1);
    macro_rules! tuner {
        ($module:ident) => {
            Tuner::new(&device, $module::Mark::default(), ()).file(&path).filter(|mark| mark.wide)
        };
    }
    tuner!(original).run(&mut out, |mark, queue, (), out| mark.mark(queue, 1, out)).unwrap();
    assert!(tuner!(original).lookup().unwrap().wide);
    assert!(!tuner!(new_body).lookup().unwrap().wide);
    assert!(!tuner!(new_define).lookup().unwrap().wide);

    tuner!(new_body).run(&mut out, |mark, queue, (), out| mark.mark(queue, 1, out)).unwrap();
    assert!(tuner!(new_body).lookup().unwrap().wide && tuner!(original).lookup().unwrap().wide);
    tuner!(new_define).run(&mut out, |mark, queue, (), out| mark.mark(queue, 1, out)).unwrap();
    assert!(tuner!(new_define).lookup().unwrap().wide);
}

#[test]
fn shipped_results_serve_until_this_machine_has_its_own() {
    let ((_theirs, shipped), (folder, path)) = (results_file(), results_file());
    let winner = plant(tuner(&shipped, LEN), 5);
    // As an editor on Windows may save it.
    let text = format!("\u{feff}{}", fs::read_to_string(&shipped).unwrap().replace('\n', "\r\n"));
    assert_eq!(tuner(&path, LEN).shipped(&text).lookup().unwrap(), winner);
    let (tuning, added) = run_watched(tuner(&path, LEN).shipped(&text).max_trials(1));
    assert_eq!((tuning.winner, added, file_names(folder.path())), (winner, vec![], vec![]));

    let own = plant(tuner(&path, LEN), 1);
    assert_eq!(tuner(&path, LEN).shipped(&text).lookup().unwrap(), own);
    assert_has(
        tuner(&path, LEN).shipped("tuned.json").lookup().unwrap_err(),
        &["Tuner::shipped", "not a file of"],
    );
}

kernel_variant! {
    /// `==` is no way to tell these variants apart.
    struct Floating {
        #[cl(host)]
        #[values(f32::NAN, 0.0, -0.0)]
        searched: f32 = f32::NAN,
        #[cl(host)]
        fixed: f32 = 1.0,
    }

    unsafe extern "OpenCL" {}
}

#[test]
fn a_search_with_a_nan_option_is_found_again() -> cl_runtime::Result<()> {
    let (_folder, path) = results_file();
    for start in [Floating::default(), Floating { searched: 7.0, fixed: f32::NAN }] {
        let tuner = || Tuner::new(&device(), start.clone(), LEN).file(&path);
        let search = || {
            tuner().run(&mut ramp(&device(), LEN), |_, queue, len, values| {
                Grow::default().launch(queue, len, values)
            })
        };
        let (first, second) = (search()?, search()?);
        assert_eq!(first.trials.len(), if start.searched.is_nan() { 3 } else { 4 }, "{first}");
        assert!(!first.is_stored && second.is_stored, "{start}");
        assert_eq!(tuner().lookup()?.to_string(), first.winner.to_string());
        assert_eq!(first.to_svg().matches(r#"<circle class="best""#).count(), 1);
    }
    Ok(())
}
