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
