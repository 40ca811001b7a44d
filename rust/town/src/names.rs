//! The names of a town's streets and places: their signs, and the gazetteer by which players find them.

use super::buildings::{Buildings, STOREY};
use super::furniture::Furniture;
use super::geometry;
use super::kit::Kit;
use super::purpose::Purpose;
use super::site::{Flag, NONE, Site};
use super::surfaces::Surfaces;
use super::ways::{Edge, Kind, Level, Network};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::gazetteer::{Entry, Gazetteer, Sort, Spot};
use std::collections::{BTreeMap, HashMap};

/// Columns between two signs with one street's name, at least.
const SIGN_SPACING: f32 = 70.0;
/// Columns from a place in which one may land for it.
const REACH: i32 = 24;
/// Columns from the centre of a town within which visitors arrive.
const STROLL: i32 = 80;

pub struct Names<'a> {
    pub features: &'a [Feature],
    pub site: &'a mut Site,
    pub surfaces: &'a Surfaces,
    pub buildings: &'a Buildings,
    pub furniture: &'a mut Furniture,
    pub kit: &'a Kit,
    pub gazetteer: Gazetteer,
}

/// How prominent a place is on the map. `None` if it is not a public place.
fn rank_of(tags: &Tags) -> Option<u8> {
    Some(match () {
        _ if tags.is("place", "city town village") => 5,
        _ if Purpose::of_amenity(tags) == Some(Purpose::School) || tags.is("building", "school") => 4,
        _ if tags.is("amenity", "place_of_worship townhall hospital library theatre")
            || Purpose::of_type(tags) == Some(Purpose::Church)
            || tags.is("railway", "station halt") =>
        {
            3
        }
        _ if tags.is("place", "suburb quarter hamlet")
            || tags.is("tourism", "museum attraction")
            || tags.is("historic", "castle") =>
        {
            3
        }
        _ if tags.is("leisure", "park stadium garden marina")
            || tags.is("natural", "peak beach water")
            || tags.is("man_made", "bridge") =>
        {
            2
        }
        _ if ["amenity", "shop", "tourism", "leisure", "historic", "office", "place"]
            .iter()
            .any(|key| tags.has(key)) =>
        {
            1
        }
        _ => return None,
    })
}

fn flat(points: impl IntoIterator<Item = Point>) -> Vec<i32> {
    let mut cells: Vec<_> = points.into_iter().map(geometry::cell_at).collect();
    cells.dedup();
    cells.into_iter().flat_map(|(column, row)| [column, row]).collect()
}

