//! Points, lines and rings, and the columns that they cover.

use crate::terrain::Window;

/// Column and row.
pub type Cell = (i32, i32);
pub type Point = [f32; 2];
pub type Segment = [Point; 2];

/// The least half-width at which a line's columns touch by their sides, and not only by their corners.
pub const THINNEST: f32 = 0.71;

/// North, east, south and west, as the engine counts them.
pub const SIDES: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

#[inline]
pub fn opposite(side: usize) -> usize {
    (side + 2) % 4
}

/// The column that is so many steps to one side of another.
#[inline]
pub fn stepped((column, row): Cell, side: usize, steps: i32) -> Cell {
    (column + steps * SIDES[side % 4].0, row + steps * SIDES[side % 4].1)
}

/// The side that a direction is nearest to.
#[inline]
pub fn side_of([right, down]: Point) -> usize {
    match right.abs() > down.abs() {
        true if right > 0.0 => 1,
        true => 3,
        false if down > 0.0 => 2,
        false => 0,
    }
}

#[inline]
pub fn centre((column, row): Cell) -> Point {
    [column as f32 + 0.5, row as f32 + 0.5]
}

#[inline]
pub fn cell_at([x, y]: Point) -> Cell {
    (x.floor() as i32, y.floor() as i32)
}

#[inline]
pub fn distance(one: Point, other: Point) -> f32 {
    let (across, down) = (one[0] - other[0], one[1] - other[1]);
    (across * across + down * down).sqrt()
}

#[inline]
pub fn along([from, to]: Segment, fraction: f32) -> Point {
    [from[0] + (to[0] - from[0]) * fraction, from[1] + (to[1] - from[1]) * fraction]
}

/// The point that is so far to the right of the one at a fraction of a segment.
pub fn aside(segment @ [from, to]: Segment, fraction: f32, offset: f32) -> Point {
    let ([x, y], stretch) = (along(segment, fraction), offset / distance(from, to).max(1e-6));
    [x - (to[1] - from[1]) * stretch, y + (to[0] - from[0]) * stretch]
}

/// The distance to a segment, and the fraction of it that lies before its nearest point.
#[inline]
pub fn nearest(segment @ [from, to]: Segment, point: Point) -> (f32, f32) {
    let (across, down) = (to[0] - from[0], to[1] - from[1]);
    let ahead = (point[0] - from[0]) * across + (point[1] - from[1]) * down;
    let fraction = (ahead / (across * across + down * down).max(1e-9)).clamp(0.0, 1.0);
    (distance(along(segment, fraction), point), fraction)
}

/// How far a point is to the right of a segment's line, with north at the top.
#[inline]
pub fn rightwards([from, to]: Segment, point: Point) -> f32 {
    ((to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]))
        / distance(from, to).max(1e-6)
}

pub fn cross(one: Segment, other: Segment) -> bool {
    let parts =
        |line: Segment, [from, to]: Segment| (rightwards(line, from) > 0.0) != (rightwards(line, to) > 0.0);
    parts(one, other) && parts(other, one)
}

pub fn sides(ring: &[Point]) -> impl Iterator<Item = Segment> + '_ {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Positive for a ring that runs clockwise.
pub fn signed_area(ring: &[Point]) -> f32 {
    sides(ring).map(|side| rightwards(side, ring[0]) * distance(side[0], side[1])).sum::<f32>() / 2.0
}

pub fn longest_side(ring: &[Point]) -> Segment {
    let length = |side: &Segment| distance(side[0], side[1]);
    sides(ring).max_by(|one, other| length(one).total_cmp(&length(other))).expect("a ring has sides")
}

/// The area of the largest ring.
pub fn area(rings: &[Vec<Point>]) -> f32 {
    rings.iter().map(|ring| signed_area(ring).abs()).fold(0.0, f32::max)
}

pub fn middle(points: &[Point]) -> Point {
    [0, 1].map(|axis| {
        (points.iter().map(|point| f64::from(point[axis])).sum::<f64>() / points.len().max(1) as f64) as f32
    })
}

/// The columns within `margin` of the points' box.
pub fn bounds(points: impl IntoIterator<Item = Point>, margin: f32) -> Window {
    const FAR: f32 = 1e8;
    let (least, most) = points.into_iter().fold(([FAR; 2], [-FAR; 2]), |(least, most), [x, y]| {
        ([least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)])
    });
    let (left, top) = cell_at(least.map(|axis| (axis - margin).max(-FAR)));
    let (right, bottom) = cell_at(most.map(|axis| (axis + margin).min(FAR)));
    Window { left, top, width: right - left + 1, height: bottom - top + 1 }
}

pub fn bounds_of(rings: &[Vec<Point>]) -> Window {
    bounds(rings.iter().flatten().copied(), 0.0)
}

/// The length of a line through the points.
pub fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|pair| distance(pair[0], pair[1])).sum()
}

