//! Checks of a whole family.

use std::collections::HashSet;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Matrix, Result, Tolerance};

use crate::support::{device, fails_with, queue};

kernel_variant! {
    #[require(group != 2)]
    struct Family {
        #[values(1, 2, 4, 1 << 20)]
        group: usize = 1,
        #[values(0, 1, 2)]
        flaw: u32 = 0,
    }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        safe fn ramp(out: &mut [f32]) {
            r#"
            size_t i = get_global_id(0);
            if (i < out_len) out[i] = i + (FLAW == 1 && i == 3 ? 0.01f : 0);
            #if FLAW == 2
            this does not build;
            #endif
            "#
        }
    }
}

fn building() -> Matrix<'static, Family> {
    Matrix::of(device(), Family::all().filter(|variant| variant.flaw < 2))
}

#[test]
fn check_all_reports_every_failure() -> Result<()> {
    let error = fails_with(Family::check_all(device()), &["2 of 6", "[group=1,flaw=2]", "[group=4,flaw=2]"]);
    assert!(matches!(error, Error::Variants { failures, .. } if matches!(failures[0].1, Error::Build(_))));
    let report = building().check()?;
    assert_eq!((report.passed.len(), report.skipped.len(), report.excluded), (4, 2, 2));
    assert!(
        report.to_string().contains("skipped: kernel `ramp` of Family(group=1048576,flaw=0)"),
        "{report}"
    );
    Ok(())
}

#[test]
fn compare_finds_the_variants_that_differ() -> Result<()> {
    let queue = queue();
    let run = |variant: &Family| {
        let mut out = queue.zeros(5)?;
        variant.ramp(&queue, 5, &mut out)?;
        queue.download(&out)
    };
    assert_eq!(building().compare(&Family::default(), Tolerance::absolute(0.02), run)?.passed.len(), 4);
    fails_with(
        building().compare(&Family::default(), 1e-4, run),
        &["2 of 4", "[group=4,flaw=1]", "[3] is 3.0"],
    );
    Ok(())
}

kernel_variant! {
    #[require(a + b != 3 || c == 0)]
    struct Wide {
        #[values(0..4)] a: u32 = 0,
        #[values(0..4)] b: u32 = 0,
        #[values(0..4)] c: u32 = 0,
        #[values(0..4)] d: u32 = 0,
        #[values(0..4)] e: u32 = 0,
    }

    unsafe extern "OpenCL" {}
}

#[test]
fn a_pairwise_sample_is_small_valid_and_has_every_pair() {
    fn pairs(variants: impl IntoIterator<Item = Wide>) -> HashSet<(usize, usize, u32, u32)> {
        let of = |Wide { a, b, c, d, e }| {
            (0..5).flat_map(move |i| (0..i).map(move |j| (i, j, [a, b, c, d, e][i], [a, b, c, d, e][j])))
        };
        variants.into_iter().flat_map(of).collect()
    }
    let is_valid = |variant: &Wide| variant.a + variant.b != 3 || variant.c == 0;
    let sample: Vec<Wide> = Matrix::pairwise(device()).into_iter().collect();
    assert!(sample.len() < 40 && sample.iter().all(is_valid), "{}", sample.len());
    assert_eq!(pairs(sample), pairs(Wide::all().filter(is_valid)));
}

kernel_variant! {
    #[require(size > 8)]
    struct Impossible { #[values(1, 2)] size: u32 = 1, wide: bool }

    unsafe extern "OpenCL" {}
}

#[test]
fn a_check_of_nothing_does_not_pass() {
    fails_with(Matrix::<Impossible>::pairwise(device()).check(), &["Impossible", "no variant was checked"]);
    fails_with(Impossible::check_all(device()), &["#[require] rules out all 4"]);
    fails_with(Matrix::<Family>::of(device(), []).check(), &["no variant was checked"]);
    let too_large = Matrix::of(device(), [Family::default().with_group(1 << 20)]).check();
    assert!(matches!(too_large, Err(Error::Limit { .. })), "{too_large:?}");
}

const SLOPPY: u32 = line!();
kernel_variant! {
    struct Sloppy { #[values(0, 1, 2)] slip: u32 = 0 }

    unsafe extern "OpenCL" {
        source!(
            r#"
            int sign_of(int a) {
            #if SLIP == 1
                if (a = 1) return 0;
            #endif
            #if SLIP == 2
                if (a > 0)
            #endif
                return 1;
            }
            "#
        );

        safe fn run(out: &mut [i32]) { "if (out_len > 0) out[0] = sign_of(out[0]);" }
    }
}

#[test]
fn warnings_are_reported_at_the_users_line_and_can_be_denied() -> Result<()> {
    // The second check finds every program built already.
    for _ in 0..2 {
        let report = Sloppy::check_all(device())?;
        let found: Vec<_> = report.warnings.iter().map(|(variant, at)| (&**variant, at.line)).collect();
        assert_eq!(found, [("slip=1", SLOPPY + 9), ("slip=2", SLOPPY + 15)], "{report}");
        assert!(report.to_string().contains(&format!("matrix.rs:{}: warning", SLOPPY + 9)), "{report}");
    }
    fails_with(Matrix::<Sloppy>::all(device()).deny_warnings().check(), &["2 of 3", "if (a = 1)"]);
    Ok(())
}
