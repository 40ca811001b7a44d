//! The ground of land that has been read back, and where a player can get on it.

use imagemap_tools::{Area, Nodes};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing<'a> {
    /// Y of the top node that is no plant and no water.
    pub ground: i32,
    pub name: &'a str,
    /// Y of the highest source of water over that.
    pub water: Option<i32>,
    pub has_trunk: bool,
}

impl Footing<'_> {
    pub fn top(self) -> i32 {
        self.water.unwrap_or(self.ground)
    }
}

pub struct Land<'a> {
    pub area: Area,
    footings: Vec<Footing<'a>>,
}

pub const SIDES: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

pub fn is_trunk(name: &str) -> bool {
    name.ends_with("tree") || name.ends_with("_stem")
}

pub fn is_leaves(name: &str) -> bool {
    name.contains("leaves") || name.contains("needles")
}

fn is_ground(name: &str) -> bool {
    let words = [
        "dirt",
        "stone",
        "sand",
        "gravel",
        "clay",
        "snowblock",
        "ice",
        "permafrost",
        "wool",
        ":wood",
        "cobble",
        "coral",
    ];
    words.iter().any(|word| name.contains(word))
}

impl<'a> Land<'a> {
    pub fn of(nodes: &'a Nodes) -> Land<'a> {
        let area = nodes.area;
        let footing = |[x, _, z]: [i32; 3]| {
            let column = || (area.min[1]..=area.max[1]).rev().map(|y| (y, nodes.at([x, y, z]).name));
            let (ground, name) = column().find(|node| is_ground(node.1)).unwrap_or((area.min[1] - 1, ""));
            let over = || column().take_while(|node| node.0 > ground);
            let water = over().find(|node| node.1.ends_with("water_source")).map(|node| node.0);
            Footing { ground, name, water, has_trunk: over().any(|node| is_trunk(node.1)) }
        };
        Land { area, footings: area.with_y(0, 0).positions().map(footing).collect() }
    }

    pub fn at(&self, [x, z]: [i32; 2]) -> Option<Footing<'a>> {
        let index = (z - self.area.min[2]) * self.area.size()[0] + x - self.area.min[0];
        self.area.contains([x, self.area.min[1], z]).then(|| self.footings[index as usize])
    }

    pub fn all(&self) -> impl Iterator<Item = ([i32; 2], Footing<'a>)> {
        self.area.with_y(0, 0).positions().map(|[x, _, z]| [x, z]).zip(self.footings.iter().copied())
    }

    pub fn sides(&self, [x, z]: [i32; 2]) -> impl Iterator<Item = ([i32; 2], Footing<'a>)> {
        SIDES.into_iter().filter_map(move |step| {
            self.at([x + step[0], z + step[1]]).map(|next| ([x + step[0], z + step[1]], next))
        })
    }

    /// A walker jumps one node and drops three. A swimmer cannot climb at all.
    pub fn reached_from(&self, start: [i32; 2]) -> HashSet<[i32; 2]> {
        let (mut reached, mut open) = (HashSet::from([start]), vec![start]);
        while let Some(place) = open.pop() {
            let here = self.at(place).unwrap();
            let can_go = |next: Footing| {
                (-3..=i32::from(here.water.is_none())).contains(&(next.top() - here.top())) && !next.has_trunk
            };
            open.extend(
                self.sides(place).filter(|next| can_go(next.1) && reached.insert(next.0)).map(|next| next.0),
            );
        }
        reached
    }
}
