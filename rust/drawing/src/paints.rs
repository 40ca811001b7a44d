//! What a child would call each colour.

use imagemap_grid::{Plane, Rgb};

/// Values under which a colour is ink. Dark blue and dark green are paints, if they have this much chroma.
const INK_VALUE: f32 = 0.31;
const COOL_INK_VALUE: f32 = 0.17;
const LEAST_COOL_CHROMA: f32 = 0.11;
/// With less chroma, any hue is grey.
const GREY_CHROMA: f32 = 0.075;
/// Of a valley in the histogram of greens: half its width, and the fraction of greens that each side must have.
const VALLEY_REACH: f32 = 0.03;
const LEAST_BESIDE_A_VALLEY: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Red,
    Orange,
    Pink,
    Purple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Paper,
    /// Whiter than the paper, or in a picture that shows none.
    White,
    Ink,
    Blue,
    Green,
    DarkGreen,
    Yellow,
    /// Brown or grey.
    Earth,
    Mark(Mark),
    /// A legend's class.
    Own(u8),
}

impl Paint {
    pub fn is_blank(self) -> bool {
        matches!(self, Paint::Paper | Paint::White)
    }
}

/// Hue in degrees, value as the brightest channel, and chroma as the brightest minus the darkest.
#[derive(Clone, Copy)]
pub struct Hsv {
    pub hue: f32,
    pub value: f32,
    pub chroma: f32,
}

impl Hsv {
    pub fn of([red, green, blue]: Rgb) -> Hsv {
        let value = red.max(green).max(blue);
        let chroma = value - red.min(green).min(blue);
        let sixths = match chroma {
            0.0 => 0.0,
            _ if value == red => (green - blue) / chroma,
            _ if value == green => 2.0 + (blue - red) / chroma,
            _ => 4.0 + (red - green) / chroma,
        };
        Hsv { hue: (60.0 * sixths).rem_euclid(360.0), value, chroma }
    }

    pub fn saturation(self) -> f32 {
        self.chroma / self.value.max(0.01)
    }

    pub fn is_ink(self) -> bool {
        let is_cool = (75.0..260.0).contains(&self.hue) && self.chroma >= LEAST_COOL_CHROMA;
        self.value < if is_cool { COOL_INK_VALUE } else { INK_VALUE }
    }

    /// Slate is bluish, and so is a pale sea. Beside green, a JPEG tinges grey with purple.
    fn is_grey(self) -> bool {
        let is_bluish = (165.0..262.0).contains(&self.hue);
        let is_tinged = (165.0..338.0).contains(&self.hue) && self.value < 0.72 && self.saturation() < 0.2;
        self.chroma < GREY_CHROMA || is_tinged || is_bluish && self.value < 0.6 && self.saturation() < 0.24
    }
}

/// The greatest difference of any channel.
pub fn difference(one: Rgb, other: Rgb) -> f32 {
    (0..3).map(|channel| (one[channel] - other[channel]).abs()).fold(0.0, f32::max)
}

/// The thresholds between similar paints.
#[derive(Clone, Copy)]
pub struct Borders {
    /// Greens whose green is under this are dark.
    pub dark_green: f32,
    /// Browns that are at least this bright are tan. Real paper shines through brown crayon.
    pub tan: f32,
}

/// Dark green is as in the rules for a painting.
pub const USUAL: Borders = Borders { dark_green: 0.585, tan: 0.77 };
pub const ON_REAL_PAPER: Borders = Borders { tan: 0.9, ..USUAL };

/// Goes round the colour wheel, in degrees of hue: red at 0, yellow at 60, green at 120 and blue at 240.
pub fn name(colour: Rgb, Borders { dark_green, tan }: Borders) -> Paint {
    let tone = Hsv::of(colour);
    let (value, saturation) = (tone.value, tone.saturation());
    match tone.hue {
        _ if tone.is_ink() => Paint::Ink,
        _ if tone.is_grey() && value > 0.87 => Paint::White,
        _ if tone.is_grey() => Paint::Earth,
        165.0..262.0 => Paint::Blue,
        56.0..66.0 if value >= 0.78 => Paint::Yellow,
        56.0..165.0 if colour[1] < dark_green => Paint::DarkGreen,
        56.0..165.0 => Paint::Green,
        14.0..42.0 if value >= 0.87 && saturation >= 0.64 => Paint::Mark(Mark::Orange),
        40.0..56.0 if value >= 0.68 => Paint::Yellow,
        24.0..40.0 if value >= tan && saturation < 0.64 - 2.0 * (0.87 - value).max(0.0) => Paint::Yellow,
        14.0..24.0 if value >= tan + 0.1 => Paint::Yellow,
        14.0..56.0 => Paint::Earth,
        8.0..14.0 if value < 0.7 => Paint::Earth,
        262.0..300.0 => Paint::Mark(Mark::Purple),
        300.0..338.0 => Paint::Mark(if value > 0.72 { Mark::Pink } else { Mark::Purple }),
        _ if saturation >= 0.48 => Paint::Mark(Mark::Red),
        _ if value > 0.75 => Paint::Mark(Mark::Pink),
        _ => Paint::Earth,
    }
}

/// Finds the threshold for dark green. Two pens or crayons may both be lighter than the usual one, or both darker.
pub fn dark_green(colours: &Plane<Rgb>) -> f32 {
    let is_green = |cell: usize| matches!(name(colours.cells[cell], USUAL), Paint::Green | Paint::DarkGreen);
    let inside = colours.like(is_green).joined(1, |one, other| one && other);
    let cells = (0..colours.cells.len()).filter(|&cell| inside.cells[cell]);
    let mut greens: Vec<_> = cells.map(|cell| colours.cells[cell][1]).collect();
    greens.sort_unstable_by(f32::total_cmp);
    let under =
        |border: f32| greens.partition_point(|&green| green < border) as f32 / greens.len().max(1) as f32;
    // Look for a valley in the histogram: few greens lie near it, and many on either side.
    let crowd = |border: f32| {
        let fewer = under(border).min(1.0 - under(border));
        let within = |reach: f32| under(border + reach) - under(border - reach);
        let near = within(VALLEY_REACH) + 0.2 * within(2.0 * VALLEY_REACH);
        (fewer >= LEAST_BESIDE_A_VALLEY && near < 0.6 * fewer)
            .then_some(near / fewer + 0.3 * (border - USUAL.dark_green).abs())
    };
    // Most of the land is grass, unless it is plainly dark.
    let borders = (30..86)
        .map(|step| step as f32 / 100.0)
        .filter(|&border| border < USUAL.dark_green || under(border) < 0.5);
    let valleys = borders.filter_map(|border| Some((crowd(border)?, border)));
    valleys.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(USUAL.dark_green, |valley| valley.1)
}
