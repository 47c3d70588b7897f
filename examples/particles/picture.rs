//! Draws the discs, coloured by their speed.

use image::{Rgb, RgbImage};

use crate::simulation::Particle;

const PIXELS: u32 = 800;
const BACKGROUND: Rgb<u8> = Rgb([12, 14, 24]);
/// From the slowest to the fastest. Each disc takes the nearest.
const COLOURS: [[u8; 3]; 8] = [
    [35, 70, 160],
    [30, 110, 200],
    [35, 155, 215],
    [80, 200, 200],
    [160, 225, 160],
    [240, 225, 110],
    [250, 160, 70],
    [250, 90, 70],
];

pub fn draw(particles: &[Particle], side: f32, top_speed: f32) -> RgbImage {
    let (mut picture, scale) = (RgbImage::from_pixel(PIXELS, PIXELS, BACKGROUND), PIXELS as f32 / side);
    // However many discs there are, each covers a pixel.
    let radius = (scale / 2.0).max(0.75);
    for particle in particles {
        let shade = particle.velocity.length() / top_speed * COLOURS.len() as f32;
        let colour = Rgb(COLOURS[(shade as usize).min(COLOURS.len() - 1)]);
        let (x, y) = (particle.position.x * scale, (side - particle.position.y) * scale);
        let around = |centre: f32| (centre - radius) as u32..PIXELS.min((centre + radius).ceil() as u32);
        for (column, row) in around(y).flat_map(|row| around(x).map(move |column| (column, row))) {
            if (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y) <= radius {
                picture.put_pixel(column, row, colour);
            }
        }
    }
    picture
}
