//! What can be typed.

use crate::Result;
use clap::{Args, Parser, Subcommand};
use imagemap_core::Request;
use std::path::{Path, PathBuf};

const OPTIONS: &str = "\
The options are those of /imagemap load:
  a picture   rules=paint|photo|heightmap|FILE.lua  size=N  height=N  peaks=bright|dark  smooth=N  shore=N
  a place     scale=M  vscale=M  trim=M  bbox=W,S,E,N  around=LAT,LON km=N  streams=KM2  units=feet
              crs=EPSG:N  interpolation=cubic|bilinear|nearest|idw  nodata=N  sea=false
  both        cover=FILE  legend=FILE  decorate=true|false  seed=N  name=NAME  at=X,Z  sealevel=Y  maxdepth=N";

/// Turns a painting or a real place into terrain for Luanti (Minetest).
#[derive(Parser)]
#[command(name = "imagemap", version, after_help = OPTIONS, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what a file would become: its size in nodes, its heights, and how it is read
    #[command(after_help = OPTIONS)]
    Info {
        #[command(flatten)]
        map: Map,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw what a file would become, from above
    #[command(after_help = OPTIONS)]
    Preview {
        #[command(flatten)]
        map: Map,
        /// The PNG to write
        #[arg(short, long, value_name = "OUT.png")]
        output: PathBuf,
        /// Pixels along its longer side [default: one for each column, up to 2048]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..=8192))]
        pixels: Option<u16>,
    },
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
            .ok_or(format!("{option:?} is not an option. Write key=value, as in size=200."))?;
        Ok((key.trim().to_owned(), value.to_owned()))
    };
    options.iter().map(pair).collect()
}

impl Map {
    pub fn request(&self) -> Result<Request> {
        Ok(Request::from_pairs(&self.file, &pairs(&self.options)?, None)?)
    }

    /// Whether the file or an option leads to this canonical path.
    pub fn names(&self, path: &Path) -> bool {
        let values = self.options.iter().filter_map(|option| Some(option.split_once('=')?.1));
        values
            .chain([self.file.as_str()])
            .any(|value| Path::new(value).canonicalize().is_ok_and(|own| own == path))
    }
}
