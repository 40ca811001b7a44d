//! What can be typed.

use crate::Result;
use crate::language::say;
use clap::{Args, Parser, Subcommand};
use imagemap_fetch::Services;
use imagemap_model::request::{Request, Suits, options};
use std::ffi::OsString;
use std::path::PathBuf;

fn options_help() -> String {
    let kinds = [("a picture", Suits::Pictures), ("a place", Suits::Places), ("both", Suits::Both)];
    let lines = kinds.into_iter().flat_map(|(kind, suits)| {
        let headings = std::iter::once(kind).chain(std::iter::repeat(""));
        headings.zip(options::help(suits)).map(|(heading, line)| format!("\n  {heading:12}{line}"))
    });
    "The options are those of /imagemap load:".to_owned() + &String::from_iter(lines)
}

/// Turns a painting or a real place into terrain for Luanti (Minetest).
///
/// With no arguments it opens its page in your browser. `imagemap FILE` makes a world in your own game.
#[derive(Parser)]
#[command(name = "imagemap", version, after_help = options_help())]
#[command(override_usage = "imagemap\n       imagemap FILE [KEY=VALUE]...\n       imagemap <COMMAND>")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the page, on which you pick a picture or a place and press one button
    Open(Page),
    /// Install or upgrade the mod in your Luanti, for /imagemap load in the game
    Install {
        /// Only write FOLDER/imagemap, and change no setting
        #[arg(long, value_name = "FOLDER")]
        mods: Option<PathBuf>,
        /// Add the mod to secure.trusted_mods without asking
        #[arg(short, long)]
        yes: bool,
    },
    /// Take the mod out of your Luanti, and leave the worlds alone
    Uninstall {
        /// Only remove FOLDER/imagemap, and change no setting
        #[arg(long, value_name = "FOLDER")]
        mods: Option<PathBuf>,
    },
    /// Work for the mod, which starts this by itself
    #[command(hide = true)]
    Serve {
        world: PathBuf,
        samples: PathBuf,
        /// Seconds that one call may take
        #[arg(long, default_value_t = 60)]
        deadline: u16,
    },
    /// Say what a file would become: its size in nodes, its heights, and how it is read
    #[command(after_help = options_help())]
    Info {
        #[command(flatten)]
        map: Map,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw what a file would become, from above or in 3D
    #[command(after_help = options_help())]
    Preview {
        #[command(flatten)]
        map: Map,
        /// The PNG to write
        #[arg(short, long, value_name = "OUT.png")]
        output: PathBuf,
        /// Pixels along its longer side [default: one for each column, up to 2048]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..=8192))]
        pixels: Option<u16>,
        /// Draw it in 3D, facing so many degrees clockwise from north
        #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u16).range(0..=360))]
        view: Option<u16>,
    },
    /// Write a mod that plays the map on any system, with no native code
    #[command(after_help = options_help())]
    Pack {
        #[command(flatten)]
        map: Map,
        /// The mod's folder, or NAME.zip
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// Put a copy of the drawing in it, for /imagemap map. It has nothing else of the picture's file
        #[arg(long)]
        with_drawing: bool,
    },
    /// Write a world with the map in it, ready for the game's worlds folder
    #[command(after_help = options_help())]
    World {
        #[command(flatten)]
        map: Map,
        /// The world's folder, which must be new
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// The name of the game's folder, such as mineclonia [default: one that is installed, or Minetest Game]
        #[arg(long)]
        game: Option<String>,
        /// Make it for a lesson: locked, always day, with no damage or monsters, and with flight and goto for all
        #[arg(long)]
        lesson: bool,
        /// Put a copy of the drawing in it, for /imagemap map. It has nothing else of the picture's file
        #[arg(long)]
        with_drawing: bool,
    },
    #[command(external_subcommand)]
    Dropped(Vec<String>),
    /// Download a place's elevation and land cover, as in: imagemap fetch 41.17,-71.58 km=5 -o island
    Fetch {
        /// The middle or a place's name, and km=N; or bbox=W,S,E,N. Also osm=true for real streets and buildings,
        /// scale=M, source=usgs|world and year=N
        #[arg(value_name = "LAT,LON or NAME or KEY=VALUE", required_unless_present = "check")]
        words: Vec<String>,
        /// The folder to write, which then loads like a file [default: the place's name]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
        /// Only try each service, and report
        #[arg(long, conflicts_with_all = ["words", "output"])]
        check: bool,
        #[command(flatten)]
        addresses: Addresses,
    },
}

