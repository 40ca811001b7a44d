//! Adds an apron to a stored map: columns around it, in which the ground eases from its edge to what lies there.

mod band;
mod meeting;
mod outline;
mod plants;
mod slope;
mod sparing;
mod surface;
mod surroundings;

pub use plants::CROWN;
pub use surroundings::{Cell, Growth, Spot, Surroundings};

use crate::stored_map::StoredMap;
use crate::storing::{self, Arrival, check_footprint, check_heights};
use band::Band;
use imagemap_base::geometry::Area;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_grid::quantile;
use imagemap_model::earth::Frame;
use imagemap_model::map::{Map, Place};
use imagemap_model::request::Blend;
use imagemap_model::request::values::WIDEST_APRON;
use imagemap_model::terrain::{Column, Cover, Stack, TerrainSource, Tile, Window};
use outline::Outline;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use surface::Dresser;
use tempfile::NamedTempFile;

/// The most columns in an apron. All of them are in memory at once, with their plants.
const MOST_COLUMNS: i64 = 5_000_000;
/// Columns for each node of height, for a slope that is nowhere too steep to walk.
const RUN: f32 = 1.6;
/// What `blend=auto` tries in turn on land, so that no more of it is generated than is needed.
const WIDTHS: [i32; 8] = [16, 24, 32, 48, 64, 96, 128, 192];

/// An apron that has been asked for.
pub struct Apron {
    blend: Blend,
    outline: Outline,
    /// The greatest width that the world and the memory have room for.
    widest: i32,
    edges: Area,
}

pub struct WithApron {
    pub map: Map,
    pub file: NamedTempFile,
    /// Set if the apron has gone round anything.
    pub note: Option<Message>,
}

struct Blended<'a> {
    map: &'a StoredMap<'a>,
    band: Band,
    /// Both lists are indexed by member of the band.
    columns: Vec<Column>,
    plants: BTreeMap<usize, Vec<Stack>>,
}

impl TerrainSource for Blended<'_> {
    fn size(&self) -> (i32, i32) {
        let whole = Window::of_size(self.map.size()).grown(self.band.width);
        (whole.width, whole.height)
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        Ok(self.tile(window)?.columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let window = window.shifted((-self.band.width, -self.band.width));
        let mut tile = self.map.tile(window)?;
        for (index, cell) in window.cells().enumerate() {
            let member = (!tile.columns[index].is_present()).then(|| self.band.member(cell)).flatten();
            if let Some(member) = member.filter(|&member| !self.band.is_spared(member)) {
                tile.columns[index] = self.columns[member];
                tile.structures.extend(
                    self.plants.get(&member).into_iter().flatten().map(|&stack| (index as u32, stack)),
                );
            }
        }
        tile.structures.sort_by_key(|structure| structure.0);
        Ok(tile)
    }
}

/// Suggests an apron for a map that has none.
pub fn advice() -> Message {
    message!("The map's edge has a cliff. For a slope in its place, add blend=auto.")
}

impl Apron {
    /// `path` is the map's file, and `edges` are the world's.
    pub fn around(map: &Map, path: &Path, blend: Blend, edges: Area, progress: &Progress) -> Result<Apron> {
        let stored = StoredMap::open(map, path)?;
        let (inner, (width, length)) = (map.bounds.grown(-stored.landscape.apron), stored.size());
        let fits =
            |&apron: &i32| 2 * i64::from(apron) * i64::from(width + length + 2 * apron) <= MOST_COLUMNS;
        let most = (0..=WIDEST_APRON).rev().find(fits).unwrap_or(0);
        if let Blend::Columns(apron) = blend {
            check_footprint(inner.grown(apron).with_y(0, 0), edges)?;
            if apron > most {
                return Err(message!(
                    "An apron can have up to @1 million columns. For this map, use blend=@2 or less.",
                    MOST_COLUMNS / 1_000_000,
                    most
                ));
            }
        }
        let room = [
            inner.min.x - edges.min.x,
            edges.max.x - inner.max.x,
            inner.min.z - edges.min.z,
            edges.max.z - inner.max.z,
        ];
        Ok(Apron {
            blend,
            outline: Outline::of(&stored, progress)?,
            widest: room.into_iter().fold(most, i32::min),
            edges,
        })
    }

    /// Whether it goes round obstacles. An apron whose width was given replaces everything, as the map does.
    pub fn goes_round(&self) -> bool {
        self.blend == Blend::Auto
    }

    /// The widths to try, the narrowest first.
    pub fn widths(&self) -> Vec<i32> {
        match self.blend {
            Blend::Columns(width) => vec![width],
            Blend::Auto => Vec::from_iter(BTreeSet::from(WIDTHS.map(|width| width.min(self.widest)))),
        }
    }

