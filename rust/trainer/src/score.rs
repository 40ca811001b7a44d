//! How many of a map's points are read rightly, bare and with hints.

use crate::maps::{Label, Map};
use imagemap_drawing::{Drawing, Geography, Ground, Hint, Hints, Model, View};
use imagemap_grid::Point;

const MOST_HINTS: usize = 6;

/// How many are right, and how many there are.
#[derive(Clone, Copy, Default)]
pub struct Count(usize, usize);

impl std::fmt::Display for Count {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.1}%", 100.0 * self.0 as f32 / self.1.max(1) as f32)
    }
}

/// Wet or dry, the right kind, and the forests and mountains.
pub type Counts = [Count; 3];

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub bare: Counts,
    /// The counts among the points that no hint was taken from.
    pub hinted: Counts,
    pub is_in_doubt: bool,
}

pub fn total(all: impl Iterator<Item = Counts>) -> Counts {
    all.fold(Counts::default(), |sum, counts| {
        [0, 1, 2].map(|at| Count(sum[at].0 + counts[at].0, sum[at].1 + counts[at].1))
    })
}

/// A point that has been cut off is absent, and so never right.
fn ground_at(geography: &Geography, view: &View, point: Point) -> Ground {
    let ([x, y], grounds) = (view.on_map(point), &geography.grounds);
    let cell =
        grounds.index((x * grounds.width as f32).floor() as i32, (y * grounds.height as f32).floor() as i32);
    cell.map_or(Ground::Absent, |cell| grounds.cells[cell])
}

fn is_on_its_side(label: Label, ground: Ground) -> bool {
    if label == Label::Water { ground.is_water() } else { ground.is_land() }
}

fn counts(points: &[(Label, Ground)]) -> Counts {
    total(points.iter().map(|&(label, ground)| {
        let (is_right, is_feature) = (label.suits(ground), matches!(label, Label::Forest | Label::Mountain));
        [(is_on_its_side(label, ground), true), (is_right, true), (is_right && is_feature, is_feature)]
            .map(|(right, all)| Count(right.into(), all.into()))
    }))
}

/// Each hint is the first point that is still wrong, and one on the wrong side of the coast comes before any other.
pub fn of(map: &Map, view: &View, drawing: &Drawing, model: &Model) -> (Score, Geography) {
    let (mut points, mut hints) = (map.scored(), Hints::default());
    // In the list, points of one kind stand together.
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    let judged = |points: &[(Point, Label)], geography: &Geography| {
        Vec::from_iter(points.iter().map(|&(point, label)| (label, ground_at(geography, view, point))))
    };
    let bare = drawing.read(view, model, &hints, None);
    let mut read = judged(&points, &bare.geography);
    let bare_counts = counts(&read);
    while hints.all.len() < MOST_HINTS
        && let Some(wrong) = (read.iter().position(|entry| !is_on_its_side(entry.0, entry.1)))
            .or(read.iter().position(|entry| !entry.0.suits(entry.1)))
    {
        let (point, label) = points.remove(wrong);
        hints.all.push(Hint { kind: label.kind(), points: vec![point], width: None });
        read = judged(&points, &drawing.read(view, model, &hints, None).geography);
    }
    (Score { bare: bare_counts, hinted: counts(&read), is_in_doubt: bare.is_in_doubt }, bare.geography)
}
