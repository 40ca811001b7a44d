//! Reads the value of one option. Each refusal gives the right spelling or range.

use super::choices::{Blend, Encoding, Interpolation, Peaks, RulesName};
use crate::earth::{Crs, FOOT, LatLon};
use imagemap_base::geometry::Pos;
use imagemap_base::message::{Result, either, message};
use std::ops::RangeInclusive;

pub const COORDINATES: RangeInclusive<i32> = -31000..=31000;
pub const WIDEST_APRON: i32 = 512;
const LONGEST_NAME: usize = 100;

/// An option as it was typed.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub key: &'a str,
    pub value: &'a str,
    /// Where the caller stands, if anywhere.
    pub here: Option<Pos>,
}

fn whole(text: &str, range: &RangeInclusive<i32>) -> Option<i32> {
    let text = text.trim().replace('−', "-");
    // "30.0" is thirty. A point may be a program's decimal point, so it parts no thousands.
    let digits = match text.split_once([',', ' ', '\u{a0}', '\u{202f}', '\'', '’']) {
        Some((thousands, rest)) if rest.len() == 3 && !thousands.trim_matches(['0', '-', '+']).is_empty() => {
            [thousands, rest].concat()
        }
        _ => text.strip_suffix(".0").unwrap_or(&text).into(),
    };
    digits.parse().ok().filter(|number| range.contains(number))
}

pub fn number(key: &str, value: &str, range: RangeInclusive<i32>) -> Result<i32> {
    whole(value, &range).ok_or_else(|| {
        message!(
            "@1 must be a whole number from @2 to @3, not \"@4\".",
            key,
            range.start(),
            range.end(),
            value
        )
    })
}

/// No map is a few nodes wide, so "1.000" is a thousand here.
pub fn size(Given { key, value, .. }: Given) -> Result<i32> {
    let sizes = 1..=62000;
    whole(&value.replace('.', ","), &sizes).map_or_else(|| number(key, value, sizes), Ok)
}

pub fn choice<T: Copy>(key: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        message!("@1 must be @2, not \"@3\".", key, either(names), value)
    })
}

/// `None` is `auto`.
pub fn rules(value: &str) -> Result<Option<RulesName>> {
    if value.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    let built_in = [
        ("paint", RulesName::Paint),
        ("heightmap", RulesName::Heightmap),
        ("photo", RulesName::Photo),
        ("drawing", RulesName::Drawing),
    ];
    let encoded = Encoding::ALL.map(|encoding| (encoding.name(), RulesName::Encoded(encoding)));
    let letters = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let found = built_in
        .into_iter()
        .chain(encoded)
        .find(|rules| letters(rules.0) == letters(value))
        .map(|rules| rules.1);
    found.or_else(|| value.contains('.').then(|| RulesName::Own(value.into()))).map(Some).ok_or_else(|| {
        message!("rules must be auto or drawing or paint or heightmap or photo or terrarium or terrain-rgb, or a file such as mine.lua, not \"@1\".", value)
    })
}

pub fn blend(value: &str) -> Result<Blend> {
    let words = [("auto", Blend::Auto), ("true", Blend::Auto), ("false", Blend::Columns(0))];
    choice("blend", value, &words).ok().or(whole(value, &(0..=WIDEST_APRON)).map(Blend::Columns)).ok_or_else(
        || message!("blend must be auto, or a whole number from 0 to @1, not \"@2\".", WIDEST_APRON, value),
    )
}

pub fn flag(key: &str, value: &str) -> Result<bool> {
    choice(
        key,
        value,
        &[("yes", true), ("on", true), ("1", true), ("no", false), ("off", false), ("0", false)],
    )
    .or_else(|_| choice(key, value, &[("true", true), ("false", false)]))
}

/// Wide enough for a world's seed, with or without a sign.
pub fn seed(value: &str) -> Result<u64> {
    (value.parse().or_else(|_| value.parse().map(i64::cast_unsigned)))
        .map_err(|_| message!("seed must be a whole number of up to 19 digits, not \"@1\".", value))
}

pub fn centre(value: &str, here: Option<Pos>) -> Result<(i32, i32)> {
    if value.eq_ignore_ascii_case("here") {
        let nowhere = || message!("at=here needs a player who is in the world. Give the place as at=X,Z.");
        return here.map(|here| (here.x, here.z)).ok_or_else(nowhere);
    }
    let numbers = value.trim_matches(['(', ')']).split([',', ';']).map(|part| whole(part, &COORDINATES));
    match numbers.collect::<Vec<_>>()[..] {
        [Some(x), Some(z)] => Ok((x, z)),
        [Some(x), Some(y), Some(z)] => Err(message!(
            "at takes X,Z with no height. Write at=@1,@2, and sealevel=@3 if the sea is to be at that height.",
            x,
            z,
            y
        )),
        _ => Err(message!(
            "at must be here, or X,Z with whole numbers from @1 to @2, not \"@3\".",
            COORDINATES.start(),
            COORDINATES.end(),
            value
        )),
    }
}

