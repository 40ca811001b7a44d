//! Puts the mod, with this program in it, into the user's Luanti, and takes it out again.

use crate::language::say;
use crate::{Result, installation, mod_folder, running, trust};
use imagemap_base::receipt::{Receipt, Spared};
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

fn failure(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| say!("@1 cannot be changed: @2. Check that you may write there.", path.display(), error)
}

/// A line for each file.
fn about(spared: &Spared) -> String {
    let kept =
        spared.kept.iter().map(|path| say!("Your own @1 stays in place of the mod's.", path.display()));
    let backups = spared
        .backups
        .iter()
        .map(|path| say!("Your version of a program file is kept as @1", path.display()));
    kept.chain(backups).map(|line| format!("\n{line}")).collect()
}

fn read_settings(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        other => Ok(other.map_err(failure(path))?),
    }
}

/// Whole or not at all, through any link, and with the permissions that it had.
fn write_settings(path: &Path, conf: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or(path.into());
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(conf)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn agrees(settings: &Path) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!(
        "The mod starts this program, which Luanti allows only for a trusted mod. Mod security stays on for all others.\n\
        Add imagemap to {} in {}? [y/N] ",
        trust::SETTING,
        settings.display()
    );
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

fn game_is_open() -> String {
    say!("Luanti is running, and would overwrite its settings when it closes. Close it, and try again.")
}

pub fn from_a_terminal(mods: Option<PathBuf>, has_agreed: bool) -> Result<String> {
    let agrees = |settings: &Path| Ok(has_agreed || agrees(settings)?);
    install(mods, agrees, "imagemap install --yes changes that setting for you.")
}

/// `agrees` is asked before the settings in that file are changed. If it says no, `otherwise` ends the reply.
pub fn install(
    mods: Option<PathBuf>,
    agrees: impl FnOnce(&Path) -> Result<bool>,
    otherwise: &str,
) -> Result<String> {
    let user = mods.is_none().then(installation::user_folder).transpose()?;
    let folder = mods.or(user.as_ref().map(|user| user.join("mods"))).unwrap_or_default().join("imagemap");
    mod_folder::check_is_ours(&folder)?;
    let spared = mod_folder::write(&folder).map_err(failure(&folder))?;
    let installed = say!("Installed the mod in @1", folder.display()) + &about(&spared);
    let next = say!(
        "In Luanti, choose a world, press Select Mods, and enable imagemap. Then play, and type: /imagemap load map.png"
    );
    let by_hand = |file: String| {
        let advice = say!("With the game closed, add imagemap to @1 in @2, as in:", trust::SETTING, file);
        format!("{installed}\n{advice}\n  {} = imagemap\n{next}", trust::SETTING)
    };
    let Some(settings) = user.map(|user| user.join("minetest.conf")) else {
        return Ok(by_hand("your minetest.conf".into()));
    };
    if !trust::is_trusted(&read_settings(&settings)?) {
        if running::is_game_open() {
            return Err(format!("{installed}\n{} {}", say!("It is not trusted yet."), game_is_open()).into());
        } else if !agrees(&settings)? {
            return Ok(format!("{}\n{otherwise}", by_hand(settings.display().to_string())));
        }
        write_settings(&settings, &trust::with_trust(&read_settings(&settings)?))
            .map_err(failure(&settings))?;
    }
    Ok(format!("{installed}\n{}\n{next}", say!("It is trusted in @1", settings.display())))
}

pub fn uninstall(mods: Option<PathBuf>) -> Result<String> {
    // The mod may have outlived the game.
    let user =
        mods.is_none().then(|| installation::user_folder().unwrap_or_else(|_| installation::usual_folder()));
    let folder = mods.or(user.as_ref().map(|user| user.join("mods"))).unwrap_or_default().join("imagemap");
    if let Some(settings) = user.map(|user| user.join("minetest.conf")) {
        let conf = read_settings(&settings)?;
        if trust::is_trusted(&conf) && running::is_game_open() {
            return Err(game_is_open().into());
        } else if trust::is_trusted(&conf) {
            write_settings(&settings, &trust::without_trust(&conf)).map_err(failure(&settings))?;
        }
    }
    if !folder.join("mod.conf").exists() && Receipt::read(&folder).is_none_or(|receipt| receipt.is_empty()) {
        return Ok(format!("The mod is not in {}", folder.display()));
    }
    mod_folder::check_is_ours(&folder)?;
    let spared = about(&mod_folder::remove(&folder).map_err(failure(&folder))?);
    let kept = if folder.exists() { " Your own files there were kept." } else { "" };
    Ok(format!(
        "Removed the mod from {}.{kept}{spared}\nWorlds are as they were. Without the mod, the parts of a map that nobody has visited are not built.",
        folder.display()
    ))
}
