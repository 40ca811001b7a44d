//! How each region relates to one that has a hint: what lies between the two, and how alike they look.
//!
//! Nothing here says what either looks like by itself, since a hint may give any look any meaning.

use super::{Features, Table, colour};
use crate::regions::{Border, Regions};

impl Features {
    pub fn against(&self, regions: &Regions, hinted: usize) -> Table {
        let (mut table, hinted_look) = (Table::new(regions), self.looks[hinted]);
        for strength in Border::STRENGTHS {
            let sums = regions.costs_from([hinted], |cost, border| cost + strength(border).powi(2) + 0.002);
            let highest = regions.costs_from([hinted], |cost, border| cost.max(strength(border)));
            table.add(|region| [sums[region], highest[region]]);
        }
        // Among symbols, the way to a like region stays among like regions.
        let unlike = |region: usize| {
            let other = self.looks[region];
            colour::distance(hinted_look.tone, other.tone)
                + 0.3 * (hinted_look.marks.ink.sqrt() - other.marks.ink.sqrt()).abs()
        };
        let detours = regions.costs_from([hinted], |cost, border| {
            cost.max(unlike(border.ends[0]).max(unlike(border.ends[1])))
        });
        let spread = (0..regions.count())
            .map(|region| colour::distance(hinted_look.tone, self.looks[region].tone))
            .sum::<f32>();
        let spread = spread / regions.count() as f32 + 0.005;
        table.add(|region| {
            let (other, [from, to]) =
                (self.looks[region], [hinted, region].map(|end| regions.all[end].centre));
            let (tone_distance, lines) =
                (colour::distance(hinted_look.tone, other.tone), &self.lines_from_edge);
            [
                (from[0] - to[0]).hypot(from[1] - to[1]),
                detours[region],
                tone_distance,
                tone_distance / spread,
                spread,
                (lines[hinted] - lines[region]).abs(),
            ]
        });
        table.add(|region| {
            [0, 1, 2].map(|part| (hinted_look.tone[part] - self.looks[region].tone[part]).abs())
        });
        table.add(|region| {
            let (one, other) = (hinted_look.marks, self.looks[region].marks);
            let contrast = |one: f32, other: f32, floor: f32| (one - other).abs() / (one + other + floor);
            [
                contrast(one.ink, other.ink, 0.02),
                contrast(one.steps, other.steps, 0.02),
                contrast(one.lines, other.lines, 0.02),
                contrast(one.small, other.small, 0.02),
                contrast(one.holes, other.holes, 0.02),
                contrast(one.peaks, other.peaks, 0.0005),
                (one.level - other.level).abs(),
                (one.slanting - other.slanting).abs(),
                one.ink.min(other.ink),
            ]
        });
        table.add_rank(unlike);
        for rooms in &self.rooms {
            table.add(|region| {
                let [first, other] = [hinted, region].map(|end| rooms.numbers[end]);
                [
                    if first == other { 1.0 - rooms.fractions[first] } else { -1.0 },
                    rooms.fractions[first].min(rooms.fractions[other]),
                ]
            });
        }
        table
    }
}
