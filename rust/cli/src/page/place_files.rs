//! The files of a place that have been dropped. They lie in one folder, so that each finds its sidecars.

use super::areas::Areas;
use super::fields::Pairs;
use super::land::naming;
use super::task::{Latest, next_version};
use super::wording;
use crate::language::say;
use crate::{Result, WORKSHOP};
use imagemap_export::roles::{Cast, Role};
use imagemap_model::earth::Bounds;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder that `fetch` has left has it, and loads by itself.
const RECORD: &str = "fetched.json";

/// Tiles of one place may have so many metres between them.
const WIDEST_GAP: f64 = 100.0;

pub fn is_fetched<'a>(mut casts: impl Iterator<Item = &'a Cast>) -> bool {
    casts.any(|cast| cast.name == RECORD)
}

pub struct PlaceFiles {
    folder: PathBuf,
    /// Set while there are any.
    wanted: Option<u64>,
    casts: Latest<u64, Vec<Cast>>,
}

impl PlaceFiles {
    pub fn new(parent: &Path) -> Result<PlaceFiles> {
        let folder = parent.join("your files");
        fs::create_dir(&folder)?;
        Ok(PlaceFiles { folder, wanted: None, casts: Latest::default() })
    }

    fn sizes(&self) -> impl Iterator<Item = u64> + use<> {
        fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()))
    }

    /// How many files, and how many bytes.
    pub fn bulk(&self) -> (usize, u64) {
        (self.sizes().count(), self.sizes().sum())
    }

    fn look_again(&mut self) {
        self.wanted = self.sizes().next().map(|_| next_version());
    }

    /// New files of another place put the old ones out, but for those that reach that place too.
    /// Returns whether they have, and where all the files lie now.
    pub fn add(&mut self, from: &Path, casts: &[Cast]) -> Result<(bool, Areas)> {
        let (old, new) = (Areas::of(self.casts()), Areas::of(casts));
        // An extract or land cover may span many places, so the heights decide if both have some.
        let role =
            Some(Role::Elevation).filter(|&role| old.around(role).is_some() && new.around(role).is_some());
        let is_near =
            |area: Bounds| new.with(role).any(|new| new.grown_by_metres(WIDEST_GAP).overlap(area).is_some());
        let is_elsewhere = old.with(role).next().is_some()
            && new.with(role).next().is_some()
            && !old.with(role).any(is_near);
        // A map has one file of streets and one of marks, and a fetched folder is complete.
        let is_replaced = |cast: &Cast| {
            is_elsewhere && !cast.area.is_some_and(is_near)
                || is_fetched(casts.iter()) && cast.role != Ok(Role::Marks)
                || cast.role == Ok(Role::Osm) && new.around(Role::Osm).is_some()
                || cast.role == Ok(Role::Marks) && casts.iter().any(|new| new.role == cast.role)
        };
        let all = Areas::of(self.casts().iter().filter(|cast| !is_replaced(cast)).chain(casts));
        self.remove(is_replaced)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            fs::rename(entry.path(), self.folder.join(entry.file_name()))?;
        }
        self.look_again();
        Ok((is_elsewhere, all))
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(&Cast) -> bool) -> Result<()> {
        let paths =
            self.casts().iter().filter(|cast| is_unwanted(cast)).map(|cast| self.folder.join(&cast.name));
        paths.filter(|path| path.exists()).try_for_each(fs::remove_file)?;
        self.look_again();
        Ok(())
    }

    pub fn tick(&mut self) {
        let folder = self.folder.clone();
        self.casts.follow(self.wanted, |_, control| control.wait_for(WORKSHOP.roles(folder)?));
    }

    pub fn is_pending(&self) -> bool {
        self.casts.is_pending()
    }

    pub fn version(&self) -> u64 {
        self.casts.version
    }

    pub fn casts(&self) -> &[Cast] {
        self.casts.value.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Those that are of use for a square, or all if there is none.
    pub fn for_square(&self, square: Option<Bounds>) -> UsedFiles<'_> {
        UsedFiles { files: self, square }
    }
}

pub struct UsedFiles<'a> {
    files: &'a PlaceFiles,
    square: Option<Bounds>,
}

impl<'a> UsedFiles<'a> {
    /// None, unless one of them reaches the square.
    pub fn with(&self, role: Role) -> Vec<&'a Cast> {
        let all = Vec::from_iter(self.files.casts().iter().filter(|cast| cast.role == Ok(role)));
        let is_near = |cast: &&Cast| {
            self.square.zip(cast.area).is_none_or(|(square, area)| area.overlap(square).is_some())
        };
        if all.iter().any(is_near) { all } else { Vec::new() }
    }

    fn is_fetched(&self) -> bool {
        is_fetched(self.files.casts().iter()) && !self.with(Role::Elevation).is_empty()
    }

    /// Of several tiles it is their folder, in which the core finds those of one kind.
    fn path(&self, role: Role) -> Option<PathBuf> {
        match self.with(role)[..] {
            [] => None,
            [only] if !self.is_fetched() => Some(self.files.folder.join(&only.name)),
            _ => Some(self.files.folder.clone()),
        }
    }

    pub fn elevation(&self) -> Option<PathBuf> {
        self.path(Role::Elevation)
    }

    /// `cover=` and `osm=`.
    pub fn options(&self) -> Pairs {
        let cover = self.path(Role::Cover).filter(|_| !self.is_fetched()).map(|path| naming("cover", &path));
        let osm = self.with(Role::Osm).first().map(|cast| naming("osm", &self.files.folder.join(&cast.name)));
        cover.into_iter().chain(osm).collect()
    }

    /// They change no download, so they stand apart from the options.
    pub fn marks(&self) -> Option<(String, String)> {
        self.with(Role::Marks).first().map(|cast| naming("marks", &self.files.folder.join(&cast.name)))
    }

    pub fn state(&self) -> Value {
        let [elevation, cover, osm] = [Role::Elevation, Role::Cover, Role::Osm].map(|role| self.with(role));
        let file = |Cast { name, role, .. }: &Cast| {
            let purpose = match role {
                Ok(Role::Elevation) if !elevation.is_empty() => say!("Elevation"),
                Ok(Role::Cover) if !cover.is_empty() => say!("Land cover"),
                Ok(Role::Osm) if osm.first().is_some_and(|first| first.name == *name) => {
                    say!("Streets and buildings")
                }
                Ok(Role::Osm) if !osm.is_empty() => say!("Not used, since one file of streets is the most"),
                Ok(Role::Elevation | Role::Cover | Role::Osm) => {
                    say!("Not used, since it lies outside the square")
                }
                Ok(Role::Marks) if self.with(Role::Marks)[0].name == *name => say!("Marks"),
                Ok(Role::Companion) => say!("Goes with another file"),
                _ => say!("Not used"),
            };
            json!({"name": name, "purpose": purpose, "problem": role.as_ref().err().map(wording::of)})
        };
        self.files.casts().iter().map(file).collect()
    }
}
