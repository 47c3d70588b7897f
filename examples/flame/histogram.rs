//! A histogram on the host.

use cl_runtime::prelude::*;

/// Rows of cells, each the sums of red, green and blue, then the number of hits.
#[derive(Clone, Debug)]
pub struct Histogram {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<[f64; 4]>,
}

impl Histogram {
    pub fn download<R: Real>(
        queue: &Queue,
        cells: &DeviceSlice<Vector<R, 4>>,
        [width, height]: [usize; 2],
    ) -> cl_runtime::Result<Self> {
        let cells = queue.download(cells)?.into_iter().map(|cell| cell.to_array().map(R::to_f64)).collect();
        Ok(Self { width, height, cells })
    }

    pub fn upload<R: Real>(&self, queue: &Queue) -> cl_runtime::Result<Buffer<Vector<R, 4>>> {
        queue.upload(&self.cells.iter().map(|cell| cell.map(R::from_f64).into()).collect::<Vec<_>>())
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The largest relative error of any lane. Where `expected` is zero, only zero is right.
    pub fn error_against(&self, expected: &Self) -> f64 {
        if self.cells.len() != expected.cells.len() {
            return f64::INFINITY;
        }
        let lanes = self.cells.as_flattened().iter().zip(expected.cells.as_flattened());
        lanes
            .filter(|(got, expected)| got != expected)
            .map(|(got, expected)| ((got - expected) / expected).abs())
            .map(|error| if error.is_nan() { f64::INFINITY } else { error })
            .fold(0.0, f64::max)
    }
}

/// Turns `hits` into the brightness `gain * ln(1 + hit_scale * hits)`, and keeps the hue.
#[derive(Clone, Copy, Debug)]
pub struct LogScale {
    pub gain: f64,
    pub hit_scale: f64,
}

impl LogScale {
    pub fn apply(self, cell: [f64; 4]) -> [f64; 4] {
        let hits = cell[3];
        let factor = if hits == 0.0 { 0.0 } else { self.gain * (self.hit_scale * hits).ln_1p() / hits };
        cell.map(|lane| lane * factor)
    }
}
