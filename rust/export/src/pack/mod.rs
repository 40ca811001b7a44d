//! Packs: ordinary mods that play one map with no native code. `docs/packs.md` describes them.

mod archive;
mod credits;
mod folder;
mod light;
mod listing;
mod manifest;
mod region;
mod replacing;

pub use folder::{Target, mod_name};
pub use light::{usual_lamps, usual_optics};

use crate::preview;
use crate::preview::chart::{self, Layer};
use archive::Writer;
use imagemap_base::files::PACK_DATA;
use imagemap_base::files::unwritable;
use imagemap_base::geometry::Pos;
use imagemap_base::message::{ErrorKind, Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_maps::atlas::Atlas;
use imagemap_maps::daylight::{Lamp, Optics};
use imagemap_model::map::Map;
use imagemap_store::room::require_room;
use manifest::{Manifest, Regions};
use rayon::prelude::*;
use region::Slots;
use serde::Serialize;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// At up to eight bytes a column, the data stays within what Lua can seek in on any system.
const MOST_COLUMNS: i64 = 250_000_000;
/// A run is a square of regions, which share their tiles. An atlas holds the tiles of so wide a row.
const WIDEST_RUN: i32 = 16;
const ENTRIES_A_REGION: u32 = 3;
const RUNS_AT_ONCE: usize = 8;
/// The most that the screenshot, the manifest, the Lua and its translations take.
const OTHER_FILES_BYTES: u64 = 3 << 20;

macro_rules! files {
    ($($folder:literal: [$($name:literal),*]),*) => {
        [$($(($name, include_str!(concat!("../../../../", $folder, "/", $name)))),*),*]
    };
}

/// The pack's own Lua, and what it shares with the mod. A pack has all the Lua in one folder.
const LUA: &[(&str, &str)] = &files!(
    "pack": [
        "archive.lua", "batches.lua", "bearings.lua", "chunks.lua", "clouds.lua", "daylight.lua", "greeting.lua", "guide.lua",
        "init.lua", "lesson.lua", "light.lua", "records.lua", "regions.lua", "reset.lua", "session.lua"
    ],
    "mod/shared": ["blocks.lua", "emerge.lua", "failure.lua", "mapgen.lua", "text.lua", "wildlife.lua"],
    "mod": ["locale/imagemap.de.tr", "locale/imagemap.es.tr", "locale/imagemap.fr.tr", "locale/template.txt"],
    "mod/shared/class": ["changes.lua", "class_commands.lua", "desk.lua", "lock.lua", "marks.lua", "rights.lua", "waypoints.lua"],
    "mod/shared/finding": [
        "chart.lua", "chart_labels.lua", "chart_layout.lua", "credit.lua", "gazetteer.lua", "search.lua", "signs.lua", "viewport.lua"
    ],
    "mod/shared/placing": [
        "brushes.lua", "dense.lua", "drifts.lua", "extras.lua", "nodes.lua", "ores.lua", "palette.lua", "placer.lua", "roles.list"
    ],
    "mod/shared/chunks": [
        "borders.lua", "builders.lua", "guard.lua", "guard_script.lua", "hollows.lua", "land.lua",
        "ledger.lua", "natural.lua", "new_chunks.lua", "older.lua", "other_mods.lua", "regrowth.lua", "strays.lua",
        "traces.lua", "writes.lua"
    ],
    "mod/shared/players": [
        "footing.lua", "hover.lua", "pace.lua", "players.lua", "progress_bar.lua", "spawn.lua", "teleport.lua"
    ]
);

/// A pack that has been written.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Packed {
    /// Of the map.
    pub name: String,
    /// The folder or zip.
    pub path: PathBuf,
    /// Of the data.
    pub bytes: u64,
    /// What the user should know about the map.
    pub notes: Vec<Message>,
    /// Whether the first of the notes warns that there is next to no land.
    pub is_nearly_all_sea: bool,
}

/// What the maker of a pack may ask for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    /// Whether its world is locked and peaceful, with flight for all. It counts only for a world.
    pub is_lesson: bool,
    /// Whether it holds a copy of the drawing, for `/imagemap map`.
    pub has_drawing: bool,
}

/// A map to pack.
pub struct Packer<'a> {
    pub map: &'a Map,
    /// Where its terrain is stored.
    pub terrain: &'a Path,
    /// Whether its sea is to be at the `water_level` of whatever world it is in.
    pub follows_the_world: bool,
    /// Of the game that its daylight is worked out for.
    pub optics: &'a HashMap<String, Optics>,
    pub lamps: &'a HashMap<String, Lamp>,
    pub choices: Choices,
}

/// Whether a file in an earlier pack's folder would be lost to a new pack. Its credits are carried over.
pub fn is_overwritten(file: &Path) -> bool {
    let others = [PACK_DATA, "screenshot.png", "mod.conf", "LICENSE", ".cdb.json"];
    LUA.iter().map(|lua| lua.0).chain(others).any(|name| file.ends_with(name))
}

