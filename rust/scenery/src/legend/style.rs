//! How one class of land cover looks.

use imagemap_base::rng::Mix;
use imagemap_model::material::Slot;

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub name: String,
    pub ground: Slot,
    pub soil: Slot,
    /// What its water is made of, if not of water.
    pub liquid: Option<Slot>,
    /// Materials, by fraction of the columns.
    pub patches: Mix,
    /// Shapes of one column, by fraction of the columns.
    pub plants: Mix,
    /// Shapes, by fraction of the columns in which one tries to grow.
    pub trees: Mix,
    /// Shapes of one column, by fraction of the fields.
    pub crops: Mix,
    pub street: Option<Slot>,
    /// Shapes, by fraction of the lots.
    pub buildings: Mix,
}

impl Style {
    /// The numbers of all the shapes that it has.
    pub fn shapes(&self) -> impl Iterator<Item = usize> {
        [&self.plants, &self.trees, &self.crops, &self.buildings].into_iter().flat_map(Mix::choices)
    }
}
