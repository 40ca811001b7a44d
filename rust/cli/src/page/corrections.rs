//! What the user has said about a picture, step by step. It is kept in the file of hints beside the picture, where the
//! core looks for it.

use super::task::next_version;
use crate::Result;
use imagemap_drawing::{Hint, Hints};
use imagemap_grid::Point;
use imagemap_input::hints;
use serde::Deserialize;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;

/// What can be done on a picture. Points are in fractions of it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    /// One point is a click.
    Paint {
        kind: String,
        points: Vec<Point>,
        width: Option<f32>,
    },
    Corners([Point; 4]),
    WholePicture,
    /// The map, by a quarter clockwise.
    Turn,
    Clear,
    Undo,
    Redo,
    StopAsking,
}

#[derive(Clone)]
pub enum Step {
    Add(Hint),
    MoveCorners([Point; 4]),
    Replace(Hints),
}

pub struct Corrections {
    /// What the steps that are done come to.
    pub hints: Arc<Hints>,
    /// Changes when they do.
    pub version: u64,
    pub path: PathBuf,
    /// Those after the first `done` have been undone.
    steps: Vec<Step>,
    done: usize,
}

impl Corrections {
    pub fn of(picture: &Path) -> Corrections {
        let path = hints::usual_name(&picture.to_string_lossy()).into();
        Corrections { hints: Arc::default(), version: next_version(), path, steps: Vec::new(), done: 0 }
    }

    pub fn is_empty(&self) -> bool {
        *self.hints == Hints::default()
    }

    pub fn can_undo(&self) -> bool {
        self.done > 0
    }

    pub fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    /// Nothing changes if it is refused.
    pub fn take(&mut self, step: Step) -> Result<()> {
        self.keep(replay(self.steps[..self.done].iter().chain([&step])))?;
        self.steps.truncate(self.done);
        self.steps.push(step);
        self.done += 1;
        Ok(())
    }

    /// Undoes or redoes so many steps, as far as there are any.
    pub fn go(&mut self, by: isize) -> Result<()> {
        let done = self.done.saturating_add_signed(by).min(self.steps.len());
        if done != self.done {
            self.keep(replay(self.steps[..done].iter()))?;
        }
        self.done = done;
        Ok(())
    }

    /// With no hints there is no file, since even an empty one makes the picture a drawing.
    fn keep(&mut self, hints: Hints) -> Result<()> {
        if hints != Hints::default() {
            // The land may be reading the old one.
            let mut file = NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
            file.write_all(hints::written(&hints, "The map")?.as_bytes())?;
            file.persist(&self.path)?;
        } else if self.path.exists() {
            std::fs::remove_file(&self.path)?;
        }
        (self.hints, self.version) = (Arc::new(hints), next_version());
        Ok(())
    }
}

fn replay<'a>(steps: impl Iterator<Item = &'a Step>) -> Hints {
    let mut hints = Hints::default();
    for step in steps.cloned() {
        match step {
            Step::Add(hint) => hints.all.push(hint),
            Step::MoveCorners(corners) => hints.corners = Some(corners),
            Step::Replace(other) => hints = other,
        }
    }
    hints
}
