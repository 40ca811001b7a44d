//! Finds the sheet on the table: the four straight edges that best enclose something.

use super::lines::{Edges, Line, dot};
use super::tint::{BLUES, GREENS, Tint};
use crate::picture::Picture;
use imagemap_grid::{Plane, Point, Rgb, brightness, fitted, median, quantile};

/// Cells along the longer side, for the search and for the exact edges.
const COARSE: i32 = 320;
const FINE: i32 = 960;
const SMALL: i32 = 256;
/// An edge counts for an outline only if its mean sharpness is above this.
const LEAST_SHARPNESS: f32 = 0.4;
const MOST_TRIED: usize = 20;
const LEAST_FRACTION_OF_PHOTO: f32 = 0.1;
/// A phone's focal length, in longer sides of its picture.
const FOCAL_LENGTH: f32 = 0.85;

/// A rectangular sheet, seen in perspective.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    /// In the cells of a picture, clockwise from the top left.
    pub corners: [Point; 4],
}

struct Side {
    line: Line,
    /// The running sum of sharpness along it, or `None` for the photo's own border.
    sums: Option<Vec<f32>>,
}

/// Further along a line than any corner can be.
const REACH: f32 = 2.0 * COARSE as f32;

impl Side {
    fn new(line: Line, edges: &Edges) -> Side {
        let mut sum = 0.0;
        let running = |step: i32| {
            let along = step as f32 - REACH;
            if edges.holds(line.point(along, 0.0)) {
                sum += edges.sharpness(line, along) - LEAST_SHARPNESS;
            }
            sum
        };
        Side { line, sums: Some((0..=2 * REACH as i32).map(running).collect()) }
    }

    fn score(&self, ends: [Point; 2]) -> Option<f32> {
        let [one, other] = ends.map(|end| (self.line.along(end) + REACH).clamp(0.0, 2.0 * REACH) as usize);
        self.sums.as_ref().map(|sums| sums[one.max(other)] - sums[one.min(other)])
    }
}

/// Intersects the top, right, bottom and left lines. Side `n` runs from corner `n` to the next.
fn corners_of(lines: [Line; 4]) -> [Point; 4] {
    [0, 1, 2, 3].map(|side| lines[(side + 3) % 4].crossing(lines[side]))
}

fn area([a, b, c, d]: [Point; 4]) -> f32 {
    ((c[0] - a[0]) * (d[1] - b[1]) - (c[1] - a[1]) * (d[0] - b[0])) / 2.0
}

fn score(sides: [&Side; 4], (width, height): (f32, f32)) -> Option<f32> {
    let corners = corners_of(sides.map(|side| side.line));
    let edge = |side: usize| [0, 1].map(|axis| corners[(side + 1) % 4][axis] - corners[side % 4][axis]);
    let (mut total, mut real) = (0.0, 0);
    for side in 0..4 {
        let (this_edge, next, [x, y]) = (edge(side), edge(side + 1), corners[side]);
        let (turn, length) =
            (this_edge[0] * next[1] - this_edge[1] * next[0], dot(this_edge, this_edge).sqrt());
        let is_near = (x / width - 0.5).abs() < 0.7 && (y / height - 0.5).abs() < 0.7;
        if !(is_near && turn > 0.85 * length * dot(next, next).sqrt()) {
            return None;
        }
        if let Some(score) = sides[side].score([corners[side], corners[(side + 1) % 4]]) {
            (total, real) = (total + Some(score).filter(|&score| score > 0.05 * length)?, real + 1);
        }
    }
    (real >= 2 && area(corners) >= LEAST_FRACTION_OF_PHOTO * width * height).then_some(total)
}

/// Each side with whether it is a real edge.
type Outline = [(Line, bool); 4];

