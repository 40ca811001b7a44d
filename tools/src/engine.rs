//! The engines on this machine.

use crate::program;
use std::path::PathBuf;
use std::process::Command;

#[derive(Clone, Debug)]
pub enum Engine {
    /// The system's own server. On Debian 12 that is Minetest 5.6.1.
    System(PathBuf),
    /// Current Luanti, in the folder that `tools/get-luanti` made.
    Unpacked(PathBuf),
}

impl Engine {
    /// The installed server, or the one that `LUANTI_SERVER` names.
    pub fn system() -> Option<Engine> {
        let chosen = std::env::var_os("LUANTI_SERVER").map(PathBuf::from);
        chosen.or_else(|| program("minetestserver")).or_else(|| program("luantiserver")).map(Engine::System)
    }

    pub fn current() -> Option<Engine> {
        let root = PathBuf::from(std::env::var_os("LUANTI_ROOT")?);
        root.join("usr/bin/loader").is_file().then_some(Engine::Unpacked(root))
    }

    pub(crate) fn command(&self) -> Command {
        // A write past a limit on file size is to fail, as on a full disk, and not to end the server.
        let mut command = Command::new("env");
        command.arg("--ignore-signal=XFSZ");
        match self {
            Engine::System(path) => _ = command.arg(path),
            Engine::Unpacked(root) => {
                command
                    .arg(root.join("usr/bin/loader"))
                    .arg("--library-path")
                    .arg(root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH)));
                command.arg(root.join("usr/libexec/luanti/luantiserver"));
                // It brings its own minetest_game, but no devtest.
                command.env(
                    "MINETEST_GAME_PATH",
                    format!("{}/usr/share/luanti/games:/usr/share/games/minetest/games", root.display()),
                );
            }
        }
        command
    }
}
