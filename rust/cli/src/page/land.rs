//! The land that is shown, which follows what is chosen.

use super::fields::{Fields, Pairs, Problem};
use super::task::Latest;
use super::wording;
use crate::{Result, WORKSHOP};
use imagemap_export::preview::Model;
use imagemap_model::request::Request;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The usual pace of a player.
const NODES_A_MINUTE: f64 = 4.0 * 60.0;

/// All that a map is made from.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub file: PathBuf,
    pub options: Pairs,
    /// Changes when a file does under the same name.
    pub version: u64,
}

/// `None` while there is nothing to build from.
pub type Chosen = std::result::Result<Option<Recipe>, Problem>;

pub fn naming(key: &str, path: &Path) -> (String, String) {
    (key.into(), path.display().to_string())
}

impl Recipe {
    pub fn request(&self, name: Option<&str>) -> Result<Request> {
        let options: Pairs =
            self.options.iter().cloned().chain(name.map(|name| ("name".into(), name.into()))).collect();
        Ok(Request::from_pairs(&self.file.to_string_lossy(), &options, None)?)
    }
}

pub fn extent((width, length): (i32, i32)) -> Value {
    json!({"width": width, "length": length, "minutes": (f64::from(width.max(length)) / NODES_A_MINUTE).round()})
}

#[derive(Default)]
pub struct Land(pub Latest<Recipe, Model>);

impl Land {
    /// While a field is wrong, the last land stays.
    pub fn follow(&mut self, chosen: Chosen) {
        match chosen {
            Ok(recipe) => self.0.follow(recipe, |recipe, control| {
                control.wait_for(WORKSHOP.model(recipe.request(None)?, None)?)
            }),
            Err(_) => self.0.poll(),
        }
    }

    pub fn problem(&self, fields: &Fields) -> Option<Problem> {
        let field = fields.last_changed.filter(|_| self.0.value.is_some()).unwrap_or("land");
        self.0.problem.clone().map(|text| Problem { field, text })
    }

    pub fn state(&self) -> Value {
        let shown = self.0.value.as_ref().map(|model| {
            let (facts, size) = (&model.facts, model.size());
            let mut read = json!(facts.resolved);
            read["size"] = size.0.max(size.1).into();
            json!({
                "version": self.0.version,
                "extent": extent(size),
                "read": read,
                "notes": facts.notes.iter().map(wording::of).collect::<Vec<_>>(),
                "is_nearly_all_sea": facts.is_nearly_all_sea,
            })
        });
        json!({"progress": self.0.progress(), "shown": shown})
    }
}
