//! What a drawing shows, cell by cell.

use crate::paints::Mark;
use imagemap_grid::{Mask, Plane};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Absent,
    Sea,
    Pond,
    River,
    Grass,
    Forest,
    Sand,
    Mountain,
    /// Snow on a mountain.
    Summit,
    Snow,
    Village,
    /// A legend's class.
    Own(u8),
}

impl Ground {
    pub fn is_water(self) -> bool {
        matches!(self, Ground::Sea | Ground::Pond | Ground::River)
    }

    pub fn is_land(self) -> bool {
        self != Ground::Absent && !self.is_water()
    }

    pub fn is_mountain(self) -> bool {
        matches!(self, Ground::Mountain | Ground::Summit)
    }
}

/// What is drawn on top of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// Over water, it is a bridge.
    Path,
    Mark(Mark),
}

#[derive(Clone)]
pub struct Geography {
    pub grounds: Plane<Ground>,
    pub strokes: Plane<Option<Stroke>>,
    /// The middle of each red X.
    pub treasures: Vec<(i32, i32)>,
    /// How many contour lines the land has risen by, if the drawing has any. It keeps its size in `resized`.
    pub contours: Option<Plane<f32>>,
}

/// In units. A stroke up to twice this wide is a line.
pub const LINE: f32 = 1.15;

/// The unit in which strokes are measured: a hundredth of the longer side.
pub fn unit_of<T>(plane: &Plane<T>) -> f32 {
    plane.width.max(plane.height) as f32 / 100.0
}

/// Resizes a plane by majority vote among the cells under each new cell, or around it when enlarging.
fn voted<T: Copy + Send + Sync + PartialEq>(plane: &Plane<T>, size: (i32, i32)) -> Plane<T> {
    let scale = [plane.width as f32 / size.0 as f32, plane.height as f32 / size.1 as f32];
    Plane::from_fn(size, |x, y| {
        let weights = |axis: usize, at: i32| {
            let (middle, reach) = ((at as f32 + 0.5) * scale[axis] - 0.5, (0.6 * scale[axis]).max(1.3));
            let cells = (middle - reach).ceil() as i32..=(middle + reach) as i32;
            cells.map(move |cell| (cell, 1.001 - (cell as f32 - middle).abs() / reach))
        };
        let cells = || {
            weights(1, y).flat_map(|row| {
                weights(0, x).map(move |column| (plane.at(column.0, row.0), column.1 * row.1))
            })
        };
        let mut best =
            (plane.at(((x as f32 + 0.5) * scale[0]) as i32, ((y as f32 + 0.5) * scale[1]) as i32), 0.0);
        let mut last = None;
        for (value, _) in cells() {
            if last.replace(value) != Some(value) && (value != best.0 || best.1 == 0.0) {
                let votes = cells().filter(|vote| vote.0 == value).map(|vote| vote.1).sum::<f32>();
                best = if votes > best.1 { (value, votes) } else { best };
            }
        }
        best.0
    })
}

/// The cells that close a line's diagonal steps, so that water can flow and people can walk along it.
fn elbows(line: &Mask) -> Vec<usize> {
    let elbow = |cell: usize| {
        let (x, y) = line.place(cell);
        let turns = |side: i32| {
            line.index(x + side, y + 1).is_some() && line.at(x + side, y + 1) && !line.at(x + side, y)
        };
        (line.cells[cell] && !line.at(x, y + 1) && (turns(-1) || turns(1)))
            .then(|| cell + line.width as usize)
    };
    (0..line.cells.len()).filter_map(elbow).collect()
}

/// The ground outside the plane: the majority of the nearest edge, over a stretch that widens with distance.
fn beyond(grounds: &Plane<Ground>, x: i32, y: i32) -> Ground {
    let edge = (x.clamp(0, grounds.width - 1), y.clamp(0, grounds.height - 1));
    let far = (x - edge.0).abs().max((y - edge.1).abs());
    if far == 0 {
        return grounds.at(x, y);
    }
    let near: [_; 9] = std::array::from_fn(|step| {
        grounds.at(edge.0 + (step as i32 % 3 - 1) * far, edge.1 + (step as i32 / 3 - 1) * far)
    });
    near.into_iter()
        .max_by_key(|ground| near.iter().filter(|&other| other == ground).count())
        .unwrap_or(Ground::Sea)
}

