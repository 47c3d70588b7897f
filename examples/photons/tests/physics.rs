//! Results against published, computed and exact answers.

use super::{assert_near, experiment, scaled, simulate};
use crate::transport::profile::Profile;
use crate::transport::published::Case;
use crate::transport::tally::MAP_SIDE;
use crate::transport::{Experiment, Scattering};

#[test]
fn both_published_cases_agree() {
    for (case, photons) in [(Case::Slab, 2_000_000), (Case::HalfSpace, 300_000)] {
        let totals = simulate(&Experiment::new(case.stack()), photons).totals;
        assert!(case.agrees_with(&totals), "{case:?}: {totals:?}");
        assert!(totals.reflectance().error < 0.3 / (scaled(photons) as f64).sqrt());
    }
}

#[test]
fn a_slab_with_another_anisotropy_does_not_agree() {
    assert!(!Case::Slab.agrees_with(&simulate(&experiment(&["1,10,90,0.4,0.02"]), 500_000).totals));
}

#[test]
fn every_phase_function_gives_the_published_answers() {
    for (case, scattering, photons) in
        [(Case::HalfSpace, Scattering::Isotropic, 100_000), (Case::Slab, Scattering::Table(None), 1_000_000)]
    {
        let totals = simulate(&Experiment { scattering, ..Experiment::new(case.stack()) }, photons).totals;
        assert!(case.agrees_with(&totals), "{case:?}: {totals:?}");
    }
}

#[test]
fn the_standard_error_is_the_spread_between_seeds() {
    let slab = Experiment::new(Case::Slab.stack());
    let runs =
        (0..40).map(|seed| simulate(&Experiment { seed, ..slab.clone() }, 40_000).totals.transmittance());
    let chi_squared: f64 =
        runs.map(|run| ((run.value - Case::Slab.transmittance()) / run.error).powi(2)).sum();
    assert!((18.0..75.0).contains(&chi_squared), "{chi_squared} for 40 runs");
}

#[test]
fn cutting_the_slab_into_layers_changes_nothing() {
    let layers = ["1,10,90,0.75,0.005", "1,0,0,0,3", "1,100,900,0.75,0.001", "1,1,9,0.75,0.05"];
    let totals = simulate(&experiment(&layers), 1_000_000).totals;
    assert!(Case::Slab.agrees_with(&totals), "{totals:?}");
}

#[test]
fn a_slab_between_glass_slides_agrees_with_adding_doubling() {
    let glass = "1.6,0,0,0,0.1";
    let totals = simulate(&experiment(&[glass, "1.33,10,90,0.75,0.02", glass]), 1_000_000).totals;
    // From iadpython 0.5.3, with 32 quadrature points.
    assert_near(totals.reflectance(), 0.15429);
    assert_near(totals.transmittance(), 0.50896);
}

#[test]
fn a_clear_plate_reflects_the_sum_of_its_echoes() {
    let totals = simulate(&experiment(&["3,0,0,0,1"]), 500_000).totals;
    let surface = 0.25;
    assert_near(totals.reflectance(), 2.0 * surface / (1.0 + surface));
    assert_eq!(totals.absorptance().value, 0.0);
}

#[test]
fn energy_is_conserved() {
    // Roulette conserves it only on average, but moves so little weight that the tolerance is tight.
    for layers in [
        &["1.4,30,70,0.5,inf"][..],
        &["1.5,0,20,-0.5,0.1", "1.1,5,0,0,0.1", "2,1,30,0.9,0.2"],
        &["1.37,1,100,0.9,0.05", "1,0,0,0,1", "1.37,20,10,0.7,inf"],
    ] {
        let totals = simulate(&experiment(layers), 50_000).totals;
        let sum = totals.reflectance().value + totals.absorptance().value + totals.transmittance().value;
        assert!((sum - 1.0).abs() < 1e-6 + 2e-3 / (totals.photons() as f64).sqrt(), "{layers:?}: {sum}");
    }
}

#[test]
fn the_map_holds_the_absorbed_light_where_theory_puts_it() {
    // Light that turns by 30 degrees at most hardly ever comes back to the surface, so the moments for an
    // endless medium apply. They follow from the mean of each Legendre polynomial over the phase function.
    let (absorption, scattering, gap, extent) = (10.0, 20.0, 0.1, 2.0);
    let cone = Profile::parse("0,1\n30,1\n30.001,0\n180,0").unwrap();
    let edge = 30f64.to_radians().cos();
    let legendre = [1.0, (1.0 + edge) / 2.0, edge * (1.0 + edge) / 2.0];
    let layers = [format!("1,0,0,0,{gap}"), format!("1,{absorption},{scattering},0,inf")];
    let mapped = Experiment {
        scattering: Scattering::Table(Some(cone)),
        map_extent: Some(extent),
        ..experiment(&[&layers[0], &layers[1]])
    };
    let findings = simulate(&mapped, 200_000);
    let (weights, photons) = (findings.map.unwrap().weights, findings.totals.photons() as f64);

    let total: f64 = weights.iter().sum();
    assert!((total / photons - findings.totals.absorptance().value).abs() < 1e-5);
    let centre = |index: usize| (index as f64 + 0.5) * extent / MAP_SIDE as f64;
    let mean =
        |of: &dyn Fn(usize) -> f64| (0..weights.len()).map(|i| of(i) * weights[i]).sum::<f64>() / total;
    let length = |order: usize| 1.0 / (absorption + scattering * (1.0 - legendre[order]));
    for (found, expected) in [
        (mean(&|cell| centre(cell / MAP_SIDE) - gap), length(1)),
        (mean(&|cell| centre(cell % MAP_SIDE).powi(2)), 4.0 / 3.0 * length(1) * (length(0) - length(2))),
    ] {
        assert!((found / expected - 1.0).abs() < 0.005 + 8.0 / photons.sqrt(), "{found} is not {expected}");
    }
}
