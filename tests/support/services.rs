//! A stand-in for the public services, on 127.0.0.1. GDAL makes its files.

use crate::{gdal, overpass, surveys};
use imagemap_tools::{SERVICES, World};
use serde_json::Value;
use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Status(u16),
    /// With these seconds in Retry-After.
    Busy(u32),
    /// An error with a status of success.
    Page(&'static str),
    IgnoresRange,
    Cut,
    Silence,
    Garbage,
    /// A coverage with only no-data.
    Blank,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Its first line and its headers.
    pub text: String,
    pub time: Instant,
    pub bytes_sent: usize,
}

#[derive(Default)]
struct State {
    requests: Vec<Request>,
    /// A fault applies to the requests that contain its text, if their number among those is in its range.
    faults: Vec<(&'static str, std::ops::Range<usize>, Fault)>,
}

pub struct Services {
    files: TempDir,
    pub address: String,
    state: Arc<Mutex<State>>,
}

pub const FINE_GARDINER: &str = "3dep/13/TIFF/current/n46w111/USGS_13_n46w111.tif";
/// What the coverage service cuts its answers from.
pub const NLCD: &str = "nlcd.tif";
/// What the ImageServer cuts its answers from.
pub const LIDAR: &str = "lidar.tif";
/// All that both Overpass servers have. They answer with what a query selects from it.
pub const OVERPASS: &str = "overpass.json";
/// What the search answers, whatever it is asked.
pub const SEARCH: &str = "search.json";

pub fn copernicus(corner: &str) -> String {
    format!("copernicus/Copernicus_DSM_COG_10_{corner}_00_DEM/Copernicus_DSM_COG_10_{corner}_00_DEM.tif")
}

pub fn glo_90(corner: &str) -> String {
    copernicus(corner).replace("COG_10", "COG_30")
}

pub fn worldcover(corner: &str) -> String {
    format!("worldcover/v200/2021/map/ESA_WorldCover_10m_2021_v200_{corner}_Map.tif")
}

fn coverage(files: &Path, query: &str, is_blank: bool) -> Option<Vec<u8>> {
    let wanted = [
        "service=WCS",
        "version=1.0.0",
        "request=GetCoverage",
        "CRS=EPSG:5070",
        "format=image/geotiff",
        "-01-01T00:00:00.000Z",
    ];
    let name = "coverage=mrlc_Land-Cover-Native_conus_year_data:Land-Cover-Native_conus_year_data";
    (files.join(NLCD).exists() && wanted.iter().chain([&name]).all(|part| query.contains(part)))
        .then_some(())?;
    let value = |key: &str| {
        query.split('&').find_map(|pair| pair.strip_prefix(key)).map(|value| value.replace(',', " "))
    };
    let folder = TempDir::new().unwrap();
    let (warped, unnamed) = (folder.path().join("a.tif"), folder.path().join("b.tif"));
    let options = format!(
        "-t_srs EPSG:5070 -te {} -tr {} {} -dstnodata 250",
        value("BBOX=")?,
        value("resx=")?,
        value("resy=")?
    );
    gdal::run("gdalwarp", &options, &files.join(NLCD), &warped);
    let values = if is_blank { "-scale 0 255 250 250" } else { "" };
    gdal::run("gdal_translate", &format!("-a_srs LOCAL_CS[\"unnamed\"] {values}"), &warped, &unnamed);
    fs::read(unnamed).ok()
}

fn town(files: &Path, query: &str) -> Option<Vec<u8>> {
    let all: Value = serde_json::from_slice(&fs::read(files.join(OVERPASS)).ok()?).unwrap();
    let reply = overpass::answer(query, all["elements"].as_array().unwrap());
    Some(reply.unwrap_or_else(|| panic!("the query is not understood: {query}")).to_string().into())
}

fn decoded(query: &str) -> HashMap<String, String> {
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Photon refuses a language that it does not have.
fn lacks_language(query: &str) -> bool {
    decoded(query).get("lang").is_some_and(|code| !["default", "de", "en", "fr"].contains(&code.as_str()))
}

/// `repeats` is how often the same has been asked before.
fn answer(files: &Path, text: &str, fault: Option<Fault>, repeats: usize) -> (String, Vec<u8>) {
    // A proxy is sent the whole address.
    let target = text.split(' ').nth(1).unwrap_or_default();
    let path = target.strip_prefix("http://").map_or(target, |rest| &rest[rest.find('/').unwrap()..]);
    let body = match (fault, path.split_once('?')) {
        (Some(Fault::Status(status)), _) => {
            return (format!("{status} Trouble"), b"<html>Sorry</html>".into());
        }
        (Some(Fault::Busy(seconds)), _) => {
            return (format!("429 Busy\r\nRetry-After: {seconds}"), Vec::new());
        }
        (Some(Fault::Page(page)), _) => return ("200 OK".into(), page.into()),
        (_, Some(("/nlcd", query))) => coverage(files, query, fault == Some(Fault::Blank)),
        (_, Some(("/3dep_image/exportImage", query))) => {
            surveys::exported_image(&files.join(LIDAR), &decoded(query))
        }
        (_, Some(("/overpass" | "/overpass_spare", _))) if repeats >= overpass::MOST_REPEATS => {
            Some(overpass::DUPLICATE.into())
        }
        (_, Some(("/overpass" | "/overpass_spare", query))) => town(files, &decoded(query)["data"]),
        (_, Some(("/search", query))) if lacks_language(query) => {
            return ("400 Bad Request".into(), Vec::new());
        }
        (_, Some(("/search", _))) => fs::read(files.join(SEARCH)).ok(),
        _ => fs::read(files.join(path.trim_start_matches('/'))).ok(),
    };
    let Some(body) = body else {
        return ("404 Not Found".into(), b"<Error><Code>NoSuchKey</Code></Error>".into());
    };
    let range = text.to_lowercase().split_once("range: bytes=").and_then(|parts| {
        let (first, last) = parts.1.lines().next()?.split_once('-')?;
        Some((first.parse::<usize>().ok()?, last.parse::<usize>().ok()?.min(body.len() - 1)))
    });
    match range.filter(|_| fault != Some(Fault::IgnoresRange)) {
        Some((first, last)) => (
            format!("206 Partial Content\r\nContent-Range: bytes {first}-{last}/{}", body.len()),
            body[first..=last].into(),
        ),
        None => ("200 OK".into(), body),
    }
}

fn serve(mut stream: TcpStream, files: &Path, state: &Mutex<State>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let text = lines.collect::<Vec<_>>().join("\n");
    let (number, fault, repeats) = {
        let mut state = state.lock().unwrap();
        let earlier =
            |part: &str| state.requests.iter().filter(|request| request.text.contains(part)).count();
        let fault = state
            .faults
            .iter()
            .find(|fault| text.contains(fault.0) && fault.1.contains(&earlier(fault.0)))
            .map(|fault| fault.2);
        let repeats = earlier(text.lines().next().unwrap_or_default());
        state.requests.push(Request { text: text.clone(), time: Instant::now(), bytes_sent: 0 });
        (state.requests.len() - 1, fault, repeats)
    };
    let (status, mut body) = answer(files, &text, fault, repeats);
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    match fault {
        Some(Fault::Silence) => return std::thread::sleep(Duration::from_secs(20)),
        Some(Fault::Cut) => body.truncate(body.len() / 2),
        Some(Fault::Garbage) => body.fill(0x55),
        _ => {}
    }
    state
        .lock()
        .unwrap()
        .requests
        .get_mut(number)
        .into_iter()
        .for_each(|request| request.bytes_sent = body.len());
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

impl Services {
    /// Starts the mock services, with no files yet.
    pub fn start() -> Services {
        let (listener, files) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
        let services = Services {
            address: format!("http://{}", listener.local_addr().unwrap()),
            files,
            state: Arc::default(),
        };
        let (files, state) = (services.path(""), services.state.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (files, state) = (files.clone(), state.clone());
                std::thread::spawn(move || serve(stream, &files, &state));
            }
        });
        services
    }

    /// The path of a served file. Its folder is created.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.files.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Serves a file as a COG, with these options of `gdal_translate`.
    pub fn add(&self, name: &str, source: &Path, options: &str) {
        gdal::run(
            "gdal_translate",
            &format!("-of COG -co COMPRESS=DEFLATE {options}"),
            source,
            &self.path(name),
        );
    }

    /// Serves a square tile whose values follow longitude and latitude. NaN is no-data.
    pub fn draw(
        &self,
        name: &str,
        [west, south, side]: [f64; 3],
        (across, down): (usize, usize),
        value: impl Fn(f64, f64) -> f64,
    ) {
        let (width, height) = (side / across as f64, side / down as f64);
        let middles = (0..across * down).map(|cell| {
            (
                west + ((cell % across) as f64 + 0.5) * width,
                south + side - ((cell / across) as f64 + 0.5) * height,
            )
        });
        let values = middles.map(|(lon, lat)| {
            Some(value(lon, lat)).filter(|value| !value.is_nan()).unwrap_or(-999999.0) as f32
        });
        fs::write(self.path("drawn.bil"), values.flat_map(f32::to_le_bytes).collect::<Vec<_>>()).unwrap();
        fs::write(
            self.path("drawn.hdr"),
            format!("ncols {across}\nnrows {down}\nnbits 32\npixeltype float\nbyteorder I\n"),
        )
        .unwrap();
        let kind = if name.contains("WorldCover") || name == NLCD {
            "-ot Byte -a_nodata 0"
        } else {
            "-a_nodata -999999"
        };
        self.add(
            name,
            &self.path("drawn.bil"),
            &format!(
                "{kind} -co BLOCKSIZE=128 -a_srs EPSG:4326 -a_ullr {west} {} {} {south}",
                south + side,
                west + side
            ),
        );
    }

    /// Has the search find these villages, each with its state, latitude and longitude.
    pub fn set_places(&self, places: &[(&str, &str, f64, f64)]) {
        let feature = |&(name, state, lat, lon): &(&str, &str, f64, f64)| {
            serde_json::json!({
                "type": "Feature", "geometry": {"type": "Point", "coordinates": [lon, lat]},
                "properties": {"name": name, "state": state, "osm_key": "place", "osm_value": "village"},
            })
        };
        let features: Vec<_> = places.iter().map(feature).collect();
        fs::write(self.path(SEARCH), serde_json::json!({"features": features}).to_string()).unwrap();
    }

    /// Also forgets the requests so far.
    pub fn set_faults(&self, faults: &[(&'static str, std::ops::Range<usize>, Fault)]) {
        *self.state.lock().unwrap() = State { requests: Vec::new(), faults: faults.into() };
    }

    pub fn requests(&self, part: &str) -> Vec<Request> {
        self.state
            .lock()
            .unwrap()
            .requests
            .iter()
            .filter(|request| request.text.contains(part))
            .cloned()
            .collect()
    }

    pub fn bytes_sent(&self, part: &str) -> usize {
        self.requests(part).iter().map(|request| request.bytes_sent).sum()
    }

    pub fn serve_to(&self, world: &mut World) {
        for name in SERVICES {
            world.set(&format!("imagemap_{name}_url"), format!("{}/{name}", self.address));
        }
    }

    pub fn flags(&self) -> [String; SERVICES.len()] {
        SERVICES.map(|name| format!("--{}-url={}/{name}", name.replace('_', "-"), self.address))
    }

    /// Runs `imagemap fetch` in a folder.
    pub fn fetch(&self, folder: &Path, words: &str) -> Result<String, String> {
        let flags = self.flags();
        let words: Vec<_> =
            ["fetch"].into_iter().chain(words.split(' ')).chain(flags.iter().map(String::as_str)).collect();
        crate::inputs::cli(folder, &words)
    }
}

/// GDAL's reading of a file at a longitude and latitude.
pub fn value_at(file: &Path, lon: f64, lat: f64) -> f64 {
    let mut command = gdal::command("gdallocationinfo");
    let output = command
        .args(["-valonly", "-wgs84"])
        .arg(file)
        .args([lon, lat].map(|degrees| degrees.to_string()))
        .output()
        .unwrap();
    String::from_utf8(output.stdout)
        .unwrap()
        .trim()
        .parse()
        .unwrap_or_else(|_| panic!("{} has no {lon}, {lat}", file.display()))
}
