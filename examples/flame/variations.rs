//! The non-linear maps that a flame is made of. Only those that the user names are compiled.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Variation {
    Linear,
    Sinusoidal,
    Spherical,
    Swirl,
    Horseshoe,
    Polar,
    Disc,
    Julia,
    Julia5,
    Bubble,
    Eyefish,
    Blur,
}

impl Variation {
    /// An OpenCL C expression of the point `p` and the generator `rng`, with the helpers of `walk.h`.
    pub fn formula(self) -> &'static str {
        match self {
            Self::Linear => "p",
            Self::Sinusoidal => "sin(p)",
            Self::Spherical => "p / dot(p, p)",
            Self::Swirl => "turned(p, dot(p, p))",
            Self::Horseshoe => "turned(p, angle_of(p))",
            Self::Polar => "(float2)(angle_of(p) * M_1_PI_F, length(p) - 1)",
            Self::Disc => "angle_of(p) * M_1_PI_F * direction(M_PI_F * length(p))",
            Self::Julia => "any_root(p, 2, 1, rng)",
            Self::Julia5 => "any_root(p, 5, -1, rng)",
            Self::Bubble => "4 * p / (dot(p, p) + 4)",
            Self::Eyefish => "2 * p / (length(p) + 1)",
            Self::Blur => "0.5f * uniform(rng) * direction(TURN * uniform(rng))",
        }
    }
}