/// The centres of about `count` columns, spread evenly over an area. One that covers no column gets its middle.
pub fn samples(rings: &[Vec<Point>], count: usize) -> Vec<Point> {
    // A sliver or a ring that crosses itself may have little area, and still be very large.
    let by_length = (bounds_of(rings).width.max(bounds_of(rings).height) as f32 / count as f32).max(1.0);
    let step = (area(rings) / count as f32).sqrt().max(by_length);
    let shrunk = shrunk(rings, step);
    let mut points = Vec::new();
    fill(&shrunk, bounds_of(&shrunk), |cell| points.push(centre(cell).map(|axis| axis * step)));
    if points.is_empty() { vec![middle(&rings[0])] } else { points }
}

/// The rings on a grid whose cells have this many columns along a side.
pub fn shrunk(rings: &[Vec<Point>], step: f32) -> Vec<Vec<Point>> {
    rings.iter().map(|ring| ring.iter().map(|point| point.map(|axis| axis / step)).collect()).collect()
}

/// The rectangle around a segment that reaches `radius` beyond it each way.
pub fn ribbon([from, to]: Segment, radius: f32) -> Vec<Point> {
    let [x, y] = [0, 1].map(|axis| (to[axis] - from[axis]) * radius / distance(from, to).max(1e-6));
    let corner =
        |end: Point, ahead: f32, aside: f32| [end[0] + ahead * x - aside * y, end[1] + ahead * y + aside * x];
    // Half the radius is enough to close the gap at a bend.
    vec![corner(from, -0.5, -1.0), corner(to, 0.5, -1.0), corner(to, 0.5, 1.0), corner(from, -0.5, 1.0)]
}

/// The part of a segment that lies in a window. An end that is inside stays exactly as it is.
pub fn clipped(segment @ [from, to]: Segment, window: Window) -> Option<Segment> {
    let (mut first, mut last) = (0f32, 1f32);
    for (axis, (start, length)) in
        [(window.left, window.width), (window.top, window.height)].into_iter().enumerate()
    {
        let run = Some(to[axis] - from[axis]).filter(|run| *run != 0.0).unwrap_or(1e-20);
        let [one, other] = [start, start + length].map(|edge| (edge as f32 - from[axis]) / run);
        (first, last) = (first.max(one.min(other)), last.min(one.max(other)));
    }
    (first < last).then(|| [along(segment, first), if last < 1.0 { along(segment, last) } else { to }])
}

/// Cuts a segment into equal pieces, none longer than `longest`.
pub fn pieces(segment: Segment, longest: f32) -> impl Iterator<Item = Segment> {
    let count = (distance(segment[0], segment[1]) / longest).ceil().max(1.0);
    (0..count as u32).map(move |piece| [piece, piece + 1].map(|end| along(segment, end as f32 / count)))
}

/// Lines in a window, in pieces that are short enough for their boxes to fit them closely.
pub fn short_pieces(
    segments: impl Iterator<Item = Segment>,
    window: Window,
) -> impl Iterator<Item = Segment> {
    segments.filter_map(move |segment| clipped(segment, window)).flat_map(|segment| pieces(segment, 8.0))
}

/// Visits the columns whose centres are inside, by the even-odd rule.
pub fn fill(rings: &[Vec<Point>], window: Window, mut visit: impl FnMut(Cell)) {
    let first_after =
        |at: f32, start: i32, length: i32| ((at - 0.5).ceil() as i32).clamp(start, start + length);
    let mut crossings = Vec::new();
    for [from, to] in rings.iter().flat_map(|ring| sides(ring)) {
        let [one, other] = [from[1], to[1]].map(|y| first_after(y, window.top, window.height));
        for row in one.min(other)..one.max(other) {
            let x = along([from, to], (row as f32 + 0.5 - from[1]) / (to[1] - from[1]))[0];
            crossings.push((row, first_after(x, window.left, window.width)));
        }
    }
    crossings.sort_unstable();
    for pair in crossings.chunks_exact(2) {
        (pair[0].1..pair[1].1).for_each(|column| visit((column, pair[0].0)));
    }
}

/// Visits the columns within `radius` of a short segment, each with what `nearest` says of it.
pub fn stroke(segment: Segment, radius: f32, window: Window, mut visit: impl FnMut(Cell, f32, f32)) {
    let Some(Window { left, top, width, height }) = bounds(segment, radius - 0.5).overlap(window) else {
        return;
    };
    for row in top..top + height {
        for cell in (left..left + width).map(|column| (column, row)) {
            let (offset, fraction) = nearest(segment, centre(cell));
            if offset <= radius {
                visit(cell, offset, fraction);
            }
        }
    }
}

/// The columns that a segment runs through, each beside the one before.
pub fn trace(segment: Segment) -> impl Iterator<Item = Cell> {
    let [first, last] = segment.map(cell_at);
    std::iter::successors(Some(first), move |&(column, row)| {
        let steps = [(column + (last.0 - column).signum(), row), (column, row + (last.1 - row).signum())];
        let off_line = |cell: &Cell| rightwards(segment, centre(*cell)).abs();
        steps
            .into_iter()
            .filter(|&step| step != (column, row))
            .min_by(|a, b| off_line(a).total_cmp(&off_line(b)))
    })
}
