//! Finds where the user's Luanti keeps its worlds, and a game that it has.

use crate::Result;
use serde::Serialize;
use std::collections::HashSet;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};

/// Every engine takes this for Minetest Game.
pub const USUAL_GAME: &str = "minetest";
/// Those that have a node for everything come first, and the engine's own test game last.
const BEST_GAMES: [&str; 5] = ["minetest_game", USUAL_GAME, "mineclonia", "mineclone2", "voxelibre"];
const IN_HOME: [&str; 8] = [
    ".minetest",
    ".luanti",
    ".var/app/org.luanti.luanti/.minetest",
    ".var/app/org.luanti.luanti/.luanti",
    ".var/app/net.minetest.Minetest/.minetest",
    "snap/luanti/common/.minetest",
    "snap/minetest/current/.minetest",
    "snap/minetest/current",
];
const SYSTEM_GAMES: [&str; 5] = [
    "/usr/share/luanti",
    "/usr/share/minetest",
    "/usr/share/games/minetest",
    "/usr/local/share/luanti",
    "/usr/local/share/minetest",
];

#[derive(Clone, Serialize)]
pub struct Game {
    pub id: String,
    /// As the menu shows it.
    pub title: String,
}

pub struct Installation {
    pub worlds: PathBuf,
    /// At least one, and the best first.
    pub games: Vec<Game>,
}

impl Installation {
    pub fn best(&self) -> &Game {
        &self.games[0]
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn variables(name: &str) -> impl Iterator<Item = PathBuf> {
    let values =
        ["LUANTI", "MINETEST"].into_iter().filter_map(move |engine| env::var_os(format!("{engine}_{name}")));
    values.filter(|value| !value.is_empty()).flat_map(|value| env::split_paths(&value).collect::<Vec<_>>())
}

pub fn usual_folder() -> PathBuf {
    dirs::home_dir().unwrap_or_default().join(IN_HOME[0])
}

/// As a package of a Linux system, whose programs use the usual folder.
fn is_in_the_system() -> bool {
    SYSTEM_GAMES.iter().any(|folder| Path::new(folder).join("builtin").is_dir())
}

/// Such a folder was made by installing the mod, and is no sign of Luanti.
fn has_only_our_files(folder: &Path) -> bool {
    let ours = ["mods", "minetest.conf", "mods/imagemap"].map(|name| folder.join(name));
    ours[2].is_dir() && entries(folder).chain(entries(&ours[0])).all(|entry| ours.contains(&entry))
}

/// The one that was played last comes first.
fn user_folders() -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let in_data =
        dirs::data_dir().into_iter().flat_map(|data| ["minetest", "luanti"].map(|name| data.join(name)));
    // The Windows zip keeps its worlds where it was unpacked, which may be a folder deep in one of its own name.
    let program = env::current_exe().unwrap_or_default();
    // macOS would ask for permission to look in each.
    let on_windows = |folder: Option<PathBuf>| folder.filter(|_| cfg!(windows));
    let near = [
        on_windows(dirs::download_dir()),
        on_windows(dirs::desktop_dir()),
        on_windows(dirs::document_dir()),
        Some(home.clone()),
        program.parent().map(Into::into),
    ];
    let is_named = |path: &PathBuf| {
        path.file_name().is_some_and(|name| {
            ["luanti", "minetest"]
                .iter()
                .any(|start| name.to_string_lossy().to_lowercase().starts_with(start))
        })
    };
    let unpacked = near.iter().flatten().flat_map(|folder| entries(folder)).filter(is_named);
    let unpacked = unpacked.flat_map(|folder| entries(&folder).filter(is_named).chain([folder]));
    let portable = unpacked
        .chain(program.ancestors().take(3).map(Into::into))
        .filter(|folder| folder.join("builtin").is_dir() && folder.join("bin").is_dir());
    let mut folders: Vec<_> = IN_HOME
        .iter()
        .map(|name| home.join(name))
        .chain(in_data)
        .chain(portable)
        .filter(|folder| folder.is_dir() && (*folder != usual_folder() || !has_only_our_files(folder)))
        .collect();
    folders.sort_by_key(|folder| {
        std::cmp::Reverse(folder.join("debug.txt").metadata().and_then(|log| log.modified()).ok())
    });
    // A game that has been installed and never started has no folder yet.
    variables("USER_PATH").chain(folders).chain(is_in_the_system().then(usual_folder)).collect()
}

fn with_a_game(user: PathBuf) -> Option<Installation> {
    // A sandbox does not see the system's games.
    let is_boxed = user.iter().any(|part| part == ".var" || part == "snap");
    let system = SYSTEM_GAMES.iter().filter(|_| !is_boxed).map(|folder| Path::new(folder).join("games"));
    let folders = [user.join("games")].into_iter().chain(variables("GAME_PATH")).chain(system);
    let games =
        folders.enumerate().flat_map(|(place, folder)| entries(&folder).map(move |game| (place > 0, game)));
    let games = games.filter_map(|(is_shared, game)| {
        Some((
            is_shared,
            game.file_name()?.to_str()?.to_owned(),
            fs::read_to_string(game.join("game.conf")).ok()?,
        ))
    });
    let (mut games, mut seen): (Vec<_>, _) = (games.collect(), HashSet::new());
    games.sort_by_key(|(is_shared, id, _)| {
        let rank = BEST_GAMES.iter().position(|best| best == id).unwrap_or(BEST_GAMES.len());
        (id == "devtest", rank == BEST_GAMES.len(), *is_shared, rank, id.clone())
    });
    games.retain(|(_, id, _)| seen.insert(id.trim_end_matches("_game").to_owned()));
    let game = |(_, id, conf): (bool, String, String)| {
        let value = |key: &str| {
            conf.lines()
                .filter_map(|line| line.split_once('='))
                .find(|pair| pair.0.trim() == key)
                .map(|pair| pair.1.trim())
        };
        Game { title: value("title").or(value("name")).unwrap_or(&id).to_owned(), id }
    };
    let games: Vec<_> = games.into_iter().map(game).collect();
    (!games.is_empty()).then(|| Installation { worlds: user.join("worlds"), games })
}

/// The one that has `mods` and `minetest.conf`.
pub fn user_folder() -> Result<PathBuf> {
    let missing = "Luanti was not found. Get it from luanti.org, start it once, close it, and try again. Or name its mods folder, as in: imagemap install --mods FOLDER";
    Ok(user_folders().into_iter().next().ok_or(missing)?)
}

pub fn find() -> Result<Installation> {
    let missing = "No game was found. Start Luanti, and install Minetest Game or Mineclonia from its Content tab. Then drop the picture again.\n\
        If you have one already, put this program into Luanti's folder, beside its bin and games.";
    Ok(user_folders().into_iter().find_map(with_a_game).ok_or(missing)?)
}
