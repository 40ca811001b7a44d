//! Which part of a picture is the map, and how it is lit.

use crate::frame;
use crate::paper::Paper;
use crate::photo::{Lighting, Sheet, sheet_on_table};
use crate::picture::Picture;
use imagemap_grid::{Mask, Plane, Point, Rgb, fitted};

/// Along the sheet's longer side. On A4, one is 0.4 mm.
pub const CELLS: i32 = 768;
/// With less bare paper than this share, what is taken for it is more likely pale land or sea.
const LEAST_PAPER: f32 = 0.08;

/// Paper whose tint varies by more from place to place is stained, or is parchment.
const MOST_MOTTLE: f32 = 0.022;

pub struct View {
    sheet: Sheet,
    /// Set if a hint has said where they are.
    pub given_corners: Option<[Point; 4]>,
    /// Of the picture, in its cells.
    whole: (i32, i32),
    /// Of the sheet, in about the picture's pixels.
    size: (i32, i32),
    /// Set for paper under a lamp.
    lighting: Option<Lighting>,
    /// The cells at the left, top, right and bottom that a drawn frame takes.
    pub(crate) frame: [i32; 4],
    pub(crate) is_on_paper: bool,
    /// Whether a camera or a scanner seems to have made it, so that its pixels are no measure of the size that was meant.
    pub is_from_a_camera: bool,
}

/// Under a lamp, paper is lit unevenly, and no paint is brighter.
fn is_lit_by_a_lamp(colours: &Plane<Rgb>) -> bool {
    Paper::find(colours, true).is_some_and(|paper| {
        let brightest = paper.brightest();
        let outshines =
            colours.map(|colour| (0..3).any(|channel| colour[channel] > 1.12 * brightest[channel]));
        !paper.is_even
            && paper.mottle < MOST_MOTTLE
            && paper.share > LEAST_PAPER
            && outshines.fraction() < 0.001
    })
}

impl View {
    /// Any `corners` are in fractions of the picture.
    pub fn of(picture: &Picture, corners: Option<[Point; 4]>) -> View {
        let (whole, is_flat) = (picture.size(), picture.is_flat());
        let given = corners
            .map(|corners| Sheet { corners: corners.map(|[x, y]| [x * whole.0 as f32, y * whole.1 as f32]) });
        let found = (!is_flat).then(|| sheet_on_table(picture)).flatten();
        // Whoever takes the whole picture says that it shows no table. Other corners only adjust or turn the sheet.
        let is_whole = corners
            .is_some_and(|corners| corners.as_flattened().iter().all(|axis| [0.0, 1.0].contains(axis)));
        let found = found.filter(|_| !is_whole);
        let sheet = given.or(found).unwrap_or(Sheet::whole(whole));
        let (shape, scale) = (
            sheet.shape(whole),
            picture.own_size.0.max(picture.own_size.1) as f32 / whole.0.max(whole.1) as f32,
        );
        let size = match given.or(found) {
            Some(_) => ((shape.0 as f32 * scale).round() as i32, (shape.1 as f32 * scale).round() as i32),
            None => picture.own_size,
        };
        let small = sheet.small(picture);
        let is_lit = found.is_some() || !is_flat && is_lit_by_a_lamp(&small);
        let lighting = is_lit.then(|| Lighting::of(&small.blurred(1)).with_broad_shade());
        let is_on_paper = is_lit || !is_flat && Paper::find(&small, false).is_some();
        let is_from_a_camera = is_lit || is_on_paper && picture.is_lossy;
        let view = View {
            sheet,
            given_corners: corners,
            whole,
            size,
            lighting,
            frame: [0; 4],
            is_on_paper,
            is_from_a_camera,
        };
        View { frame: frame::insets(&view.saved(picture)), ..view }
    }

    /// Of the picture, or of a photo's sheet.
    pub fn size(&self) -> (i32, i32) {
        self.size
    }

    pub fn is_lit(&self) -> bool {
        self.lighting.is_some()
    }

    /// The points of the picture, in fractions, that become the map's corners, clockwise from the north-west.
    pub fn corners(&self) -> [Point; 4] {
        self.sheet.corners_in(self.whole)
    }

    /// From fractions of the map to fractions of the picture.
    pub fn in_picture(&self, point: Point) -> Point {
        let [x, y] = self.sheet.view((1, 1))(point);
        [x / self.whole.0 as f32, y / self.whole.1 as f32]
    }

    /// The reverse.
    pub fn on_map(&self, [x, y]: Point) -> Point {
        self.sheet.place((1, 1), [x * self.whole.0 as f32, y * self.whole.1 as f32])
    }

    pub(crate) fn cells(&self) -> (i32, i32) {
        fitted(self.size, Some(CELLS))
    }

    /// From fractions of the picture to the cells inside any frame.
    pub(crate) fn cell_of(&self, point: Point) -> Point {
        let [x, y] = self.cell_on_sheet(point);
        [x - self.frame[0] as f32, y - self.frame[1] as f32]
    }

    /// From fractions of the picture to the cells of the whole sheet.
    pub(crate) fn cell_on_sheet(&self, point: Point) -> Point {
        let ([x, y], (width, height)) = (self.on_map(point), self.cells());
        [x * width as f32, y * height as f32]
    }

    /// The size of what is inside any frame, and where each of its points is in the picture.
    fn unframed(&self) -> ((i32, i32), impl Fn(Point) -> Point + Sync) {
        let ([left, top, right, bottom], (width, height), view) =
            (self.frame, self.cells(), self.sheet.view(self.cells()));
        ((width - left - right, height - top - bottom), move |[x, y]: Point| {
            view([x + left as f32, y + top as f32])
        })
    }

    fn saved(&self, picture: &Picture) -> Plane<Rgb> {
        let (size, place) = self.unframed();
        picture.sampled(size, place)
    }

    pub(crate) fn clear(&self, picture: &Picture) -> Mask {
        let (size, place) = self.unframed();
        Plane::from_fn(size, |x, y| picture.is_clear_at(place([x as f32 + 0.5, y as f32 + 0.5])))
    }

    /// What is inside any frame, straightened: in the picture's own colours, and as it would be in even, white light.
    pub fn inside(&self, picture: &Picture) -> [Plane<Rgb>; 2] {
        let (saved, (width, height)) = (self.saved(picture), self.cells());
        let Some(lighting) = &self.lighting else { return [saved.clone(), saved] };
        let flattened = Plane::from_fn(saved.size(), |x, y| {
            let at = [
                ((x + self.frame[0]) as f32 + 0.5) / width as f32,
                ((y + self.frame[1]) as f32 + 0.5) / height as f32,
            ];
            lighting.balance(saved.at(x, y), at)
        });
        [saved, flattened]
    }
}
