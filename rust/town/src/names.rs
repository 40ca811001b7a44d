//! A district's signs, and the ground on which players land who ask for one of its names.

use super::buildings::Buildings;
use super::furniture::Furniture;
use super::geometry::{self, Cell};
use super::kit::Kit;
use super::labels::{Label, Subject};
use super::rooms::{self, Room};
use super::site::{FURTHEST, Flag, Site};
use super::surfaces::Surfaces;
use super::ways::{Kind, Level};
use imagemap_formats::osm::Point;
use imagemap_model::gazetteer::Spot;

/// Columns from a place within which its signpost faces a way, and from there within which it stands.
const NEAR_A_WAY: i32 = 24;
const POST_REACH: i32 = 6;
const OVER_A_DOOR: i32 = 3;

pub struct Names<'a> {
    pub site: &'a mut Site,
    pub surfaces: &'a Surfaces,
    pub buildings: &'a Buildings<'a>,
    pub rooms: &'a [Room],
    pub furniture: &'a mut Furniture,
    pub kit: &'a Kit,
}

impl Names<'_> {
    fn spot(&self, id: usize, y: i32) -> Spot {
        let (column, row) = self.site.cell(id);
        [column, y, row]
    }

    /// Whether nothing can stand or grow there.
    fn is_safe(&self, id: usize) -> bool {
        let plot = &self.site[id];
        plot.has(Flag::PAVED)
            && !plot.is_wet()
            && !plot.is_built()
            && self
                .surfaces
                .of(id)
                .all(|surface| surface.level != Level::Bridge && surface.kind != Kind::Railway)
    }

    /// The nearest ground that is safe, and if possible on the roads that lead somewhere.
    fn landing(&self, point: Point, reach: i32) -> Option<usize> {
        let safe = || self.site.near(geometry::cell_at(point), reach).filter(|&id| self.is_safe(id));
        safe().find(|&id| self.site[id].has(Flag::REACHED)).or_else(|| safe().next())
    }

    /// The plot outside the door of a label's building, the side that the door is on, and the Y of the floor.
    fn doorstep(&self, label: &Label) -> Option<(usize, usize, i32)> {
        let Subject::Place { building: Some(number), .. } = label.subject else { return None };
        let building = self.buildings.numbered(number)?;
        let (id, side) = building.doorstep?;
        Some((id, side, rooms::floor_at(self.site.beside(id, side)?, building, self.rooms, self.site)))
    }

    /// Hangs the name of a place, or a house's number, over its building's door. Returns where, if it does.
    pub fn sign_door(&mut self, label: &Label) -> Option<Spot> {
        let (id, side, floor) = self.doorstep(label).filter(|doorstep| !self.site[doorstep.0].is_built())?;
        self.furniture
            .hang_sign(self.site, id, (side, floor + OVER_A_DOOR), self.kit)
            .then(|| self.spot(id, floor + OVER_A_DOOR))
    }

    /// Puts up the signpost of a street, or of a public place that is no building. Returns where its sign is, if it does.
    pub fn put_up_post(&mut self, label: &Label) -> Option<Spot> {
        let (point, reach) = match label.subject {
            Subject::Signpost(reach) => (label.point, reach),
            Subject::Place { feature, building: None, rank: Some(2..), .. } if !feature.tags.has("place") => {
                (geometry::centre(self.site.cell(self.landing(label.point, NEAR_A_WAY)?)), POST_REACH)
            }
            _ => return None,
        };
        let (id, y) = self.furniture.add_signpost(point, reach, self.site, self.kit)?;
        Some(self.spot(id, y))
    }

    /// Where a player is put who asks for a name.
    pub fn feet(&self, label: &Label) -> Option<Spot> {
        let off_ground =
            || {
                let Subject::Street { off_ground: Some(height), .. } = label.subject else { return None };
                let id = self.site.id(geometry::cell_at(label.point))?;
                let nearest =
                    self.surfaces.of(id).min_by_key(|surface| (f32::from(surface.y) - height).abs() as i32);
                let deck = nearest.filter(|surface| surface.level != Level::Ground)?;
                Some(self.spot(
                    id,
                    i32::from(deck.y) + 1 + i32::from(self.surfaces.rise(self.site, deck).is_some()),
                ))
            };
        let on_ground = || {
            let id = self.landing(label.point, FURTHEST)?;
            Some(self.spot(id, self.site[id].ground() + 1 + i32::from(self.site[id].has(Flag::STEPPED))))
        };
        let on_the_bank = || {
            let Subject::River { .. } = label.subject else { return None };
            let is_dry = |&id: &usize| !self.site[id].is_wet() && !self.site[id].is_built();
            let id = self.site.near(geometry::cell_at(label.point), FURTHEST).find(is_dry)?;
            Some(self.spot(id, self.site[id].ground() + 1))
        };
        self.doorstep(label)
            .map(|(id, _, floor)| self.spot(id, floor + 1))
            .or_else(off_ground)
            .or_else(on_the_bank)
            .or_else(on_ground)
    }

    /// The ground at the town's heart, and then the middles of the streets near it.
    pub fn arrivals(&self, heart: Point) -> Vec<Cell> {
        let Some(heart) = self.landing(heart, NEAR_A_WAY) else { return Vec::new() };
        let is_flat = |&id: &usize| {
            self.is_safe(id) && self.site[id].has(Flag::REACHED) && !self.site[id].has(Flag::STEPPED)
        };
        let is_middle = |id: usize| {
            self.surfaces.of(id).any(|surface| surface.level == Level::Ground && surface.is_middle())
        };
        let near = self.site.near(self.site.cell(heart), FURTHEST).filter(is_flat);
        let all = Vec::from_iter(near.filter(|&id| id == heart || is_middle(id)));
        (if all.is_empty() { vec![heart] } else { all }).into_iter().map(|id| self.site.cell(id)).collect()
    }
}
