//! Density estimation on the CPU, in f64: the plain scatter that every device variant must agree with.

use super::filters::FilterTable;
use super::histogram::{Histogram, LogScale};

/// Log-scales `histogram`, and spreads each cell by its filter if there is a `table`.
pub fn estimate(histogram: &Histogram, scale: LogScale, table: Option<&FilterTable>) -> Histogram {
    let Some(table) = table else {
        let cells = histogram.cells.iter().map(|&cell| scale.apply(cell)).collect();
        return Histogram { cells, ..*histogram };
    };
    let stencils = stencils(table);
    let mut out = Histogram { cells: vec![[0.0; 4]; histogram.cells.len()], ..*histogram };
    for (x, y, filter) in sources(histogram, table) {
        let value = scale.apply(histogram.cells[y * histogram.width + x]);
        for &(dx, dy, weight) in &stencils[filter] {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if x < out.width && y < out.height {
                for (sum, lane) in out.cells[y * out.width + x].iter_mut().zip(value) {
                    *sum += lane * weight;
                }
            }
        }
    }
    out
}

/// For each filter, the offsets at which its weight is not zero, with that weight.
pub fn stencils(table: &FilterTable) -> Vec<Vec<(isize, isize, f64)>> {
    let offsets = || -table.half_width..=table.half_width;
    let stencil = |filter| {
        offsets()
            .flat_map(|dy| offsets().map(move |dx| (dx as isize, dy as isize, table.weight(filter, dx, dy))))
            .filter(|&(_, _, weight)| weight > 0.0)
            .collect()
    };
    (0..=table.last).map(stencil).collect()
}

/// The column, row and filter of each cell that has something to spread.
pub fn sources(histogram: &Histogram, table: &FilterTable) -> impl Iterator<Item = (usize, usize, usize)> {
    let supersample = table.supersample as usize;
    // The margin is never narrower than the box, so the box needs no clipping.
    let inner = move |size: usize| supersample - 1..size.saturating_sub(supersample - 1);
    let around = move |centre: usize| centre - supersample / 2..=centre + supersample / 2;
    let hits = |x: usize, y: usize| histogram.cells[y * histogram.width + x][3];
    inner(histogram.height)
        .flat_map(move |y| inner(histogram.width).map(move |x| (x, y)))
        .filter(move |&(x, y)| hits(x, y) != 0.0)
        .map(move |(x, y)| {
            let in_box = around(y).flat_map(|y| around(x).map(move |x| hits(x, y))).sum();
            (x, y, table.choose(in_box))
        })
}
