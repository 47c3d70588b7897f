//! Turns a density estimate into a PNG.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageResult, Rgb, RgbImage};

use super::histogram::Histogram;

/// Above 1, it lifts the faint parts.
const GAMMA: f64 = 1.6;

/// Averages the cells of each pixel, leaving out `gutter` pixels on every side.
pub fn develop(estimate: &Histogram, supersample: usize, gutter: usize) -> RgbImage {
    let [width, height] = estimate.size().map(|cells| (cells / supersample - 2 * gutter) as u32);
    let cells_of =
        |pixel: u32| (pixel as usize + gutter) * supersample..(pixel as usize + gutter + 1) * supersample;
    RgbImage::from_fn(width, height, |x, y| {
        let cells = cells_of(y).flat_map(|y| &estimate.cells[y * estimate.width..][cells_of(x)]);
        let sum = cells.fold([0.0; 4], |sum, cell| std::array::from_fn(|lane| sum[lane] + cell[lane]));
        tone(sum.map(|lane| lane / supersample.pow(2) as f64))
    })
}

/// Each channel saturates by itself, like film, so the brightest parts glow towards white.
fn tone([red, green, blue, light]: [f64; 4]) -> Rgb<u8> {
    let lift = if light > 0.0 { light.powf(GAMMA.recip()) / light } else { 0.0 };
    Rgb([red, green, blue].map(|channel| (-255.0 * (-channel * lift).exp_m1()).round() as u8))
}

pub fn encode(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut png = Vec::new();
    picture.write_with_encoder(PngEncoder::new_with_quality(
        &mut png,
        CompressionType::Best,
        FilterType::Adaptive,
    ))?;
    Ok(png)
}
