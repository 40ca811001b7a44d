//! Lays the buildings' parts on a site. A plot has one part that stands on it, and any number over that.

use super::design::{Design, Part};
use super::geometry;
use super::site::{Flag, NONE, Site};
use hashbrown::HashMap;
use imagemap_formats::osm::{Point, contains};
use imagemap_model::terrain::Window;

/// Columns by which parts may stop short of their outline.
const SLIVER: i32 = 2;

pub struct Building<'a> {
    pub design: &'a Design<'a>,
    /// Its number among all the town's.
    pub number: usize,
    /// Whether it is near enough to be planned in full. Otherwise it is only in the way of others.
    pub is_active: bool,
    /// The ids of the plots that it stands on, and of those that it hangs over.
    pub plots: Vec<u32>,
    pub overhung: Vec<u32>,
    /// Y of its main floor, and of the lowest and highest ground around it.
    pub base: i32,
    pub lowest: i32,
    pub highest: i32,
    /// The plot outside its main door, and the side that the door is on.
    pub doorstep: Option<(usize, usize)>,
}

/// A part on its site.
pub struct Body<'a> {
    pub building: usize,
    pub part: &'a Part<'a>,
    /// Y of its highest ceiling.
    pub eaves: i32,
}

#[derive(Default)]
pub struct Buildings<'a> {
    /// In the order of their numbers.
    pub all: Vec<Building<'a>>,
    pub bodies: Vec<Body<'a>>,
    /// By plot: the bodies that hang over it.
    overhead: HashMap<u32, Vec<u32>>,
}

fn plots_in(site: &Site, rings: &[Vec<Point>]) -> Vec<usize> {
    let mut plots = Vec::new();
    geometry::fill(rings, site.window, |cell| plots.extend(site.id(cell)));
    plots
}

impl<'a> Buildings<'a> {
    /// Puts a body of the latest building on a plot, or over it. Of two buildings on one plot, the larger keeps it.
    fn put(&mut self, body: u32, id: usize, site: &mut Site) {
        let (&Body { building, part, .. }, plot) = (&self.bodies[body as usize], &mut site[id]);
        let under = self
            .bodies
            .get(plot.part as usize)
            .filter(|under| under.building == building)
            .map(|under| under.part);
        match under {
            Some(under) if part.bottom <= under.top() + 1 => {
                plot.part = if part.top() >= under.top() { body } else { plot.part }
            }
            _ if part.bottom > 0 => {
                plot.set(Flag::OVERHUNG, true);
                self.overhead.entry(id as u32).or_default().push(body);
                self.all[building].overhung.push(id as u32);
            }
            _ if plot.part == NONE => {
                plot.part = body;
                plot.set(Flag::SOLID, true);
                self.all[building].plots.push(id as u32);
            }
            _ => {}
        }
    }

    /// The bodies of a building that are on a plot or over it.
    pub fn bodies_of(&self, building: usize, site: &Site, id: usize) -> impl Iterator<Item = u32> {
        let all = [site[id].part].into_iter().chain(self.over(site, id).iter().copied());
        all.filter(move |&body| self.bodies.get(body as usize).is_some_and(|body| body.building == building))
    }

    fn add(&mut self, (number, design): (usize, &'a Design<'a>), is_active: bool, site: &mut Site) {
        let (building, rest) = (self.all.len(), self.bodies.len() as u32);
        let (plots, overhung) = (Vec::new(), Vec::new());
        self.all.push(Building {
            design,
            number,
            is_active,
            plots,
            overhung,
            base: 0,
            lowest: 0,
            highest: 0,
            doorstep: None,
        });
        self.bodies.extend(design.parts.iter().map(|part| Body { building, part, eaves: 0 }));
        for (body, part) in (rest..).zip(&design.parts).skip(1) {
            // A tower that is made up keeps to the outline.
            let is_made_up = matches!(part.rings, std::borrow::Cow::Owned(_));
            for id in plots_in(site, &part.rings) {
                if !is_made_up || contains(design.outline, geometry::centre(site.cell(id))) {
                    self.put(body, id, site);
                }
            }
        }
        let has_part =
            |id: &usize| design.parts.len() > 1 && self.bodies_of(building, site, *id).next().is_some();
        let mut filling = Vec::new();
        for id in plots_in(site, &design.parts[0].rings).into_iter().filter(|id| !has_part(id)) {
            match design.is_covered.then(|| site.near(site.cell(id), SLIVER).find(has_part)).flatten() {
                Some(beside) => filling.extend(
                    self.bodies_of(building, site, beside).map(|body| (body, id, site[beside].part == body)),
                ),
                None => filling.push((rest, id, false)),
            }
        }
        for (body, id, is_standing) in filling {
            // A body that rests on another stands on the ground as far as its plots can tell.
            if is_standing && site[id].part == NONE {
                site[id].part = body;
                site[id].set(Flag::SOLID, true);
                self.all[building].plots.push(id as u32);
            } else if !is_standing {
                self.put(body, id, site);
            }
        }
    }

    /// Those that reach into `active` are planned in full.
    pub fn lay(
        designs: impl Iterator<Item = (usize, &'a Design<'a>)>,
        active: Window,
        site: &mut Site,
    ) -> Buildings<'a> {
        let mut buildings = Buildings::default();
        designs.for_each(|entry| buildings.add(entry, entry.1.bounds.overlap(active).is_some(), site));
        buildings
    }

    /// The bodies that hang over a plot.
    #[inline]
    pub fn over(&self, site: &Site, id: usize) -> &[u32] {
        if site[id].has(Flag::OVERHUNG) { &self.overhead[&(id as u32)] } else { &[] }
    }

    /// The building that stands on a plot.
    #[inline]
    pub fn owner(&self, site: &Site, id: usize) -> Option<usize> {
        self.bodies.get(site[id].part as usize).map(|body| body.building)
    }

    /// For a plot that a building stands on.
    pub fn design_at(&self, site: &Site, id: usize) -> (&'a Part<'a>, &'a Design<'a>) {
        let body = &self.bodies[site[id].part as usize];
        (body.part, self.all[body.building].design)
    }

    /// The building with that number among all the town's, if it is on the site.
    pub fn numbered(&self, number: usize) -> Option<&Building<'a>> {
        Some(&self.all[self.all.binary_search_by_key(&number, |building| building.number).ok()?])
    }
}
