//! A running server, driven through the `driver` mod.

use crate::{Area, Nodes, World};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fs::{self, File};
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(900);

/// Dropping it kills it, as a crash would.
pub struct Server<'a> {
    world: &'a World,
    process: Child,
    pub port: u16,
}

impl<'a> Server<'a> {
    pub(crate) fn start(world: &'a World) -> Result<Server<'a>, String> {
        let home = world.home.path();
        let port = UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.local_addr()).unwrap().port();
        let settings: String =
            world.settings.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        fs::write(home.join("minetest.conf"), settings).unwrap();
        let _ = fs::remove_dir_all(world.path("driver"));
        fs::create_dir(world.path("driver")).unwrap();
        let log = File::create(home.join("log.txt")).unwrap();
        let mut command = world.engine.command();
        command.arg("--world").arg(world.path("")).arg("--config").arg(home.join("minetest.conf"));
        command.args(["--logfile", "", "--port", &port.to_string()]).env("HOME", home);
        let process =
            command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let mut server = Server { world, process, port };
        server
            .request("if not core.player_exists('admin') then core.set_player_password('admin', '') end")?;
        Ok(server)
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.world.home.path().join("log.txt")).unwrap()).into()
    }

    /// The most memory that it has had resident so far.
    pub fn peak_megabytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kilobytes = status
            .split_once("VmHWM:")
            .and_then(|parts| parts.1.split_whitespace().next()?.parse::<f64>().ok());
        kilobytes.unwrap() / 1024.0
    }

    /// The processes that serve its world for the mod. Under Wine they are not its children.
    pub fn helpers(&self) -> Vec<u32> {
        let home = self.world.home.path().file_name().unwrap().to_string_lossy();
        let is_helper = |id: &u32| {
            let line = fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
            line.split('\0').nth(1) == Some("serve") && line.contains(&*home)
        };
        let ids = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        ids.filter(is_helper).collect()
    }

    /// Takes an option of `prlimit`.
    pub fn limit(&self, option: &str) {
        let mut command = Command::new("prlimit");
        assert!(command.args(["--pid", &self.process.id().to_string(), option]).status().unwrap().success());
    }

    fn request(&mut self, script: &str) -> Result<Value, String> {
        self.world.write("driver/next.lua", script);
        fs::rename(self.world.path("driver/next.lua"), self.world.path("driver/request.lua")).unwrap();
        let (answer, started) = (self.world.path("driver/answer.json"), Instant::now());
        while !answer.exists() {
            if self.process.try_wait().unwrap().is_some() || started.elapsed() > PATIENCE {
                return Err(self.log());
            }
            sleep(Duration::from_millis(5));
        }
        let text = fs::read_to_string(&answer).unwrap();
        fs::remove_file(answer).unwrap();
        if let Some(text) = text.strip_prefix('=') {
            return Ok(text.into());
        }
        let mut parsed: Value = serde_json::from_str(&text).unwrap();
        match parsed["error"].as_str() {
            Some(error) => Err(format!("{error}\n{}", self.log())),
            None => Ok(whole_numbers(parsed["value"].take())),
        }
    }

    /// Runs Lua, with the helpers of `tools/driver/init.lua`, and gives what it returns.
    #[track_caller]
    pub fn lua<T: DeserializeOwned>(&mut self, script: &str) -> T {
        match self.request(script) {
            Ok(value) => {
                T::deserialize(&value).unwrap_or_else(|error| panic!("{script}\ngave {value}: {error}"))
            }
            Err(log) => panic!("{script}\nfailed:\n{log}"),
        }
    }

    #[track_caller]
    pub fn run(&mut self, script: &str) {
        self.lua::<Value>(script);
    }

    /// Types a chat line as the admin, and gives the replies once any job has ended.
    #[track_caller]
    pub fn chat(&mut self, line: &str) -> String {
        self.lua(&format!("return chat([==[{line}]==])"))
    }

    /// Runs `/imagemap load`, which must succeed.
    #[track_caller]
    pub fn load(&mut self, arguments: &str) -> String {
        let replies = self.chat(&format!("/imagemap load {arguments}"));
        assert!(
            replies.contains("\nLoaded \"") || replies.contains("\nReplaced \""),
            "{replies}\n{}",
            self.log()
        );
        replies
    }

    pub fn status(&mut self) -> Value {
        self.lua("return imagemap.status()")
    }

    /// The latest map's `minp` and `maxp`.
    pub fn bounds(&mut self) -> Area {
        let [a, b, c, d, e, f] = self.lua("local map = table.remove(imagemap.status().maps) return {map.minp.x, map.minp.y, map.minp.z, map.maxp.x, map.maxp.y, map.maxp.z}");
        Area { min: [a, b, c], max: [d, e, f] }
    }

    pub fn emerge(&mut self, area: Area) -> Duration {
        Duration::from_secs_f64(self.lua::<f64>(&format!("return emerge({area})")) / 1e6)
    }

    /// Generates whatever of the area is missing, and reads it.
    pub fn read(&mut self, area: Area) -> Nodes {
        Nodes::parse(area, &self.lua::<String>(&format!("emerge({area}) return dump({area})")))
    }

    /// Shuts down cleanly, and gives the log.
    pub fn stop(mut self) -> String {
        self.run("core.request_shutdown()");
        self.await_exit()
    }

    pub fn await_exit(mut self) -> String {
        let started = Instant::now();
        while self.process.try_wait().unwrap().is_none() {
            assert!(started.elapsed() < PATIENCE, "The server does not end:\n{}", self.log());
            sleep(Duration::from_millis(5));
        }
        let status = self.process.wait().unwrap();
        assert!(status.success(), "{status}\n{}", self.log());
        self.log()
    }
}

/// The engine writes 3 as 3.0.
fn whole_numbers(value: Value) -> Value {
    match value {
        Value::Number(ref number) => number
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .map_or(value.clone(), |whole| (whole as i64).into()),
        Value::Array(items) => items.into_iter().map(whole_numbers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, field)| (name, whole_numbers(field))).collect()
        }
        other => other,
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
