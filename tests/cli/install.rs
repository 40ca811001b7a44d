//! `imagemap install` and `uninstall`, and what `make install` shares with them.

use imagemap_tests::checks::*;
use imagemap_tests::inputs::cli;
use imagemap_tools::project;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

tests![
    the_snap_of_luanti_gets_the_mod_in_its_common_folder,
    trust_changes_one_value_and_no_other_byte,
    nothing_is_trusted_without_agreement_or_while_the_game_is_open,
    an_upgrade_and_an_uninstall_keep_what_is_the_users,
    a_folder_that_is_something_else_is_left_alone,
    installing_again_replaces_only_what_nobody_has_changed,
    a_folder_with_no_receipt_is_compared_with_the_earlier_versions,
    nothing_is_written_or_removed_through_a_link,
];

const CONF: &str = ".minetest/minetest.conf";
const MOD: &str = ".minetest/mods/imagemap";
const RECEIPT: &str = ".imagemap.sha256";
/// As a version that wrote no receipt had it.
const EARLIER_CONF: &str = "name = imagemap\ntitle = imagemap\ndescription = Paint a map and walk on it: /imagemap load map.png turns a picture, or real elevation and land cover, into terrain.\nmin_minetest_version = 5.6\n";

fn home_with(conf: &[u8]) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join(".minetest/worlds/ours")).unwrap();
    fs::write(home.path().join(CONF), conf).unwrap();
    home
}

fn settings(home: &TempDir) -> Vec<u8> {
    fs::read(home.path().join(CONF)).unwrap()
}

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

fn nothing_is_trusted_without_agreement_or_while_the_game_is_open() {
    let home = home_with(b"fov = 9\n");
    assert_says(&cli(home.path(), &["install"]).unwrap(), &["secure.trusted_mods = imagemap", "--yes"]);
    cli(home.path(), &["install", "--mods", "my mods"]).unwrap();
    assert!(
        [MOD, "my mods/imagemap"].iter().all(|folder| home.path().join(folder).join("init.lua").exists())
    );

    symlink("/bin/sleep", home.path().join("luanti")).unwrap();
    let mut game =
        Command::new(home.path().join("luanti")).arg("60").env("HOME", home.path()).spawn().unwrap();
    let refusal = cli(home.path(), &["install", "--yes"]);
    game.kill().and_then(|()| game.wait()).unwrap();
    assert_says(&refusal.unwrap_err(), &["Luanti is running"]);
    assert_eq!(settings(&home), b"fov = 9\n");
}

