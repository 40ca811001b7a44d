//! The whole map at a resolution that fits in memory. On all but large maps, a cell is one column.

use imagemap_grid::Lattice;

/// Flags for what some of a cell's columns are.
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
    /// It lay in a slit of no-data between tiles.
    Seam = 128,
    /// Its columns' own elevations are wrong, so they take the sketch's.
    Glitch = 256,
    /// Water with no elevation, which has been given that of its shore.
    Unsurveyed = 512,
    /// The cover has water there, which cannot be.
    Shadow = 1024,
    /// Land that the elevation has under the sea.
    Raised = 2048,
}

pub struct Sketch {
    pub lattice: Lattice,
    pub cell_metres: f64,
    /// The mean of each cell's elevations, or NaN if it has none.
    pub mean: Vec<f32>,
    pub lowest: Vec<f32>,
    pub signs: Vec<u16>,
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
            signs: vec![Sign::Margin as u16; lattice.cells()],
        }
    }

    #[inline]
    pub fn has(&self, cell: usize, sign: Sign) -> bool {
        self.signs[cell] & sign as u16 != 0
    }

    #[inline]
    pub fn mark(&mut self, cell: usize, sign: Sign) {
        self.signs[cell] |= sign as u16;
    }

    #[inline]
    pub fn unmark(&mut self, cell: usize, sign: Sign) {
        self.signs[cell] &= !(sign as u16);
    }

    /// Whether some of its columns lack an elevation.
    #[inline]
    pub fn is_missing(&self, cell: usize) -> bool {
        self.has(cell, Sign::Void) || self.has(cell, Sign::Outside)
    }

    /// Replaces a cell's signs of missing data with a new sign.
    pub fn supply(&mut self, cell: usize, sign: Sign) {
        self.signs[cell] = self.signs[cell] & !(Sign::Void as u16 | Sign::Outside as u16) | sign as u16;
    }

    #[inline]
    pub fn is_present(&self, cell: usize) -> bool {
        !self.lowest[cell].is_nan()
    }

    #[inline]
    pub fn is_water(&self, cell: usize) -> bool {
        self.has(cell, Sign::Water) && self.is_present(cell)
    }
}
