//! Installing the mod from the page, and a computer that has no game.

use super::browser::Browser;
use super::visit::Program;
use imagemap_tests::checks::assert_says;
use imagemap_tests::harness::needed;
use std::fs;
use std::process::Command;

tests![the_mod_is_trusted_only_when_the_user_agrees, with_no_luanti_or_no_game_it_says_what_to_get,];

fn the_mod_is_trusted_only_when_the_user_agrees() {
    let browser = Browser::start();
    let program = Program::start();
    let (conf, installed) =
        (program.path(".minetest/minetest.conf"), program.path(".minetest/mods/imagemap/init.lua"));
    fs::create_dir(program.path(".minetest")).unwrap();
    fs::write(&conf, "fov = 9\n").unwrap();
    program.open_in(&browser);
    let answer = |button: &str, reply: &str| {
        browser.click("#install");
        browser.wait_for("#question", "May it be trusted?");
        browser.show("install-question");
        browser.click(button);
        browser.wait_for("#installed", reply);
        browser.show(&format!("install-{}", &button[1..]));
        if !reply.is_empty() {
            browser.click("#close-installer");
        }
        (installed.exists(), fs::read_to_string(&conf).unwrap())
    };
    assert_eq!(answer("#close-installer", ""), (false, "fov = 9\n".into()));
    assert_eq!(answer("#install-only", "secure.trusted_mods = imagemap"), (true, "fov = 9\n".into()));
    assert_eq!(answer("#trust", "It is trusted"), (true, "fov = 9\nsecure.trusted_mods = imagemap\n".into()));

    fs::create_dir(program.path(".minetest/mods/imagemap/.git")).unwrap();
    browser.click("#install");
    browser.click("#trust");
    browser.wait_for("#install-problem", "Move it away");
    browser.show("install-refused");
    browser.assert_no_script_has_failed();
}

/// Runs a program in a mount namespace of its own, in which the system's games are not there.
fn without_games() -> Command {
    let script = r#"for folder in /usr/share/games /usr/share/minetest /usr/share/luanti /usr/local/share; do
        [ ! -d $folder ] || mount -t tmpfs none $folder || exit; done; exec "$@""#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script, "sh"]);
    command
}

fn with_no_luanti_or_no_game_it_says_what_to_get() {
    let works = without_games().arg("true").status().ok().filter(|status| status.success());
    needed(works, "the right to hide the system's games");
    let browser = Browser::start();
    let program = Program::start_with(without_games(), |command, _, flags| {
        command.arg(imagemap_tools::cli().get_program()).args(["open", "--no-browser"]).args(flags);
    });
    program.open_in(&browser);
    browser.click("[data-sample='map.png']");
    browser.wait_for("#missing", "Luanti was not found");
    assert_says(&browser.text("#missing"), &["luanti.org", "Content tab"]);
    assert_eq!(browser.text("#create"), "");
    browser.write("#size", "40");
    browser.settle();
    browser.show("no-luanti");
    browser.click("#world-zip");
    browser.downloaded("map world.zip");
    browser.click("#back");

    // Nothing is installed, and what an earlier release has installed is not taken for Luanti.
    assert_says(&program.ask("POST", "install/trusted", b"").body, &["Luanti was not found"]);
    assert!(!program.path(".minetest").exists());
    fs::create_dir_all(program.path(".minetest/mods/imagemap")).unwrap();
    browser.click("#install");
    browser.settle();
    assert_says(&browser.text("#installer"), &["Luanti was not found", "luanti.org"]);
    assert_eq!(browser.text("#trust"), "");
    browser.show("install-without-luanti");
    browser.click("#close-installer");

    fs::create_dir_all(program.path(".minetest/games/mineclonia")).unwrap();
    browser.click("#find-games");
    browser.wait_for("#missing", "has no game yet");
    browser.show("no-game");
    fs::write(program.path(".minetest/games/mineclonia/game.conf"), "title = Mineclonia").unwrap();
    browser.click("#find-games");
    browser.click("#create");
    browser.wait_for("#steps", "Mineclonia");
    assert_eq!(program.worlds(), ["map"]);
}
