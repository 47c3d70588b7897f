//! Draws the bodies as seen from above, with a colour for each galaxy.

use cl_runtime::prelude::*;
use image::{Rgb, RgbImage};

use crate::galaxies::galaxy_of;
use crate::physics::Body;

const SIDE: usize = 900;
/// The picture shows this far to each side of the origin.
const REACH: f64 = 5.0;
const COLOURS: [Double3; 2] = [vec3(1.0, 0.55, 0.25), vec3(0.3, 0.55, 1.0)];
/// A star's light is spread over the pixels up to this far away.
const GLOW: usize = 3;
/// The light of all the stars together, so that more of them give a finer picture and not a brighter one.
const TOTAL_LIGHT: f64 = 6000.0;

pub fn draw<R: Real>(bodies: &[Body<R>]) -> RgbImage {
    let brightness = TOTAL_LIGHT / bodies.len() as f64;
    let mut light = vec![Double3::default(); SIDE * SIDE];
    for (index, body) in bodies.iter().enumerate() {
        let position = body.position.cast::<f64>();
        let centre = (vec2(position.x, -position.y) / REACH + 1.0) * (SIDE as f64 / 2.0);
        let around = |centre: f64| {
            let pixel = centre as usize;
            pixel.saturating_sub(GLOW)..pixel.saturating_add(GLOW + 1).min(SIDE)
        };
        for y in around(centre.y) {
            for x in around(centre.x) {
                let apart = vec2(x as f64, y as f64) - centre;
                light[y * SIDE + x] += COLOURS[galaxy_of(index)] * (brightness * (-apart.dot(apart)).exp());
            }
        }
    }
    RgbImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
        // Each channel saturates by itself, like film, so crowded parts glow white.
        let exposed = -(-light[y as usize * SIDE + x as usize]).exp_m1();
        Rgb((exposed.sqrt() * 255.0).cast().to_array())
    })
}
