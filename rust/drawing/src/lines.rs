//! Rivers, paths and crosses in a drawing that is not in the manual's colours, told by their pen and their shape.

use crate::geography::{Ground, unit_of};
use crate::ink::Ink;
use crate::paints::{self, Hsv, Mark, Paint, USUAL};
use crate::strokes;
use imagemap_grid::{Mask, Patch, Plane, Point, Rgb, median};

/// In units.
const SHORTEST_RIVER: f32 = 7.0;
/// How far from the water a coast's ink may lie.
const MOUTH: f32 = 0.9;
const SHORTEST_ROAD: f32 = 14.0;
const DASHES: std::ops::Range<f32> = 0.6..4.5;
const FEWEST_DASHES: usize = 7;
/// How near a river is to the colour of the other water, and the most of the land that can have that colour.
const SAME_WATER: f32 = 0.12;
const MOST_RIVERS: f32 = 0.05;
/// A pen that has drawn more of the lines than this fraction has drawn the coasts too.
const MAIN_PEN: f32 = 0.4;
/// A line is crowded where more than this fraction of the cells around it is inked.
const CROWDED: f32 = 0.3;
/// The least cosine of the angle between a dash and the step to the next.
const DASH_ALIGNMENT: f32 = 0.88;
/// The extent of an X, in units.
const CROSSES: std::ops::Range<f32> = 1.5..20.0;

/// The long, lone lines of a pen on land. `is_pen` takes a colour and the one around it.
fn drawn_with(
    ink: &Ink,
    colours: &Plane<Rgb>,
    dry: &Mask,
    shortest: f32,
    is_pen: fn(Rgb, Rgb) -> bool,
) -> Mask {
    let unit = unit_of(colours);
    let penned = colours.like(|cell| {
        is_pen(colours.cells[cell], ink.wash.cells[cell]) && dry.cells[cell] && ink.strength.cells[cell] > 0.0
    });
    let of_lines =
        penned.like(|cell| penned.cells[cell] && ink.lines.cells[cell] && ink.inked.cells[cell]).fraction();
    let all_lines =
        penned.like(|cell| ink.lines.cells[cell] && ink.inked.cells[cell] && dry.cells[cell]).fraction();
    if of_lines > MAIN_PEN * all_lines && of_lines > 0.02 * dry.fraction() || !penned.cells.contains(&true) {
        return penned.map(|_| false);
    }
    let (closed_pen, inland) = (penned.closed(1.5), dry.depths());
    let (depths, crowd) = (closed_pen.depths(), closed_pen.map(f32::from).blurred((2.5 * unit) as i32));
    closed_pen.keeping(|patch| {
        patch.extent() > shortest * unit
            && patch.fraction(|cell| inland.cells[cell] > 1.5 * unit) > 0.6
            && patch.fraction(|cell| crowd.cells[cell] > CROWDED) < 0.15
            && patch.area() < 6.0 * patch.greatest(&depths) * patch.extent()
    })
}

/// In one pen, a river is a lone line that winds from open land to the water. A border comes to the coast twice.
fn inked_rivers(ink: &Ink, grounds: &Plane<Ground>) -> Mask {
    let (unit, from_water) = (unit_of(grounds), grounds.map(Ground::is_water).distances());
    let is_open = |cell: usize| {
        matches!(grounds.cells[cell], Ground::Grass | Ground::Sand) && from_water.cells[cell] > MOUTH * unit
    };
    let lines = grounds.like(|cell| ink.lines.cells[cell] && ink.inked.cells[cell] && is_open(cell));
    let (depths, crowd) = (lines.depths(), ink.inked.map(f32::from).blurred((1.5 * unit) as i32));
    let rivers = lines.keeping(|patch| {
        let mouths = patch
            .cells
            .iter()
            .filter(|&&cell| from_water.cells[cell] < MOUTH * unit + 1.5)
            .map(|&cell| lines.place(cell));
        let has_one_mouth = mouths.clone().next().is_some_and(|first| {
            mouths.clone().all(|(x, y)| ((x - first.0).abs() + (y - first.1).abs()) < 2 * unit as i32)
        });
        let banks = patch.fraction(|cell| lines.sides(cell).any(|next| !lines.cells[next])) * patch.area();
        patch.extent() > SHORTEST_RIVER * unit
            && has_one_mouth
            && !patch.reaches_edge(grounds)
            && banks < 4.5 * patch.extent()
            && patch.greatest(&depths) < 0.6 * unit
            && patch.fraction(|cell| crowd.cells[cell] > CROWDED) < 0.2
    });
    let near = rivers.distances();
    // Add the last stretch, which the coast's ink hides.
    grounds.like(|cell| {
        near.cells[cell] <= 1.5 || near.cells[cell] + from_water.cells[cell] < MOUTH * unit + 2.0
    })
}

