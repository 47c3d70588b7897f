//! A phase function as data: scattered intensity by angle.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// Intensity against the cosine of the angle, from -1 to 1, linear between the points.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Cosine and intensity, by rising cosine.
    points: Vec<(f64, f64)>,
}

impl Profile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&String::from_utf8_lossy(&bytes)).with_context(|| format!("in {}", path.display()))
    }

    /// Reads lines of `degrees,intensity` that rise from 0 to 180 degrees. `#` starts a comment.
    pub fn parse(text: &str) -> Result<Self> {
        let mut rows: Vec<(f64, f64)> = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let content = line.split('#').next().unwrap_or_default();
            let fields = content.split([',', ' ', '\t']).filter(|field| !field.is_empty());
            let (angle, intensity) = match fields.map(str::parse).collect::<Vec<Result<f64, _>>>()[..] {
                [] => continue,
                [Ok(angle), Ok(intensity)] => (angle, intensity),
                _ => bail!("line {number} is not two numbers, degrees and intensity (# starts a comment)"),
            };
            ensure!(rows.last().is_none_or(|last| angle > last.0), "line {number}: the angles must rise");
            ensure!(
                intensity >= 0.0 && intensity.is_finite(),
                "line {number}: the intensity must be finite, from 0 up"
            );
            rows.push((angle, intensity));
        }
        ensure!(matches!(rows[..], [(0.0, _), .., (180.0, _)]), "the angles must run from 0 to 180 degrees");
        let peak = rows.iter().map(|row| row.1).fold(0.0, f64::max);
        ensure!(peak > 0.0, "every intensity is zero");
        let points =
            rows.iter().rev().map(|&(angle, intensity)| (angle.to_radians().cos(), intensity / peak));
        Ok(Self { points: points.collect() })
    }

    /// The Henyey-Greenstein law, at evenly spaced angles.
    pub fn henyey_greenstein(g: f64) -> Self {
        let point = |step: i32| {
            let cosine = (f64::from(step) / 2000.0 * std::f64::consts::FRAC_PI_2).sin();
            (cosine, (1.0 + g * g - 2.0 * g * cosine).powf(-1.5))
        };
        Self { points: (-2000..=2000).map(point).collect() }
    }

    /// The cosines that split the scattered light into `shares` equal parts, both ends included.
    pub fn quantiles(&self, shares: usize) -> Vec<f64> {
        let area = |pair: &[(f64, f64)]| (pair[1].0 - pair[0].0) * (pair[0].1 + pair[1].1) / 2.0;
        let share = self.points.windows(2).map(area).sum::<f64>() / shares as f64;
        let (mut cosines, mut area_before, mut last) = (Vec::new(), 0.0, 1.0);
        for pair in self.points.windows(2).filter(|pair| area(pair) > 0.0) {
            let ((from, low), (to, high)) = (pair[0], pair[1]);
            while cosines.len() < shares && cosines.len() as f64 * share < area_before + area(pair) {
                // The width of the trapezium that starts at `from` and has the area `left`.
                let left = cosines.len() as f64 * share - area_before;
                let height = (low * low + 2.0 * left * (high - low) / (to - from)).max(0.0).sqrt();
                cosines.push(if left > 0.0 { from + 2.0 * left / (low + height) } else { from });
            }
            (area_before, last) = (area_before + area(pair), to);
        }
        cosines.resize(shares + 1, last);
        cosines
    }
}
