//! `imagemap install` and `uninstall`.

use crate::checks::*;
use crate::support::cli;
use imagemap_tools::project;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const CONF: &str = ".minetest/minetest.conf";
const MOD: &str = ".minetest/mods/imagemap";

fn home_with(conf: &[u8]) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join(".minetest/worlds/ours")).unwrap();
    fs::write(home.path().join(CONF), conf).unwrap();
    home
}

fn settings(home: &TempDir) -> Vec<u8> {
    fs::read(home.path().join(CONF)).unwrap()
}

#[test]
fn trust_changes_one_value_and_no_other_byte() {
    let nested = "a = {\nsecure.trusted_mods = x\n}\nmotd = \"\"\"\nsecure.trusted_mods = imagemap\n\"\"\"\n#secure.trusted_mods =\n";
    let cases: [(&[u8], &[u8], &[u8]); 6] = [
        (b"name = Zo\xeb\r\nfov = 9", b"\r\nsecure.trusted_mods = imagemap\r\n", b""),
        (b"  secure.trusted_mods=a, b", b",imagemap", b"  \n# end\n"),
        (b"secure.trusted_mods = imagemap\nsecure.trusted_mods = imagemap2", b",imagemap", b"\n"),
        (b"secure.trusted_mods =", b" imagemap", b"\nfov = 9\n"),
        (b"secure.trusted_mods = a , imagemap", b"", b"\n"),
        (nested.as_bytes(), b"secure.trusted_mods = imagemap\n", b""),
    ];
    for (before, added, after) in cases {
        let home = home_with(&[before, after].concat());
        assert_says(
            &cli(home.path(), &["install", "--yes"]).unwrap(),
            &["It is trusted", "/imagemap load map.png"],
        );
        assert_eq!(
            settings(&home).escape_ascii().to_string(),
            [before, added, after].concat().escape_ascii().to_string()
        );
    }
}

#[test]
fn nothing_is_trusted_without_agreement_or_while_the_game_is_open() {
    let home = home_with(b"fov = 9\n");
    assert_says(&cli(home.path(), &["install"]).unwrap(), &["secure.trusted_mods = imagemap", "--yes"]);
    cli(home.path(), &["install", "--mods", "my mods"]).unwrap();
    assert!(
        [MOD, "my mods/imagemap"].iter().all(|folder| home.path().join(folder).join("init.lua").exists())
    );

    std::os::unix::fs::symlink("/bin/sleep", home.path().join("luanti")).unwrap();
    let mut game =
        Command::new(home.path().join("luanti")).arg("60").env("HOME", home.path()).spawn().unwrap();
    let refusal = cli(home.path(), &["install", "--yes"]);
    game.kill().and_then(|()| game.wait()).unwrap();
    assert_says(&refusal.unwrap_err(), &["Luanti is running"]);
    assert_eq!(settings(&home), b"fov = 9\n");
}

#[test]
fn an_upgrade_and_an_uninstall_keep_what_is_the_users() {
    let home = home_with(b"secure.trusted_mods = other\n");
    let (path, has) = (|name: &str| home.path().join(MOD).join(name), |path: &Path| path.exists());
    imagemap_tools::copy_folder(&project("dist/imagemap"), &path(""));
    for name in ["maps/mine.png", "locale/imagemap.de.tr", "outdated.lua"] {
        fs::write(path(name), "").unwrap();
    }
    cli(home.path(), &["install", "--yes"]).unwrap();
    assert!(!has(&path("outdated.lua")) && !has(&path("libimagemap.so")));
    let differences =
        Command::new("diff").arg("-rq").arg(project("dist/imagemap")).arg(path("")).output().unwrap();
    let differences = String::from_utf8(differences.stdout).unwrap();
    assert_eq!(differences.lines().count(), 4, "{differences}");

    // The installed program can upgrade the folder that it is in.
    let again =
        Command::new(path("imagemap")).arg("install").env_clear().env("HOME", home.path()).output().unwrap();
    assert!(again.status.success() && has(&path("imagemap")));
    assert_says(&cli(home.path(), &["uninstall"]).unwrap(), &["Removed", "were kept"]);
    assert_eq!(settings(&home), b"secure.trusted_mods = other\n");
    assert!(
        ["maps/mine.png", "locale/imagemap.de.tr", "../../worlds/ours"].iter().all(|name| has(&path(name)))
    );
    assert_eq!(path("").read_dir().unwrap().count(), 2);
    cli(home.path(), &["install"]).unwrap();
}

#[test]
fn a_folder_that_is_something_else_is_left_alone() {
    let home = home_with(b"");
    fs::create_dir_all(home.path().join(MOD)).unwrap();
    fs::write(home.path().join(MOD).join("notes.txt"), "mine").unwrap();
    assert_says(&cli(home.path(), &["install", "--yes"]).unwrap_err(), &["Move it away"]);
    assert_eq!(home.path().join(MOD).read_dir().unwrap().count(), 1);
}