pub fn map_name(value: &str) -> Result<String> {
    if value.is_empty() || value.chars().count() > LONGEST_NAME || value.contains(char::is_control) {
        return Err(message!(
            "name must be from 1 to @1 visible characters, not \"@2\".",
            LONGEST_NAME,
            value
        ));
    }
    Ok(value.into())
}

/// Takes `0.5`, `0,5` and `1/2`. `1,000` could be one or a thousand, so it is neither.
fn fraction(text: &str) -> Option<f64> {
    let plain = |text: &str| {
        let text = text.trim().replace('−', "-");
        let is_doubtful = text.split_once(',').is_some_and(|(whole, part)| part.len() == 3 && whole != "0");
        text.replace(',', ".").parse::<f64>().ok().filter(|_| !is_doubtful)
    };
    text.split_once('/').map_or_else(|| plain(text), |(above, below)| Some(plain(above)? / plain(below)?))
}

pub fn decimal(key: &str, value: &str, range: RangeInclusive<f64>) -> Result<f64> {
    fraction(value).filter(|number| range.contains(number)).ok_or_else(|| {
        message!(
            "@1 must be a number from @2 to @3, such as 2.5, not \"@4\".",
            key,
            range.start(),
            range.end(),
            value
        )
    })
}

/// Its range is known only once the picture has been read.
pub fn coast(value: &str) -> Result<f64> {
    fraction(value).filter(|&number| (number as f32).is_finite()).ok_or_else(|| {
        message!(
            "coast must be a number in the heightmap's own range, such as 51 out of 255, not \"@1\".",
            value
        )
    })
}

pub fn bbox(value: &str) -> Result<[f64; 4]> {
    let separators = if value.contains(';') { &[';'][..] } else { &[',', ' '] };
    let parts = value.trim_matches(['(', ')', '[', ']']).split(separators).filter(|part| !part.is_empty());
    let numbers: Option<Vec<f64>> =
        parts.map(|part| part.trim().replace(',', ".").replace('−', "-").parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[west, south, east, north])
            if west.abs() <= 180.0
                && east.abs() <= 180.0
                && west != east
                && -90.0 <= south
                && south < north
                && north <= 90.0 =>
        {
            Ok([west, south, east, north])
        }
        _ => Err(message!(
            "bbox must be west,south,east,north in degrees, as in bbox=-71.62,41.14,-71.54,41.24, not \"@1\".",
            value
        )),
    }
}

pub fn around(value: &str) -> Result<LatLon> {
    LatLon::parse(value).ok_or_else(|| {
        message!("around must be a latitude and a longitude, as in around=41.17,-71.58, not \"@1\".", value)
    })
}

pub fn epsg_code(value: &str) -> Result<u32> {
    let code = value.to_uppercase().trim_start_matches("EPSG").trim_start_matches([':', ' ']).parse().ok();
    code.filter(|&code| Crs::epsg(code).is_understood())
        .ok_or_else(|| message!("crs must be the EPSG code of a coordinate system that imagemap knows, as in crs=EPSG:26910, not \"@1\".", value))
}

/// `false` leaves out the file that lies beside the picture.
pub fn hints(given: Given) -> Result<Option<String>> {
    match (flag(given.key, given.value), given.value) {
        (Ok(false), _) => Ok(None),
        (Ok(true), _) | (_, "") => Err(message!("hints must name a file, as in hints=map.hints.json")),
        (_, name) => Ok(Some(name.into())),
    }
}

pub fn cover(given: Given) -> Result<String> {
    match given.value {
        "" => Err(message!("cover must name a file, as in cover=landcover.tif")),
        name => Ok(name.into()),
    }
}

pub fn marks(given: Given) -> Result<String> {
    match given.value {
        "" => Err(message!("marks must name a file, as in marks=trail.gpx.")),
        name => Ok(name.into()),
    }
}

/// `false` leaves out the town that a fetched folder has.
pub fn osm(given: Given) -> Result<Option<String>> {
    match (flag(given.key, given.value), given.value) {
        (Ok(false), _) => Ok(None),
        (Ok(true), _) | (_, "") => Err(message!(
            "osm must name a file, as in osm=town.osm.pbf. Only fetch takes osm=true, and the folder that it leaves needs no osm=."
        )),
        (_, name) => Ok(Some(name.into())),
    }
}

pub fn legend(given: Given) -> Result<String> {
    match given.value {
        "" => Err(message!("legend must name a legend or a file, as in legend=mine.json")),
        name => Ok(name.into()),
    }
}

pub fn peaks(Given { key, value, .. }: Given) -> Result<Peaks> {
    choice(key, value, &[("bright", Peaks::Bright), ("dark", Peaks::Dark)])
}

/// Metres in one.
pub fn units(Given { key, value, .. }: Given) -> Result<f64> {
    choice(key, value, &[("m", 1.0), ("meters", 1.0), ("ft", FOOT)])
        .or_else(|_| choice(key, value, &[("metres", 1.0), ("feet", FOOT)]))
}

pub fn interpolation(Given { key, value, .. }: Given) -> Result<Interpolation> {
    use Interpolation::*;
    choice(key, value, &[("cubic", Cubic), ("bilinear", Bilinear), ("nearest", Nearest), ("idw", Idw)])
}
