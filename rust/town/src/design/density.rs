//! How closely and how high the ground around a building is built on.

use super::purpose::Neighbourhood;
use super::tagging::storeys_of;
use crate::geometry::{self, Cell};
use hashbrown::HashMap;
use imagemap_formats::osm::Feature;
use imagemap_model::terrain::Window;

/// Metres along the side of a square. A neighbourhood is nine of them.
const NEIGHBOURHOOD: f32 = 80.0;

/// By square of the map: the area that is built on, and the sum and the number of known storeys.
pub struct Density {
    side: f32,
    squares: HashMap<Cell, [f32; 3]>,
}

impl Density {
    fn square(&self, feature: &Feature) -> Cell {
        geometry::cell_at(feature.rings[0][0].map(|axis| axis / self.side))
    }

    pub fn of<'a>(buildings: impl Iterator<Item = &'a Feature>, scale: f32) -> Density {
        let mut survey = Density { side: NEIGHBOURHOOD / scale, squares: HashMap::new() };
        for feature in buildings {
            let (square, storeys) = (survey.square(feature), storeys_of(&feature.tags));
            let sums = survey.squares.entry(square).or_default();
            *sums = [
                sums[0] + geometry::area(&feature.rings),
                sums[1] + storeys.unwrap_or(0.0),
                sums[2] + f32::from(storeys.is_some()),
            ];
        }
        survey
    }

    pub fn around(&self, feature: &Feature) -> Neighbourhood {
        let squares = Window::of_cell(self.square(feature))
            .grown(1)
            .cells()
            .filter_map(|square| self.squares.get(&square));
        let [area, storeys, known] =
            squares.fold([0.0; 3], |sums, square| [0, 1, 2].map(|place| sums[place] + square[place]));
        Neighbourhood {
            density: (area - geometry::area(&feature.rings)) / (9.0 * self.side * self.side),
            storeys: (known >= 3.0).then(|| storeys / known),
        }
    }
}