#[derive(Args, Default)]
pub struct Page {
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
    /// Another address for the background map's tiles, with {z}, {x} and {y} in it
    #[arg(long, value_name = "TEMPLATE")]
    pub tiles_url: Option<String>,
    /// The credit that those tiles ask for [default: © OpenStreetMap contributors]
    #[arg(long, value_name = "TEXT")]
    pub tiles_credit: Option<String>,
    /// Another address for the folder that has leaflet.js and leaflet.css, of version 1.9.4
    #[arg(long, value_name = "URL")]
    pub leaflet_url: Option<String>,
    #[command(flatten)]
    pub addresses: Addresses,
}

#[derive(Args, Clone, Default)]
pub struct Addresses {
    /// Another base address for USGS 3DEP
    #[arg(long = "3dep-url", value_name = "URL")]
    three_dep_url: Option<String>,
    /// Another address for 3DEP's ImageServer, which has ground of 1 m [default: none once --3dep-url is set]
    #[arg(long = "3dep-image-url", value_name = "URL")]
    three_dep_image_url: Option<String>,
    /// Another base address for Mapterhorn's tiles of fine ground [default: none once --3dep-url or --copernicus-url is set]
    #[arg(long, value_name = "URL")]
    mapterhorn_url: Option<String>,
    /// Another address for Mapterhorn's attribution.json [default: none once --mapterhorn-url is set]
    #[arg(long, value_name = "URL")]
    mapterhorn_credits_url: Option<String>,
    /// Another base address for the tiles that say which of Mapterhorn's sources is where [default: likewise]
    #[arg(long, value_name = "URL")]
    mapterhorn_coverage_url: Option<String>,
    /// Another address for NLCD
    #[arg(long, value_name = "URL")]
    nlcd_url: Option<String>,
    /// Another base address for the Copernicus DEM
    #[arg(long, value_name = "URL")]
    copernicus_url: Option<String>,
    /// Another base address for ESA WorldCover
    #[arg(long, value_name = "URL")]
    worldcover_url: Option<String>,
    /// Another address for Overpass, which has the streets and buildings
    #[arg(long, value_name = "URL")]
    overpass_url: Option<String>,
    /// Another address for the Overpass that is asked when the first fails [default: none once --overpass-url is set]
    #[arg(long, value_name = "URL")]
    overpass_spare_url: Option<String>,
    /// Another address for Photon, which finds a place by its name
    #[arg(long, value_name = "URL")]
    search_url: Option<String>,
    /// Seconds without a byte, after which a request is tried again [default: 15]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

impl Addresses {
    pub fn services(&self) -> Services {
        let addresses = self.clone();
        Services {
            three_dep: addresses.three_dep_url,
            three_dep_image: addresses.three_dep_image_url,
            mapterhorn: addresses.mapterhorn_url,
            mapterhorn_credits: addresses.mapterhorn_credits_url,
            mapterhorn_coverage: addresses.mapterhorn_coverage_url,
            nlcd: addresses.nlcd_url,
            copernicus: addresses.copernicus_url,
            worldcover: addresses.worldcover_url,
            overpass: addresses.overpass_url,
            overpass_spare: addresses.overpass_spare_url,
            search: addresses.search_url,
            language: None,
            timeout: addresses.timeout,
        }
    }
}

impl Arguments {
    /// Help counts as an error here.
    pub fn read() -> std::result::Result<Arguments, clap::Error> {
        // A southern latitude would be taken for a flag.
        let shielded = |word: OsString| match word.to_str().and_then(|word| word.strip_prefix('-')) {
            Some(rest)
                if rest.starts_with(|first: char| first.is_ascii_digit())
                    && !rest.contains(char::is_lowercase) =>
            {
                format!("−{rest}").into()
            }
            _ => word,
        };
        Arguments::try_parse_from(std::env::args_os().map(shielded))
    }
}

#[derive(Args)]
pub struct Map {
    /// A picture, or a file, zip or folder of elevation data
    pub file: String,
    /// As in size=200
    #[arg(value_name = "KEY=VALUE")]
    pub options: Vec<String>,
}

/// The shell has already dealt with quotes and spaces.
pub fn pairs(options: &[String]) -> Result<Vec<(String, String)>> {
    let pair = |option: &String| {
        let (key, value) = option
            .split_once('=')
            .ok_or(say!("\"@1\" is not an option. Write key=value, as in size=200.", option))?;
        if ["check", "force"].iter().any(|flag| key.trim().eq_ignore_ascii_case(flag)) {
            return Err(format!("{key} is for a running world. To look first, use: imagemap info").into());
        }
        Ok((key.trim().to_owned(), value.to_owned()))
    };
    options.iter().map(pair).collect()
}

impl Map {
    pub fn request(&self) -> Result<Request> {
        Ok(Request::from_pairs(&self.file, &pairs(&self.options)?, None)?)
    }
}
