//! Reads a photo or scan of a painting whose darker paint is higher.

#[cfg(test)]
mod tests;
mod washes;

use super::rules::{Canvas, Class, Sample};
use imagemap_drawing::Picture;
use imagemap_drawing::photo::{Lighting, Sheet, sheet_on_table};
use imagemap_grid::{Plane, Point, fitted};
use imagemap_model::request::Peaks;

/// Cells along the sheet's longer side. On A4, one is 0.4 mm.
const CELLS: i32 = 768;

/// Where the sheet lies, and how it is lit.
pub struct Shot {
    sheet: Sheet,
    size: (i32, i32),
    lighting: Lighting,
    /// In fractions of the picture.
    pub corners: [Point; 4],
}

/// The painting itself.
pub struct Painting(Plane<Sample>);

impl Canvas for Painting {
    fn size(&self) -> (i32, i32) {
        self.0.size()
    }

    #[inline]
    fn sample(&self, x: i32, y: i32) -> Sample {
        self.0.at(x, y)
    }
}

impl Shot {
    pub fn of(picture: &Picture) -> Shot {
        let sheet = sheet_on_table(picture).unwrap_or(Sheet::whole(picture.size()));
        let (size, corners) = (sheet.shape(picture.size()), sheet.corners_in(picture.size()));
        Shot { sheet, size, lighting: Lighting::of(&sheet.small(picture).blurred(1)), corners }
    }

    /// The sheet's size, in any unit.
    pub fn size(&self) -> (i32, i32) {
        self.size
    }

    pub fn painting(&self, picture: &Picture, peaks: Peaks) -> Painting {
        let size = fitted(self.size, Some(CELLS));
        let (view, (width, height)) = (self.sheet.view(size), picture.size());
        let washes = washes::read(&picture.sampled(size, &view), &self.lighting);
        Painting(Plane::from_fn(size, |x, y| {
            let at = view([x as f32 + 0.5, y as f32 + 0.5]);
            let (class, light) = washes.at(x, y);
            let class = match class {
                _ if picture.is_clear_at(at) => Class::Absent,
                _ if !(0..width).contains(&(at[0] as i32)) || !(0..height).contains(&(at[1] as i32)) => {
                    Class::Water
                }
                class => class,
            };
            Sample::of(class, (255_000.0 * if peaks == Peaks::Dark { 1.0 - light } else { light }) as u32)
        }))
    }
}
