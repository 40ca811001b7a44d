//! Plans one district of a town, step by step.
//!
//! Each step looks a fixed distance around it, so the site is larger than the district by the sum of those distances.
//! A building is planned as a whole, so the distances that come before it are counted from its far side.

use super::buildings::Buildings;
use super::facade::Facades;
use super::furniture::{self, Furniture};
use super::geometry::{self, Cell};
use super::layout::Layout;
use super::names::Names;
use super::roadworks::Roadworks;
use super::rooms::{self, Room};
use super::site::{Flag, Site};
use super::streetscape::forecourts;
use super::surfaces::Surfaces;
use super::tiles::Town;
use super::ways::Level;
use super::{access, earthworks, interiors, paving, walks};
use imagemap_base::message::Result;
use imagemap_model::gazetteer::Spot;
use imagemap_model::terrain::{Column, Stack, TILE, Tile, Window};
use rayon::prelude::*;

/// A building within this many columns of a district can bear on it: by its way to the road, which furniture keeps off.
const ACTIVE: i32 = furniture::REACH + access::SEARCH + walks::LONGEST_WALK + 2;
const _: () = assert!(interiors::LONGEST_WITH_WAYS + access::SEARCH < ACTIVE);
/// The ground and the ways within this many columns of a building can bear on its door.
const MARGIN: i32 = access::SEARCH + walks::LONGEST_WALK + earthworks::REACH;

/// What a district adds to the gazetteer and to the notes. Each name is the number of its label.
#[derive(Default)]
pub struct Findings {
    pub buildings: usize,
    pub feet: Vec<(usize, Spot)>,
    pub signs: Vec<(usize, Spot)>,
    pub arrivals: Vec<Cell>,
}

struct District<'a> {
    layout: &'a Layout<'a>,
    site: Site,
    surfaces: Surfaces,
    buildings: Buildings<'a>,
    rooms: Vec<Room>,
    /// What takes the place of other nodes, such as an opening in a wall.
    cuts: Furniture,
    furniture: Furniture,
}

impl<'a> District<'a> {
    fn build(layout: &'a Layout<'a>, core: Window) -> Result<District<'a>> {
        let (Layout { kit, seam, designs, .. }, active) = (layout, core.grown(ACTIVE));
        let whole = designs.within(active).map(|design| design.bounds).fold(active, Window::joined);
        let mut site = Site::load(layout.ground, whole.grown(MARGIN))?;
        let window = site.window;
        if let Some(seam) = seam {
            let old =
                Vec::from_iter(site.ids_in(seam.old).filter(|&id| seam.column(site.cell(id)).is_some()));
            old.into_iter().for_each(|id| site[id].set(Flag::OLD, true));
        }
        let mut buildings = Buildings::lay(
            designs.numbers_within(window).map(|number| (number, &designs.all[number])),
            active,
            &mut site,
        );
        layout.terraces.within(window).for_each(|terrace| terrace.grade(&mut site));
        let mut surfaces = paving::lay(layout, &site, &buildings);
        earthworks::build(&mut surfaces, &mut site, *seam);
        walks::start_from_roads(&mut site, &surfaces);

        let mut rooms = rooms::find(&buildings, &mut site);
        rooms::survey_ground(&mut buildings, &site);
        let entrances = layout
            .entrances
            .within(window)
            .flat_map(|&point| site.near(geometry::cell_at(point), 1))
            .collect();
        let approaches = access::open_doors(&mut rooms, &mut buildings, &mut site, &surfaces, &entrances);
        rooms::raise(&mut buildings, &rooms, &surfaces, &mut site);
        let (mut cuts, mut furniture) = (Furniture::default(), Furniture::default());
        approaches.make(&mut site, &mut surfaces, &mut cuts, kit);
        interiors::plan(&buildings, &rooms, &mut site);
        forecourts::pave(&buildings, &mut site, kit);

