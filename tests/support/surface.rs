//! A map as seen from above, read back from the server.

use crate::checks::assert_none;
use imagemap_tools::{Area, Server};
use std::collections::{HashMap, HashSet};

pub const RIVER: &str = "default:river_water_source";

pub type Column = (i32, i32);

#[derive(Clone, Debug, PartialEq)]
pub struct Top {
    pub y: i32,
    pub name: String,
    /// Whether flowing water lies on it.
    pub is_overflowed: bool,
}

impl Top {
    pub fn is_water(&self) -> bool {
        self.name.ends_with("water_source")
    }
}

pub struct Surface {
    pub bounds: Area,
    /// Includes the columns just outside the map.
    pub tops: HashMap<Column, Top>,
}

pub fn sides((x, z): Column) -> [Column; 4] {
    [(x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)]
}

impl Surface {
    /// Reads a map in a singlenode world, whose lowest ground is no lower than `lowest`.
    pub fn read(server: &mut Server, bounds: Area, lowest: i32) -> Surface {
        let nodes = server.read(bounds.grown(2).with_y(lowest, bounds.max[1] + 1));
        let top = |[x, _, z]: [i32; 3]| {
            let downward = || {
                (lowest..=nodes.area.max[1])
                    .rev()
                    .map(|y| (y, nodes.at([x, y, z]).name))
                    .filter(|node| node.1 != "air")
            };
            let is_overflowed = downward().next()?.1.ends_with("_flowing");
            let (y, name) =
                downward().find(|node| !node.1.ends_with("_flowing")).unwrap_or((lowest, "nothing"));
            Some(((x, z), Top { y, name: name.into(), is_overflowed }))
        };
        Surface { bounds, tops: nodes.area.with_y(0, 0).positions().filter_map(top).collect() }
    }

    pub fn is_water(&self, column: Column) -> bool {
        self.tops.get(&column).is_some_and(Top::is_water)
    }

    pub fn water(&self) -> impl Iterator<Item = (Column, &Top)> {
        self.tops.iter().filter(|entry| entry.1.is_water()).map(|(&column, top)| (column, top))
    }

    /// The map's own columns with no water within four.
    pub fn away_from_water(&self) -> impl Iterator<Item = (Column, &Top)> {
        let shores = self
            .water()
            .map(|entry| entry.0)
            .filter(|&column| !sides(column).into_iter().all(|next| self.is_water(next)));
        let near: HashSet<_> =
            shores.flat_map(|(x, z)| (0..81).map(move |n| (x + n % 9 - 4, z + n / 9 - 4))).collect();
        let is_inside = |(x, z): Column| self.bounds.contains([x, self.bounds.min[1], z]);
        self.tops
            .iter()
            .map(|(&column, top)| (column, top))
            .filter(move |(column, top)| is_inside(*column) && !top.is_water() && !near.contains(column))
    }

    /// The water that can be reached from some by steps that pass a test.
    pub fn reach(&self, mut open: Vec<Column>, may_step: impl Fn(&Top, &Top) -> bool) -> HashSet<Column> {
        let mut reached: HashSet<_> = open.iter().copied().collect();
        while let Some(column) = open.pop() {
            let next = sides(column)
                .into_iter()
                .filter(|&next| self.is_water(next) && may_step(&self.tops[&column], &self.tops[&next]));
            open.extend(next.filter(|&next| reached.insert(next)));
        }
        reached
    }

    pub fn bodies_of_water(&self) -> Vec<HashSet<Column>> {
        let mut bodies: Vec<HashSet<_>> = Vec::new();
        for (column, _) in self.water() {
            if !bodies.iter().any(|body| body.contains(&column)) {
                bodies.push(self.reach(vec![column], |_, _| true));
            }
        }
        bodies
    }

    /// All that water from the east edge reaches without climbing, which must include the west edge.
    #[track_caller]
    pub fn course_from_the_east(&self) -> HashSet<Column> {
        let inlet =
            self.water().map(|entry| entry.0).filter(|column| column.0 == self.bounds.max[0]).collect();
        let course = self.reach(inlet, |from, to| to.y <= from.y);
        assert!(
            course.iter().any(|column| column.0 == self.bounds.min[0]),
            "the river ends at {:?}",
            course.iter().min()
        );
        course
    }

    /// After water has flowed: no source has come or gone, and no dry column is wet.
    #[track_caller]
    pub fn assert_held(&self, before: &Surface) {
        let is_fault = |(column, top): &(&Column, &Top)| {
            let was_water = before
                .tops
                .get(column)
                .is_some_and(|old| old.is_water() && (old.y, &old.name) == (top.y, &top.name));
            (top.is_water() || top.is_overflowed || before.is_water(**column)) && !was_water
        };
        assert_none("flooded columns", self.tops.iter().filter(is_fault).map(|fault| format!("{fault:?}")));
    }
}

/// Wakes every liquid node of these areas, as loading their blocks would, and runs `times` liquid steps.
pub fn let_water_flow(server: &mut Server, areas: &[Area], times: u32) {
    for area in areas {
        server.run(&format!(
            "local min, max = {area}
            for z = min.z - 2, max.z + 2, 32 do
                core.get_voxel_manip(vector.new(min.x - 2, min.y, z - 16), vector.new(max.x + 2, max.y + 16, z + 47)):update_liquids()
                collectgarbage()
            end"
        ));
    }
    server.run(&format!("flow({times})"));
}
