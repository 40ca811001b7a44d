//! All that is settled for the whole town before any column is planned.

use super::aqueducts::{self, Aqueduct};
use super::decks::Deck;
use super::design::{self, Design};
use super::earthworks::Terrace;
use super::index::Indexed;
use super::kit::Kit;
use super::labels::{self, Label, Subject};
use super::profile::{self, Limits};
use super::streetscape::Streetscape;
use super::ways::Network;
use super::{Scale, continuation, furniture, geometry, soundings};
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_formats::osm::{Feature, Point};
use imagemap_model::earth::LatLon;
use imagemap_model::seam::Seam;
use imagemap_model::terrain::{TerrainSource, Window};
use rayon::prelude::*;

/// Metres of connected ways that are taken to lead somewhere.
const THROUGH: f32 = 400.0;
/// Nodes from the top of a roof to a deck over it: a parapet, a gap, and its own.
const OVER_A_ROOF: i32 = 3;

pub struct Layout<'a> {
    pub ground: &'a dyn TerrainSource,
    pub kit: &'a Kit,
    pub seam: Option<&'a Seam>,
    /// Metres in a column.
    pub column: f32,
    pub seed: u64,
    pub network: Network,
    /// Both are by vertex of the network.
    pub heights: Vec<f32>,
    pub is_through: Vec<bool>,
    pub designs: Indexed<Design<'a>>,
    /// How many buildings are too long to be built.
    pub too_long: usize,
    pub decks: Indexed<Deck<'a>>,
    pub aqueducts: Indexed<Aqueduct>,
    pub terraces: Indexed<Terrace<'a>>,
    /// Walls, hedges, fences and trees.
    pub furniture: Indexed<&'a Feature>,
    pub streetscape: Streetscape<'a>,
    pub entrances: Indexed<Point>,
    pub labels: Indexed<Label<'a>>,
    pub heart: Option<Point>,
}

impl<'a> Layout<'a> {
    pub fn new(
        (features, network): (&'a [Feature], Network),
        (ground, seam): (&'a dyn TerrainSource, Option<&'a Seam>),
        (kit, scale, (seed, centre)): (&'a Kit, Scale, (u64, LatLon)),
        progress: &Progress,
    ) -> Result<Layout<'a>> {
        let (map, column, node) = (Window::of_size(ground.size()), scale.across as f32, scale.up as f32);
        let (mut designs, too_long, density) =
            design::all((features, map), (&network, kit), (column, node), (seed, centre));
        let soundings = soundings::take(&network, ground, progress)?;
        let mut aqueducts = aqueducts::find(features, ground, column)?;
        seam.into_iter()
            .for_each(|seam| aqueducts.iter_mut().for_each(|aqueduct| aqueduct.continue_from(seam, kit)));
        let over_roofs = designs.iter().flat_map(|design| {
            let roof = design.parts.iter().map(|part| part.top()).fold(0, i32::max);
            let (network, soundings) = (&network, &soundings);
            design.bridges.iter().flat_map(move |&edge| {
                network.edges[edge]
                    .ends
                    .map(|end| (end, (i32::from(soundings[edge].highest) + roof + OVER_A_ROOF) as f32))
            })
        });
        let limits = Limits {
            floors: over_roofs.collect(),
            ceilings: aqueducts.iter().flat_map(|aqueduct| aqueduct.ceilings(&network)).collect(),
        };
        let mut heights = profile::heights(&network, &soundings, limits);
        if let Some(seam) = seam {
            let pins = continuation::way_heights(seam, &network, &heights, kit);
            heights = profile::pin(&network, heights, &pins);
            designs.iter_mut().for_each(|design| continuation::continue_building(design, seam, kit, node));
        }
        progress.check()?;

        let pitches = features
            .par_iter()
            .filter(|feature| feature.tags.is("leisure", "pitch") && !feature.rings.is_empty());
        let terraces = pitches
            .filter_map(|pitch| Terrace::of(&pitch.rings, ground, seam).transpose())
            .collect::<Result<_>>()?;
        let decks = features.iter().enumerate().filter_map(|entry| Deck::of(entry, &network, kit)).collect();
        let points_of =
            |feature: &&'a Feature| feature.lines.iter().flatten().map(|node| node.1).chain(feature.point);
        let is_furniture = |feature: &&'a Feature| {
            furniture::is_furniture(&feature.tags, column) && points_of(feature).next().is_some()
        };
        let entrances =
            features.iter().filter(|feature| feature.tags.is("entrance", "main yes home staircase"));

        let (designs, is_through) =
            (Indexed::new(map, designs, |design| design.bounds), network.through_vertices(THROUGH / column));
        let is_new = |point: Point| seam.is_none_or(|seam| seam.column(geometry::cell_at(point)).is_none());
        let mut labels = labels::of_streets((features, map), (&network, &heights), is_new);
        labels.extend(
            labels::of_places((features, map), &designs)
                .into_iter()
                .chain(labels::of_rivers((features, map)))
                .filter(|label| is_new(label.point)),
        );
        // A sign may hang at any door of its building.
        let label_bounds = |label: &Label| match label.subject {
            Subject::Place { building: Some(number), .. } => {
                designs.all[number].bounds.joined(geometry::bounds([label.point], 0.0))
            }
            _ => geometry::bounds([label.point], 0.0),
        };
        Ok(Layout {
            decks: Indexed::new(map, decks, |deck: &Deck| deck.bounds),
            aqueducts: Indexed::new(map, aqueducts, |aqueduct| aqueduct.bounds),
            terraces: Indexed::new(map, terraces, |terrace: &Terrace| geometry::bounds_of(terrace.rings)),
            furniture: Indexed::new(map, features.iter().filter(is_furniture).collect(), |feature| {
                geometry::bounds(points_of(feature), 0.0)
            }),
            entrances: Indexed::new(map, entrances.filter_map(|feature| feature.point).collect(), |&point| {
                geometry::bounds([point], 1.0)
            }),
            streetscape: Streetscape::of((features, map), &network, &density, column),
            labels: Indexed::new(map, labels, label_bounds),
            heart: labels::heart(&designs.all, (&network, &is_through), map),
            ground,
            kit,
            seam,
            column,
            seed,
            network,
            heights,
            is_through,
            designs,
            too_long,
        })
    }

    /// Whether anything is built in a window.
    pub fn has_anything_in(&self, window: Window) -> bool {
        !self.network.edges_in(window).is_empty()
            || self.designs.within(window).next().is_some()
            || self.decks.within(window).next().is_some()
            || self.aqueducts.within(window).next().is_some()
            || self.terraces.within(window).next().is_some()
            || self.furniture.within(window).next().is_some()
            || self.streetscape.has_anything_in(window)
    }
}
