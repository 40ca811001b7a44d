//! Smooth noise, for generated pictures and terrain.

/// From -1 to 1, and unrelated to its neighbours.
pub fn lattice(x: i64, y: i64, seed: i64) -> f64 {
    let mut bits = (x * 374_761_393 + y * 668_265_263 + seed * 2_147_483_647) as u64;
    bits = (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 32).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

pub fn mix(from: f64, to: f64, fraction: f64) -> f64 {
    from + (to - from) * fraction
}

pub fn ease(fraction: f64) -> f64 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// Smooth, from about -1 to 1, with finer and fainter detail in each octave.
pub fn noise(x: f64, y: f64, seed: i64, octaves: i32) -> f64 {
    let octave = |number: i32| {
        let (x, y) = (x * 2f64.powi(number) + 0.37 * f64::from(number), y * 2f64.powi(number));
        let corner = |right, down| {
            lattice(x.floor() as i64 + right, y.floor() as i64 + down, seed * 16 + i64::from(number))
        };
        let row = |down| mix(corner(0, down), corner(1, down), ease(x - x.floor()));
        mix(row(0), row(1), ease(y - y.floor())) / 2f64.powi(number)
    };
    (0..octaves).map(octave).sum()
}
