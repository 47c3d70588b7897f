//! The transforms of a flame, drawn from a seed.

use std::f32::consts::TAU;

use super::variations::Variation;

/// Turns, scales and shifts a point, applies a variation, and scales the result.
#[derive(Clone, Copy, Debug)]
pub struct Gene {
    pub variation: Variation,
    /// A complex number: multiplying by it turns and scales.
    pub spin: [f32; 2],
    pub shift: [f32; 2],
    pub size: f32,
    /// The place on the palette, from 0 to 1, towards which a point's colour moves.
    pub colour: f32,
    pub colour_speed: f32,
    /// How often this transform is chosen, relative to the others.
    pub weight: f32,
}

/// One transform for each of `variations`.
pub fn draw(variations: &[Variation], seed: u64) -> Vec<Gene> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut between =
        |low: f32, high: f32| low + (high - low) * (rng.u64(..) >> 40) as f32 / (1 << 24) as f32;
    let last = variations.len().max(2) - 1;
    let gene = |(index, &variation): (usize, &Variation)| {
        let scale = if variation == Variation::Linear { between(0.8, 0.97) } else { between(0.5, 1.3) };
        let (sin, cos) = between(0.0, TAU).sin_cos();
        let gene = Gene {
            variation,
            spin: [scale * cos, scale * sin],
            shift: [between(-1.0, 1.0), between(-1.0, 1.0)],
            size: between(0.4, 1.1),
            colour: index as f32 / last as f32,
            colour_speed: 0.6,
            weight: between(0.5, 1.5),
        };
        match variation {
            // A gentle turn, repeated many times, is what draws spirals.
            Variation::Linear => Gene { size: 1.0, colour_speed: 0.12, weight: 4.0 * gene.weight, ..gene },
            // These fill a disc, which would drown the detail.
            Variation::Bubble | Variation::Blur => {
                Gene { size: 0.6 * gene.size, weight: 0.3 * gene.weight, ..gene }
            }
            _ => gene,
        }
    };
    variations.iter().enumerate().map(gene).collect()
}
