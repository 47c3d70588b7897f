//! Random numbers, from as many separate streams as there are runs of photons.

use cl_runtime::prelude::*;

/// The state of Blackman and Vigna's xoshiro128+.
#[device]
pub struct Random(u32, u32, u32, u32);

#[device]
impl Random {
    /// The start of a stream. No two numbers give the same one.
    pub fn stream(seed: u64, number: u64) -> Self {
        let first = mixed(mixed(seed).wrapping_add(number));
        let second = mixed(first);
        Self(first as u32, (first >> 32) as u32, second as u32, (second >> 32) as u32)
    }

    /// A number in (0, 1].
    pub fn unit<R: Real>(&mut self) -> R {
        const STEP: f64 = 1.0 / (1u64 << 32) as f64;
        let (bits, shifted) = (self.0.wrapping_add(self.3), self.1 << 9);
        self.2 ^= self.0;
        self.3 ^= self.1;
        self.1 ^= self.2;
        self.0 ^= self.3;
        self.2 ^= shifted;
        self.3 = self.3.rotate_left(11);
        R::from_number(bits) * R::from_f64(STEP) + R::from_f64(STEP / 2.0)
    }
}

/// One step of Vigna's SplitMix64.
#[device]
fn mixed(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
