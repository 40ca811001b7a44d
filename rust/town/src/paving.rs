//! Turns the ways and the decks of a layout into surfaces.

use super::buildings::Buildings;
use super::geometry::{self, THINNEST};
use super::layout::Layout;
use super::site::{Flag, Site};
use super::surfaces::{Mark, Surface, Surfaces, y_on};
use super::ways::{Edge, Kind, Level};
use imagemap_formats::osm::contains;

/// Columns from one lamp or pier to the next.
const LAMPS: f32 = 8.0;
const PIERS: f32 = 20.0;
/// Columns from the middle of a track to a rail, and to the end of a sleeper.
const HALF_GAUGE: f32 = 1.0;
const HALF_SLEEPER: f32 = 2.0;

fn pave(surfaces: &mut Surfaces, edge: &Edge, layout: &Layout, site: &Site, buildings: &Buildings) {
    let Layout { network, heights, is_through, kit, .. } = layout;
    let (way, segment) = (&network.ways[edge.way], network.segment(edge));
    let reach = way.radius + if way.level == Level::Bridge { 1.0 } else { 0.0 };
    let spacing = if way.level == Level::Tunnel { LAMPS } else { PIERS };
    let to_station = (spacing / 2.0 - edge.start).rem_euclid(spacing) / edge.length;
    // A street may run under the middle of a viaduct, so that has piers at its sides too.
    let offsets = [0.0, reach - THINNEST, THINNEST - reach];
    let offsets = &offsets[..if to_station >= 1.0 {
        0
    } else if way.is_viaduct && way.radius > 2.0 {
        3
    } else {
        1
    }];
    let stations = Vec::from_iter(
        offsets.iter().map(|&offset| geometry::cell_at(geometry::aside(segment, to_station, offset))),
    );
    let kerb_class =
        if way.kind == Kind::Road && reach > way.carriageway { kit.class("pavement") } else { way.class };
    geometry::stroke(segment, reach, site.window, |cell, offset, fraction| {
        let Some(id) = site.id(cell) else { return };
        let y = y_on(edge, fraction, heights).into();
        if site[id].has(Flag::SOLID) {
            let (part, design) = buildings.design_at(site, id);
            let spans_the_way = || {
                let middle = geometry::along(segment, fraction);
                design.layer > way.layer.max(0) && contains(design.outline, middle)
            };
            // A way's width is mostly a guess, and a building's outline is not.
            let is_cut = match way.level {
                Level::Ground => offset <= THINNEST || way.is_passage || spans_the_way(),
                _ => offset <= way.radius || y > site[id].ground() + part.top(),
            };
            if !is_cut {
                return;
            }
        }
        let is_dash = way.has_markings && offset < 0.5 && (edge.start + fraction * edge.length) % 7.0 < 3.0;
        let is_kerb = offset > way.carriageway;
        let surface = Surface {
            offset,
            level: way.level,
            kind: if is_kerb { Kind::Path } else { way.kind },
            mark: if is_dash { Mark::Dash } else { Mark::None },
            is_rim: offset > way.radius,
            is_station: stations.contains(&cell),
            is_through: is_through[edge.ends[0]],
            ..Surface::boards(y, if is_kerb { kerb_class } else { way.class })
        };
        surfaces.add(id, surface);
    });
}

/// Sleepers, and two rails of steel, or else a cart's. On a coarse map the two rails are one.
fn lay_track(surfaces: &mut Surfaces, edge: &Edge, layout: &Layout, site: &Site) {
    let (way, segment, y) =
        (&layout.network.ways[edge.way], layout.network.segment(edge), y_on(edge, 0.5, &layout.heights));
    let mut lay = |cell, mark: Mark| {
        let nearest = site
            .id(cell)
            .and_then(|id| surfaces.at(id).min_by_key(|&number| surfaces.all[number].y.abs_diff(y)));
        // A tram's sleepers are under the street.
        if let Some(surface) = nearest
            .map(|number| &mut surfaces.all[number])
            .filter(|surface| mark != Mark::Sleeper || surface.kind == Kind::Railway)
        {
            surface.mark = surface.mark.max(mark);
        }
    };
    let to_rail = if way.radius > HALF_GAUGE + 0.5 { HALF_GAUGE } else { 0.0 };
    geometry::stroke(segment, way.radius.min(HALF_SLEEPER), site.window, |cell, _, fraction| {
        if !way.has_cart_rails
            && (geometry::rightwards(segment, geometry::centre(cell)).abs() - to_rail).abs() <= 0.5
        {
            lay(cell, Mark::Steel);
        } else if fraction > 0.0 && fraction < 1.0 && (edge.start + fraction * edge.length) % 2.0 < 1.0 {
            lay(cell, Mark::Sleeper);
        }
    });
    geometry::trace(segment).filter(|_| way.has_cart_rails).for_each(|cell| lay(cell, Mark::Rail));
}

/// Lays the ways and the decks that reach into a site.
pub fn lay(layout: &Layout, site: &Site, buildings: &Buildings) -> Surfaces {
    let mut surfaces = Surfaces::none_on(site);
    let Layout { network, heights, .. } = layout;
    let edges =
        Vec::from_iter(network.edges_in(site.window).into_iter().map(|number| &network.edges[number]));
    edges.iter().for_each(|edge| pave(&mut surfaces, edge, layout, site, buildings));
    let railways = edges.iter().filter(|edge| network.ways[edge.way].kind == Kind::Railway);
    railways.for_each(|edge| lay_track(&mut surfaces, edge, layout, site));
    layout.decks.within(site.window).for_each(|deck| deck.lay(&mut surfaces, site, (network, heights)));
    surfaces
}
