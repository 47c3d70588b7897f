//! The table, the CSV and the plot.

use cl_runtime::prelude::*;
use cl_runtime::tune::Tuning;

use crate::support::*;

kernel_variant! {
    struct Formula {
        #[values("min(x, 7u)", "(x < 7 && 1 ? x : 7)", "x", "\"text\" +")]
        formula: Snippet = "min(x, 7u)",
        #[cl(host)]
        note: u32 = 0,
    }

    unsafe extern "OpenCL" {
        safe fn apply(values: &mut [u32]) {
            "size_t i = get_global_id(0); if (i < values_len) { uint x = values[i]; values[i] = FORMULA; }"
        }
    }
}

/// Two right variants, a wrong one and one that does not build, all with awkward text.
fn tuning() -> Tuning<Formula> {
    let (device, (_folder, path)) = (device(), results_file());
    let tune = || {
        let tuner = Tuner::new(&device, Formula::default(), 16).name("<&>").file(&path);
        tuner
            .run(&mut ramp(&device, 16), |formula, queue, len, values| formula.apply(queue, len, values))
            .unwrap()
    };
    let tuning = tune();
    assert_eq!(tune().trials, tuning.trials, "the text survives the file");
    tuning
}

fn formula_text(variant: &Formula) -> String {
    variant.to_string().split(['=', ',']).nth(1).unwrap().to_owned()
}

#[test]
fn the_table_has_the_winner_first_and_the_long_form_has_the_failures() {
    let tuning = tuning();
    let (short, long) = (tuning.to_string(), format!("{tuning:#}"));
    let lines: Vec<_> = short.lines().collect();
    assert_has(lines[0], &["Formula <&> at 16 on ", &device().info().name]);
    assert_has(lines[1], &["4 tried", "2 timed, 1 wrong, 1 failed"]);
    assert_eq!(lines[2].split_whitespace().collect::<Vec<_>>(), ["time", "relative", "formula", "note"]);
    assert_has(lines[3], &[" 1.00 ", &formula_text(&tuning.winner)]);
    assert_eq!(lines.len(), 5);
    assert_has(
        long.strip_prefix(&short).unwrap(),
        &[&format!("[{}]", tuning.trials[2].variant), "[8] is 8, not 7", "does not build"],
    );
}

#[test]
fn the_csv_reads_back() {
    let tuning = tuning();
    let text = tuning.to_csv();
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(reader.headers().unwrap(), vec!["formula", "note", "ms", "problem"]);
    let rows: Vec<(String, u32, Option<f64>, String)> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    for ((formula, _, ms, problem), trial) in rows.into_iter().zip(&tuning.trials) {
        assert_eq!(formula, formula_text(&trial.variant));
        assert_eq!(ms.map(|ms| (ms * 1e6).round() as u128), trial.time().map(|time| time.as_nanos()));
        assert_eq!(problem.is_empty(), ms.is_some());
    }
}

#[test]
fn the_plot_has_a_point_for_each_trial_and_escapes_their_text() {
    let svg = tuning().to_svg();
    let points = ["timed", "wrong", "failed", "best"]
        .map(|class| svg.matches(&format!("<circle class=\"{class}\"")).count());
    assert_eq!(points, [2, 1, 1, 1]);
    assert_has(&svg, &["Formula &lt;&amp;&gt; at 16", "formula=&lt;code", "i &lt; values_len"]);
    assert!(!svg.contains("<code") && !svg.contains("NaN") && !svg.contains("inf\""));
}
