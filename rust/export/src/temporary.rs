//! A map that is in no world, and the files that it is read from.

use imagemap_base::files::unwritable;
use imagemap_base::geometry::ChunkGrid;
use imagemap_base::message::{Message, Result};
use imagemap_base::progress::Progress;
use imagemap_grid::Point;
use imagemap_maps::apron::{self, Apron, Surroundings};
use imagemap_maps::atlas::Atlas;
use imagemap_maps::import::{Import, Imported};
use imagemap_maps::plan::SEA_DEPTH;
use imagemap_model::map::Map;
use imagemap_model::request::{Blend, MapKind, Resolved};
use std::path::Path;
use tempfile::{NamedTempFile, TempDir};

/// Nodes above the sea from which a map's edge is a cliff.
const CLIFF: i32 = 5;

pub struct TemporaryMap {
    pub map: Map,
    pub atlas: Atlas,
    pub kind: MapKind,
    pub options: Resolved,
    pub corners: Option<[Point; 4]>,
    pub notes: Vec<Message>,
    pub is_nearly_all_sea: bool,
    has_chosen_edge: bool,
    _folder: TempDir,
}

impl TemporaryMap {
    fn keep(map: Map, file: NamedTempFile, scratch: &Path) -> Result<TemporaryMap> {
        let folder = TempDir::new_in(scratch).map_err(|error| unwritable(scratch, error))?;
        let (map, atlas) = (Map { id: 1, ..map }, Atlas::new(folder.path().into()));
        file.persist(atlas.path(map.id)).map_err(|failure| unwritable(scratch, failure.error))?;
        Ok(TemporaryMap {
            map,
            atlas,
            kind: MapKind::Place,
            options: Resolved::default(),
            corners: None,
            notes: Vec::new(),
            is_nearly_all_sea: false,
            has_chosen_edge: true,
            _folder: folder,
        })
    }

    /// Any apron slopes to the sea.
    pub fn of(import: &Import, progress: &Progress) -> Result<TemporaryMap> {
        let Imported { map, file, options, notes, is_nearly_all_sea, previous, has_chosen_edge, .. } =
            import.run(progress)?.blended(&Surroundings::of_sea(SEA_DEPTH), None, progress)?;
        let kept = TemporaryMap::keep(map, file, &import.context.scratch)?;
        let (kind, corners) = previous.map_or((kept.kind, None), |read| (read.kind(), Some(read.corners())));
        Ok(TemporaryMap { kind, options, corners, notes, is_nearly_all_sea, has_chosen_edge, ..kept })
    }

    /// A world's map with an apron to the sea, if it has one that was fitted to that world. `terrain` is its folder.
    pub fn by_the_sea(
        map: &Map,
        terrain: &Path,
        scratch: &Path,
        progress: &Progress,
    ) -> Result<Option<TemporaryMap>> {
        let mut atlas = Atlas::new(terrain.into());
        let (path, around) = (atlas.path(map.id), Surroundings::of_sea(SEA_DEPTH));
        let Some(width) = atlas.landscape(map).map(|landscape| landscape.apron).filter(|&width| width > 0)
        else {
            return Ok(None);
        };
        let apron = Apron::around(map, &path, Blend::Columns(width), ChunkGrid::usual().edges, progress)?;
        let whole = apron.add_in(scratch, map, &path, &around, width, progress)?;
        TemporaryMap::keep(whole.map, whole.file, scratch).map(Some)
    }

    pub fn advice_about_edge(&mut self) -> Option<Message> {
        let tops = self.atlas.tops_along_edge(&self.map);
        let cliffs = tops.iter().filter(|top| top.y >= self.map.sealevel + CLIFF).count();
        (cliffs >= 2 && !self.has_chosen_edge).then(apron::advice)
    }
}
