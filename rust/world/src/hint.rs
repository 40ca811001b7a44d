//! `/imagemap hint`: reads the drawing underfoot again with one more hint, and keeps its file of hints in step.

use super::land::Land;
use super::library::Library;
use super::watch::{self, Repaint};
use imagemap_base::background::Background;
use imagemap_base::files;
use imagemap_base::geometry::Pos;
use imagemap_base::message::{Result, message};
use imagemap_drawing::Kind;
use imagemap_grid::Point;
use imagemap_input::hints;
use imagemap_maps::apron::Surroundings;
use imagemap_maps::import::{Import, Imported};
use imagemap_model::map::{Lineage, Map, Spot};
use imagemap_model::request::{Request, RulesName};
use imagemap_store as store;
use std::fs;
use std::io::Write;
use tempfile::NamedTempFile;

/// A hint that has been given, and the map that it is for.
pub struct Hinting {
    pub old: Map,
    /// The width of that map's apron, which the new version keeps.
    pub apron: i32,
    /// In fractions of the map.
    spot: (Point, Kind),
}

/// `None` for any other kind of map.
fn request_of_drawing(map: &Map) -> Option<Request> {
    Request::from_options(&map.source, &map.options, None)
        .ok()
        .filter(|request| request.rules == Some(RulesName::Drawing))
}

/// Saves the measured land, since measuring takes far longer than a hint should. If this fails, the hint measures.
pub fn keep_surroundings(imported: &mut Imported, around: &Surroundings) {
    let write = |folder| {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&store::pack_binary(around)?).map(|()| file)
    };
    let folder = imported.file.path().parent().filter(|_| request_of_drawing(&imported.map).is_some());
    imported.surroundings = folder.and_then(|folder| write(folder).ok());
}

impl Hinting {
    pub fn start(
        kind: &str,
        here: Option<Pos>,
        land: &mut Land,
        library: &Library,
    ) -> Result<(Hinting, Background<Imported>)> {
        let kind = hints::kind_named(kind)?;
        let here = here.ok_or_else(|| {
            message!("A hint is for the spot where you stand, so it needs a player in the game.")
        })?;
        let maps = land.timeline.maps().to_vec();
        let mut under = maps.into_iter().rev().filter_map(|old| {
            let apron = land.atlas.landscape(&old)?.apron;
            let inner = old.bounds.grown(-apron);
            inner.with_y(here.y, here.y).contains(here).then_some((old, apron, inner))
        });
        let (old, apron, inner) = under.next().ok_or_else(|| {
            message!("You are not on a map. Go to the spot that is wrong, and give the hint there.")
        })?;
        let mut request = request_of_drawing(&old).ok_or_else(|| {
            message!("Hints are for drawings, and \"@1\" was not read as one. Load its picture with rules=drawing first.", old.name)
        })?;
        let size = inner.size();
        (request.name, request.sealevel) = (Some(old.name.clone()), Some(old.sealevel));
        request.set("size", &size.x.max(size.z).to_string(), None)?;
        request.at = (inner.min.x + size.x / 2, inner.min.z + size.z / 2);
        request.set(
            "blend",
            &if old.has_chosen_apron() { "auto".into() } else { apron.to_string() },
            None,
        )?;
        request
            .hints
            .take_if(|name| name.as_ref().is_none_or(|name| files::find(name, &library.folders).is_err()));
        let at = [(here.x - inner.min.x, size.x), (inner.max.z - here.z, size.z)]
            .map(|(at, all)| (at as f32 + 0.5) / all as f32);
        let (mut import, (column, row)) =
            (Import::check(request, library.context(land))?, old.cell_at(old.arrival));
        (import.input.spot, import.earlier_arrival) = (Some((at, kind)), Some((column - apron, row - apron)));
        let surroundings = land.folder.surroundings(old.lineage().owner);
        let import = Background::start(move |progress| {
            let imported = import.run(progress)?;
            // Without saved surroundings, the job measures the land again.
            match fs::read(surroundings).and_then(|bytes| store::unpack_binary(&bytes)) {
                Ok(around) => imported.blended(&around, Some(apron), progress),
                Err(_) => Ok(imported),
            }
        })?;
        Ok((Hinting { old, apron, spot: (at, kind) }, import))
    }

    /// Finds where the new version, with its apron, differs.
    pub fn compare(&self, mut imported: Imported, land: &Land) -> Result<Background<Repaint>> {
        let (old, new) = (self.old.clone(), &mut imported.map);
        let at = imported.previous.as_ref().and_then(|previous| previous.in_picture(self.spot.0));
        let Some(at) = at.filter(|_| new.bounds.with_y(0, 0) == old.bounds.with_y(0, 0)) else {
            return Err(message!(
                "@1 has another shape than when \"@2\" was made from it. Load it again first.",
                old.source,
                old.name
            ));
        };
        new.hint = Some(Spot { at, kind: hints::name_of(self.spot.1).into() });
        let (before, file) = (old.lineage(), land.atlas.path(old.id));
        let lowest = if new.bounds.min.y <= old.owned().min.y { new.bounds.min.y } else { before.lowest };
        Background::start(move |_| Ok(watch::compare(&old, Lineage { lowest, ..before }, &file, imported)))
    }
}

/// Updates the hint files after a change of the maps: adds hints that are new or redone, and removes undone ones.
pub fn keep_files_in_step(before: &[Map], now: &[Map], library: &Library) -> Result<()> {
    let versions = before.iter().flat_map(|old| now.iter().map(move |new| (old, new)));
    for (old, new) in
        versions.filter(|(old, new)| old.id != new.id && old.lineage().owner == new.lineage().owner)
    {
        let later = if new.id > old.id { new } else { old };
        if let Some(Spot { at, kind }) = &later.hint
            && let Some(Some(name)) = Request::from_options(&later.source, &later.options, None)?.hints
        {
            hints::revise(&name, (*at, hints::kind_named(kind)?), new.id > old.id, &library.folders)?;
        }
    }
    Ok(())
}
