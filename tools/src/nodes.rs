//! Nodes that were read back from a server.

use std::fmt;

pub type Pos = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Pos,
    pub max: Pos,
}

impl Area {
    pub fn grown(self, by: i32) -> Area {
        Area { min: self.min.map(|axis| axis - by), max: self.max.map(|axis| axis + by) }
    }

    pub fn with_y(self, min: i32, max: i32) -> Area {
        Area { min: [self.min[0], min, self.min[2]], max: [self.max[0], max, self.max[2]] }
    }

    #[inline(always)]
    pub fn contains(self, pos: Pos) -> bool {
        let has = |axis: usize| self.min[axis] <= pos[axis] && pos[axis] <= self.max[axis];
        has(0) && has(1) && has(2)
    }

    pub fn has_column(self, [x, z]: [i32; 2]) -> bool {
        self.with_y(0, 0).contains([x, 0, z])
    }

    #[inline(always)]
    pub fn size(self) -> Pos {
        [self.max[0] - self.min[0] + 1, self.max[1] - self.min[1] + 1, self.max[2] - self.min[2] + 1]
    }

    /// With X fastest, then Y, then Z.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        let Area { min, max } = self;
        std::iter::successors(self.contains(min).then_some(min), move |&[x, y, z]| match () {
            _ if x < max[0] => Some([x + 1, y, z]),
            _ if y < max[1] => Some([min[0], y + 1, z]),
            _ => (z < max[2]).then_some([min[0], min[1], z + 1]),
        })
    }
}

/// As two Lua arguments.
impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ([a, b, c], [d, e, f]) = (self.min, self.max);
        write!(out, "vector.new({a}, {b}, {c}), vector.new({d}, {e}, {f})")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node<'a> {
    pub name: &'a str,
    pub daylight: u8,
    pub night_light: u8,
    pub param2: u8,
}

pub struct Nodes {
    pub area: Area,
    names: Vec<String>,
    nodes: Vec<(u16, u8, u8)>,
}

impl Nodes {
    /// Reads what the driver's `dump` gives.
    pub fn parse(area: Area, dump: &str) -> Nodes {
        let (mut names, mut nodes) = (Vec::<String>::new(), Vec::new());
        for line in dump.lines() {
            let [count, name, light, param2] = line.split(' ').collect::<Vec<_>>()[..] else {
                panic!("not a run: {line}")
            };
            let place = names.iter().position(|known| known == name).unwrap_or_else(|| {
                names.push(name.into());
                names.len() - 1
            });
            nodes.extend(std::iter::repeat_n(
                (place as u16, light.parse().unwrap(), param2.parse().unwrap()),
                count.parse().unwrap(),
            ));
        }
        assert_eq!(nodes.len(), area.size().iter().product::<i32>() as usize);
        Nodes { area, names, nodes }
    }

    #[inline]
    pub fn at(&self, pos: Pos) -> Node<'_> {
        assert!(self.area.contains(pos), "{pos:?} was not read");
        let (min, [width, height, _]) = (self.area.min, self.area.size());
        let (x, y, z) = (pos[0] - min[0], pos[1] - min[1], pos[2] - min[2]);
        let (place, light, param2) = self.nodes[((z * height + y) * width + x) as usize];
        Node { name: &self.names[usize::from(place)], daylight: light % 16, night_light: light / 16, param2 }
    }

    /// The highest node of a column that is not air, and its Y.
    pub fn top(&self, x: i32, z: i32) -> Option<(i32, &str)> {
        (self.area.min[1]..=self.area.max[1])
            .rev()
            .map(|y| (y, self.at([x, y, z]).name))
            .find(|top| top.1 != "air")
    }

    /// The positions whose names pass the test, which runs only once for each name.
    pub fn positions_of(&self, test: impl Fn(&str) -> bool) -> Vec<Pos> {
        let passes: Vec<_> = self.names.iter().map(|name| test(name)).collect();
        let found = self.area.positions().zip(&self.nodes).filter(|(_, node)| passes[usize::from(node.0)]);
        found.map(|(pos, _)| pos).collect()
    }

    pub fn count(&self, area: Area, test: impl Fn(&str) -> bool) -> usize {
        area.positions().filter(|&pos| test(self.at(pos).name)).count()
    }
}