    /// The squares of a grid that have land within that distance of the map. `origin` is the corner of square 0, 0.
    pub fn squares_within(&self, distance: i32, side: i32, origin: Cell) -> BTreeSet<Cell> {
        let edge =
            self.outline.edge.iter().map(|((x, y), _)| {
                Window::of_cell((x - origin.0, y - origin.1)).grown(distance).coarsened(side)
            });
        let near =
            BTreeSet::from_iter(edge.map(|square| (square.left, square.top, square.width, square.height)));
        let squares = near
            .into_iter()
            .flat_map(|(left, top, width, height)| Window { left, top, width, height }.cells());
        let window = |&(x, y): &Cell| Window {
            left: x * side + origin.0,
            top: y * side + origin.1,
            width: side,
            height: side,
        };
        BTreeSet::from_iter(squares)
            .into_iter()
            .filter(|square| self.outline.has_outside_in(window(square)))
            .collect()
    }

    /// The width that a slope to the land at that distance would need, at all but the worst places.
    pub fn width_needed(&self, around: &Surroundings, distance: i32) -> i32 {
        let rise = |&((x, y), column): &(Cell, Column)| {
            let (right, down) = self.outline.outward((x, y))?;
            // No width gets past another map.
            let far = Some((x + right * distance, y + down * distance));
            let land = around.at(far.filter(|cell| !around.traces.maps.contains(cell))?)?;
            let [from, to] = [column.ground.into(), land.ground].map(|y: i32| around.felt(y as f32));
            Some((from - to).abs() * if from.max(to) < 0.0 { 0.6 } else { 1.0 })
        };
        let fraction = if around.sea_depth.is_some() { 0.999 } else { 0.97 };
        quantile(self.outline.edge.iter().filter_map(rise), fraction)
            .map_or(0, |rise| (RUN * rise).ceil() as i32)
    }

    /// The width to use where no land has to be generated, so that any width is equally cheap.
    pub fn width_by_the_sea(&self, around: &Surroundings) -> i32 {
        match self.blend {
            Blend::Columns(width) => width,
            Blend::Auto => Some(self.width_needed(around, WIDTHS[0]))
                .filter(|&width| width > 2)
                .map_or(0, |width| width.max(8))
                .min(self.widest),
        }
    }

    pub fn warning(&self, around: &Surroundings, width: i32) -> Option<Message> {
        let needed = self.width_needed(around, width);
        (needed as f32 > RUN * width as f32).then(|| match self.blend {
            Blend::Auto => message!("The land around the map is so much higher or lower that parts of the slope to it are too steep to walk."),
            Blend::Columns(_) => message!("Parts of the slope around the map are too steep to walk. blend=auto makes it as wide as it needs to be."),
        })
    }

    /// Stores the map again in `folder`, with a new apron in place of any that it has.
    pub fn add_in(
        &self,
        folder: &Path,
        map: &Map,
        path: &Path,
        around: &Surroundings,
        width: i32,
        progress: &Progress,
    ) -> Result<WithApron> {
        let stored = StoredMap::open(map, path)?;
        let (mut landscape, added) = (stored.landscape.clone(), width - stored.landscape.apron);
        let classes = surface::add_classes(&mut landscape, around);
        let slots: Vec<_> =
            around.materials.0.iter().map(|material| landscape.materials.slot(material)).collect();
        landscape.apron = width;

        let band = Band::new(&self.outline, around, width);
        let mut grounds = slope::grounds(&band, around, landscape.seed);
        progress.check()?;
        let tops = surface::flood(&band, around, &mut grounds);
        let dresser = Dresser::new(&band, &self.outline, &landscape, around.water_level, classes);
        let columns: Vec<_> =
            (0..tops.len()).into_par_iter().map(|member| dresser.column(member, &grounds, &tops)).collect();
        let has_own_ground = |member: usize| {
            columns[member].cover == Cover::OfClass
                && dresser.natural_class(member) == Some(columns[member].class)
        };
        let mut plants = plants::moved(&band, &self.outline, around, &columns, has_own_ground);
        plants.values_mut().flatten().for_each(|stack| stack.material = slots[usize::from(stack.material)]);

        let note = band.apron().any(|member| band.is_spared(member)).then(|| {
            message!("The slope around the map goes round another map, a build, a ruin or protected land.")
        });
        let (column, row) = map.cell_at(map.arrival);
        let terrain = Blended { map: &stored, band, columns, plants };
        let whole = storing::store(
            &terrain,
            landscape,
            Arrival::At((column + added, row + added)),
            folder,
            progress,
        )?;
        let whole = whole.ok_or_else(|| Message::bug("an apron has taken its map away"))?;
        let bounds = map
            .bounds
            .grown(added)
            .with_y(map.sealevel + whole.relief.lowest, map.sealevel + whole.relief.highest);
        check_heights(bounds.min.y, bounds.max.y, self.edges)?;
        let moved = |place: &Place| Place {
            frame: Frame { corner: place.frame.metres((-added as f64, -added as f64)), ..place.frame },
            ..*place
        };
        let place = map.place.as_ref().map(moved);
        let map = Map { bounds, stored_bytes: whole.bytes, place, ..map.clone() };
        Ok(WithApron { map, file: whole.file, note })
    }
}