fn an_upgrade_and_an_uninstall_keep_what_is_the_users() {
    let home = home_with(b"secure.trusted_mods = other\n");
    let (path, has) = (|name: &str| home.path().join(MOD).join(name), |path: &Path| path.exists());
    imagemap_tools::copy_folder(&project("dist/imagemap"), &path(""));
    for name in ["maps/mine.png", "locale/imagemap.de.tr"] {
        fs::write(path(name), "").unwrap();
    }
    cli(home.path(), &["install", "--yes"]).unwrap();
    assert!(!has(&path("libimagemap.so")));
    let differences = Command::new("diff")
        .args(["-rq", "-x", RECEIPT])
        .arg(project("dist/imagemap"))
        .arg(path(""))
        .output()
        .unwrap();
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

fn a_folder_that_is_something_else_is_left_alone() {
    let home = home_with(b"");
    fs::create_dir_all(home.path().join(MOD)).unwrap();
    fs::write(home.path().join(MOD).join("notes.txt"), "mine").unwrap();
    assert_says(&cli(home.path(), &["install", "--yes"]).unwrap_err(), &["Move it away"]);
    assert_eq!(home.path().join(MOD).read_dir().unwrap().count(), 1);
}

/// Each returns what it prints.
const INSTALLERS: [fn(&Path) -> String; 2] = [
    |home| cli(home, &["install"]).unwrap(),
    |home| {
        let mut command = Command::new(project("tools/install"));
        let output = command.arg(project("dist/imagemap")).arg(home.join(".minetest/mods")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    },
];

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// As an earlier version would have.
fn add_installed(folder: &Path, name: &str) {
    write(&folder.join(name), "-- earlier");
    let line = Command::new("sha256sum").arg(name).current_dir(folder).output().unwrap().stdout;
    fs::write(folder.join(RECEIPT), [fs::read(folder.join(RECEIPT)).unwrap_or_default(), line].concat())
        .unwrap();
}

#[track_caller]
fn assert_is_new(folder: &Path, name: &str) {
    let packaged = fs::read(project("dist/imagemap").join(name)).unwrap();
    assert!(fs::read(folder.join(name)).unwrap() == packaged && !folder.join(name).is_symlink(), "{name}");
}

fn installing_again_replaces_only_what_nobody_has_changed() {
    let added = [
        "notes.txt",
        "mine.lua",
        "docs/lesson.md",
        "textures/mine.png",
        "class/5b/rules.lua",
        "init.lua.bak",
    ];
    let edited = ["maps/map.png", "docs/api.md", "docs/gone.md", "textures/imagemap_here.png"];
    for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let home = home_with(b"");
        let (folder, read) =
            (home.path().join(MOD), |name: &str| fs::read_to_string(home.path().join(MOD).join(name)));
        INSTALLERS[first](home.path());
        for name in
            ["gone/old.lua", "docs/gone.md", "session.lua", "maps/treasure-island.png", "../../outside.lua"]
        {
            add_installed(&folder, name);
        }
        for name in added.iter().chain(&edited).chain(&["init.lua"]) {
            write(&folder.join(name), name);
        }
        let reply = INSTALLERS[second](home.path());
        let assert_kept = || {
            for name in added.iter().chain(&edited) {
                assert_eq!(read(name).ok().as_deref(), Some(*name), "{first}, {second}");
            }
            assert_eq!(read("init.lua.2.bak").unwrap(), "init.lua");
            assert!(read("../../outside.lua").is_ok());
        };
        assert_kept();
        assert_says(&reply, &["maps/map.png stays", "init.lua.2.bak"]);
        ["init.lua", "session.lua", "maps/treasure-island.png"]
            .iter()
            .for_each(|name| assert_is_new(&folder, name));
        assert!(!folder.join("gone").exists() && reply.matches(".bak").count() == 1, "{reply}");
        assert_eq!(
            ["imagemap", "libimagemap.so"].map(|name| folder.join(name).exists()),
            [second == 0, second == 1]
        );

        cli(home.path(), &["uninstall"]).unwrap();
        assert_kept();
        assert!(
            ["init.lua", "mod.conf", "shared", "docs/safety.md"]
                .iter()
                .all(|name| !folder.join(name).exists())
        );
        INSTALLERS[first](home.path());
        assert_kept();
    }
}

fn a_folder_with_no_receipt_is_compared_with_the_earlier_versions() {
    for install in INSTALLERS {
        let home = home_with(b"");
        let folder = home.path().join(MOD);
        for (name, text) in [
            ("mod.conf", EARLIER_CONF),
            ("library/calls.lua", "-- mine"),
            ("maps/map.png", "mine"),
            ("mine.lua", "-- mine"),
            ("imagemap", "\0earlier"),
            ("libimagemap.so", "\0earlier"),
        ] {
            write(&folder.join(name), text);
        }
        let reply = install(home.path());
        ["mod.conf", "library/calls.lua"].iter().for_each(|name| assert_is_new(&folder, name));
        assert_eq!(reply.matches(".bak").count(), 1, "{reply}");
        let read = |name: &str| fs::read(folder.join(name)).unwrap_or_default();
        assert_eq!(
            ["library/calls.lua.bak", "mine.lua", "maps/map.png"].map(read),
            ["-- mine", "-- mine", "mine"].map(Vec::from)
        );
        assert!(["imagemap", "libimagemap.so"].iter().all(|name| read(name) != b"\0earlier"));
    }
}

fn nothing_is_written_or_removed_through_a_link() {
    for install in INSTALLERS {
        let home = home_with(b"");
        let (folder, own) = (home.path().join(MOD), home.path().join("own"));
        install(home.path());
        add_installed(&folder, "session.lua");
        add_installed(&folder, "docs/gone.md");
        fs::create_dir(&own).unwrap();
        fs::hard_link(folder.join("session.lua"), own.join("session.lua")).unwrap();
        for (name, link) in
            [("docs", "docs"), ("jobs", "jobs"), ("init.lua", "init.lua"), ("map.png", "maps/map.png")]
        {
            fs::rename(folder.join(link), own.join(name)).unwrap();
            symlink(own.join(name), folder.join(link)).unwrap();
        }
        let mine = ["docs/api.md", "jobs/runner.lua", "init.lua", "map.png"];
        mine.iter().for_each(|name| write(&own.join(name), "-- earlier"));
        let assert_untouched = || {
            for name in mine.iter().chain(&["session.lua", "docs/gone.md"]) {
                assert_eq!(fs::read(own.join(name)).unwrap(), b"-- earlier", "{name}");
            }
            assert!(
                ["docs", "maps/map.png", "jobs.bak", "init.lua.bak"]
                    .iter()
                    .all(|name| folder.join(name).is_symlink())
            );
        };
        install(home.path());
        assert_untouched();
        ["init.lua", "session.lua", "jobs/runner.lua"].iter().for_each(|name| assert_is_new(&folder, name));
        cli(home.path(), &["uninstall"]).unwrap();
        assert_untouched();
    }
}

fn the_snap_of_luanti_gets_the_mod_in_its_common_folder() {
    let home = TempDir::new().unwrap();
    for folder in ["current", "common/.minetest"] {
        fs::create_dir_all(home.path().join("snap/luanti").join(folder)).unwrap();
    }
    cli(home.path(), &["install"]).unwrap();
    assert!(home.path().join("snap/luanti/common").join(MOD).join("init.lua").exists());
}
