//! Generated source, and the rest that needs no driver.

#[path = "../support/mod.rs"]
mod support;

mod attributes;
mod circles;
mod collisions;
mod includes;
mod layers;
mod links;
mod names;
mod nested_types;
mod random_includes;
mod redefinitions;
mod reserved_names;
mod snapshots;
mod text;
mod vectors;
mod without_prelude;

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