/// Finds rivers as lines of the water's colour, where that colour is distinctive, such as black.
fn like_the_water(colours: &Plane<Rgb>, wet: &Mask) -> Mask {
    let cells = (0..wet.cells.len()).step_by(3).filter(|&cell| wet.cells[cell]);
    let usual = median(cells.map(|cell| colours.cells[cell])).unwrap_or([-1.0; 3]);
    let alike = colours.map(|colour| paints::difference(colour, usual) < SAME_WATER).open(1.5, 1.0);
    match alike.like(|cell| alike.cells[cell] && !wet.cells[cell]).fraction()
        < MOST_RIVERS * (1.0 - wet.fraction())
    {
        true => alike.keeping(|patch| patch.fraction(|cell| wet.cells[cell]) > 0.1),
        false => alike.map(|_| false),
    }
}

pub fn rivers(ink: &Ink, colours: &Plane<Rgb>, grounds: &Plane<Ground>, has_colour: bool) -> Mask {
    let is_blue = |colour: Rgb, _| colour[2] - colour[0] > 0.07 && paints::name(colour, USUAL) == Paint::Blue;
    let thin = match has_colour {
        true => drawn_with(ink, colours, &grounds.map(Ground::is_land), SHORTEST_RIVER, is_blue),
        false => inked_rivers(ink, grounds),
    };
    let broad = like_the_water(colours, &grounds.map(Ground::is_water));
    thin.like(|cell| thin.cells[cell] || broad.cells[cell])
}

pub fn roads(ink: &Ink, colours: &Plane<Rgb>, dry: &Mask) -> Mask {
    let is_brown = |colour: Rgb, around: Rgb| {
        let (line, around) = (Hsv::of(colour), Hsv::of(around));
        (12.0..48.0).contains(&line.hue)
            && line.value > 0.35
            && line.value < around.value
            && line.chroma > around.chroma.min(0.2) + 0.1
    };
    drawn_with(ink, colours, dry, SHORTEST_ROAD, is_brown)
}

/// The middle of a straight dash, and the way from there to one of its ends.
fn dash(patch: &Patch, of: &Mask) -> Option<(Point, Point)> {
    let places = || patch.cells.iter().map(|&cell| of.place(cell)).map(|(x, y)| [x as f32, y as f32]);
    let mean = |value: &dyn Fn(Point) -> f32| places().map(value).sum::<f32>() / patch.area();
    let middle = [mean(&|at| at[0]), mean(&|at| at[1])];
    let [xx, yy, xy] =
        [(0, 0), (1, 1), (0, 1)].map(|(a, b)| mean(&|at| (at[a] - middle[a]) * (at[b] - middle[b])));
    let (lead, angle) = ((xx - yy).hypot(2.0 * xy), (2.0 * xy).atan2(xx - yy) / 2.0);
    let half = (1.5 * (xx + yy + lead)).sqrt();
    (lead > 0.6 * (xx + yy)).then_some((middle, [half * angle.cos(), half * angle.sin()]))
}

