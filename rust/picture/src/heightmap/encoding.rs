//! Heights that are spread over red, green and blue, as web maps send their terrain.

use super::surface::ABSENT;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::decode::{Numbers, Pixels, require_memory};
use imagemap_formats::decode::{eight_bits, is_opaque};
use imagemap_model::request::Encoding;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const ON_EARTH: RangeInclusive<f32> = -11_500.0..=9_000.0;
/// Plausible elevations in metres, with room for Mars.
const POSSIBLE: RangeInclusive<f32> = -12_000.0..=25_000.0;
const LOOKS_PER_SIDE: usize = 256;
/// A picture with fewer colours than this is drawn in flat colours.
const FEWEST_COLOURS: usize = 16;

type Rgb = [u8; 3];

/// What stands for no data in both encodings.
const BLACK: Rgb = [0; 3];

fn metres(encoding: Encoding, [red, green, blue]: Rgb) -> f32 {
    let number = i32::from_be_bytes([0, red, green, blue]);
    match encoding {
        Encoding::Terrarium => (number - 32_768 * 256) as f32 / 256.0,
        Encoding::TerrainRgb => (number - 100_000) as f32 / 10.0,
    }
}

fn rgb_at(pixels: &Pixels, x: i32, y: i32) -> Option<Rgb> {
    let colour @ [red, green, blue, _] = pixels.at(x, y);
    is_opaque(colour).then(|| [red, green, blue].map(|channel| eight_bits(channel) as u8))
}

/// Neighbouring pixels with data, from all over a picture.
struct Pairs(Vec<[Rgb; 2]>);

/// Median steps in two channels.
struct Carry {
    upper: u8,
    lower: u8,
}

impl Pairs {
    fn of(pixels: &Pixels) -> Pairs {
        let spread = |side: i32| (0..side).step_by((side as usize).div_ceil(LOOKS_PER_SIDE));
        let (width, height) = pixels.size();
        let at =
            |x: i32, y: i32| rgb_at(pixels, x.min(width - 1), y.min(height - 1)).filter(|&rgb| rgb != BLACK);
        let cells = spread(height).flat_map(|y| spread(width).map(move |x| (x, y)));
        let pairs = |(x, y)| [at(x + 1, y), at(x, y + 1)].map(|next| Some([at(x, y)?, next?]));
        Pairs(cells.flat_map(pairs).flatten().collect())
    }

    fn percent(&self, test: impl Fn(Rgb) -> bool) -> usize {
        (100 * self.0.iter().filter(|pair| test(pair[0])).count()).checked_div(self.0.len()).unwrap_or(100)
    }

    fn percent_on_earth(&self, encoding: Encoding) -> usize {
        self.percent(|rgb| ON_EARTH.contains(&metres(encoding, rgb)))
    }

    /// The steps of a channel and the next, where no earlier channel changes. `None` if there is no such place.
    fn carry(&self, channel: usize) -> Option<Carry> {
        let is_first =
            |[one, other]: &&[Rgb; 2]| one[..channel] == other[..channel] && one[channel] != other[channel];
        let steps: Vec<_> = self.0.iter().filter(is_first).collect();
        let median = |channel: usize| {
            let mut sizes =
                Vec::from_iter(steps.iter().map(|[one, other]| one[channel].abs_diff(other[channel])));
            sizes.sort_unstable();
            sizes.get(sizes.len() / 2).copied()
        };
        Some(Carry { upper: median(channel)?, lower: median(channel + 1)? })
    }

    /// Whether the channels act as digits: where one creeps on, the next leaps. In a painting they change together.
    fn suit(&self, encoding: Encoding) -> bool {
        let leaps = |carry: Carry| carry.lower >= 48;
        let is_digits = |carry: Carry| carry.upper <= 12 && leaps(carry);
        let are_digits = || match (encoding, self.carry(0)) {
            (Encoding::Terrarium, Some(red)) => is_digits(red),
            // Low relief, in whole metres or with fractions.
            (Encoding::Terrarium, None) => {
                self.percent(|rgb| rgb[2] == 0) == 100 || self.carry(1).is_some_and(leaps)
            }
            // Pure blue and pure green paint have no red, which would be the deep sea.
            (Encoding::TerrainRgb, red) => {
                self.percent(|rgb| rgb[0] > 0) >= 25
                    && red.is_none_or(leaps)
                    && self.carry(1).is_none_or(leaps)
            }
        };
        self.percent_on_earth(encoding) >= 98
            && are_digits()
            && self.0.iter().map(|pair| pair[0]).collect::<BTreeSet<_>>().len() >= FEWEST_COLOURS
    }
}

/// The encoding that a picture seems to be in.
pub fn likely_encoding(pixels: &Pixels) -> Option<Encoding> {
    let pairs = Pairs::of(pixels);
    Encoding::ALL.into_iter().find(|&encoding| pairs.suit(encoding))
}

pub fn advice(encoding: Encoding) -> Message {
    message!(
        "This looks like heights that are encoded in colours. If it is, load it with rules=@1.",
        encoding.name()
    )
}

/// In metres, with NaN for no data. Refuses a picture that cannot be in that encoding.
pub fn decode(pixels: &Pixels, encoding: Encoding, name: &str) -> Result<Numbers> {
    let pairs = Pairs::of(pixels);
    let is_grey =
        !pairs.0.is_empty() && pairs.percent(|[red, green, blue]| red == green && green == blue) == 100;
    if is_grey || pairs.percent_on_earth(encoding) < 75 {
        return Err(
            match Encoding::ALL.into_iter().find(|&other| !is_grey && pairs.percent_on_earth(other) >= 98) {
                Some(other) => message!(
                    "@1 gives impossible heights with rules=@2. Try rules=@3.",
                    name,
                    encoding.name(),
                    other.name()
                ),
                None => message!(
                    "The colours of @1 are not heights in the @2 encoding. Leave rules= out, or download the tile again as a PNG.",
                    name,
                    encoding.name()
                ),
            },
        );
    }
    let (width, height) = pixels.size();
    require_memory(name, width as usize * height as usize * size_of::<f32>())?;
    Ok(Numbers::from_fn(width as u32, height as u32, |x, y| {
        let height =
            |rgb| Some(metres(encoding, rgb)).filter(|height| rgb != BLACK && POSSIBLE.contains(height));
        [rgb_at(pixels, x as i32, y as i32).map_or(ABSENT, |rgb| height(rgb).unwrap_or(f32::NAN))].into()
    }))
}
