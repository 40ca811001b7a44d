//! Makes measured land look natural: it breaks up terraces, fades classes into each other, and greens land that has no cover.

use super::grain::{self, Grain};
use super::sampler::Samples;
use imagemap_hydrology::Sketch;
use imagemap_model::earth::{Bearings, Frame, LatLon};
use imagemap_model::terrain::{Column, Cover, Window};
use imagemap_scenery::climate::Climate;
use imagemap_scenery::habitat::{self, Habitat, Stand};
use imagemap_scenery::legend::{Census, Ground, Legend, NO_CLASS};
use multiversion::multiversion;
use std::hint::select_unpredictable;

/// Nodes by which the ground may move before it is rounded. Under a half, it ends within a node of the truth.
const ROUGHNESS: f32 = 0.45;
/// Nodes a column: on less, land is level and stays so, and on more it has no terraces.
const LEVEL: f32 = 0.03;
const STEEP: f32 = 0.6;
/// A class reaches into the next by up to this share of a cell of the cover, within these columns.
const FADE: f64 = 1.3;
const FADE_COLUMNS: (f64, f64) = (1.0, 12.0);
/// It goes by every other cell of the grain, so that the edge frays finely.
const FRAY: usize = grain::SIDE as usize / 2;
/// Metres in a belt of mountain plants, and around a column by which it counts as a hollow or a ridge.
const BELT: f32 = 200.0;
const SURROUNDINGS: f64 = 120.0;
/// The depth of a hollow that is as wet as can be, as a share of that distance.
const WETTEST: f32 = 0.1;
/// The chance that makes glades is this many times as large as that which frays their edges.
const GLADES: i32 = 9;
/// Metres along the side of a square that has one climate, and its least columns.
const ZONE: f64 = 150e3;
const SMALLEST_ZONE: f64 = 2.0;
/// For land that has no place on the Earth.
const ANYWHERE: LatLon = LatLon { lat: 48.0, lon: 8.0 };
/// Shares of the cover: a place with so much scrub, and no more forest, is dry.
const DRY_SCRUB: f32 = 0.12;
const DRY_FOREST: f32 = 0.25;
/// A stream drains at least so many square kilometres, and so many columns. In a dry place it takes more of both.
const SMALLEST_STREAM: (f64, f64) = (0.6, 5_000.0);
const DRY_STREAM: f64 = 20.0;

pub fn climate_at(centre: Option<LatLon>) -> Climate {
    Climate::at(centre.unwrap_or(ANYWHERE))
}

/// A valley may be far drier than the climate of the mountains around it.
pub fn has_dry_cover(codes: &Census, legend: &Legend) -> bool {
    let looks = || {
        codes.iter().filter_map(|(&code, &count)| {
            Some((&legend.classes[usize::from(legend.class_of(code)?.checked_sub(1)?)], count as f32))
        })
    };
    let total = |words: &[&str]| {
        looks()
            .filter(|entry| words.iter().any(|word| entry.0.look.name.contains(word)))
            .map(|entry| entry.1)
            .sum::<f32>()
    };
    let land = looks().filter(|entry| entry.0.ground == Ground::Land).map(|entry| entry.1).sum::<f32>();
    total(&["Shrub"]) > DRY_SCRUB * land && total(&["forest", "Tree"]) < DRY_FOREST * land
}

/// The square kilometres that a stream must drain. `column` is in metres.
pub fn smallest_stream(climate: Climate, column: f64) -> Option<f64> {
    let least = SMALLEST_STREAM.0.max(SMALLEST_STREAM.1 * column * column / 1e6);
    (climate != Climate::Desert).then_some(if climate.is_dry() { DRY_STREAM * least } else { least })
}

/// What decides the plants of land that has no cover.
pub struct Wilderness {
    /// Columns along the side of a zone.
    side: i32,
    grid: Window,
    /// By zone: its climate and its tree line.
    zones: Vec<(Climate, f32)>,
    /// By habitat.
    classes: [u8; Habitat::CLASSES.len()],
}