pub fn check_size(size: Pos) -> Result<()> {
    if i64::from(size.x) * i64::from(size.z) > MOST_COLUMNS {
        return Err(message!(
            "The map is @1 × @2 nodes, and a pack holds up to @3 million columns. Make it smaller.",
            size.x,
            size.z,
            MOST_COLUMNS / 1_000_000
        ));
    }
    Ok(())
}

impl Packer<'_> {
    /// Nothing is at the target until all of it is.
    pub fn write(&self, target: &Target, progress: &Progress) -> Result<Packed> {
        check_size(self.map.bounds.size())?;
        let (map, mut atlas) = (
            &Map { lineage: None, has_foundation: None, ..self.map.clone() },
            Atlas::new(self.terrain.into()),
        );
        let (stage, folder) = target.stage(map)?;
        let failure = |error| unwritable(target.path(), error);
        let mut layers = chart::layers(map, &mut atlas, self.choices.has_drawing, progress)?;
        let write = |name: &str, bytes: &[u8]| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(failure)
        };
        for layer in &mut layers {
            write(&format!("textures/{}", layer.texture), &layer.bytes.take().unwrap_or_default())?;
        }
        write("screenshot.png", &preview::screenshot(map, &mut atlas, progress)?)?;
        LUA.iter().try_for_each(|(name, code)| write(name, code.as_bytes()))?;
        let notes = (self.choices.has_drawing && layers.len() == 1).then(|| {
            message!("\"@1\" has no drawing to show, so the pack has only a map of its land.", map.name)
        });
        let bytes = self.write_data(
            map,
            &mut atlas,
            &folder.join(PACK_DATA),
            (target.is_world(), &layers),
            progress,
        )?;
        progress.check()?;
        if target.is_zip() {
            require_room(&folder, bytes + OTHER_FILES_BYTES)?;
        }
        let about_backup = |backup: PathBuf| {
            message!("What you may have changed in the earlier pack is kept as @1.", backup.display())
        };
        Ok(Packed {
            name: map.name.clone(),
            path: target.path().into(),
            bytes,
            notes: target.finish(stage, &folder)?.into_iter().map(about_backup).chain(notes).collect(),
            is_nearly_all_sea: false,
        })
    }

    fn write_data(
        &self,
        map: &Map,
        atlas: &mut Atlas,
        path: &Path,
        (is_world, layers): (bool, &[Layer]),
        progress: &Progress,
    ) -> Result<u64> {
        let damaged =
            || message!("The map \"@1\" is damaged. Load it again.", map.name).of_kind(ErrorKind::Damage);
        let (landscape, grid) = (atlas.landscape(map).ok_or_else(damaged)?, Regions::around(map));
        let (slots, runs, failure) =
            (Slots::of(&landscape), grid.squares(WIDEST_RUN), |error| unwritable(path, error));
        let done = AtomicU32::new(0);
        let mut writer = Writer::create(path, 1 + ENTRIES_A_REGION * grid.count()).map_err(failure)?;
        for some in runs.chunks(RUNS_AT_ONCE) {
            let pack_run = |run: &Vec<u32>| {
                let before = done.fetch_add(run.len() as u32, Ordering::Relaxed);
                progress.report(f64::from(before) / f64::from(grid.count()))?;
                let mut atlas = Atlas::new(self.terrain.into());
                let entries = |&number: &u32| {
                    let (boxes, profiles) = region::boxes(map, grid.area(number), &slots, &mut atlas);
                    let entries = [
                        boxes,
                        region::ground(map, grid.area(number), &mut atlas),
                        light::of(map, (grid.area(number), &profiles), (self.optics, self.lamps), &mut atlas),
                    ];
                    let numbers = 1 + ENTRIES_A_REGION * number..;
                    numbers.zip(entries).map(|(number, bytes)| archive::Entry::new(number, &bytes))
                };
                let entries: Vec<_> = run.iter().flat_map(entries).collect();
                atlas.warnings.pop().map_or(Ok(entries), Err)
            };
            let runs = some.par_iter().map(pack_run).collect::<Result<Vec<_>>>()?;
            let bytes = runs.iter().flatten().map(archive::Entry::bytes).sum::<u64>();
            require_room(path.parent().unwrap_or(path), bytes + OTHER_FILES_BYTES)?;
            runs.iter().flatten().try_for_each(|entry| writer.append(entry)).map_err(failure)?;
        }
        let manifest = Manifest::new(Packer { map, ..*self }, &landscape, &slots, (is_world, layers));
        writer
            .append(&archive::Entry::new(0, &serde_json::to_vec(&manifest).expect("it is plain data")))
            .map_err(failure)?;
        writer.finish().map_err(failure)
    }
}
