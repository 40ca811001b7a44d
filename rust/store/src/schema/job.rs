//! The contents of `job.json.zst`.

use imagemap_base::geometry::Pos;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct StoredJob {
    pub order: StoredOrder,
    /// The revision that it was given for.
    pub after: i64,
    /// How often the server has started since its last clean shutdown.
    pub starts: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredOrder {
    pub action: StoredAction,
    pub manner: StoredFlags,
    pub caller: StoredCaller,
}

/// The actions that outlast a restart.
#[derive(Serialize, Deserialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum StoredAction {
    Load { file: String, options: Vec<(String, String)> },
    Undo,
    Redo,
    Remove { name: String },
    Build { name: String },
    Restore { step: i64 },
}

#[derive(Serialize, Deserialize)]
pub struct StoredFlags {
    pub force: bool,
    #[serde(default)]
    pub ask: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredCaller {
    pub name: Option<String>,
    pub here: Option<Pos>,
    pub may_force: bool,
}
