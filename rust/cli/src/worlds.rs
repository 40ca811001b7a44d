//! What a new world is called, and how to find it in the game.

use crate::language::say;
use std::path::Path;

/// Few systems take a longer name for a folder.
const LONGEST_BYTES: usize = 200;
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A name for one file or folder on any system, since a world may be handed to someone who has another.
pub fn plain_name(wanted: &str) -> Option<String> {
    let is_visible = |letter: &char| !letter.is_control() && *letter != '"';
    let safe = |letter| if r"<>:/\|?*".contains(letter) { '_' } else { letter };
    let name: String = wanted.chars().filter(is_visible).map(safe).collect();
    let name: String =
        name.char_indices().take_while(|letter| letter.0 < LONGEST_BYTES).map(|letter| letter.1).collect();
    let name = name.trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = DEVICES.contains(&stem.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    (!name.is_empty()).then(|| if is_device { format!("_{name}") } else { name.into() })
}

/// With a number after it, if a world has that name.
pub fn free_name(worlds: &Path, wanted: &str) -> String {
    let stem = plain_name(wanted).unwrap_or("map".into());
    let mut names = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem} {number}") });
    names.find(|name| worlds.join(name).symlink_metadata().is_err()).expect("there is no end to them")
}

pub fn verdict(is_nearly_all_sea: bool) -> String {
    match is_nearly_all_sea {
        true => say!("This world has little or no land: see the warning above. To look at it anyway:"),
        false => say!("Your world is ready!"),
    }
}

/// What to press.
pub fn steps(game: &str, world: &str) -> [String; 3] {
    [
        say!("Start Luanti (Minetest), or start it again if it is open."),
        say!("In the Start Game tab, click the picture of @1 at the bottom.", game),
        say!("Click the world \"@1\", and press Play Game.", world),
    ]
}
