//! Paints hints onto what has been read. All points are in cells of the whole sheet.

use crate::geography::{Geography, Ground, Stroke, unit_of};
use crate::hints::{Hint, Kind};
use crate::paints::Mark;
use imagemap_grid::{Mask, Plane, Point, flood, lerp};

/// In hundredths of the map's longer side.
const SPOT_RADIUS: f32 = 1.5;
const LINE_RADIUS: f32 = 0.5;
const CROSS_ARM: f32 = 1.2;
const CROSS_RADIUS: f32 = 0.3;

/// The cells within that distance of a line through the points.
fn along<T: Copy + Send + Sync>(plane: &Plane<T>, points: &[Point], radius: f32) -> Vec<usize> {
    let (reach, longest) = (radius.ceil() as i32, (plane.width + plane.height) as f32);
    let segment = |(from, to): (&Point, &Point)| {
        let (from, to) = (*from, *to);
        let steps = (to[0] - from[0]).hypot(to[1] - from[1]).min(longest).ceil().max(1.0);
        (0..steps as usize)
            .map(move |step| [0, 1].map(|axis| lerp(from[axis], to[axis], step as f32 / steps) as i32))
    };
    let is_near = |&[x, y]: &[i32; 2]| {
        (-reach..plane.width + reach).contains(&x) && (-reach..plane.height + reach).contains(&y)
    };
    let pairs = points.iter().zip(points.iter().skip(1).chain(points.last()));
    let line = Vec::from_iter(pairs.flat_map(segment).filter(is_near));
    // Only the box around the line is dilated, since a drawn map has hundreds of strokes.
    let span = |axis: usize| {
        let places = || line.iter().map(|point| point[axis]);
        Some((places().min()? - reach, places().max()? + reach + 1))
    };
    let Some(((left, right), (top, bottom))) = span(0).zip(span(1)) else { return Vec::new() };
    let mut stroke = Plane::from_fn((right - left, bottom - top), |_, _| false);
    line.iter().for_each(|[x, y]| stroke.set(stroke.index(x - left, y - top).as_slice(), true));
    let stroke = stroke.dilate(radius);
    let cells = (0..stroke.cells.len()).filter(|&cell| stroke.cells[cell]).map(|cell| stroke.place(cell));
    cells.filter_map(|(x, y)| plane.index(x + left, y + top)).collect()
}

/// The cells around one, if a wall closes them in.
fn enclosed(walls: Mask, start: usize) -> Option<Vec<usize>> {
    let (mut is_barred, mut is_open) = (walls.cells.clone(), false);
    if std::mem::replace(&mut is_barred[start], true) || !walls.cells.contains(&true) {
        return None;
    }
    let enter = |cell, next: usize| {
        is_open |= walls.sides(cell).count() < 4;
        !is_open && !std::mem::replace(&mut is_barred[next], true)
    };
    Some(flood(vec![start], |cell| walls.sides(cell), enter)).filter(|_| !is_open)
}

/// A hint, with the cells that it covers.
struct Dab {
    kind: Kind,
    start: Point,
    radius: f32,
    cells: Vec<usize>,
    /// Whether it also spreads through the drawing, as far as the ink.
    floods: bool,
    /// Whether it follows the line that is drawn there.
    traces: bool,
}

pub struct Brushwork {
    dabs: Vec<Dab>,
    /// The ground that a stroke or a fill has given each cell.
    pub painted: Plane<Option<Ground>>,
}

