//! The water and the top nodes of an apron.

use super::band::Band;
use super::outline::{Outline, SIDES};
use super::surroundings::Surroundings;
use imagemap_base::noise::Noise;
use imagemap_base::rng::{Mix, Purpose, Rng};
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Column, Cover, Water};
use imagemap_scenery::landscape::Landscape;
use imagemap_scenery::legend::Style;
use std::collections::BTreeMap;

/// How far through the apron the map's own ground gives way to the land's.
const OWN_GROUND: f32 = 0.22;

/// Y of the top of each member's water, or else of its ground. Raises the `grounds` where water needs a bank.
pub fn flood(band: &Band, around: &Surroundings, grounds: &mut [i32]) -> Vec<i32> {
    let (level, mut tops) = (around.water_level, grounds.to_vec());
    for (member, spot) in band.spots.iter().enumerate().filter(|entry| entry.1.top > entry.1.ground) {
        if band.is_kept(member) || spot.top == level || band.progress(member) > 0.85 {
            tops[member] = tops[member].max(spot.top);
        }
    }
    let is_sea =
        |&member: &usize| tops[member] == level && band.spots[member].top == level && grounds[member] < level;
    let sea = (0..tops.len()).filter(is_sea).collect();
    let fill = |_, next: usize| {
        let is_low = !band.is_kept(next) && tops[next] < level;
        tops[next] = if is_low { level } else { tops[next] };
        is_low
    };
    imagemap_grid::flood(sea, |member| band.sides(member), fill);
    let mut banks = Vec::new();
    for member in (0..tops.len()).filter(|&member| {
        tops[member] > grounds[member]
            || band.spots[member].top > band.spots[member].ground && band.is_kept(member)
    }) {
        let (top, (x, y), is_reshaped) = (tops[member], band.cells[member], !band.is_kept(member));
        for cell in SIDES.map(|step| (x + step.0, y + step.1)) {
            let was_held = band.spots[member].top >= top;
            match band.member(cell) {
                Some(next) if tops[next] >= top => {}
                Some(next) if !band.is_kept(next) && (!is_reshaped || tops[next] == grounds[next]) => {
                    banks.push((next, top))
                }
                Some(_) if is_reshaped => banks.push((member, top)),
                None if is_reshaped && !was_held && around.at(cell).is_some_and(|spot| spot.top < top) => {
                    banks.push((member, top))
                }
                _ => {}
            }
        }
    }
    for (member, top) in banks {
        grounds[member] = top.max(tops[member]);
        tops[member] = grounds[member];
    }
    tops
}

pub struct Dresser<'a> {
    band: &'a Band,
    outline: &'a Outline,
    landscape: &'a Landscape,
    water_level: i32,
    /// For the top node and the soil of each kind of land around.
    classes: BTreeMap<[Slot; 2], u8>,
}

/// Gives the commonest kinds of ground around the map a class each, as far as there is room.
pub fn add_classes(landscape: &mut Landscape, around: &Surroundings) -> BTreeMap<[Slot; 2], u8> {
    let mut counts = BTreeMap::<_, usize>::new();
    around
        .spots
        .values()
        .filter_map(|spot| spot.materials)
        .for_each(|pair| *counts.entry(pair).or_default() += 1);
    let mut kinds = Vec::from_iter(counts);
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.1));
    let classes = kinds.into_iter().map_while(|(materials, _)| {
        let class = u8::try_from(landscape.looks.len()).ok()?;
        let [ground, soil] =
            materials.map(|slot| landscape.materials.slot(&around.materials.0[usize::from(slot)]));
        let [patches, plants, trees, crops, buildings] = [(); 5].map(|()| Mix::default());
        let name = "Slope to the land around".into();
        landscape.looks.push(Style {
            name,
            ground,
            soil,
            liquid: None,
            patches,
            plants,
            trees,
            crops,
            street: None,
            buildings,
        });
        Some((materials, class))
    });
    classes.collect()
}

impl<'a> Dresser<'a> {
    pub fn new(
        band: &'a Band,
        outline: &'a Outline,
        landscape: &'a Landscape,
        water_level: i32,
        classes: BTreeMap<[Slot; 2], u8>,
    ) -> Dresser<'a> {
        Dresser { band, outline, landscape, water_level, classes }
    }

    /// The class of the land's own ground, where a member is to have that.
    pub fn natural_class(&self, member: usize) -> Option<u8> {
        let (cell, seed, spot) = (self.band.cells[member], self.landscape.seed, self.band.spots[member]);
        let ragged = 0.12 * Noise::new(seed, 21, 12.0).hills([cell.0 as f32, cell.1 as f32], 2)
            + 0.08 * Rng::at(seed, Purpose::Relief, cell).fraction();
        let is_due = self.band.progress(member) + ragged > OWN_GROUND || self.edge_near(member).depth > 0;
        self.classes.get(&spot.materials?).copied().filter(|_| is_due)
    }

    /// A nearby column of the map's edge. Always taking the nearest would make straight stripes of ground.
    fn edge_near(&self, member: usize) -> Column {
        let ((x, y), sway) = (self.band.cells[member], 0.6 * self.band.distance(member).min(40.0));
        let [right, down] = [22, 23].map(|layer| {
            (sway * Noise::new(self.landscape.seed, layer, 17.0).hills([x as f32, y as f32], 3)) as i32
        });
        self.outline.edge
            [self.band.sources[self.band.member((x + right, y + down)).unwrap_or(member)] as usize]
            .1
    }

    /// The cover and class that the map passes on to a member. Streets, fields and water end with the map.
    fn map_ground(&self, member: usize) -> (Cover, u8) {
        let edge = self.edge_near(member);
        let is_wild = |look: &Style| look.street.is_none() && look.crops.0.is_empty();
        match edge.cover {
            Cover::Stone | Cover::Snow | Cover::Cliff if edge.depth == 0 => (edge.cover, 0),
            Cover::OfClass if edge.depth == 0 && self.landscape.look(edge).is_some_and(is_wild) => {
                (edge.cover, edge.class)
            }
            _ => (Cover::Grass, 0),
        }
    }

    pub fn column(&self, member: usize, grounds: &[i32], tops: &[i32]) -> Column {
        let (ground, top, spot) = (grounds[member], tops[member], self.band.spots[member]);
        let (is_moved, is_drained) = (
            (ground - spot.ground).abs() > 1 || spot.materials.is_none(),
            spot.top > spot.ground && top == ground,
        );
        let is_shore = || top > ground || ground <= self.water_level + 1;
        let is_cliff = || self.band.sides(member).any(|next| ground - tops[next] >= 3);
        let (cover, class) = match self.natural_class(member) {
            _ if is_moved && is_shore() => (Cover::Sand, 0),
            _ if is_moved && is_cliff() => (Cover::Cliff, 0),
            Some(class) if !(is_moved && is_drained) => (Cover::OfClass, class),
            _ if top > ground => (Cover::Sand, 0),
            _ => self.map_ground(member),
        };
        let water = match top - ground {
            0 => Water::None,
            _ if spot.is_river && spot.top == top => Water::River,
            _ if top == self.water_level => Water::Sea,
            _ => Water::Lake,
        };
        Column { ground: ground as i16, depth: (top - ground) as u16, cover, water, class, is_apron: true }
    }
}
