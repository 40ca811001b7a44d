//! Whether four straight edges are those of a sheet on a table, and not lines or coasts in a drawing.

use super::sheet::Sheet;
use super::tint::Tint;
use crate::picture::Picture;
use imagemap_grid::{Plane, Point, Rgb, brightness, median, quantile};

const CELLS: i32 = 200;
/// Samples along each side of the sheet.
const LOOKS: usize = 40;
/// The fraction of a side along which the paper must be seen to end, and be the same paper.
const CLEAR: f32 = 0.7;
/// Paper and table differ by more than this in tint, or by more than this fraction in brightness.
const TINT_STEP: f32 = 0.06;
const BRIGHTNESS_STEP: f32 = 0.1;
/// Tints closer than this are the same paper.
const SAME_PAPER: f32 = 0.22;

fn tint_distance(one: Rgb, other: Rgb) -> f32 {
    Tint::of(one).under(Tint::of(other)).strength()
}

/// How one side of the sheet looks from close by.
struct Side {
    /// Colours just inside the side, and at two distances beyond it.
    looks: Vec<[Rgb; 3]>,
}

impl Side {
    /// `None` where it is the picture's own edge.
    fn of(photo: &Plane<Rgb>, view: impl Fn(Point) -> Point, side: usize) -> Option<Side> {
        let at = |along: f32, inset: f32| {
            view([[along, inset], [1.0 - inset, along], [along, 1.0 - inset], [inset, along]][side])
        };
        let look = |step: usize| {
            let points @ [_, [x, y], _] =
                [0.015, -0.015, -0.06].map(|inset| at((step as f32 + 0.5) / LOOKS as f32, inset));
            photo.index(x.floor() as i32, y.floor() as i32).map(|_| points.map(|point| photo.bilinear(point)))
        };
        Some(Side { looks: (0..LOOKS).filter_map(look).collect() })
            .filter(|side| side.looks.len() > LOOKS / 4)
    }

    fn fraction(&self, test: impl Fn(&[Rgb; 3]) -> bool) -> f32 {
        self.looks.iter().filter(|look| test(look)).count() as f32 / self.looks.len() as f32
    }

    /// Whether the paper ends here. Beyond a line in a drawing, the same paper would go on.
    fn is_an_end(&self, paper: Rgb) -> bool {
        let differs = |one: Rgb, other: Rgb| {
            tint_distance(one, other) > TINT_STEP
                || (brightness(one) / brightness(other) - 1.0).abs() > BRIGHTNESS_STEP
        };
        self.fraction(|&[here, near, far]| differs(here, near) && differs(here, far)) > CLEAR
            && self.fraction(|look| tint_distance(look[0], paper) < SAME_PAPER) > CLEAR
    }
}

/// `None` if the drawing fills the picture, as in a scan.
pub fn sheet_on_table(picture: &Picture) -> Option<Sheet> {
    Sheet::likeliest(picture).filter(|sheet| lies_around(picture, sheet))
}

/// Cutting off part of a drawing is worse than keeping some table, so the paper has to be seen to end.
fn lies_around(picture: &Picture, sheet: &Sheet) -> bool {
    let (photo, view) = (picture.resized(CELLS).closed(1), sheet.view((1, 1)));
    let scale = photo.width as f32 / picture.size().0 as f32;
    let sides = Vec::from_iter(
        (0..4).filter_map(|side| Side::of(&photo, |at| view(at).map(|axis| axis * scale), side)),
    );
    let margin = median(sides.iter().flat_map(|side| &side.looks).map(|look| look[0])).unwrap_or_default();
    let white = quantile(photo.cells.iter().map(|&colour| brightness(colour)), 0.97).unwrap_or(1.0);
    let is_paper = Tint::of(margin).suits_a_lamp() > 0.5 && brightness(margin) > 0.55 * white;
    match sides.iter().filter(|side| side.is_an_end(margin)).count() {
        // It may be painted to its edges, if all of them are in view.
        3.. if sides.len() == 4 => true,
        // One side may be the spine of a book, or lie on another sheet.
        ends => is_paper && ends >= 1 && (ends == sides.len() || ends >= 2 && ends + 1 == sides.len()),
    }
}
