//! Says what was found in a drawing.

use imagemap_base::message::{Message, message};
use imagemap_drawing::{Geography, Ground, Stroke, unit_of};
use imagemap_grid::{Mask, Patch, Plane};

/// Counts summits. Mountains that overlap are told apart by the narrower places between them.
fn summits(mountains: &Mask, unit: f32) -> usize {
    let depths: Plane<f32> = mountains.depths().map(|depth| depth.min(1e3)).blurred(1);
    let mut cells: Vec<_> = (0..depths.cells.len()).filter(|&cell| mountains.cells[cell]).collect();
    cells.sort_by(|&one, &other| depths.cells[other].total_cmp(&depths.cells[one]));
    // Each cell leads to a higher one of its mountain.
    let (mut leads, mut count) = (vec![usize::MAX; depths.cells.len()], 0);
    let summit = |leads: &mut [usize], mut cell: usize| {
        while leads[cell] != cell {
            (leads[cell], cell) = (leads[leads[cell]], leads[cell]);
        }
        cell
    };
    for &cell in &cells {
        leads[cell] = cell;
        for next in depths.around(cell) {
            if leads[next] == usize::MAX {
                continue;
            }
            let (one, other) = (summit(&mut leads, cell), summit(&mut leads, next));
            let (high, low) =
                if depths.cells[one] > depths.cells[other] { (one, other) } else { (other, one) };
            let is_separate = depths.cells[low] > 1.3 * depths.cells[cell] + 0.25 * unit;
            count += usize::from(high != low && is_separate);
            leads[low] = high;
        }
    }
    count + cells.into_iter().filter(|&cell| leads[cell] == cell).count()
}

pub fn of(Geography { grounds, strokes, treasures, contours }: &Geography) -> Option<Message> {
    let unit = unit_of(grounds);
    // Single trees that stand close are one forest, and dashes are one path.
    let near = |mask: Mask, gap: f32| {
        let groups = mask.dilate(gap * unit).components();
        groups
            .iter()
            .filter(|group| group.fraction(|cell| mask.cells[cell]) * group.area() >= 1.5 * unit * unit)
            .count()
    };
    let count = |ground: Ground, gap: f32| near(grounds.map(|cell| cell == ground), gap);
    let (land, paths) = (
        grounds.map(|ground| !matches!(ground, Ground::Sea | Ground::Absent)),
        strokes.map(|stroke| stroke == Some(Stroke::Path)),
    );
    let is_island = |patch: &&Patch| !patch.reaches_edge(grounds) && patch.area() >= 1.5 * unit * unit;
    let bridges = paths
        .like(|cell| paths.cells[cell] && grounds.cells[cell].is_water())
        .dilate(2.0 * unit)
        .components()
        .len();
    let say = |count: usize, one: Message, many: fn(usize) -> Message| {
        (count > 0).then(|| if count == 1 { one } else { many(count) })
    };
    let found = [
        say(land.components().iter().filter(is_island).count(), message!("an island"), |count| {
            message!("@1 islands", count)
        }),
        say(count(Ground::Forest, 0.6), message!("a forest"), |count| message!("@1 forests", count)),
        say(summits(&grounds.map(Ground::is_mountain), unit), message!("a mountain"), |count| {
            message!("@1 mountains", count)
        }),
        say(
            contours
                .as_ref()
                .map_or(0, |levels| levels.cells.iter().fold(0, |most, &steps| most.max(steps as usize))),
            message!("a contour line"),
            |count| message!("@1 contour lines", count),
        ),
        say(count(Ground::Village, 0.6), message!("a village"), |count| message!("@1 villages", count)),
        say(count(Ground::Pond, 0.0), message!("a pond"), |count| message!("@1 ponds", count)),
        say(count(Ground::River, 0.0), message!("a river"), |count| message!("@1 rivers", count)),
        say(near(paths, 2.0), message!("a path"), |count| message!("@1 paths", count)),
        say(bridges, message!("a bridge"), |count| message!("@1 bridges", count)),
        say(treasures.len(), message!("a buried treasure"), |count| message!("@1 buried treasures", count)),
    ];
    let list = found.into_iter().flatten().reduce(|some, more| message!("@1, @2", some, more))?;
    Some(message!("Found in the drawing: @1.", list))
}
