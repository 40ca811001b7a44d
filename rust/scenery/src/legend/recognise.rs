//! Which built-in legend a file of land cover uses.

use super::{Class, LEGENDS, Legend, NO_CLASS};
use imagemap_base::message::{Result, message};
use imagemap_model::earth::LatLon;
use std::collections::BTreeMap;

/// How often each code occurs.
pub type Census = BTreeMap<i32, usize>;

/// What else is known of a file.
#[derive(Default)]
pub struct Hints<'a> {
    pub palette: Option<&'a [[u8; 3]]>,
    pub place: Option<LatLon>,
}

impl Legend {
    /// The fraction of the cells whose codes it knows.
    pub fn fit(&self, census: &Census) -> f64 {
        let known: usize =
            census.iter().filter(|entry| self.class_of(*entry.0).is_some()).map(|entry| entry.1).sum();
        known as f64 / census.values().sum::<usize>().max(1) as f64
    }

    fn has_palette(&self, palette: &[[u8; 3]]) -> bool {
        let is_like = |class: &Class| {
            let colours = class.colour.zip(class.codes.first().and_then(|&code| palette.get(code as usize)));
            colours.is_some_and(|(colour, other)| {
                colour.iter().zip(other).all(|(channel, other)| channel.abs_diff(*other) < 24)
            })
        };
        self.classes.iter().any(is_like)
    }

    fn covers(&self, place: LatLon) -> bool {
        let [west, south, east, north] = self.region;
        (west..=east).contains(&place.lon) && (south..=north).contains(&place.lat)
    }

    /// `None` if no legend knows even half of the cells.
    pub fn recognise(name: &str, census: &Census, hints: &Hints) -> Result<Option<&'static Legend>> {
        let is_in_region = |legend: &Legend| hints.place.is_none_or(|place| legend.covers(place));
        // One stray code must not make a European legend of an American file.
        let score = |legend: &Legend| {
            let fit = legend.fit(census) - if is_in_region(legend) { 0.0 } else { 0.02 };
            (fit, hints.palette.is_some_and(|palette| legend.has_palette(palette)))
        };
        let best =
            LEGENDS.iter().map(score).fold((0.0, false), |best, next| if next > best { next } else { best });
        let mut tied = LEGENDS.iter().filter(|legend| score(legend) == best && best.0 >= 0.5);
        let (first, second) = (tied.next(), tied.next());
        if let (Some(first), Some(second)) = (first, second)
            && second.name == "worldcover"
            && census.keys().any(|&code| first.class_of(code) != Some(NO_CLASS))
        {
            return Err(message!(
                "@1 has only the codes 90 and 95, which mean different things in NLCD and WorldCover. Add legend=nlcd or legend=worldcover.",
                name
            ));
        }
        Ok(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IOWA: Option<LatLon> = Some(LatLon { lat: 42.0, lon: -93.0 });
    const BAVARIA: Option<LatLon> = Some(LatLon { lat: 48.0, lon: 11.0 });

    fn recognised(codes: &[i32], hints: Hints) -> Result<Option<&'static str>> {
        let census = codes.iter().map(|&code| (code, 100)).collect();
        Ok(Legend::recognise("c.tif", &census, &hints)?.map(|legend| legend.name.as_str()))
    }

    #[test]
    fn codes_and_place_decide_the_legend() {
        for (codes, place, name) in [
            (&[11, 21, 41, 90][..], None, Some("nlcd")),
            (&[11, 41, 85, 91], IOWA, Some("nlcd1992")),
            (&[11, 21, 41], IOWA, Some("nlcd")),
            (&[11, 21, 41], BAVARIA, Some("corine")),
            (&[11, 41, 82], BAVARIA, Some("nlcd")),
            (&[112, 311, 523], BAVARIA, Some("corine")),
            (&[10, 30, 40], BAVARIA, Some("worldcover")),
            (&[80, 90, 95], IOWA, Some("worldcover")),
            (&[90, 95], BAVARIA, Some("worldcover")),
            (&[1500, 1501, 1502], IOWA, None),
        ] {
            assert_eq!(recognised(codes, Hints { place, palette: None }).unwrap(), name, "{codes:?}");
        }
    }

    #[test]
    fn wetlands_alone_need_a_palette_or_a_word() {
        assert!(
            recognised(&[90, 95], Hints { place: IOWA, palette: None })
                .unwrap_err()
                .to_string()
                .contains("legend=nlcd")
        );
        for (colour, name) in [([0, 207, 117], "worldcover"), ([112, 163, 191], "nlcd")] {
            assert_eq!(
                recognised(&[90, 95], Hints { place: IOWA, palette: Some(&[colour; 256]) }).unwrap(),
                Some(name)
            );
        }
    }
}
