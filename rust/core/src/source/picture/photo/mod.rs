//! Reads a photo or scan of a real painting.

mod lamp;
mod lighting;
mod lines;
mod sheet;
#[cfg(test)]
mod tests;
mod tint;
mod washes;

use super::resize::fitted;
use super::rules::{Canvas, Class, Sample};
use crate::model::request::Peaks;
use crate::source::decode::Pixels;
use crate::source::decode::{eight_bits, is_opaque};
use crate::source::plane::{Plane, Rgb};
use lighting::Lighting;
use sheet::Sheet;

/// Cells along the sheet's longer side. On A4, one is 0.4 mm.
const CELLS: i32 = 768;
const CELLS_FOR_LIGHT: i32 = 256;

/// Where the sheet lies, and how it is lit.
pub struct Shot {
    sheet: Sheet,
    size: (i32, i32),
    lighting: Lighting,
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
    pub fn of(pixels: &Pixels) -> Shot {
        Shot::on_a_table(pixels).unwrap_or_else(|| Shot::filling(pixels))
    }

    pub fn on_a_table(pixels: &Pixels) -> Option<Shot> {
        Sheet::find(pixels).map(|sheet| Shot::of_sheet(pixels, sheet))
    }

    /// For a sheet that fills the picture.
    pub fn filling(pixels: &Pixels) -> Shot {
        Shot::of_sheet(pixels, Sheet::whole(pixels.size()))
    }

    fn of_sheet(pixels: &Pixels, sheet: Sheet) -> Shot {
        let shape = sheet.shape(pixels.size());
        let small = fitted(shape, Some(CELLS_FOR_LIGHT));
        let lighting = Lighting::of(&Plane::of_pixels(pixels, small, sheet.view(small)).blurred(1));
        Shot { sheet, size: shape, lighting }
    }

    /// Of the sheet, in about the photo's pixels.
    pub fn size(&self) -> (i32, i32) {
        self.size
    }

    /// The sheet, straightened, and as it would be in even, white light.
    pub fn colours(&self, pixels: &Pixels) -> Plane<Rgb> {
        let size = fitted(self.size, Some(CELLS));
        let sheet = Plane::of_pixels(pixels, size, self.sheet.view(size));
        let lighting = self.lighting.with_broad_shade();
        Plane::from_fn(size, |x, y| {
            let at = [(x as f32 + 0.5) / size.0 as f32, (y as f32 + 0.5) / size.1 as f32];
            lighting.balance(sheet.at(x, y), at)
        })
    }

    pub fn painting(&self, pixels: &Pixels, peaks: Peaks) -> Painting {
        let size = fitted(self.size, Some(CELLS));
        let (view, (width, height)) = (self.sheet.view(size), pixels.size());
        let washes = washes::read(&Plane::of_pixels(pixels, size, &view), &self.lighting);
        Painting(Plane::from_fn(size, |x, y| {
            let [column, row] = view([x as f32 + 0.5, y as f32 + 0.5]).map(|at| at as i32);
            let (class, light) = washes.at(x, y);
            let is_clear = !is_opaque(pixels.at(column.clamp(0, width - 1), row.clamp(0, height - 1)));
            let class = match class {
                _ if is_clear => Class::Absent,
                _ if !(0..width).contains(&column) || !(0..height).contains(&row) => Class::Water,
                class => class,
            };
            Sample::of(class, (255_000.0 * if peaks == Peaks::Dark { 1.0 - light } else { light }) as u32)
        }))
    }
}

/// A picture from a paint program has flat areas, or else smooth ones and no sheet on a table.
pub fn is_likely(pixels: &Pixels) -> bool {
    const LOOKS: i32 = 48;
    let (width, height) = pixels.size();
    let step = (width.min(height) / 1000).max(1);
    let (mut uneven, mut grainy, mut wild) = (0, 0, 0);
    for look in (0..LOOKS * LOOKS).filter(|_| width.min(height) >= 100) {
        let (x, y) =
            ((width - 8 * step) * (look % LOOKS) / LOOKS, (height - 8 * step) * (look / LOOKS) / LOOKS);
        let [one, middle, other, far] =
            [0, 1, 2, 7].map(|steps| pixels.at(x + steps * step, y + steps * step).map(eight_bits));
        let bend = (0..3).map(|channel| (one[channel] + other[channel]).abs_diff(2 * middle[channel])).max();
        uneven += i32::from(one != far);
        grainy += i32::from(bend >= Some(2));
        wild += i32::from(bend >= Some(100));
    }
    let most = LOOKS * LOOKS / 2;
    wild < most && (grainy > most * 5 / 4 || uneven > most && Sheet::find(pixels).is_some())
}
