//! Builds and tests many variants, and sorts them into passed, skipped and failed.
//!
//! One failure never stops the rest, so a single run names every variant that needs work.

use std::fmt;

use super::declared::{self, Declared};
use crate::cache::Keep;
use crate::device::Device;
use crate::error::{Error, Result};

/// What a [`Matrix`](crate::Matrix) found, when nothing failed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatrixReport {
    /// The variants that passed, as text.
    pub passed: Vec<String>,
    /// Those that this device lacks a feature or the room for, each with the reason.
    pub skipped: Vec<(String, Error)>,
    /// How many `#[require]` ruled out.
    pub excluded: usize,
}

/// Where and how variants are checked.
#[derive(Debug)]
pub(super) struct Check {
    pub device: Device,
}

impl Check {
    pub fn on(device: &Device) -> Self {
        Self { device: device.clone() }
    }

    pub fn each<V: Declared + fmt::Display>(
        &self,
        variants: impl Iterator<Item = V>,
        mut test: impl FnMut(&V) -> Result<()>,
    ) -> Result<MatrixReport> {
        let (mut report, mut failures) = (MatrixReport::default(), Vec::new());
        for variant in variants {
            match declared::build(&variant, &self.device, Keep::OnDisk).and_then(|()| test(&variant)) {
                Ok(()) => report.passed.push(variant.to_string()),
                Err(Error::Requirement { .. }) => report.excluded += 1,
                Err(reason @ (Error::Unsupported { .. } | Error::Limit { .. })) => {
                    report.skipped.push((variant.to_string(), reason))
                }
                Err(error) => failures.push((variant.to_string(), error)),
            }
        }
        match failures.len() {
            0 => Ok(report),
            failed => Err(Error::Variants { tried: report.passed.len() + failed, failures }),
        }
    }
}

impl fmt::Display for MatrixReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} passed, {} skipped, {} ruled out by #[require]",
            self.passed.len(),
            self.skipped.len(),
            self.excluded
        )?;
        self.skipped.iter().try_for_each(|(_, reason)| write!(f, "\nskipped: {reason}"))
    }
}