        let near = core.grown(furniture::REACH);
        layout.aqueducts.within(near).for_each(|aqueduct| aqueduct.build(&mut site, &mut cuts, kit));
        let (barriers, trees): (Vec<_>, Vec<_>) =
            layout.furniture.within(near).partition(|feature| furniture::is_barrier(&feature.tags));
        barriers
            .into_iter()
            .for_each(|barrier| furniture.add_barrier(barrier, &mut site, kit, layout.column));
        let origin = seam.map_or((0, 0), |seam| seam.origin);
        trees.into_iter().for_each(|trees| furniture.add_trees(trees, &mut site, kit, (layout.seed, origin)));
        Ok(District { layout, site, surfaces, buildings, rooms, cuts, furniture })
    }

    /// Puts up the signs.
    fn name(&mut self, core: Window) -> Findings {
        let District { layout, site, surfaces, buildings, rooms, furniture, .. } = self;
        let is_own = |(column, row): Cell| core.has(column, row);
        // Each building is counted in the district of its first new plot.
        let first_plots = buildings.all.iter().filter(|building| building.is_active).filter_map(|building| {
            building
                .plots
                .iter()
                .chain(&building.overhung)
                .map(|&id| id as usize)
                .find(|&id| !site[id].has(Flag::OLD))
        });
        let mut findings = Findings {
            buildings: first_plots.filter(|&id| is_own(site.cell(id))).count(),
            ..Findings::default()
        };
        let mut names = Names { site, surfaces, buildings, rooms, furniture, kit: layout.kit };
        let labels = Vec::from_iter(
            layout
                .labels
                .numbers_within(core.grown(ACTIVE))
                .map(|number| (number, &layout.labels.all[number])),
        );
        findings
            .signs
            .extend(labels.iter().filter_map(|&(number, label)| Some((number, names.sign_door(label)?))));
        findings
            .signs
            .extend(labels.iter().filter_map(|&(number, label)| Some((number, names.put_up_post(label)?))));
        findings.signs.retain(|(_, spot)| is_own((spot[0], spot[2])));
        let own =
            labels.iter().filter(|(_, label)| is_own(geometry::cell_at(label.point)) && label.has_entry());
        findings.feet.extend(own.filter_map(|&(number, label)| Some((number, names.feet(label)?))));
        let heart = layout.heart.filter(|&heart| is_own(geometry::cell_at(heart)));
        Findings { arrivals: heart.map_or(Vec::new(), |heart| names.arrivals(heart)), ..findings }
    }

    /// For a plot of the old map: the stacks that open what its edge had closed, such as a tunnel or a trough.
    fn mend_edge(
        &self,
        id: usize,
        (roadworks, facades): (&Roadworks, &Facades),
        add: &mut impl FnMut(Stack),
    ) {
        let (site, Some(seam)) = (&self.site, self.layout.seam) else { return };
        let Some(beyond) =
            site.id(seam.at_distance(site.cell(id), 1)).filter(|_| seam.distance(site.cell(id)) == 0)
        else {
            return;
        };
        self.cuts.at(id).for_each(&mut *add);
        if self.surfaces.of(id).any(|surface| surface.level == Level::Tunnel) {
            roadworks.stacks(id, add);
        }
        let Some(body) = self.buildings.bodies.get(site[id].part as usize) else { return };
        if site[id].has(Flag::SOLID) && site[beyond].part == site[id].part && body.part.eaves.is_some() {
            let mut top = body.eaves;
            facades.stacks(id, &mut |stack: Stack| {
                top = top.max(stack.high.into());
                if i32::from(stack.high) >= body.eaves {
                    add(stack);
                }
            });
            add(Stack::new(top + 1, top + 1, self.layout.kit.air));
        }
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let District { layout, site, surfaces, buildings, rooms, .. } = self;
        let (roadworks, facades) = (
            Roadworks { site, surfaces, kit: layout.kit },
            Facades { site, surfaces, buildings, rooms, kit: layout.kit },
        );
        let columns = match layout.seam.and_then(|seam| seam.old.overlap(window)) {
            Some(_) => layout.ground.columns(window)?,
            None => vec![Column::default(); window.area()],
        };
        let mut tile = Tile { columns, structures: Vec::new() };
        for ((column, row), id) in window.cells().filter_map(|cell| Some((cell, site.id(cell)?))) {
            let (index, plot) = (window.index(column, row), &site[id]);
            let mut add = |stack| tile.structures.push((index as u32, stack));
            if plot.has(Flag::OLD) {
                self.mend_edge(id, (&roadworks, &facades), &mut add);
            } else {
                tile.columns[index] = plot.column;
                if plot.has(Flag::FURNISHED) {
                    self.cuts.at(id).for_each(&mut add);
                }
                if plot.has(Flag::SURFACED) {
                    roadworks.stacks(id, &mut add);
                }
                if plot.is_built() {
                    facades.stacks(id, &mut add);
                }
            }
            if plot.has(Flag::FURNISHED) {
                self.furniture.at(id).for_each(&mut add);
            }
            if !plot.is_built() && !plot.has(Flag::OLD) {
                facades.overhangs(id, &mut add);
            }
        }
        Ok(tile)
    }
}

/// Plans a window of whole tiles, and puts them into the town.
pub fn plan(layout: &Layout, core: Window, town: &Town) -> Result<Findings> {
    let mut tiles = Vec::from_iter(core.parts(TILE));
    // Open sea and wild land stay as the ground has them.
    tiles.retain(|tile| layout.has_anything_in(tile.grown(ACTIVE)));
    let Some(core) = tiles.iter().copied().reduce(Window::joined) else { return Ok(Findings::default()) };
    let mut district = District::build(layout, core)?;
    let findings = district.name(core);
    let District { site, surfaces, furniture, .. } = &mut district;
    layout.streetscape.build(
        (core, layout.seam.map_or((0, 0), |seam| seam.origin)),
        site,
        surfaces,
        furniture,
        layout.kit,
    );
    district.cuts.finish(&mut district.site);
    district.furniture.finish(&mut district.site);
    let whole_tiles = tiles.par_iter().map(|&tile| Window { width: TILE, height: TILE, ..tile });
    whole_tiles.try_for_each(|window| town.put(window, &district.tile(window)?))?;
    Ok(findings)
}