/// Dashes that follow each other over land.
pub fn trails(ink: &Ink, colours: &Plane<Rgb>, dry: &Mask) -> Mask {
    let (unit, patches) = (unit_of(dry), ink.inked.components());
    // Colouring leaves streaks too.
    let is_pen = |cell: usize| {
        matches!(paints::name(colours.cells[cell], USUAL), Paint::Ink | Paint::Earth | Paint::Mark(_))
    };
    let is_short = |patch: &&Patch| {
        DASHES.contains(&(patch.extent() / unit)) && dry.cells[patch.cells[0]] && patch.fraction(is_pen) > 0.4
    };
    let dashes =
        Vec::from_iter(patches.iter().filter(is_short).filter_map(|patch| Some((patch, dash(patch, dry)?))));
    let follows = |(from, way): (Point, Point), (to, next): (Point, Point)| {
        let (step, length) = ([to[0] - from[0], to[1] - from[1]], |[x, y]: Point| x.hypot(y));
        let is_along = |direction: Point| {
            (direction[0] * step[0] + direction[1] * step[1]).abs()
                > DASH_ALIGNMENT * length(direction) * length(step)
        };
        length(step) < 2.6 * (length(way) + length(next)).min(2.0 * unit) && is_along(way) && is_along(next)
    };
    let (mut trails, dashes, count) = (dry.map(|_| false), &dashes, dashes.len());
    let followers = |dash: usize| (0..count).filter(move |&other| follows(dashes[dash].1, dashes[other].1));
    for trail in imagemap_grid::components(count, 0..count, followers, |_| true) {
        // Waves and dunes lie level, and come in numbers.
        let is_level = trail.iter().all(|&dash| dashes[dash].1.1[1].abs() < 0.35 * dashes[dash].1.1[0].abs())
            && dashes.len() > 3 * trail.len();
        // Hatching has dashes side by side.
        let beside = |&dash: &usize| {
            let [x, y] = dashes[dash].1.0;
            dashes.iter().filter(|(_, (other, _))| (other[0] - x).hypot(other[1] - y) < 5.0 * unit).count()
        };
        if trail.len() >= FEWEST_DASHES
            && !is_level
            && trail.iter().map(beside).sum::<usize>() < 8 * trail.len()
        {
            trail.iter().for_each(|&dash| trails.set(&dashes[dash].0.cells, true));
        }
    }
    trails.dilate(1.0)
}

/// Finds each red X, and leaves all other cells as paper.
pub fn crosses(colours: &Plane<Rgb>) -> Plane<Paint> {
    let red = colours
        .map(|colour| colour[0] > colour[1] + 0.25 && paints::name(colour, USUAL) == Paint::Mark(Mark::Red));
    let (depths, unit) = (red.depths(), unit_of(colours));
    let is_cross = |patch: &Patch| {
        let [width, height] = patch.size();
        CROSSES.contains(&(patch.extent() / unit))
            && width.max(height) < 1.7 * width.min(height)
            && strokes::crossing(patch, &red, &depths).is_some()
    };
    red.keeping(is_cross).map(|is_cross| if is_cross { Paint::Mark(Mark::Red) } else { Paint::Paper })
}

/// Follows the line that is nearest to a point both ways, as far as it goes over land.
pub fn traced(ink: &Ink, grounds: &Plane<Ground>, [x, y]: Point) -> Vec<Point> {
    const STEP: f32 = 4.0;
    let (unit, strength) = (unit_of(grounds), ink.strength.blurred(1));
    let near =
        strength.disc((x as i32, y as i32), 2.0 * unit).into_iter().filter(|&cell| ink.inked.cells[cell]);
    let nearest = near
        .map(|cell| strength.place(cell))
        .min_by_key(|at| (at.0 - x as i32).pow(2) + (at.1 - y as i32).pow(2));
    let Some(start) = nearest.map(|(x, y)| [x as f32, y as f32]) else { return vec![[x, y]] };
    let ahead = |[x, y]: Point, angle: f32, far: f32| [x + far * angle.cos(), y + far * angle.sin()];
    // Looking far ahead carries it over the gap between two dashes.
    let best = |at: Point, angles: &mut dyn Iterator<Item = f32>| {
        let inked = |angle: f32| {
            (1..=6)
                .map(|far| strength.bilinear(ahead(at, angle, far as f32 * STEP)) / far as f32)
                .sum::<f32>()
        };
        angles
            .map(|angle| (inked(angle), angle))
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .filter(|best| best.0 > 0.12)
    };
    let Some((_, first)) = best(start, &mut (0..32).map(|turn| turn as f32 * std::f32::consts::PI / 16.0))
    else {
        return vec![start];
    };
    let [mut one_way, other_way] = [first, first + std::f32::consts::PI].map(|mut angle| {
        let mut points = vec![start];
        while let Some(&at) =
            points.last().filter(|_| points.len() < grounds.width.max(grounds.height) as usize / 2)
            && grounds
                .index(at[0] as i32, at[1] as i32)
                .is_some_and(|cell| grounds.cells[cell] != Ground::Sea)
            && let Some(next) = best(at, &mut (-5..=5).map(|turn| angle + turn as f32 * 0.15))
        {
            angle = next.1;
            points.push(ahead(at, angle, STEP));
        }
        points
    });
    one_way.reverse();
    [one_way, other_way].concat()
}