/// Candidate outlines, the best first.
fn best_outlines(edges: &Edges) -> Vec<Outline> {
    let (width, height) = (edges.0[0].width as f32, edges.0[0].height as f32);
    let [upright, across] = edges.lines();
    let [upright, across] =
        [(upright, [1.0, 0.0], width), (across, [0.0, 1.0], height)].map(|(lines, normal, far)| {
            let borders = [0.0, far].map(|distance| Side { line: Line { normal, distance }, sums: None });
            let mut sides: Vec<_> =
                lines.into_iter().map(|line| Side::new(line, edges)).chain(borders).collect();
            let from_middle =
                |side: &Side| side.line.distance - dot(side.line.normal, [width / 2.0, height / 2.0]);
            sides.sort_by(|one, other| from_middle(one).total_cmp(&from_middle(other)));
            sides
        });
    let pairs = |count: usize| (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
    let outlines =
        pairs(upright.len()).flat_map(|ends| pairs(across.len()).map(move |others| (ends, others)));
    let outlines = outlines.map(|((left, right), (top, bottom))| {
        [&across[top], &upright[right], &across[bottom], &upright[left]]
    });
    let mut scored: Vec<_> =
        outlines.filter_map(|sides| Some((score(sides, (width, height))?, sides))).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let near_best = scored.iter().take_while(|outline| outline.0 > 0.75 * scored[0].0);
    near_best.take(MOST_TRIED).map(|outline| outline.1.map(|side| (side.line, side.sums.is_some()))).collect()
}

/// Points along a side, but not at its ends. `inward` is in cells.
fn beside(corners: [Point; 4], side: usize, inward: f32) -> impl Iterator<Item = (Line, f32, Point)> {
    let line = Line::through(corners[side], corners[(side + 1) % 4]);
    let (start, end) = (line.along(corners[side]), line.along(corners[(side + 1) % 4]));
    let along = (3..62).map(move |step| start + (end - start) * step as f32 / 64.0);
    along.map(move |along| (line, along, line.point(along, -inward)))
}

/// Whether the area around the corners has a single tint, as most tables do.
fn is_all_one_tint(photo: &Plane<Rgb>, corners: [Point; 4]) -> bool {
    let sides = [0, 1, 2, 3].map(|side| Line::through(corners[side], corners[(side + 1) % 4]));
    let cells = (0..photo.height).step_by(3).flat_map(|y| (0..photo.width).step_by(3).map(move |x| (x, y)));
    let is_outside = |&(x, y): &(i32, i32)| {
        sides.iter().any(|side| dot(side.normal, [x as f32, y as f32]) > side.distance + 2.0)
    };
    let tints: Vec<_> = cells.filter(is_outside).map(|(x, y)| Tint::of(photo.at(x, y))).collect();
    let usual = Tint(median(tints.iter().map(|tint| tint.0)).unwrap_or_default());
    let alike = tints.iter().filter(|tint| tint.under(usual).strength() < 0.1 + 0.2 * usual.strength());
    alike.count() * 10 >= tints.len() * 7
}

/// A straight-edged island, or a sea inside a margin, is part of the painting, and no sheet on a table.
fn is_painted(photo: &Plane<Rgb>, edges: &Edges, outline: Outline) -> bool {
    let corners = corners_of(outline.map(|side| side.0));
    let [inside, outside] = [3.0, -4.0].map(|inward| {
        let points = (0..4).filter(|&side| outline[side].1).flat_map(|side| beside(corners, side, inward));
        let colours: Vec<_> =
            points.filter(|at| edges.holds(at.2)).map(|(.., [x, y])| photo.at(x as i32, y as i32)).collect();
        [0, 1, 2].map(|channel| quantile(colours.iter().map(|colour| colour[channel]), 0.6).unwrap_or(0.0))
    });
    let (within, around) = (Tint::of(inside), Tint::of(outside));
    let is_blue = |tint: Tint| tint.strength() > 0.05 && BLUES.contains(&tint.hue());
    let white = quantile(photo.cells.iter().map(|&colour| brightness(colour)), 0.98).unwrap_or(1.0);
    let is_paper = |colour: Rgb| Tint::of(colour).suits_a_lamp() > 0.6 && brightness(colour) > 0.75 * white;
    let darkens = (0..3).all(|channel| inside[channel] < 1.02 * outside[channel]);
    let is_cut_off = outline.iter().any(|side| !side.1);
    // Among mixed colours a sheet stands out as the brighter, and a stroke as the darker.
    let is_darker = brightness(inside) < 0.95 * brightness(outside);
    if !is_all_one_tint(photo, corners)
        && (is_cut_off || is_darker || !is_paper(inside) || area(corners) < 0.25 * photo.cells.len() as f32)
    {
        return true;
    }
    if is_cut_off {
        // Any stroke has two or three straight edges, so what lies beyond them must be unlike paper or sea.
        let is_paint = around.strength() > 0.3 && (GREENS.start..BLUES.end).contains(&around.hue());
        let is_dark = brightness(outside) < 0.75 * brightness(inside).max(0.8 * white);
        return is_paint
            || !is_dark
            || is_blue(around.under(within))
            || !(is_paper(inside) || is_blue(within.under(around)));
    }
    if darkens && is_paper(outside) {
        let is_square = outline.iter().all(|(line, _)| (line.normal[0] * line.normal[1]).abs() < 0.02);
        let fills = corners.iter().all(|at| {
            (at[0] / photo.width as f32 - 0.5).abs() > 0.4 && (at[1] / photo.height as f32 - 0.5).abs() > 0.4
        });
        return is_square
            || fills
            || !is_blue(within.under(around)) && within.under(around).strength() > 0.05;
    }
    is_blue(around) && !is_blue(within) && !is_paper(inside)
}

/// Moves a side to where the steps across it are steepest.
fn refined(edges: &Edges, corners: [Point; 4], side: usize) -> Option<Line> {
    let steepest = |(line, along, _): (Line, f32, Point)| {
        let step = |off: &f32| edges.step(line.point(along, off - 1.0), line.point(along, off + 1.0));
        let off = (-14..=14)
            .map(|half| half as f32 / 2.0)
            .max_by(|one, other| step(one).total_cmp(&step(other)))?;
        Some((line, along, off))
    };
    let found: Vec<_> =
        beside(corners, side, 0.0).filter(|at| edges.holds(at.2)).filter_map(steepest).collect();
    // Medians, so that a thumb on the edge does not bend it.
    let pairs = found.iter().zip(&found[found.len().div_ceil(2)..]);
    let slope = quantile(pairs.map(|(one, other)| (other.2 - one.2) / (other.1 - one.1)), 0.5)?;
    let off = quantile(found.iter().map(|at| at.2 - slope * at.1), 0.5)?;
    // One cell further in, where no table shows.
    let [start, end] = [0.0, 1000.0].map(|along| found[0].0.point(along, off + slope * along - 1.0));
    Some(Line::through(start, end))
}

impl Sheet {
    pub fn whole((width, height): (i32, i32)) -> Sheet {
        let (width, height) = (width as f32, height as f32);
        Sheet { corners: [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]] }
    }

    /// The likeliest sheet, judged by its straight edges alone.
    pub(super) fn likeliest(picture: &Picture) -> Option<Sheet> {
        let longer = picture.size().0.max(picture.size().1) as f32;
        let photo = picture.resized(COARSE).closed(1);
        let edges = Edges::new(&photo);
        let outline =
            best_outlines(&edges).into_iter().find(|&outline| !is_painted(&photo, &edges, outline))?;
        let lines =
            outline.map(|(line, _)| Line { distance: line.distance * (FINE / COARSE) as f32, ..line });
        let (edges, corners) = (Edges::new(&picture.resized(FINE).blurred(1)), corners_of(lines));
        let lines = [0, 1, 2, 3].map(|side| {
            outline[side].1.then(|| refined(&edges, corners, side)).flatten().unwrap_or(lines[side])
        });
        Some(Sheet { corners: corners_of(lines).map(|at| at.map(|cells| cells * longer / FINE as f32)) })
    }

    /// The columns of the matrix that takes a unit square to the corners.
    fn homography(&self) -> [[f32; 3]; 3] {
        let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = self.corners;
        let (skew_x, skew_y) = (x0 - x1 + x2 - x3, y0 - y1 + y2 - y3);
        let determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
        let across = (skew_x * (y3 - y2) - skew_y * (x3 - x2)) / determinant;
        let down = (skew_y * (x1 - x2) - skew_x * (y1 - y2)) / determinant;
        [
            [x1 - x0 + across * x1, y1 - y0 + across * y1, across],
            [x3 - x0 + down * x3, y3 - y0 + down * y3, down],
            [x0, y0, 1.0],
        ]
    }

    /// Maps a point of a plane of that size to the photo's pixels.
    pub fn view(&self, size: (i32, i32)) -> impl Fn(Point) -> Point + Sync + use<> {
        let [across, down, corner] = self.homography();
        move |[x, y]| {
            let [x, y, depth] = [0, 1, 2]
                .map(|row| across[row] * x / size.0 as f32 + down[row] * y / size.1 as f32 + corner[row]);
            [x / depth, y / depth]
        }
    }

    /// A straightened copy, so small that grain and crayon are averaged out.
    pub fn small(&self, picture: &Picture) -> Plane<Rgb> {
        let size = fitted(self.shape(picture.size()), Some(SMALL));
        picture.sampled(size, self.view(size))
    }

    /// The reverse of `view`.
    pub fn place(&self, size: (i32, i32), [x, y]: Point) -> Point {
        let [across, down, corner] = self.homography();
        let volume = |[a, b, c]: [[f32; 3]; 3]| {
            (0..3)
                .map(|row| {
                    f64::from(a[row])
                        * f64::from(b[(row + 1) % 3] * c[(row + 2) % 3] - b[(row + 2) % 3] * c[(row + 1) % 3])
                })
                .sum::<f64>()
        };
        // Cramer's rule.
        let (point, depth) = ([x, y, 1.0], volume([across, down, [x, y, 1.0]]));
        [
            (volume([point, down, corner]) / depth) as f32 * size.0 as f32,
            (volume([across, point, corner]) / depth) as f32 * size.1 as f32,
        ]
    }

    /// The corners as fractions of a picture of that size.
    pub fn corners_in(&self, (width, height): (i32, i32)) -> [Point; 4] {
        self.corners.map(|[x, y]| [x / width as f32, y / height as f32])
    }

    /// Its true width and length, in any unit.
    pub fn shape(&self, (width, height): (i32, i32)) -> (i32, i32) {
        let [across, down, _] = self.homography().map(|[x, y, depth]| {
            let sideways = (x - depth * width as f32 / 2.0).hypot(y - depth * height as f32 / 2.0);
            sideways.hypot(depth * FOCAL_LENGTH * width.max(height) as f32).round().max(1.0) as i32
        });
        (across, down)
    }
}
