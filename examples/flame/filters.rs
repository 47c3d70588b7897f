//! The table of Gaussian filters that density estimation chooses from: wide where hits are rare, narrow
//! where they are plenty.

use anyhow::{Result, ensure};

/// Up to this density each hit has a filter of its own; above it the filters thin out.
const DENSE: f64 = 100.0;

/// The weights grow with the square of the half-width, and so does the time to apply them.
const MAX_HALF_WIDTH: f64 = 64.0;

/// What the user asks of density estimation. Radii are in pixels of the finished picture.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub min_radius: f64,
    /// Zero or less turns the filter off and leaves the log scale alone.
    pub max_radius: f64,
    /// How fast the radius shrinks as the hits grow.
    pub curve: f64,
    /// Histogram cells per pixel, along each axis.
    pub supersample: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { min_radius: 0.0, max_radius: 9.0, curve: 0.4, supersample: 1 }
    }
}

/// A Gaussian that is cut off at three standard deviations.
#[derive(Clone, Copy, Debug)]
pub struct Gaussian {
    /// In cells.
    pub radius: f64,
    centre_weight: f64,
}

impl Gaussian {
    fn normalised(radius: f64, half_width: i32) -> Self {
        let unit = Self { radius, centre_weight: 1.0 };
        let taps = || -half_width..=half_width;
        let sum: f64 = taps().flat_map(|dy| taps().map(move |dx| unit.weight(dx * dx + dy * dy))).sum();
        Self { radius, centre_weight: sum.recip() }
    }

    pub fn weight(&self, squared_distance: i32) -> f64 {
        let t = f64::from(squared_distance).sqrt() / self.radius;
        if t <= 1.0 { self.centre_weight * (-4.5 * t * t).exp() } else { 0.0 }
    }
}

#[derive(Clone, Debug)]
pub struct FilterTable {
    pub supersample: u32,
    /// No filter reaches further along an axis than this many cells.
    pub half_width: i32,
    /// Widest first.
    pub filters: Vec<Gaussian>,
    /// The narrowest filter that is ever chosen.
    pub last: usize,
    /// Any higher density takes the last filter.
    pub max_density: f64,
    curve: f64,
}

impl FilterTable {
    /// `None` when the settings turn the filter off.
    pub fn new(settings: &Settings) -> Result<Option<Self>> {
        let &Settings { min_radius, mut max_radius, mut curve, supersample } = settings;
        ensure!(supersample > 0, "the supersample must be at least 1");
        for (name, value) in
            [("minimum radius", min_radius), ("maximum radius", max_radius), ("curve", curve)]
        {
            ensure!(value.is_finite(), "the {name} must be a finite number, not {value}");
        }
        ensure!(min_radius >= 0.0, "the minimum radius must be 0 or more, not {min_radius}");
        if max_radius <= 0.0 {
            return Ok(None);
        }
        if max_radius < min_radius {
            max_radius = min_radius + 1.0;
        }
        let [narrowest, widest] =
            [min_radius, max_radius].map(|radius| radius * f64::from(supersample) + 1.0);
        let half_width = widest.ceil() - 1.0;
        ensure!(
            half_width <= MAX_HALF_WIDTH,
            "a radius of {max_radius} at supersample {supersample} spans {half_width} cells, \
             and the limit is {MAX_HALF_WIDTH}"
        );
        let half_width = half_width as i32;

        if curve <= 0.0 {
            curve = 0.5;
        }
        while (widest / narrowest).powf(curve.recip()) > 1e7 {
            curve += 0.1;
        }
        let densities = (widest / narrowest).powf(curve.recip()).ceil();
        let (count, max_density) = if densities <= DENSE {
            (densities, densities)
        } else {
            let count = (DENSE + (densities - DENSE).powf(curve)).ceil() + 1.0;
            (count, (count - DENSE).powf(curve.recip()).floor() + DENSE)
        };

        let filters: Vec<_> = (0..count as u32)
            .map(f64::from)
            .map(|k| if k < DENSE { k + 1.0 } else { (k - DENSE).powf(curve.recip()) + DENSE + 1.0 })
            .map(|density| Gaussian::normalised((widest / density.powf(curve)).max(narrowest), half_width))
            .collect();
        let last = (1..filters.len()).find(|&k| filters[k].radius <= narrowest).unwrap_or(filters.len() - 1);
        Ok(Some(Self { supersample, half_width, filters, last, max_density, curve }))
    }

    /// The index of the filter for a cell with `hits` in the box of half-width `supersample / 2` around it.
    pub fn choose(&self, hits: f64) -> usize {
        let side = f64::from(self.supersample);
        // For an even supersample the box is one cell wider than a pixel. Multiplying first keeps a whole
        // density whole.
        let density = if self.supersample.is_multiple_of(2) {
            hits * side.powi(2) / (side + 1.0).powi(2)
        } else {
            hits
        };
        if density > self.max_density {
            return self.last;
        }
        let index = if density <= DENSE {
            density.ceil() - 1.0
        } else {
            DENSE + (density - DENSE).powf(self.curve).floor()
        };
        (index as usize).min(self.last)
    }

    /// The fewest hits for which [`choose`](Self::choose) gives `index` or more.
    ///
    /// The device compares with these instead of repeating the formula, whose division and power it may
    /// round into the neighbouring filter.
    pub fn min_hits(&self, index: usize) -> f32 {
        // Positive floats are ordered like their bits.
        let (mut low, mut high) = (0, f32::MAX.to_bits());
        while low < high {
            let middle = low.midpoint(high);
            if self.choose(f32::from_bits(middle).into()) < index {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        f32::from_bits(low)
    }

    /// The weight of filter `index` at an offset in cells.
    pub fn weight(&self, index: usize, dx: i32, dy: i32) -> f64 {
        if dx.abs().max(dy.abs()) > self.half_width {
            0.0
        } else {
            self.filters[index].weight(dx * dx + dy * dy)
        }
    }
}
