//! The real game client, on a display of its own.

use crate::{Server, program};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// Dropping it ends the client and its display.
pub struct Client {
    processes: [Child; 2],
    _home: TempDir,
}

const SETTINGS: &str = "update_information_url =\nserverlist_url =\nenable_sound = false\nenable_shaders = false
screen_w = 320\nscreen_h = 240\nviewing_range = 20\nfps_max = 10\nfps_max_unfocused = 10\nenable_clouds = false
bind_address = 127.0.0.1\nipv6_server = false\n";

impl Client {
    /// Given a client-side mod, the client also gets a much longer viewing range. `None` if it is not installed.
    pub fn join(server: &mut Server, name: &str, client_mod: Option<&str>) -> Option<Client> {
        let port = server.port.to_string();
        let client = Client::start(&["--address", "127.0.0.1", "--name", name, "--port", &port], client_mod)?;
        server.run(&format!("player = within(120, function() return core.get_player_by_name('{name}') end)"));
        Some(client)
    }

    /// Starts a world as Play Game in the menu does.
    pub fn play(world: &Path) -> Option<Client> {
        Client::start(&["--world", world.to_str().unwrap()], None)
    }

    fn start(arguments: &[&str], client_mod: Option<&str>) -> Option<Client> {
        let (game, xvfb) = (program("minetest")?, program("Xvfb")?);
        let home = TempDir::new().unwrap();
        let mut display = Command::new(xvfb)
            .args(["-displayfd", "1", "-nolisten", "tcp"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut number = String::new();
        BufReader::new(display.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let more = client_mod.map_or("", |_| "enable_client_modding = true\nviewing_range = 150\n");
        fs::write(home.path().join("minetest.conf"), [SETTINGS, more].concat()).unwrap();
        if let Some(code) = client_mod {
            let mods = home.path().join(".minetest/clientmods");
            fs::create_dir_all(mods.join("own")).unwrap();
            fs::write(mods.join("mods.conf"), "load_mod_own = true").unwrap();
            fs::write(mods.join("own/mod.conf"), "name = own").unwrap();
            fs::write(mods.join("own/init.lua"), code).unwrap();
        }
        let mut command = Command::new(game);
        command.args(["--go", "--logfile", ""]).args(arguments);
        command.arg("--config").arg(home.path().join("minetest.conf"));
        command.env("HOME", home.path()).env("DISPLAY", format!(":{}", number.trim()));
        let game = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        Some(Client { processes: [game, display], _home: home })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        for process in &mut self.processes {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