impl Wilderness {
    /// `base` is the elevation of the lowest ground.
    pub fn new(
        legend: &Legend,
        (frame, map): (Frame, Window),
        centre: Option<LatLon>,
        base: f32,
    ) -> Wilderness {
        let (side, bearings) =
            ((ZONE / frame.scale).clamp(SMALLEST_ZONE, 1e6) as i32, Bearings::new(frame.plane));
        let grid = map.coarsened(side);
        let zone = |(across, down): (i32, i32)| {
            let [column, row] = [across, down].map(|at| (f64::from(at) + 0.5) * f64::from(side));
            let own = (grid.area() > 1).then(|| bearings.to_degrees(frame.metres((column, row)))).flatten();
            let place = own.or(centre).unwrap_or(ANYWHERE);
            (Climate::at(place), habitat::tree_line(place.lat as f32, Climate::at(place), base))
        };
        let classes = Habitat::CLASSES.map(|name| legend.class_named(name).unwrap_or(NO_CLASS));
        Wilderness { side, grid, zones: grid.cells().map(zone).collect(), classes }
    }
}

/// `rows` are the heights as they were, above, here and below. They start a column before `line`.
#[multiversion(targets("x86_64+avx2"))]
fn roughen_row(line: &mut [f32], rows: [&[f32]; 3], grains: &[f32], vscale: f32) {
    let ([above, here, below], per_node) = (rows, 0.5 / vscale);
    let slopes = here.iter().zip(&here[2..]).zip(above[1..].iter().zip(&below[1..]));
    for ((metres, grain), ((west, east), (north, south))) in line.iter_mut().zip(grains).zip(slopes) {
        let slope = ((east - west).abs() + (south - north).abs()) * per_node;
        let share = (slope / LEVEL).min(1.0).min(2.0 - 2.0 * slope / STEEP);
        // Beside missing data the slope is no number, and nothing moves.
        *metres = if slope < STEEP { *metres + ROUGHNESS * vscale * share * grain } else { *metres };
    }
}

pub struct Decoration {
    grain: Grain,
    /// Where the map's corner is from that of its first version, so that an extension goes on as the map began.
    origin: (i32, i32),
    /// Metres in a column, and in the height of a node.
    scale: f32,
    vscale: f32,
    /// A town grades its own ground.
    roughens: bool,
    fade: i32,
    /// How far to the right and down a column looks for its class. It repeats after `FRAY` columns and rows.
    frays: Vec<[[i8; 2]; FRAY]>,
    /// By class: whether it is land that grows by itself.
    fades: [bool; 256],
    /// The class of grass that has none, if that is not green.
    dry_grass: Option<u8>,
    wilderness: Option<Wilderness>,
}

pub struct Setting<'a> {
    pub legend: &'a Legend,
    pub seed: u64,
    pub origin: (i32, i32),
    pub scale: f64,
    pub vscale: f64,
    /// In metres. It is 0 without a cover.
    pub cover_cell: f64,
    pub is_town: bool,
    pub is_dry: bool,
}

impl Decoration {
    pub fn new(setting: Setting, wilderness: Option<Wilderness>) -> Decoration {
        let Setting { legend, seed, origin, scale, vscale, cover_cell, is_town, is_dry } = setting;
        let fades = |class: usize| {
            let class = class.checked_sub(1).and_then(|place| legend.classes.get(place));
            class.is_some_and(|class| {
                matches!(class.ground, Ground::Land | Ground::Barren)
                    && class.look.street.is_none()
                    && class.look.crops.0.is_empty()
            })
        };
        let fade = (FADE * cover_cell / scale).clamp(FADE_COLUMNS.0, FADE_COLUMNS.1) as i32;
        let (grain, fade) = (Grain::new(seed), if cover_cell > 0.0 { fade } else { 0 });
        let fray = |x: i32, y: i32| {
            [0, 128].map(|shift| (fade as f32 * grain.at(2 * x + shift, 2 * y + shift / 2)) as i8)
        };
        Decoration {
            frays: (0..FRAY as i32).map(|y| std::array::from_fn(|x| fray(x as i32, y))).collect(),
            grain,
            origin,
            scale: scale as f32,
            vscale: vscale as f32,
            roughens: !is_town,
            fade,
            fades: std::array::from_fn(fades),
            dry_grass: legend.class_named("Grassland").filter(|_| is_dry && is_town),
            wilderness,
        }
    }

    /// The columns around a window that it needs, given those that the land itself does.
    pub fn margin(&self, needed: i32) -> i32 {
        self.fade.max(needed + 1)
    }

