//! Colour apart from brightness, which a shadow does not change.

use imagemap_grid::Rgb;

/// Keeps the noise of black from counting as colour.
pub const FLOOR: f32 = 0.04;

/// Hues in degrees. Turquoise is water, and sea green is grass.
pub const GREENS: std::ops::Range<f32> = 62.0..164.0;
pub const BLUES: std::ops::Range<f32> = 164.0..268.0;

/// The logarithms of red over green, and of blue over green.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tint(pub [f32; 2]);

pub fn logarithm(value: f32) -> f32 {
    (value + FLOOR).ln()
}

impl Tint {
    pub fn of(colour: Rgb) -> Tint {
        let [red, green, blue] = colour.map(logarithm);
        Tint([red - green, blue - green])
    }

    /// Removes a light's tint, giving the tint as it would be in white light.
    pub fn under(self, light: Tint) -> Tint {
        Tint([self.0[0] - light.0[0], self.0[1] - light.0[1]])
    }

    /// About the fraction by which the weakest channel falls short of the strongest.
    pub fn strength(self) -> f32 {
        let [red, blue] = self.0;
        red.max(blue).max(0.0) - red.min(blue).min(0.0)
    }

    /// The brightest colour with this tint.
    pub fn colour(self) -> Rgb {
        let [red, blue] = self.0;
        [red, 0.0, blue].map(|channel| (channel - red.max(blue).max(0.0)).exp())
    }

    pub fn hue(self) -> f32 {
        let [red, green, blue] = self.colour();
        (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0)
    }

    /// From 0 to 1: how plausible this tint is for white paper, under anything from a bulb to a blue sky.
    pub fn suits_a_lamp(self) -> f32 {
        let [red, blue] = self.0;
        let (warmth, stray) = (red - blue, (1.4 * red + blue) / 1.72);
        let excess = (warmth - 0.7).max(-0.35 - warmth).max(0.0);
        (-(stray / 0.17).powi(2) - (excess / 0.2).powi(2) - (warmth / 2.5).powi(2)).exp()
    }
}
