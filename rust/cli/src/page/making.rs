//! What the button does: a download if one is needed, and then a world or a zip.

use super::fields::{Problem, beside};
use super::land::Recipe;
use super::place::{self, Download, Order};
use super::task::{Control, Task};
use super::{wording, zipping};
use crate::arguments::Addresses;
use crate::installation::{Game, Installation, USUAL_GAME};
use crate::language::say;
use crate::{Result, WORKSHOP, remote, worlds};
use imagemap_export::pack::{Choices, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use tempfile::TempDir;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Product {
    /// Only the download, for the land to be shown.
    Look,
    World,
    WorldZip,
    ModZip,
}

#[derive(Clone)]
pub struct Goal {
    product: Product,
    choices: Choices,
    name: String,
    game: Game,
    /// Of the user's Luanti.
    worlds: PathBuf,
    /// What the download has failed to bring.
    pub shortfall: Option<String>,
}

impl Goal {
    pub fn new(
        (product, choices): (Product, Choices),
        name: &str,
        game: Option<&str>,
        luanti: Option<&Installation>,
    ) -> std::result::Result<Goal, Problem> {
        let name = worlds::plain_name(name).or((product == Product::Look).then(String::new));
        let name = name.ok_or(say!("Give the world a name.")).map_err(beside("name"))?;
        let chosen = luanti.map(|installed| {
            installed.games.iter().find(|offered| Some(&*offered.id) == game).unwrap_or(installed.best())
        });
        let game = chosen.cloned().unwrap_or(Game { id: USUAL_GAME.into(), title: "Minetest Game".into() });
        let worlds = luanti.map(|installed| installed.worlds.clone()).unwrap_or_default();
        match (product, luanti) {
            (Product::World, None) => {
                Err(beside("make")(say!("No game was found, so the world can only be saved as a zip.")))
            }
            (Product::World, _) if worlds.join(&name).symlink_metadata().is_ok() => {
                Err(beside("name")(say!(
                    "You have a world called \"@1\" already, and it will not be overwritten. Choose another name.",
                    name
                )))
            }
            _ => Ok(Goal { product, choices, name, game, worlds, shortfall: None }),
        }
    }
}

pub struct Made {
    goal: Goal,
    /// Holds the zip.
    folder: TempDir,
    /// Those that the view has not shown.
    warning: Option<String>,
    /// Whether a browser has fetched all of the zip.
    pub was_sent: Arc<AtomicBool>,
}

fn zip_in(folder: &TempDir, goal: &Goal) -> PathBuf {
    folder.path().join(format!("{}.zip", goal.name))
}

fn make(recipe: &Recipe, goal: Goal, parent: &Path, control: &Control) -> Result<Made> {
    let folder = TempDir::new_in(parent)?;
    let world = if goal.product == Product::World { &goal.worlds } else { folder.path() }.join(&goal.name);
    let target = match goal.product {
        Product::ModZip => Target::Mod(zip_in(&folder, &goal)),
        _ => Target::World { path: world.clone(), game: goal.game.id.clone() },
    };
    let warning =
        match control.wait_for(WORKSHOP.pack(recipe.request(Some(&goal.name))?, target, goal.choices)?) {
            Ok(packed) => packed.notes.first().filter(|_| packed.is_nearly_all_sea).map(wording::of),
            // Cancel came too late, and the world is whole.
            Err(_) if control.check().is_err() && world.join("world.mt").exists() => None,
            Err(problem) => return Err(problem),
        };
    if goal.product == Product::WorldZip {
        zipping::write(&[(world, goal.name.clone())], &zip_in(&folder, &goal), control)?;
    }
    Ok(Made { goal, folder, warning, was_sent: Arc::default() })
}

impl Made {
    /// Whether it outlasts the program.
    pub fn is_kept(&self) -> bool {
        self.goal.product == Product::World || self.was_sent.load(SeqCst)
    }

    pub fn name(&self) -> &str {
        &self.goal.name
    }

    pub fn zip(&self) -> Option<PathBuf> {
        (self.goal.product != Product::World).then(|| zip_in(&self.folder, &self.goal))
    }

    fn state(&self) -> Value {
        let Goal { product, name, game, shortfall, .. } = &self.goal;
        let (title, mut steps): (_, Vec<_>) = match product {
            Product::WorldZip => {
                let first =
                    say!("Unzip it into Luanti's worlds folder, on a computer that has @1.", game.title);
                (
                    say!("The world's zip is ready."),
                    [first].into_iter().chain(worlds::steps(&game.title, name)).collect(),
                )
            }
            Product::ModZip => {
                let steps = [
                    say!("Unzip it into Luanti's mods folder."),
                    say!("Make a new world, press Select Mods, and enable the map."),
                    say!("Press Play Game."),
                ];
                (say!("The mod's zip is ready."), steps.to_vec())
            }
            _ if self.warning.is_some() => {
                (say!("The world has little or no land."), worlds::steps(&game.title, name).to_vec())
            }
            _ => (worlds::verdict(false), worlds::steps(&game.title, name).to_vec()),
        };
        steps.extend((self.goal.choices.is_lesson && *product != Product::ModZip).then(|| {
            say!("For a class, tick Host Server, type your name, and press Host Game. Pupils then join your computer's address, in the tab Join Game.")
        }));
        json!({
            "title": if shortfall.is_some() { say!("It is made, but without its land cover.") } else { title },
            "steps": steps,
            "product": product,
            "warning": shortfall.as_ref().or(self.warning.as_ref()),
            "can_retry": shortfall.is_some(),
            "zip": self.zip().map(|_| format!("{name} {}.zip", if *product == Product::ModZip { "mod" } else { "world" })),
            "was_sent": self.was_sent.load(SeqCst),
        })
    }
}

#[derive(Default)]
pub enum Making {
    #[default]
    Idle,
    Downloading(Task<Download>, Goal),
    Building(Task<Made>),
    Done(Made),
    Failed(Problem),
    Cancelled,
}

impl Making {
    pub fn download(order: Order, goal: Goal, parent: PathBuf, addresses: Addresses) -> Making {
        let task = Task::start(move |control| {
            let folder = TempDir::new_in(parent)?;
            let fetched = control.wait_for(remote::fetch(
                order.fetch_request()?,
                &addresses,
                Some(place::folder_in(&folder)),
            )?)?;
            // The folder is gone when the page is.
            let scratch = folder.path().display().to_string();
            let notes = fetched.notes.iter().map(wording::of).filter(|note| !note.contains(&scratch));
            let cause = fetched.cover_failure.as_ref().map(wording::of);
            let notes = notes.filter(|note| Some(note) != cause.as_ref()).collect();
            let shortfall = cause.map(|cause| {
                say!("The land cover could not be downloaded, so there are no real woods or fields.")
                    + " "
                    + &cause
            });
            Ok(Download { order, notes, shortfall, folder })
        });
        Making::Downloading(task, goal)
    }

    pub fn build(recipe: Recipe, goal: Goal, parent: PathBuf) -> Making {
        match goal.product {
            Product::Look => Making::Idle,
            _ => Making::Building(Task::start(move |control| make(&recipe, goal, &parent, control))),
        }
    }

    pub fn is_working(&self) -> bool {
        matches!(self, Making::Downloading(..) | Making::Building(_))
    }

    /// It goes on showing its progress until it has tidied up.
    pub fn cancel(&self) {
        match self {
            Making::Downloading(task, _) => task.cancel(),
            Making::Building(task) => task.cancel(),
            _ => {}
        }
    }

    /// Returns a download that has come, with what it is for.
    pub fn tick(&mut self) -> Option<(Download, Goal)> {
        let (outcome, is_cancelled) = match self {
            Making::Downloading(task, goal) => match task.outcome()? {
                Ok(download) if !task.is_cancelled() => return Some((download, goal.clone())),
                other => (Err(other.err().unwrap_or_default()), task.is_cancelled()),
            },
            Making::Building(task) => (task.outcome()?, task.is_cancelled()),
            _ => return None,
        };
        *self = match outcome {
            Ok(made) => Making::Done(made),
            Err(_) if is_cancelled => Making::Cancelled,
            Err(text) => Making::Failed(Problem { field: "make", text }),
        };
        None
    }

    pub fn made(&self) -> Option<&Made> {
        if let Making::Done(made) = self { Some(made) } else { None }
    }

    pub fn state(&self) -> Value {
        let at_work = |step, progress, is_cancelled| json!({"step": if is_cancelled { say!("Stopping") } else { step }, "progress": progress});
        match self {
            Making::Idle => json!({}),
            Making::Downloading(task, _) => {
                at_work(say!("Downloading the place"), task.progress(), task.is_cancelled())
            }
            Making::Building(task) => {
                at_work(say!("Building the land"), task.progress(), task.is_cancelled())
            }
            Making::Done(made) => json!({"done": made.state()}),
            Making::Failed(problem) => json!({"problem": problem}),
            Making::Cancelled => json!({"was_cancelled": true}),
        }
    }
}
