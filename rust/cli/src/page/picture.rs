//! The picture that is chosen, or the blank sea that is drawn on, and how it is read.

use super::corrections::{Correction, Corrections, Step};
use super::fields::{Fields, MORE, Problem};
use super::land::{Chosen, Land, Recipe};
use super::task::{Latest, next_version};
use crate::language::say;
use crate::{Result, WORKSHOP, mod_files};
use imagemap_drawing::{Hint, Kind};
use imagemap_export::preview::overlay::{self, Overlay, Study};
use imagemap_export::preview::thumbnail::Thumbnail;
use imagemap_grid::Point;
use imagemap_input::hints;
use imagemap_model::request::{self, MapKind, Request};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const OPTIONS: [&str; 6] = ["rules", "size", "height", "decorate", "shore", "blend"];
const SAMPLES: [&str; 2] = ["treasure-island.png", "map.png"];
const WHOLE_PICTURE: [Point; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

pub fn sample(name: &str) -> Option<&'static [u8]> {
    let file = SAMPLES.contains(&name).then(|| mod_files::MOD.get_file(format!("maps/{name}")));
    Some(file??.contents())
}

/// One that can be read.
pub struct Picture {
    pub folder: TempDir,
    pub name: String,
    pub thumbnail: Thumbnail,
    /// Whether it is the blank sea, so that its hints are all there is to it.
    pub is_blank: bool,
}

impl Picture {
    pub fn blank(parent: &Path) -> Result<Picture> {
        let (folder, name, thumbnail) =
            (TempDir::new_in(parent)?, "My island.png".to_owned(), overlay::blank_sea());
        std::fs::write(folder.path().join(&name), &thumbnail.png)?;
        Ok(Picture { folder, name, thumbnail, is_blank: true })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(&self.name)
    }
}

pub struct PictureTab {
    pub picture: Picture,
    /// Of the world, once it has been typed.
    pub name: Option<String>,
    /// Whether its owner lets a copy go into a world or a mod.
    pub may_be_shown: bool,
    pub fields: Fields,
    pub land: Land,
    pub corrections: Corrections,
    /// Of the corrections, when they last went into a world or a zip.
    pub saved_version: u64,
    /// By the version of the study that it is from, and that of the corrections.
    pub overlay: Latest<[u64; 2], Overlay>,
    /// By the corners that were given.
    study: Latest<Option<[Point; 4]>, Study>,
    version: u64,
    may_ask: bool,
}

impl PictureTab {
    pub fn new(picture: Picture) -> PictureTab {
        PictureTab {
            fields: Fields::new(&["rules", "size", "height", "decorate", "shore", "blend", MORE]),
            name: None,
            may_be_shown: false,
            land: Land::default(),
            corrections: Corrections::of(&picture.path()),
            saved_version: 0,
            overlay: Latest::default(),
            study: Latest::default(),
            version: next_version(),
            may_ask: true,
            picture,
        }
    }

    pub fn title(&self) -> Option<String> {
        let stem = Path::new(&self.picture.name).file_stem()?.to_string_lossy();
        Some(if self.picture.is_blank { say!("My island") } else { stem.into() })
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if key == "rules" {
            // Its switch shows only for the classic rules.
            self.fields.set("shore", "")?;
        }
        self.fields.set(key, value)
    }

    /// Of the sheet, clockwise from the north-west.
    fn corners(&self) -> [Point; 4] {
        let of_land =
            || Some(self.land.0.value.as_ref()?.facts.corners?.map(|corner| corner.map(|axis| axis as f32)));
        let found = self.overlay.value.as_ref().map(|overlay| overlay.corners).or_else(of_land);
        self.corrections.hints.corners.or(found).unwrap_or(WHOLE_PICTURE)
    }

    /// The quarter turns clockwise that bring the sheet's north edge to the top.
    fn turns(&self) -> usize {
        let ([west, east, ..], (width, height)) = (self.corners(), self.picture.thumbnail.size);
        let angle = ((west[1] - east[1]) * height as f32).atan2((east[0] - west[0]) * width as f32);
        (angle / std::f32::consts::FRAC_PI_2).round().rem_euclid(4.0) as usize
    }

    pub fn correct(&mut self, correction: Correction) -> Result<()> {
        let turned = |mut corners: [Point; 4], turns: usize| {
            corners.rotate_right(turns);
            Step::MoveCorners(corners)
        };
        let step = match correction {
            Correction::Paint { kind, mut points, width } => {
                let kind = hints::kind_named(&kind)?;
                points.truncate(if kind == Kind::Treasure { 1 } else { usize::MAX });
                // A click on a picture floods, whatever the size of the brush.
                let width = width.filter(|_| points.len() > 1 || self.picture.is_blank);
                Step::Add(Hint { kind, points, width })
            }
            Correction::Corners(corners) if hints::is_sheet(&corners) => Step::MoveCorners(corners),
            Correction::Corners(_) => {
                return Err(
                    say!("That corner would cross the others. Put it on its corner of the sheet.").into()
                );
            }
            Correction::WholePicture => turned(WHOLE_PICTURE, self.turns()),
            Correction::Turn => turned(self.corners(), 1),
            Correction::Clear => Step::Replace(Default::default()),
            Correction::Undo => return self.corrections.go(-1),
            Correction::Redo => return self.corrections.go(1),
            Correction::StopAsking => {
                self.may_ask = false;
                return Ok(());
            }
        };
        self.corrections.take(step)?;
        // Only a drawing can be corrected.
        if !self.allows_a_drawing() {
            self.set("rules", "")?;
        }
        self.fields.last_changed = None;
        Ok(())
    }