impl Names<'_> {
    fn spot(&self, id: usize, y: i32) -> Spot {
        let (column, row) = self.site.cell(id);
        [column, y, row]
    }

    fn feet(&self, id: usize) -> Spot {
        self.spot(id, self.site[id].ground() + 1 + i32::from(self.site[id].has(Flag::STEPPED)))
    }

    /// Whether nothing can stand or grow there, and one can walk on from it.
    fn is_safe(&self, id: usize) -> bool {
        let plot = &self.site[id];
        plot.has(Flag::REACHED)
            && (plot.has(Flag::PAVED) || plot.has(Flag::APPROACH))
            && !plot.has(Flag::TAKEN)
            && !plot.is_wet()
            && plot.part == NONE
            && self
                .surfaces
                .of(id)
                .all(|surface| surface.level != Level::Bridge && surface.kind != Kind::Railway)
    }

    /// The nearest ground that is safe.
    pub fn landing(&self, point: Point) -> Option<usize> {
        let (column, row) = geometry::cell_at(point);
        let cell = (column.clamp(0, self.site.map.width - 1), row.clamp(0, self.site.map.height - 1));
        [2, 8, REACH, 3 * REACH]
            .into_iter()
            .find_map(|reach| self.site.near(cell, reach).into_iter().find(|&id| self.is_safe(id)))
    }

    fn add_signpost(&mut self, name: &str, point: Point, reach: i32) -> bool {
        let sign = self.furniture.add_signpost(point, reach, self.site, self.kit);
        self.gazetteer.signs.extend(sign.map(|(id, y)| (self.spot(id, y), name.into())));
        sign.is_some()
    }

    pub fn add_streets(&mut self, network: &Network, heights: &[f32]) {
        let (features, mut streets) = (self.features, BTreeMap::<&str, Vec<&Edge>>::new());
        for edges in network.edges.chunk_by(|one, next| one.way == next.way) {
            let way = &network.ways[edges[0].way];
            let name = features[way.feature].tags.get("name");
            if way.kind != Kind::Railway && !name.is_empty() {
                streets.entry(name).or_default().extend(edges);
            }
        }
        for (name, edges) in streets {
            let level = |edge: &Edge| network.ways[edge.way].level;
            let on_ground: Vec<_> =
                edges.iter().copied().filter(|edge| level(edge) == Level::Ground).collect();
            let is_junction = |edge: &&&Edge| edge.ends.iter().any(|&end| network.links(end).count() > 2);
            let mut signed: Vec<Point> = Vec::new();
            for edge in on_ground.iter().filter(is_junction).chain(on_ground.iter().step_by(8)) {
                let point = geometry::along(network.segment(edge), 0.5);
                let is_far = signed.iter().all(|&other| geometry::distance(other, point) > SIGN_SPACING);
                if is_far && self.add_signpost(name, point, network.ways[edge.way].radius as i32 + 3) {
                    signed.push(point);
                }
            }
            let start = |edge: &Edge| network.points[edge.ends[0]];
            let usable = if on_ground.is_empty() { &edges } else { &on_ground };
            let middle = usable[usable.len() / 2];
            let on_deck = self.site.id(geometry::cell_at(start(middle))).and_then(|id| {
                let off = |y: i16| (f32::from(y) - heights[middle.ends[0]]).abs() as i32;
                let nearest = self
                    .surfaces
                    .of(id)
                    .min_by_key(|surface| off(surface.y))
                    .filter(|surface| surface.level != Level::Ground)?;
                Some(self.spot(
                    id,
                    i32::from(nearest.y) + 1 + i32::from(self.surfaces.rise(self.site, nearest).is_some()),
                ))
            });
            let Some(feet) = on_deck.or_else(|| self.landing(start(middle)).map(|id| self.feet(id))) else {
                continue;
            };
            let lines = edges.chunk_by(|one, next| one.ends[1] == next.ends[0]).map(|line| {
                flat(
                    line.iter()
                        .step_by(2)
                        .map(|edge| start(edge))
                        .chain([network.points[line[line.len() - 1].ends[1]]]),
                )
            });
            self.gazetteer.add(Entry::new(name, Sort::Street, 0, feet, lines.collect()));
        }
    }

    /// For a building with a door: where to stand. `sign` is hung over the door.
    fn at_door(&mut self, building: usize, sign: Option<&str>) -> Option<Spot> {
        let (id, side) = self.buildings.all[building].doorstep?;
        let y = self.site[self.site.beside(id, side)?].ground();
        if let Some(name) = sign.filter(|_| self.site[id].part == NONE && !self.site[id].has(Flag::TAKEN)) {
            self.site[id].set(Flag::TAKEN, true);
            self.furniture.hang_sign(id, (side, y + STOREY), self.kit);
            self.gazetteer.signs.push((self.spot(id, y + STOREY), name.into()));
        }
        Some(self.spot(id, y + 1))
    }

    /// The building that a feature is, lies in, or has as the largest on its grounds.
    fn building_of(&self, feature: &Feature, outlined: Option<usize>) -> Option<usize> {
        let owner = |cell| self.buildings.owner(self.site, self.site.id(cell)?);
        let mut found = outlined
            .or_else(|| owner(geometry::cell_at(feature.point?)).filter(|_| !feature.tags.has("place")));
        if found.is_none() && feature.tags.has("amenity") {
            // They are numbered from the largest down.
            geometry::fill(&feature.rings, self.site.map, |cell| {
                found = found.into_iter().chain(owner(cell)).min()
            });
        }
        found
    }

    pub fn add_places(&mut self) {
        let by_feature: HashMap<_, _> = self
            .buildings
            .all
            .iter()
            .enumerate()
            .map(|(number, building)| (building.feature, number))
            .collect();
        let mut order: Vec<_> = self
            .features
            .iter()
            .enumerate()
            .filter(|entry| !entry.1.tags.has("highway") || entry.1.tags.has("area"))
            .collect();
        order.retain(|(_, feature)| {
            feature.tags.has("name")
                || feature.tags.has("addr:housenumber") && feature.tags.has("addr:street")
        });
        order.sort_by_cached_key(|entry| std::cmp::Reverse(rank_of(&entry.1.tags)));
        for (number, feature @ Feature { tags, .. }) in order {
            let (building, rank) = (
                self.building_of(feature, by_feature.get(&number).copied()),
                rank_of(tags).filter(|_| tags.has("name")),
            );
            let Some(point) = feature.point.or_else(|| Some(geometry::middle(feature.rings.first()?))) else {
                continue;
            };
            let (column, row) = geometry::cell_at(point);
            if rank.is_none() && building.is_none() && !tags.has("area") || !self.site.map.has(column, row) {
                continue;
            }
            let address = format!("{} {}", tags.get("addr:street"), tags.get("addr:housenumber"));
            let name = if tags.has("name") { tags.get("name") } else { &address };
            let at_door =
                building.and_then(|building| self.at_door(building, tags.has("name").then_some(name)));
            let Some(feet) = at_door.or_else(|| self.landing(point).map(|id| self.feet(id))) else {
                continue;
            };
            if at_door.is_none() && rank > Some(1) && !tags.has("place") {
                self.add_signpost(name, geometry::centre((feet[0], feet[2])), 6);
            }
            let outline = building
                .filter(|_| feature.rings.is_empty())
                .map_or(feature, |number| &self.features[self.buildings.all[number].feature]);
            let rings = outline
                .rings
                .iter()
                .take(if tags.has("place") { 0 } else { usize::MAX })
                .map(|ring| flat(ring.iter().copied()));
            let sort = if outline.tags.has("building") { Sort::Building } else { Sort::Place };
            self.gazetteer.add(Entry::new(name, sort, rank.unwrap_or(0), feet, rings.collect()));
        }
    }

    /// The town's centre: where buildings are densest, and on a road if there is one.
    fn heart(&self) -> Option<usize> {
        let doorsteps: Vec<_> = self
            .buildings
            .all
            .iter()
            .filter_map(|building| Some(self.site.cell(building.doorstep?.0)))
            .collect();
        let mut squares = BTreeMap::<_, Vec<_>>::new();
        doorsteps.iter().for_each(|&cell| {
            squares.entry((cell.0 / 128, cell.1 / 128)).or_default().push(geometry::centre(cell))
        });
        let whole = [self.site.map.width as f32 / 2.0, self.site.map.height as f32 / 2.0];
        let appeal = |points: &&Vec<Point>| {
            (points.len() as f32 * 1e3 / (1.0 + geometry::distance(points[0], whole) / 150.0)) as u32
        };
        let middle = squares.values().max_by_key(appeal).map_or(whole, |points| geometry::middle(points));
        let roads = self.surfaces.all.iter().filter(|surface| {
            surface.is_through
                && surface.kind == Kind::Road
                && surface.level == Level::Ground
                && surface.is_middle()
        });
        let road = roads
            .map(|surface| geometry::centre(self.site.cell(surface.plot as usize)))
            .min_by_key(|&point| geometry::distance(point, middle) as u32);
        self.landing(road.unwrap_or(middle))
    }

    /// The town's heart, and then the middles of the streets and the squares near it.
    pub fn arrivals(&self) -> Vec<(i32, i32)> {
        let Some(heart) = self.heart() else { return Vec::new() };
        let is_flat = |&id: &usize| self.is_safe(id) && !self.site[id].has(Flag::STEPPED);
        let is_street = |&id: &usize| {
            let mut ways = self.surfaces.of(id).filter(|surface| surface.level == Level::Ground).peekable();
            // A square is paved, but has no way on it.
            ways.peek().is_none() && self.site[id].has(Flag::PAVED) || ways.any(|surface| surface.is_middle())
        };
        let near = self.site.near(self.site.cell(heart), STROLL).into_iter().filter(is_flat);
        let mut all: Vec<_> = near.filter(|&id| id == heart || is_street(&id)).collect();
        if all.is_empty() {
            all.push(heart);
        }
        all.into_iter().map(|id| self.site.cell(id)).collect()
    }
}
