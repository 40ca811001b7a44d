//! The picture that is chosen, and what its colours mean.

use super::fields::{Fields, MORE, Problem};
use super::land::{self, Chosen, Land, Recipe};
use super::task::{Latest, next_version};
use crate::{Result, WORKSHOP, mod_folder};
use imagemap_export::preview::{Meaning, Palette, Swatch};
use imagemap_model::request::MapKind;
use serde_json::{Value, json};
use std::path::PathBuf;
use tempfile::TempDir;

const OPTIONS: [&str; 6] = ["rules", "size", "height", "decorate", "shore", "blend"];
const SAMPLES: [&str; 2] = ["treasure-island.png", "map.png"];

pub fn sample(name: &str) -> Option<&'static [u8]> {
    let file = SAMPLES.contains(&name).then(|| mod_folder::MOD.get_file(format!("maps/{name}")));
    Some(file??.contents())
}

/// One that can be read.
pub struct Picture {
    pub folder: TempDir,
    pub name: String,
    pub thumbnail: Vec<u8>,
}

pub struct PictureTab {
    pub fields: Fields,
    pub land: Land,
    pub picture: Option<Picture>,
    version: u64,
    palette: Latest<PathBuf, Palette>,
    /// With the versions of the palette and of the land that they are of.
    swatches: ([u64; 2], Vec<Swatch>),
    changes: Vec<([u8; 3], &'static Meaning)>,
    legend: Option<PathBuf>,
}

impl Default for PictureTab {
    fn default() -> PictureTab {
        PictureTab {
            fields: Fields::new(&["rules", "size", "height", "decorate", "shore", "blend", MORE]),
            land: Land::default(),
            picture: None,
            version: next_version(),
            palette: Latest::default(),
            swatches: Default::default(),
            changes: Vec::new(),
            legend: None,
        }
    }
}

impl PictureTab {
    pub fn with(picture: Picture) -> PictureTab {
        PictureTab { picture: Some(picture), ..PictureTab::default() }
    }

    fn path(&self) -> Option<PathBuf> {
        self.picture.as_ref().map(|picture| picture.folder.path().join(&picture.name))
    }

    pub fn title(&self) -> Option<String> {
        Some(self.path()?.file_stem()?.to_string_lossy().into())
    }

    fn kind(&self) -> Option<MapKind> {
        self.land.0.value.as_ref().map(|model| model.facts.kind)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if key == "rules" {
            // Its switch shows only for the classic rules.
            self.fields.set("shore", "")?;
        }
        self.fields.set(key, value)?;
        if key == "rules" && value != "drawing" {
            (self.changes, self.legend) = (Vec::new(), None);
        }
        Ok(())
    }

    /// With no such `meaning`, the colour is again what it looks like.
    pub fn give_meaning(&mut self, colour: [u8; 3], meaning: &str) -> Result<()> {
        if !self.swatches.1.iter().any(|swatch| swatch.colour == colour) {
            return Err("The picture has no such colour.".into());
        }
        self.changes.retain(|change| change.0 != colour);
        self.changes
            .extend(Meaning::ALL.iter().find(|known| known.name == meaning).map(|known| (colour, known)));
        // Only a drawing's colours can be given meanings.
        if self.kind() != Some(MapKind::Drawing) {
            self.set("rules", "drawing")?;
        }
        let folder = self.picture.as_ref().ok_or("Choose a picture first.")?.folder.path();
        let path = folder.join(format!("colours-{}.json", next_version()));
        std::fs::write(&path, Meaning::legend(&self.changes))?;
        self.legend = (!self.changes.is_empty()).then_some(path);
        Ok(())
    }

    pub fn chosen(&self) -> Chosen {
        let mut options = self.fields.options(&OPTIONS)?;
        options.extend(self.legend.as_ref().map(|path| land::naming("legend", path)));
        Ok(self.path().map(|file| Recipe { file, options, version: 0 }))
    }

    pub fn problem(&self) -> Option<Problem> {
        self.chosen().err().or_else(|| self.land.problem(&self.fields))
    }

    /// A heightmap's colours mean nothing but height.
    fn has_colours(&self) -> bool {
        self.kind().is_some_and(|kind| [MapKind::Drawing, MapKind::Paint, MapKind::Photo].contains(&kind))
    }

    pub fn tick(&mut self) {
        self.land.follow(self.chosen());
        if self.has_colours() {
            self.palette.follow(self.path(), |path, control| {
                control.wait_for(WORKSHOP.palette(&path.to_string_lossy())?)
            });
        }
        let versions = [self.palette.version, self.land.0.version];
        if let Some((palette, model)) = self.palette.value.as_ref().zip(self.land.0.value.as_ref())
            && self.swatches.0 != versions
        {
            self.swatches = (versions, palette.swatches(model));
        }
    }

    pub fn state(&self) -> Value {
        let colour = |swatch: &Swatch| {
            let change = self.changes.iter().find(|change| change.0 == swatch.colour);
            json!({"colour": swatch.colour, "meaning": swatch.meaning, "chosen": change.map(|change| change.1.name)})
        };
        let colours = self.has_colours().then(|| {
            json!({
                "is_pending": self.palette.progress().is_some(),
                "all": self.swatches.1.iter().map(colour).collect::<Vec<_>>(),
                "meanings": Meaning::ALL.iter().map(|meaning| meaning.name).collect::<Vec<_>>(),
            })
        });
        json!({"name": self.picture.as_ref().map(|own| &own.name), "version": self.version, "colours": colours})
    }
}
