//! A world folder with the packaged mod in it.

use crate::{Engine, Server, cli, project};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Each has a setting and a flag for its address.
pub const SERVICES: [&str; 11] = [
    "3dep",
    "3dep_image",
    "mapterhorn",
    "mapterhorn_credits",
    "mapterhorn_coverage",
    "nlcd",
    "copernicus",
    "worldcover",
    "overpass",
    "overpass_spare",
    "search",
];

pub struct World {
    pub(crate) engine: Engine,
    /// Stands in for the user's home folder, and holds the world, the settings and the log.
    pub(crate) home: TempDir,
    pub(crate) settings: BTreeMap<String, String>,
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from)
        .unwrap_or_else(|error| panic!("{}: {error}. Use the make targets.", from.display()))
    {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

impl World {
    /// A new minetest_game world, with mod security on.
    pub fn new(engine: &Engine, mapgen: &str) -> World {
        let mut world =
            World { engine: engine.clone(), home: TempDir::new().unwrap(), settings: BTreeMap::new() };
        copy_folder(&project("tools/driver"), &world.path("worldmods/driver"));
        world.install(&project("dist/imagemap"));
        world.use_game("minetest");
        for (name, value) in [
            ("name", "admin"),
            ("bind_address", "127.0.0.1"),
            ("ipv6_server", "false"),
            ("server_announce", "false"),
            // Debian builds Luanti with metrics, and two servers cannot share their port.
            ("prometheus_listener_address", "127.0.0.1:0"),
            ("secure.enable_security", "true"),
            ("secure.trusted_mods", "imagemap"),
            ("dedicated_server_step", "0.02"),
            ("liquid_update", "0.2"),
            // A killed server loses nothing by this. Only a power cut would.
            ("sqlite_synchronous", "0"),
            ("fixed_map_seed", "1"),
            ("mg_name", mapgen),
        ] {
            world.set(name, value);
        }
        // No test may reach a public service.
        for service in SERVICES {
            world.set(&format!("imagemap_{service}_url"), "nowhere");
        }
        world
    }

    pub fn set(&mut self, setting: &str, value: impl ToString) {
        self.settings.insert(setting.into(), value.to_string());
    }

    pub fn use_game(&self, id: &str) {
        let databases = "backend = sqlite3\nauth_backend = sqlite3\nplayer_backend = sqlite3\nmod_storage_backend = sqlite3";
        self.write("world.mt", format!("gameid = {id}\n{databases}\n"));
    }

    pub fn install(&self, mod_folder: &Path) {
        self.uninstall();
        copy_folder(mod_folder, &self.path("worldmods/imagemap"));
        if std::env::var("IMAGEMAP_ROUTE").is_ok_and(|route| route == "program") {
            self.install_with_program();
        }
    }

    /// As `imagemap install` does, with no library.
    pub fn install_with_program(&self) {
        let output = cli().args(["install", "--mods"]).arg(self.path("worldmods")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn uninstall(&self) {
        let _ = fs::remove_dir_all(self.path("worldmods/imagemap"));
    }

    /// A path in the world folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.home.path().join("world").join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Puts a picture where `/imagemap load` looks.
    pub fn add_picture(&self, name: &str, picture: &image::RgbaImage) {
        fs::create_dir_all(self.path("imagemap")).unwrap();
        picture.save(self.path("imagemap").join(name)).unwrap();
    }

    pub fn start(&self) -> Server<'_> {
        self.try_start().unwrap_or_else(|log| panic!("The server did not start:\n{log}"))
    }

    /// Adds a picture, and starts the server.
    pub fn start_with(&self, name: &str, picture: &image::RgbaImage) -> Server<'_> {
        self.add_picture(name, picture);
        self.start()
    }

    /// The error is the server's log.
    pub fn try_start(&self) -> Result<Server<'_>, String> {
        Server::start(self)
    }
}
