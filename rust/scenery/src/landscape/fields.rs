//! Cuts farmland into fields with an edge of grass, and ploughs them.

use super::plot::{Cell, Plot, sides};
use imagemap_base::rng::Purpose;

/// Fields lie in strips from west to east, and each strip has a length of its own for them.
const STRIP: i32 = 17;
const LENGTHS: std::ops::RangeInclusive<i32> = 17..=32;
/// Two rows of the crop, and a furrow.
const ROWS: i32 = 3;

pub enum Tillage {
    /// Holds the number of the crop's shape.
    Crop(u16),
    Furrow,
}

/// `None` on a field's edge, and where there is no field.
pub fn tillage(plot: &Plot, cell @ (column, row): Cell) -> Option<Tillage> {
    let crops = &plot.look(cell).filter(|look| !look.crops.0.is_empty())?.crops;
    let (strip, down) = (row.div_euclid(STRIP), row.rem_euclid(STRIP));
    let mut rng = plot.landscape.rng(Purpose::Field, (i32::MIN, strip));
    let (length, shifted) = (rng.within(LENGTHS), column + rng.within(LENGTHS));
    let along = shifted.rem_euclid(length);
    let is_alike = |next| plot.at(next).class == plot.at(cell).class && plot.look(next).is_some();
    if along == 0 || down == 0 || !sides(cell).into_iter().all(is_alike) {
        return None;
    }
    let mut rng = plot.landscape.rng(Purpose::Field, (shifted.div_euclid(length), strip));
    let (crop, across) = (crops.at(rng.fraction())?, if rng.fraction() < 0.5 { along } else { down });
    Some(if across % ROWS == 0 { Tillage::Furrow } else { Tillage::Crop(crop) })
}
