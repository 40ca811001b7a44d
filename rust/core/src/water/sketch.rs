//! The whole map at a resolution that fits in memory. On all but large maps, a cell is one column.

use super::Lattice;

/// What some of a cell's columns are.
#[derive(Clone, Copy)]
pub enum Sign {
    /// The files have no-data there.
    Void = 1,
    /// No file reaches there.
    Outside = 2,
    Water = 4,
    /// Water that is known to be the sea.
    Salt = 8,
    Land = 16,
    /// The cover does not say.
    Uncovered = 32,
    /// Its columns with no elevation are left out of the map.
    Margin = 64,
}

pub struct Sketch {
    pub lattice: Lattice,
    pub cell_metres: f64,
    /// Of each cell's elevations. NaN if it has none.
    pub mean: Vec<f32>,
    pub lowest: Vec<f32>,
    pub signs: Vec<u8>,
}

impl Sketch {
    pub fn blank(size: (i32, i32), cell_metres: f64) -> Sketch {
        let lattice = Lattice::around_size(size);
        let unknown = vec![f32::NAN; lattice.cells()];
        Sketch {
            lattice,
            cell_metres,
            mean: unknown.clone(),
            lowest: unknown,
            signs: vec![Sign::Margin as u8; lattice.cells()],
        }
    }

    pub fn has(&self, cell: usize, sign: Sign) -> bool {
        self.signs[cell] & sign as u8 != 0
    }

    pub fn is_present(&self, cell: usize) -> bool {
        !self.lowest[cell].is_nan()
    }

    pub fn is_water(&self, cell: usize) -> bool {
        self.has(cell, Sign::Water) && self.is_present(cell)
    }
}
