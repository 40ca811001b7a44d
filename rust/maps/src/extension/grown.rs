//! A map with one more strip, in the map's own classes and materials.

use imagemap_base::message::Result;
use imagemap_model::material::Slot;
use imagemap_model::terrain::{Column, Stack, TerrainSource, Tile, Window};
use imagemap_scenery::landscape::Landscape;
use imagemap_scenery::legend::{Legend, NO_CLASS};

pub struct Grown<'a> {
    old: Box<dyn TerrainSource + 'a>,
    /// Where the old land's corner is.
    corner: (i32, i32),
    new: Box<dyn TerrainSource>,
    /// Where the new land is. It overlaps the old.
    region: Window,
    size: (i32, i32),
    /// By class and by slot of the new land: the landscape's.
    classes: Vec<u8>,
    slots: Vec<Slot>,
}

impl<'a> Grown<'a> {
    /// The landscape gets the new land's materials. It gets no new class, since more kinds of tree would move the old ones.
    pub fn new(
        (old, corner): (Box<dyn TerrainSource + 'a>, (i32, i32)),
        (new, region, legend): (Box<dyn TerrainSource>, Window, &Legend),
        size: (i32, i32),
        landscape: &mut Landscape,
    ) -> Grown<'a> {
        let class = |(number, name): (usize, &str)| {
            let is_it = |class: &usize| landscape.looks.get(*class).is_some_and(|look| look.name == name);
            // Two classes may share a name, and then their places tell them apart.
            [number]
                .into_iter()
                .chain(1..landscape.looks.len())
                .find(is_it)
                .map_or(NO_CLASS, |class| class as u8)
        };
        let named = (1..).zip(legend.classes.iter().map(|class| class.look.name.as_str()));
        let classes = [NO_CLASS].into_iter().chain(named.map(class)).collect();
        let slots = legend.materials.0.iter().map(|material| landscape.materials.slot(material)).collect();
        Grown { old, corner, new, region, size, classes, slots }
    }

    fn read(
        &self,
        window: Window,
        read: impl Fn(&dyn TerrainSource, Window) -> Result<Tile>,
    ) -> Result<Tile> {
        let mut tile = read(self.old.as_ref(), window.shifted((-self.corner.0, -self.corner.1)))?;
        let Some(part) =
            window.overlap(self.region).and_then(|part| part.overlap(Window::of_size(self.size)))
        else {
            return Ok(tile);
        };
        let new = read(self.new.as_ref(), part.shifted((-self.region.left, -self.region.top)))?;
        for ((x, y), column) in part.cells().zip(new.columns) {
            let (old, shape) = (&mut tile.columns[window.index(x, y)], |column: Column| {
                (column.ground, column.depth, column.water)
            });
            // The new land differs from the old only where a dam has gone, or a bank has come.
            match old.is_present() {
                true if !column.is_present() || shape(*old) == shape(column) => {}
                true => *old = Column { class: old.class, ..column },
                false => *old = Column { class: self.classes[usize::from(column.class)], ..column },
            }
        }
        let moved = |(index, stack): (u32, Stack)| {
            let (x, y) = part.cell(index as usize);
            (window.index(x, y) as u32, Stack { material: self.slots[usize::from(stack.material)], ..stack })
        };
        // What the new land builds on an old column is what opens the old edge, so it comes first.
        tile.structures.splice(..0, new.structures.into_iter().map(moved));
        tile.structures.sort_by_key(|structure| structure.0);
        Ok(tile)
    }
}

impl TerrainSource for Grown<'_> {
    fn size(&self) -> (i32, i32) {
        self.size
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        Ok(self
            .read(window, |land, part| Ok(Tile { columns: land.columns(part)?, structures: Vec::new() }))?
            .columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        self.read(window, |land, part| land.tile(part))
    }
}
