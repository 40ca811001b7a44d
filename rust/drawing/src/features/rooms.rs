//! The larger areas that a region belongs to, by several definitions of a border.

use super::{Appearance, Table};
use crate::ink::Ink;
use crate::regions::{Border, Regions, SPACING};

/// In cells. A room does not leak through a gap that is narrower than twice this.
const GAP: f32 = 7.0;
const VALUES: usize = 8;

pub struct Rooms {
    /// Which room each region is in.
    pub numbers: Vec<usize>,
    /// Each room's fraction of the picture's area.
    pub fractions: Vec<f32>,
}

#[derive(Clone, Default)]
struct Sums {
    area: f32,
    edge: f32,
    values: [f32; VALUES],
    /// The moments of X, of Y and of the squared distance from the origin.
    moments: [f64; 3],
    rim: f32,
    rim_lines: f32,
    /// By how much the room exceeds what lies across its rim.
    leads: [f32; VALUES],
    /// The length of rim that it shares with larger rooms.
    enclosed: f32,
}

fn values(Appearance { tone, marks }: Appearance) -> [f32; VALUES] {
    [tone[0], tone[1], tone[2], marks.ink, marks.small, marks.peaks, marks.level, marks.holes]
}

fn summed(regions: &Regions, looks: &[Appearance], numbers: &[usize]) -> Vec<Sums> {
    let mut rooms = vec![Sums::default(); numbers.iter().max().map_or(0, |last| last + 1)];
    for ((region, &look), &number) in regions.all.iter().zip(looks).zip(numbers) {
        let (room, [x, y]) = (&mut rooms[number], region.centre.map(f64::from));
        (room.area, room.edge) = (room.area + region.area, room.edge + region.edge);
        room.values.iter_mut().zip(values(look)).for_each(|(sum, value)| *sum += region.area * value);
        room.moments
            .iter_mut()
            .zip([x, y, x * x + y * y])
            .for_each(|(sum, value)| *sum += f64::from(region.area) * value);
    }
    for border in regions.borders.iter().filter(|border| numbers[border.ends[0]] != numbers[border.ends[1]]) {
        for [inner, other] in [border.ends, [border.ends[1], border.ends[0]]] {
            let is_larger = rooms[numbers[other]].area > rooms[numbers[inner]].area;
            let room = &mut rooms[numbers[inner]];
            room.rim += border.length;
            room.rim_lines += border.length * border.line;
            room.enclosed += border.length * f32::from(is_larger);
            let leads = values(looks[inner])
                .into_iter()
                .zip(values(looks[other]))
                .map(|(inside, other)| inside - other);
            room.leads.iter_mut().zip(leads).for_each(|(sum, lead)| *sum += border.length * lead);
        }
    }
    rooms
}

fn described(table: &mut Table, regions: &Regions, looks: &[Appearance], numbers: Vec<usize>) -> Rooms {
    let (rooms, (width, height)) = (summed(regions, looks, &numbers), regions.numbers.size());
    let fractions = Vec::from_iter(rooms.iter().map(|room| room.area / (width * height) as f32));
    let (largest, room) =
        (fractions.iter().copied().fold(0.0, f32::max), |region: usize| &rooms[numbers[region]]);
    table.add(|region| {
        let (its_room, fraction) = (room(region), fractions[numbers[region]]);
        let [x, y, squared] = its_room.moments.map(|sum| sum / f64::from(its_room.area));
        let (spread, rim) = ((squared - x * x - y * y) as f32 + SPACING.pow(2) as f32, its_room.rim + 1.0);
        [
            fraction,
            fraction / largest,
            its_room.edge / (2 * (width + height)) as f32,
            its_room.edge / (its_room.edge + rim),
            its_room.area / spread,
            its_room.area / rim,
            its_room.rim_lines / rim,
            its_room.enclosed / rim,
        ]
    });
    table.add(|region| room(region).values.map(|sum| sum / room(region).area));
    table.add(|region| [0, 1, 3, 6].map(|value| room(region).leads[value] / (room(region).rim + 1.0)));
    Rooms { numbers, fractions }
}

pub fn describe(table: &mut Table, regions: &Regions, looks: &[Appearance], ink: &Ink) -> Vec<Rooms> {
    let clearances = ink.inked.like(|cell| ink.barrier(cell) > 0.4).distances();
    let is_wide = |region: usize| clearances.cells[regions.all[region].seed] > GAP;
    // A short border without ink is most often a gap in a line.
    let gap = |border: &Border| 0.5 / (1.0 + border.length / 3.0);
    let partings: [&dyn Fn(&Border) -> bool; 5] = [
        &|border| border.wall + gap(border) < 0.3,
        &|border| border.line + gap(border) < 0.6,
        &|border| border.contrast + 0.04 * border.line < 0.045,
        &|border| {
            looks[border.ends[0]].marks.distance(&looks[border.ends[1]].marks)
                + border.contrast
                + 0.15 * border.line
                < 0.13
        },
        &|border| border.wall < 0.1 && border.ends.into_iter().all(is_wide),
    ];
    partings.into_iter().map(|is_open| described(table, regions, looks, regions.rooms(is_open))).collect()
}
