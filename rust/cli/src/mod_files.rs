//! The mod's own folder, which the program carries.

use include_dir::{Dir, include_dir};

pub static MOD: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../mod");
