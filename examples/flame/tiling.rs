//! What fits in a local-memory tile.

/// A tile holds its outputs and a halo of the filter's half-width. Past this, it is nearly all halo.
pub const MAX_TILED_HALF_WIDTH: u32 = 9;

/// `radius` if its filters and the margin of the supersample fit in a tile's halo, else the largest whole
/// radius that does. Zero or less means that none does.
pub fn largest_tiled_radius(radius: f64, supersample: u32) -> f64 {
    let (limit, supersample) = (f64::from(MAX_TILED_HALF_WIDTH), f64::from(supersample));
    let room = limit - (supersample - 1.0);
    if radius.ceil() * supersample <= room { radius } else { (room / supersample).floor() }
}

/// The side of the largest square of `float4` that fits in `bytes`.
pub fn widest_square_tile(bytes: u64) -> u64 {
    (bytes / 16).isqrt()
}