    /// Moves gentle slopes a little, so that their steps do not run straight. The rim of `around` is left as it is.
    pub fn roughen(&self, metres: &mut [f32], around: Window) {
        let width = around.width as usize;
        let (mut above, mut here, mut grains) =
            (metres[..width].to_vec(), vec![0.0; width], vec![0.0; width - 2]);
        for row in (1..around.height as usize - 1).filter(|_| self.roughens) {
            let (line, below) = metres[row * width..].split_at_mut(width);
            here.copy_from_slice(line);
            self.grain.fill_row(
                &mut grains,
                around.left + 1 + self.origin.0,
                around.top + row as i32 + self.origin.1,
            );
            roughen_row(&mut line[1..width - 1], [&above, &here, below], &grains, self.vscale);
            std::mem::swap(&mut above, &mut here);
        }
    }

    fn habitat(
        &self,
        wild: &Wilderness,
        (column, row): (i32, i32),
        (metres, slope): (f32, f32),
        hollow: f32,
    ) -> u8 {
        let (x, y) = (column + self.origin.0, row + self.origin.1);
        let chance = 0.85 * self.grain.broad(x, y, GLADES) + 0.25 * self.grain.at(x + 97, y + 53);
        let (climate, tree_line) = wild.zones[wild.grid.index(column / wild.side, row / wild.side)];
        let wetness = (hollow / WETTEST).clamp(-1.0, 1.0);
        wild.classes
            [Stand { climate, belts: (metres - tree_line) / BELT, slope, wetness, chance }.habitat() as usize]
    }

    /// Lets each column of a row that grows by itself take the class of one nearby. `first` is its place in `classes`.
    #[inline(never)]
    fn fade_row(
        &self,
        line: &mut [Column],
        (left, row): (i32, i32),
        (classes, width): (&[u8], usize),
        first: usize,
    ) {
        let frays = &self.frays[(row + self.origin.1) as usize % FRAY];
        let start = (left + self.origin.0) as usize % FRAY;
        for (place, column) in line.iter_mut().enumerate() {
            let [right, down] = frays[start.wrapping_add(place) % FRAY].map(isize::from);
            let step = down.wrapping_mul(width as isize).wrapping_add(right);
            let other = classes[first.wrapping_add(place).wrapping_add_signed(step)];
            let fades = (column.cover == Cover::OfClass)
                & self.fades[usize::from(column.class)]
                & self.fades[usize::from(other)];
            column.class = select_unpredictable(fades, other, column.class);
        }
    }

    /// Gives the columns of a window their last classes. `cell_of` finds a column in the sketch.
    pub fn dress(
        &self,
        (columns, window): (&mut [Column], Window),
        (samples, around): (&Samples, Window),
        (sketch, cell_of): (&Sketch, impl Fn(i32, i32) -> usize),
    ) {
        let (reach, width, metres) =
            ((SURROUNDINGS as f32 / self.scale).max(1.0), around.width as usize, &samples.metres);
        let wild_class = |wild: &Wilderness, (x, row): (i32, i32)| {
            let (index, far) = (around.index(x, row), reach as i32);
            let rise = |stride: usize| {
                Some(metres[index + stride] - metres[index - stride])
                    .filter(|rise| rise.is_finite())
                    .unwrap_or(0.0)
            };
            let slope = (rise(2).powi(2) + rise(2 * width).powi(2)).sqrt() / (4.0 * self.scale);
            let over = |(right, down): (i32, i32)| {
                sketch.mean[cell_of(x + right, row + down)] + sketch.mean[cell_of(x - right, row - down)]
                    - 2.0 * metres[index]
            };
            let hollow = [(far, 0), (0, far)].map(over).iter().filter(|depth| depth.is_finite()).sum::<f32>()
                / (4.0 * reach * self.scale);
            self.habitat(wild, (x, row), (metres[index], slope), hollow)
        };
        for (row, line) in (window.top..).zip(columns.chunks_mut(window.width as usize)) {
            if self.fade > 0 {
                self.fade_row(
                    line,
                    (window.left, row),
                    (&samples.classes, width),
                    around.index(window.left, row),
                );
            }
            let grass = (window.left..).zip(line).filter(|entry| entry.1.cover == Cover::Grass);
            if let Some(wild) = &self.wilderness {
                grass.for_each(|(x, column)| {
                    (column.class, column.cover) = (wild_class(wild, (x, row)), Cover::OfClass)
                });
            } else if let Some(class) = self.dry_grass {
                grass.for_each(|(_, column)| (column.class, column.cover) = (class, Cover::OfClass));
            }
        }
    }
}
