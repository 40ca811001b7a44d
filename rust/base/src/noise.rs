//! Gradient noise, for land that has to be invented.

use super::rng::{Purpose, Rng};

/// From 0 to 1 as the fraction goes from 0 to 1, and level at both ends.
#[inline]
pub fn smoothstep(fraction: f32) -> f32 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// Rounds differently from `imagemap_grid::lerp`. It stays, since a seed must give the same land in every release.
#[inline]
pub fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// Smooth noise that depends only on a seed and a position.
#[derive(Clone, Copy)]
pub struct Noise {
    key: u64,
    /// About how far apart its crests are.
    wavelength: f32,
}

impl Noise {
    /// Noises with different `layer`s are independent.
    pub fn new(seed: u64, layer: i32, wavelength: f32) -> Noise {
        Noise { key: Rng::at(seed, Purpose::Relief, (layer, 0)).roll(), wavelength }
    }

    #[inline]
    fn octave(self, number: u64, [x, y]: [f32; 2]) -> f32 {
        let (left, top) = (x.floor(), y.floor());
        let corner = |right: f32, down: f32| {
            let place = u64::from((left + right) as i32 as u32) << 32 | u64::from((top + down) as i32 as u32);
            let bits = (place ^ self.key.wrapping_add(number)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let bits = (bits ^ bits >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let slope = |shift: u32| f32::from((bits >> shift) as i8) / 64.0;
            slope(56) * (x - left - right) + slope(48) * (y - top - down)
        };
        let row = |down| lerp(corner(0.0, down), corner(1.0, down), smoothstep(x - left));
        lerp(row(0.0), row(1.0), smoothstep(y - top))
    }

    /// Each octave is half as long and half as high, and is turned so that no grid shows.
    #[inline]
    fn sum(self, at: [f32; 2], octaves: u64, shape: impl Fn(f32) -> f32) -> f32 {
        let (mut at, mut weight, mut sum, mut total) = (at.map(|axis| axis / self.wavelength), 1.0, 0.0, 0.0);
        for number in 0..octaves {
            (sum, total) = (sum + weight * shape(self.octave(number << 20, at)), total + weight);
            (at, weight) =
                ([1.6 * at[0] - 1.2 * at[1] + 0.37, 1.2 * at[0] + 1.6 * at[1] + 0.71], weight / 2.0);
        }
        sum / total
    }

    /// From about -1 to 1.
    pub fn hills(self, at: [f32; 2], octaves: u64) -> f32 {
        1.4 * self.sum(at, octaves, |height| height)
    }

    /// From 0 to 1, with sharp crests and round valleys.
    pub fn ridges(self, at: [f32; 2], octaves: u64) -> f32 {
        self.sum(at, octaves, |height| (1.0 - 1.2 * height.abs()).max(0.0).powi(2))
    }
}