impl Geography {
    pub fn of(grounds: Plane<Ground>) -> Geography {
        Geography { strokes: grounds.map(|_| None), grounds, treasures: Vec::new(), contours: None }
    }

    /// Adds margins at the left, top, right and bottom, and extends the sea and the land into them.
    pub fn padded(&self, [left, top, right, bottom]: [i32; 4]) -> Geography {
        let size = (left + self.grounds.width + right, top + self.grounds.height + bottom);
        Geography {
            grounds: Plane::from_fn(size, |x, y| beyond(&self.grounds, x - left, y - top)),
            strokes: Plane::from_fn(size, |x, y| {
                self.strokes.cells[self.strokes.index(x - left, y - top)?]
            }),
            treasures: self.treasures.iter().map(|(x, y)| (x + left, y + top)).collect(),
            contours: self
                .contours
                .as_ref()
                .map(|levels| Plane::from_fn(size, |x, y| levels.at(x - left, y - top))),
        }
    }

    /// Keeps the `earlier` reading wherever a difference is not connected to what has been `redrawn`.
    pub fn steadied(mut self, earlier: &Geography, redrawn: &Mask) -> Geography {
        let of = |geography: &Geography, cell: usize| {
            (geography.grounds.cells[cell], geography.strokes.cells[cell])
        };
        let near = redrawn.dilate(2.0 * unit_of(redrawn));
        let differing = redrawn.like(|cell| of(&self, cell) != of(earlier, cell)).components();
        for patch in differing.iter().filter(|patch| patch.fraction(|cell| near.cells[cell]) == 0.0) {
            for &cell in &patch.cells {
                (self.grounds.cells[cell], self.strokes.cells[cell]) = of(earlier, cell);
            }
        }
        self
    }

    /// Resizes to one cell for each column of a map. Rivers and paths stay connected, however thin they get.
    pub fn resized(&self, size: (i32, i32)) -> Geography {
        let old_size = self.grounds.size();
        let moved = |(x, y): (i32, i32)| {
            ((2 * x + 1) * size.0 / (2 * old_size.0), (2 * y + 1) * size.1 / (2 * old_size.1))
        };
        let (mut grounds, mut strokes) = match size == old_size {
            true => (self.grounds.clone(), self.strokes.clone()),
            false => (voted(&self.grounds, size), voted(&self.strokes, size)),
        };
        for cell in (0..self.grounds.cells.len()).filter(|_| size != old_size) {
            let (x, y) = self.grounds.place(cell);
            let is_thin = |test: &dyn Fn(usize) -> bool| {
                test(cell) && self.grounds.around(cell).filter(|&next| test(next)).count() < 6
            };
            let is_river = |cell: usize| self.grounds.cells[cell] == Ground::River;
            let is_path = |cell: usize| self.strokes.cells[cell] == Some(Stroke::Path);
            let keeps =
                |test: &dyn Fn(usize) -> bool| if size.0 < old_size.0 { test(cell) } else { is_thin(test) };
            let ([keeps_river, keeps_path], [left, right]) = (
                [keeps(&is_river), keeps(&is_path)],
                [x * size.0 / old_size.0, ((x + 1) * size.0 / old_size.0).max(x * size.0 / old_size.0 + 1)],
            );
            let rows =
                y * size.1 / old_size.1..((y + 1) * size.1 / old_size.1).max(y * size.1 / old_size.1 + 1);
            for column in
                rows.flat_map(|row| (left..right).map(move |column| (row * size.0 + column) as usize))
            {
                if keeps_river && grounds.cells[column].is_land() {
                    grounds.cells[column] = Ground::River;
                }
                strokes.cells[column] = if keeps_path { Some(Stroke::Path) } else { strokes.cells[column] };
            }
        }
        for cell in elbows(&grounds.map(Ground::is_water)) {
            grounds.cells[cell] =
                if grounds.cells[cell].is_land() { Ground::River } else { grounds.cells[cell] };
        }
        for cell in elbows(&strokes.map(|stroke| stroke == Some(Stroke::Path))) {
            strokes.cells[cell] = Some(Stroke::Path);
        }
        Geography {
            grounds,
            strokes,
            treasures: self.treasures.iter().copied().map(moved).collect(),
            contours: self.contours.clone(),
        }
    }
}