impl Brushwork {
    /// A spot fills an outline that earlier strokes have drawn around it. On paint, that outline has to be of the spot's
    /// own kind. With no outline it is a dab on paint or on a blank sheet, and anywhere else it floods.
    pub fn of(hints: &[Hint], size: (i32, i32), is_blank: bool) -> Brushwork {
        let (mut painted, mut dabs) = (Plane::from_fn(size, |_, _| None), Vec::new());
        for Hint { kind, points, width } in hints {
            let (Some(&start), is_spot) = (points.first(), points.len() == 1) else { continue };
            let (is_line, ground) = (matches!(kind, Kind::Path | Kind::River), kind.ground());
            let usual = if is_line { LINE_RADIUS } else { SPOT_RADIUS };
            let radius = (unit_of(&painted) * width.map_or(usual, |width| 100.0 * width / 2.0)).max(1.0);
            let cell = painted.index(start[0] as i32, start[1] as i32);
            let (may_spread, is_bare) =
                (is_spot && ground.is_some(), cell.is_none_or(|cell| painted.cells[cell].is_none()));
            let walls = || painted.map(|paint| if is_bare { paint.is_some() } else { paint == ground });
            let fill = cell.filter(|_| may_spread).and_then(|cell| enclosed(walls(), cell));
            let floods = may_spread && is_bare && fill.is_none() && !is_blank;
            let cells = fill.unwrap_or_else(|| along(&painted, points, radius));
            if ground.is_some() && !floods {
                painted.set(&cells, ground);
            }
            dabs.push(Dab { kind: *kind, start, radius, cells, floods, traces: is_line && is_spot });
        }
        Brushwork { dabs, painted }
    }

    /// The ground that each flood brings, and where it starts.
    pub fn floods(&self) -> impl Iterator<Item = (Ground, Point)> {
        self.dabs.iter().filter(|dab| dab.floods).filter_map(|dab| Some((dab.kind.ground()?, dab.start)))
    }

    /// After the floods have had their effect. `trace` gives the drawn line at a spot.
    pub fn paint(&mut self, geography: &mut Geography, trace: impl Fn(&Plane<Ground>, Point) -> Vec<Point>) {
        for dab in &mut self.dabs {
            if dab.traces {
                dab.cells = along(&geography.grounds, &trace(&geography.grounds, dab.start), dab.radius);
            }
            match (dab.kind, dab.kind.ground()) {
                (_, Some(ground)) => dab.lay(ground, geography),
                (Kind::Path, _) => geography.strokes.set(&dab.cells, Some(Stroke::Path)),
                (Kind::River, _) => dab.replace(Ground::is_land, Ground::River, geography),
                _ => bury_treasure(dab.start, geography),
            }
        }
    }
}

impl Dab {
    fn replace(&self, is_old: impl Fn(Ground) -> bool, new: Ground, geography: &mut Geography) {
        let cells =
            Vec::from_iter(self.cells.iter().copied().filter(|&cell| is_old(geography.grounds.cells[cell])));
        geography.grounds.set(&cells, new);
    }

    /// A flood only makes sure of the spot that it began at.
    fn lay(&self, ground: Ground, geography: &mut Geography) {
        let found = geography.grounds.at(self.start[0] as i32, self.start[1] as i32);
        let is_so = found == ground
            || found.is_water() && ground.is_water()
            || found == Ground::Summit && ground == Ground::Snow;
        if !self.floods || !is_so {
            geography.grounds.set(&self.cells, ground);
            geography.strokes.set(&self.cells, None);
            geography.treasures.retain(|&(x, y)| geography.strokes.at(x, y).is_some());
        } else if matches!(ground, Ground::Forest | Ground::Mountain) {
            // At the very edge of either, there would be nothing to see.
            self.replace(|old| old == Ground::Grass, ground, geography);
        }
    }
}

fn bury_treasure([x, y]: Point, geography: &mut Geography) {
    let unit = unit_of(&geography.grounds);
    for arm in [-CROSS_ARM * unit, CROSS_ARM * unit] {
        let ends = [[x - arm, y - arm.abs()], [x + arm, y + arm.abs()]];
        geography
            .strokes
            .set(&along(&geography.grounds, &ends, CROSS_RADIUS * unit), Some(Stroke::Mark(Mark::Red)));
    }
    geography.treasures.push((x as i32, y as i32));
}
