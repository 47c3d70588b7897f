//! Checks many variants at once.

use std::fmt;

use super::field::Axes;
use super::{Tolerance, Variant, declared, pairwise};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::types::ClType;

/// A set of variants to build, or to run and compare, in a test.
///
/// ```no_run
/// # use cl_runtime::{Matrix, Tolerance, prelude::*};
/// # kernel_variant! {
/// #     struct Ramp { #[values(32, 64)] group: u32 = 64 }
/// #     unsafe extern "OpenCL" { safe fn ramp(out: &mut [f32]) { "" } }
/// # }
/// let device = Device::best()?;
/// let queue = device.queue()?;
/// Matrix::all(&device).compare(&Ramp::default(), Tolerance::relative(1e-6), |variant| {
///     let mut out = queue.zeros(1000)?;
///     variant.ramp(&queue, 1000, &mut out)?;
///     queue.download(&out)
/// })?;
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[must_use]
pub struct Matrix<'a, V> {
    device: Device,
    variants: Box<dyn Iterator<Item = V> + 'a>,
}

/// What a [`Matrix`] found, when nothing failed.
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

impl<'a, V: Variant> Matrix<'a, V> {
    /// Every combination of the options' values.
    pub fn all(device: &Device) -> Self {
        Self::of(device, V::all())
    }

    /// A far smaller sample, the same each time, that has every pair of values which `#[require]` allows.
    ///
    /// In a space of over 20,000 combinations, a pair that very few valid variants have may be missed.
    pub fn pairwise(device: &Device) -> Self {
        let axes = Axes::<V>::new();
        let is_valid = |point: &[usize]| {
            declared::settled(&axes.at(point), &axes.fields, false).__require(device.info()).is_ok()
        };
        let points = pairwise::covering_points(&axes.sizes(), is_valid);
        Self::of(device, points.into_iter().map(move |point| axes.at(&point)))
    }

    /// These variants.
    pub fn of(device: &Device, variants: impl IntoIterator<Item = V> + 'a) -> Self {
        Self { device: device.clone(), variants: Box::new(variants.into_iter()) }
    }

    /// Builds each variant. The error, [`Error::Variants`], has every failure.
    pub fn check(self) -> Result<MatrixReport> {
        self.each(|_| Ok(()))
    }

    /// Builds each variant, calls `run` with it, and compares the output with that of `reference`.
    pub fn compare<T: ClType>(
        self,
        reference: &V,
        tolerance: impl Into<Tolerance>,
        mut run: impl FnMut(&V) -> Result<Vec<T>>,
    ) -> Result<MatrixReport> {
        let (expected, tolerance) = (run(reference)?, tolerance.into());
        self.each(|variant| tolerance.check(&run(variant)?, &expected))
    }

    fn each(self, mut test: impl FnMut(&V) -> Result<()>) -> Result<MatrixReport> {
        let (mut report, mut failures) = (MatrixReport::default(), Vec::new());
        for variant in self.variants {
            match variant.compile(&self.device).and_then(|()| test(&variant)) {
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

impl<'a, V> IntoIterator for Matrix<'a, V> {
    type Item = V;
    type IntoIter = Box<dyn Iterator<Item = V> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.variants
    }
}

impl<V> fmt::Debug for Matrix<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matrix").field("device", &self.device).finish_non_exhaustive()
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
