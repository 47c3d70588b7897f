//! Draws an absorption map.

use image::{Rgb, RgbImage};

use crate::transport::map::Map;
use crate::transport::tally::MAP_SIDE;

/// How many powers of ten the colours span.
pub const DECADES: f64 = 5.0;
/// From the faintest to the brightest.
const COLOURS: [[u8; 3]; 6] =
    [[0, 0, 8], [45, 15, 100], [150, 35, 110], [230, 90, 45], [250, 190, 40], [255, 255, 230]];

/// The weight absorbed per cm³ that is drawn white. The beam's own line would outshine all else, so a few
/// cells may be brighter.
pub fn white(map: &Map) -> f64 {
    let densities = (0..MAP_SIDE * MAP_SIDE).map(|cell| map.density(cell / MAP_SIDE, cell % MAP_SIDE));
    let mut lit: Vec<f64> = densities.filter(|density| *density > 0.0).collect();
    lit.sort_by(|a, b| b.total_cmp(a));
    lit.get(lit.len() / 1000).copied().unwrap_or(0.0)
}

/// A cut through the beam, which enters at the middle of the top edge. The scale is logarithmic.
pub fn draw(map: &Map) -> RgbImage {
    let (side, white) = (MAP_SIDE as u32, white(map));
    RgbImage::from_fn(2 * side - 1, side, |x, y| {
        let density = map.density(y as usize, x.abs_diff(side - 1) as usize);
        colour(if density > 0.0 { 1.0 + (density / white).log10() / DECADES } else { 0.0 })
    })
}

fn colour(brightness: f64) -> Rgb<u8> {
    let place = brightness.clamp(0.0, 1.0) * (COLOURS.len() - 1) as f64;
    let (low, high) = (COLOURS[place.floor() as usize], COLOURS[place.ceil() as usize]);
    let blend = |low: f64, high: f64| (low + (high - low) * place.fract()).round() as u8;
    Rgb(std::array::from_fn(|channel| blend(low[channel].into(), high[channel].into())))
}
