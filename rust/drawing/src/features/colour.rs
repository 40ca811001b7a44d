//! A region's colour against the paper, the picture's edge and its bluest part, and where else that colour lies.

use super::{Appearance, Table};
use crate::regions::Regions;
use imagemap_grid::{Plane, Rgb, brightness, median, quantile};

/// Brightness, blue against red, and green against both.
pub type Tone = [f32; 3];

/// Tones that are about this far apart count as different paints.
const ALIKE: f32 = 0.055;
/// Only every Nth region is compared with a region.
const STRIDE: usize = 11;

pub fn tone(colour @ [red, green, blue]: Rgb) -> Tone {
    // A dark sea is as blue as a pale one.
    let scale = 0.35 + 0.65 * brightness(colour);
    [brightness(colour), (blue - red) / scale, (green - (red + blue) / 2.0) / scale]
}

/// Discounts brightness, which shading changes more than it changes colour.
pub fn distance(one: Tone, other: Tone) -> f32 {
    (0.4 * (one[0] - other[0]).powi(2) + (one[1] - other[1]).powi(2) + 1.5 * (one[2] - other[2]).powi(2))
        .sqrt()
}

fn usual<'a>(looks: impl Iterator<Item = &'a Appearance> + Clone) -> Tone {
    median(looks.map(|look| look.tone)).unwrap_or_default()
}

/// The fractions of the picture and of its edge that look like a region, how far out they lie, and their marks.
fn company(
    distance_to: impl Fn(&Appearance) -> f32,
    regions: &Regions,
    looks: &[Appearance],
    on_edge: &[usize],
) -> [f32; 8] {
    let likeness = |look: &Appearance| (1.0 + (distance_to(look) / ALIKE).powi(2)).powi(-2);
    let (mut sums, mut total, (width, height)) = ([0.0; 6], 1e-6, regions.numbers.size());
    for (look, region) in looks.iter().zip(&regions.all).step_by(STRIDE) {
        let (weight, [x, y]) = (likeness(look) * region.area, region.centre);
        let outwards = (x / width as f32 - 0.5).abs().max((y / height as f32 - 0.5).abs());
        let values = [
            outwards,
            look.marks.ink,
            look.marks.small,
            look.marks.lines,
            look.marks.peaks,
            look.marks.steps,
        ];
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        total += weight;
    }
    let along_edge: f32 = on_edge.iter().map(|&other| likeness(&looks[other])).sum();
    let [outwards, ink, small, lines, peaks, steps] = sums.map(|sum| sum / total);
    let fraction = total * STRIDE as f32 / (width * height) as f32;
    [fraction, along_edge / on_edge.len() as f32, outwards, ink, small, lines, peaks, steps]
}

pub fn describe(table: &mut Table, regions: &Regions, looks: &[Appearance], saved: &Plane<Rgb>) {
    let (tone_of, with_ink) = (|region: usize| looks[region].tone, regions.means(|cell| saved.cells[cell]));
    table.add(tone_of);
    table.add(|region| tone(with_ink[region]));
    table.add(|region| {
        let [_, blue, green] = tone_of(region);
        // The hue wraps around at purple, which few maps have.
        [blue.hypot(green), blue.atan2(green), blue + green]
    });
    (0..3).for_each(|part| table.add_rank(|region| tone_of(region)[part]));

    let on_edge = Vec::from_iter((0..regions.count()).filter(|&region| regions.all[region].edge > 0.0));
    let level =
        |value: fn(&Appearance) -> f32, fraction| quantile(looks.iter().map(value), fraction).unwrap_or(0.0);
    let (blue, bright, blank) = (
        level(|look| look.tone[1], 0.96),
        level(|look| look.tone[0], 0.7),
        level(|look| look.marks.ink, 0.25),
    );
    let references = [
        usual(looks.iter()),
        usual(on_edge.iter().map(|&region| &looks[region])),
        usual(looks.iter().filter(|look| look.tone[1] >= blue)),
        usual(looks.iter().filter(|look| look.tone[0] >= bright)),
        usual(looks.iter().filter(|look| look.marks.ink <= blank)),
    ];
    for reference in references {
        table.add(|region| [0, 1, 2].map(|part| tone_of(region)[part] - reference[part]));
        table.add(|region| [distance(tone_of(region), reference)]);
    }
    let (least_blue, green) = (level(|look| look.tone[1], 0.08), level(|look| look.tone[2], 0.95));
    table.add(|region| {
        [(tone_of(region)[1] - least_blue) / (blue - least_blue + 0.03), tone_of(region)[2] - green]
    });
    table.add(|_| [blue, blue - least_blue]);
    let on_edge = Vec::from_iter(on_edge.into_iter().step_by(3));
    table.add(|region| company(|other| distance(tone_of(region), other.tone), regions, looks, &on_edge));
    table.add(|region| {
        let distance_to = |other: &Appearance| {
            0.5 * distance(tone_of(region), other.tone) + 0.35 * looks[region].marks.distance(&other.marks)
        };
        company(distance_to, regions, looks, &on_edge)
    });

    let tones = regions.each(tone_of);
    let near = regions.diffused(&tones, 3, |_| 1.0);
    let far = regions.diffused(&near, 30, |_| 1.0);
    table.add(|region| near[region]);
    table.add(|region| [0, 1, 2].map(|part| tone_of(region)[part] - far[region][part]));
}
