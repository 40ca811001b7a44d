//! What the browser can ask for.

use super::areas::Middle;
use super::corrections::Correction;
use super::making::Product;
use super::uploads::Announced;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tab {
    Picture,
    Draw,
    Place,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    Show {
        tab: Tab,
    },
    Set {
        key: String,
        value: String,
    },
    Sample {
        name: String,
    },
    /// Each file then comes in a request of its own.
    Announce {
        files: Vec<Announced>,
    },
    /// All of them, unless one is named.
    RemoveFile {
        name: Option<String>,
    },
    Correct {
        correction: Correction,
    },
    /// To the corrected picture that another has replaced.
    GoBack,
    Search {
        text: String,
    },
    GoTo {
        middle: Middle,
    },
    MoveSquare {
        middle: Middle,
        km: Option<f64>,
    },
    /// Whether to build a square of the user's own files, or all of them.
    Crop {
        is_wanted: bool,
    },
    Make {
        product: Product,
    },
    Cancel,
    Back,
    FindGames,
}
