//! Chooses which variant to try next.
//!
//! `proposals` and its model know only points and costs, so the strategy can be scored on recorded data.
//! `candidates` turns points into variants, and `agenda` puts the likely winners before the search's own
//! choices.

pub(super) mod agenda;
pub(super) mod candidates;
mod cholesky;
mod model;
pub(super) mod proposals;
mod space;
#[cfg(test)]
mod tests;
