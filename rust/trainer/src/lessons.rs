//! Turns labelled pictures into rows to learn from.

use crate::generated;
use crate::maps::{Label, Map, colour};
use fastrand::Rng;
use imagemap_drawing::{Description, Picture, View};
use imagemap_grid::{Point, brightness, fitted};

/// Regions of one picture differ little, so more pictures teach more than more regions do.
const REGIONS: usize = 130;
const HINTS: usize = 5;
const PAIRS_A_HINT: usize = 20;
/// The most pixels along the longer side. More would only take longer.
const MOST_PIXELS: i32 = 1400;
/// Each real map is also seen mirrored, cropped, tinted and in grey.
const VARIANTS: u64 = 4;
const VARIANTS_ON_PAPER: u64 = 6;

/// The weight of a map on paper, against 1 for a digital one. Half of users' maps are on paper, but few examples are.
const PAPER_WEIGHT: f64 = 1.5;
const GENERATED_WEIGHT: f64 = 0.8;

/// What one picture teaches.
pub struct Lesson {
    pub weight: f64,
    pub regions: Vec<(Vec<f32>, Label)>,
    /// With the label of the hinted region, and that of the other.
    pub pairs: Vec<(Vec<f32>, [Label; 2])>,
    /// Blue and green no longer tell what is forest or sand.
    pub is_grey: bool,
}

/// `groups` are regions with one label. Each group is drawn on equally often, however large it is.
fn lesson(drawing: &Description, groups: &[(Vec<usize>, Label)], rng: &mut Rng) -> Lesson {
    let mut pick = || {
        let (regions, label) = &groups[rng.usize(..groups.len())];
        (regions[rng.usize(..regions.len())], *label)
    };
    let mut lesson = Lesson { weight: 1.0, regions: Vec::new(), pairs: Vec::new(), is_grey: false };
    for (region, label) in (0..REGIONS).take_while(|_| !groups.is_empty()).map(|_| pick()) {
        lesson.regions.push((drawing.features.table.0[region].clone(), label));
    }
    for _ in (0..HINTS).take_while(|_| !groups.is_empty()) {
        let (hinted, said) = pick();
        let table = drawing.features.against(&drawing.regions, hinted).0;
        lesson.pairs.extend(
            (0..PAIRS_A_HINT).map(|_| pick()).map(|(other, label)| (table[other].clone(), [said, label])),
        );
    }
    lesson
}

pub fn of_real(map: &Map) -> Vec<Lesson> {
    let (mut image, is_lossy) = map.image();
    let (width, height) = fitted((image.width() as i32, image.height() as i32), Some(MOST_PIXELS));
    if (width as u32) < image.width() {
        image = image::imageops::thumbnail(&image, width as u32, height as u32);
    }
    let (width, height) = (image.width() as f32, image.height() as f32);
    let variant = |number: u64| {
        let mut rng = Rng::with_seed(
            map.name.bytes().fold(number, |seed, byte| seed.wrapping_mul(31) ^ u64::from(byte)),
        );
        let (is_mirrored, is_grey) = (number % 2 == 1, number == 3);
        let kept = [0; 2].map(|_| if number >= 2 { 0.55 + 0.4 * rng.f32() } else { 1.0 });
        let start = kept.map(|kept| (1.0 - kept) * rng.f32());
        let (gain, tint) = (0.85 + 0.2 * rng.f32(), [0; 3].map(|_| 0.94 + 0.1 * rng.f32()));
        let size = ((kept[0] * width) as i32, (kept[1] * height) as i32);
        let picture = Picture::new(size, is_lossy, |x, y| {
            let x = if is_mirrored { size.0 - 1 - x } else { x };
            let sampled = colour(&image, x + (start[0] * width) as i32, y + (start[1] * height) as i32)?;
            Some(match number {
                0 => sampled,
                _ if is_grey => [brightness(sampled); 3],
                _ => [0, 1, 2].map(|channel| (sampled[channel] * gain * tint[channel]).min(1.0)),
            })
        });
        let view = View::of(&picture, None);
        let drawing = Description::of(&view.inside(&picture));
        let region = |[x, y]: Point| {
            let [x, y] = [(x - start[0]) / kept[0], (y - start[1]) / kept[1]];
            drawing.region_at(&view, [if is_mirrored { 1.0 - x } else { x }, y])
        };
        let mut group = |([x, y], label, radius): (Point, Label, f32)| {
            let mut within = || {
                let (far, angle) =
                    (0.85 * radius * width.max(height) * rng.f32().sqrt(), rng.f32() * std::f32::consts::TAU);
                [x + far * angle.cos() / width, y + far * angle.sin() / height]
            };
            let regions = Vec::from_iter((0..24).filter_map(|_| region(within())));
            (!regions.is_empty() && label != Label::None).then_some((regions, label))
        };
        let groups = Vec::from_iter(map.discs().filter_map(&mut group));
        Lesson {
            weight: if map.paper { PAPER_WEIGHT } else { 1.0 },
            is_grey,
            ..lesson(&drawing, &groups, &mut rng)
        }
    };
    (0..if map.paper { VARIANTS_ON_PAPER } else { VARIANTS }).map(variant).collect()
}

pub fn of_generated(seed: u64) -> Lesson {
    let (mut rng, (picture, truth)) = (Rng::with_seed(seed), generated::map(seed));
    let view = View::of(&picture, None);
    let drawing = Description::of(&view.inside(&picture));
    let (mut groups, (width, height)) = (Vec::new(), truth.size());
    for _ in 0..3000 {
        let (x, y) = (rng.i32(0..width), rng.i32(0..height));
        let label = truth.at(x, y);
        let is_clear =
            [(-6, 0), (6, 0), (0, -6), (0, 6)].iter().all(|step| truth.at(x + step.0, y + step.1) == label);
        // Blank sea is plentiful, and what is drawn is what gets misread.
        let Some(region) = drawing.region_at(&view, [x as f32 / width as f32, y as f32 / height as f32])
        else {
            continue;
        };
        let is_blank = drawing.features.ink_around(region) < 0.02;
        let chance = match label {
            Label::Water | Label::Land if is_blank => 0.2,
            Label::Land => 0.4,
            Label::Water => 0.55,
            _ => 0.7,
        };
        groups.extend((is_clear && rng.f32() < chance).then(|| (vec![region], label)));
    }
    Lesson { weight: GENERATED_WEIGHT, ..lesson(&drawing, &groups, &mut rng) }
}