    fn recipe(&self) -> std::result::Result<Recipe, Problem> {
        Ok(Recipe {
            file: self.picture.path(),
            options: self.fields.options(&OPTIONS)?,
            version: self.corrections.version,
        })
    }

    pub fn chosen(&self) -> Chosen {
        Ok(Some(self.recipe()?).filter(|_| !(self.picture.is_blank && self.corrections.is_empty())))
    }

    /// While another field is wrong, the rules alone decide.
    fn allows_a_drawing(&self) -> bool {
        let options = self
            .fields
            .options(&["rules", "shore"])
            .unwrap_or_else(|_| Vec::from_iter(self.fields.pair("rules")));
        Request::from_pairs("picture", &options, None).is_ok_and(|request| request.allows_a_drawing())
    }

    pub fn problem(&self) -> Option<Problem> {
        self.chosen().err().or_else(|| self.land.problem(&self.fields))
    }

    /// What gives the same land in the game, once the picture and its hints are there under that name.
    pub fn command(&self, name: &str) -> String {
        let options = self.recipe().map(|recipe| recipe.options).unwrap_or_default();
        options.iter().fold(format!("/imagemap load \"{name}\""), |line, (key, value)| {
            format!("{line} {key}={}", request::Value::from(value.as_str()))
        })
    }

    /// A blank sea goes by the name of the world.
    pub fn saved_name(&self, world: &str) -> String {
        let name = crate::worlds::plain_name(world).filter(|_| self.picture.is_blank);
        name.map_or(self.picture.name.clone(), |name| name + ".png")
    }

    fn is_read_as_a_drawing(&self) -> bool {
        self.land.0.value.as_ref().is_some_and(|model| model.facts.kind == MapKind::Drawing)
    }

    pub fn can_be_shown(&self) -> bool {
        self.is_read_as_a_drawing() && !self.picture.is_blank
    }

    pub fn tick(&mut self) {
        self.land.0.poll();
        let (path, hints, is_blank) =
            (self.picture.path(), self.corrections.hints.clone(), self.picture.is_blank);
        let is_corrected = !self.corrections.is_empty();
        let is_drawing =
            is_blank || if is_corrected { self.allows_a_drawing() } else { self.is_read_as_a_drawing() };
        self.study.follow(is_drawing.then_some(hints.corners), |corners, control| {
            control.wait_for(WORKSHOP.study(path, corners)?)
        });
        if !self.study.is_pending() {
            let (study, versions) =
                (self.study.value.clone(), [self.study.version, self.corrections.version]);
            self.overlay.follow(study.as_ref().map(|_| versions), move |_, _| {
                Ok(study.ok_or("The picture has not been read.")?.overlay(&hints, is_blank))
            });
        }
        // The tint answers a correction, so it gets every core first.
        match is_corrected && self.is_tinting() {
            true => self.land.0.pause(),
            false => self.land.follow(self.chosen()),
        }
    }

    fn is_tinting(&self) -> bool {
        self.study.is_pending() || self.overlay.is_pending()
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.corrections.is_empty() && self.saved_version != self.corrections.version
    }

    pub fn state(&self, world: &str) -> Value {
        let (overlay, corrections) = (self.overlay.value.as_ref(), &self.corrections);
        let spots =
            corrections.hints.all.iter().filter(|hint| hint.points.len() == 1 && !self.picture.is_blank);
        let spots = spots.map(|hint| json!({"at": hint.points[0], "kind": hints::name_of(hint.kind)}));
        let is_settled = !self.is_tinting() && !self.land.0.is_pending();
        let saved_name = self.saved_name(world);
        // A blank sea has no land yet to say how it was read.
        let usual = self.picture.is_blank.then(|| Request::from_pairs("picture", &[], None).ok()).flatten().map(|request| {
            let Request { height, decorate, blend, .. } = request.for_kind(MapKind::Drawing);
            json!({"size": self.picture.thumbnail.size.0, "height": height, "decorate": decorate, "blend": blend.map(request::Value::from)})
        });
        json!({
            "name": self.picture.name,
            "version": self.version,
            "size": self.picture.thumbnail.size,
            "is_blank": self.picture.is_blank,
            "can_be_shown": self.can_be_shown(),
            "usual": usual,
            "is_settled": is_settled,
            "tint": overlay.map(|_| self.overlay.version),
            "is_tinting": self.is_tinting(),
            "corners": self.corners(),
            "turns": self.turns(),
            "is_whole": self.corners().iter().all(|corner| WHOLE_PICTURE.contains(corner)),
            "question": overlay.filter(|_| self.may_ask && !self.is_tinting()).and_then(|overlay| overlay.question),
            "spots": Vec::from_iter(spots),
            "is_corrected": !corrections.is_empty(),
            "are_corrections_unused": !corrections.is_empty() && is_settled && self.land.0.value.is_some() && !self.is_read_as_a_drawing(),
            "can_undo": corrections.can_undo(),
            "can_redo": corrections.can_redo(),
            "zip": format!("{} picture.zip", saved_name.rsplit_once('.').map_or(&*saved_name, |parts| parts.0)),
            "command": self.command(&saved_name),
        })
    }
}
