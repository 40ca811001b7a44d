//! What each of a handful of files is for, when nobody has said.

use imagemap_base::files::{Source, confined_entries};
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_fetch::CREDITS;
use imagemap_formats::decode::{Header, may_be_readable};
use imagemap_formats::raster::{self, Bundle, Grid};
use imagemap_formats::{osm, waypoints};
use imagemap_model::earth::Bounds;
use imagemap_model::terrain::Window;
use imagemap_scenery::legend::{Census, LEGENDS};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Cells along the side of the part of a grid that is looked at.
const SAMPLE: i32 = 400;
/// Low ground in whole metres has the small codes of a legend too, but it is seldom stored in bytes.
const SMALL_CODES: i32 = 100;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It has no place on the ground.
    Picture,
    /// Heights, or an archive that has some.
    Elevation,
    /// For `cover=`.
    Cover,
    /// For `osm=`.
    Osm,
    /// For `marks=`.
    Marks,
    /// A header, a world file or the like, which says more about another file.
    Companion,
}

/// One file among several.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cast {
    /// Without its folder.
    pub name: String,
    /// Or why it cannot be read.
    pub role: Result<Role>,
    /// In degrees, if it has a place on the Earth.
    pub area: Option<Bounds>,
}

impl Role {
    /// Whether a file of that name, which starts with those bytes, could have any.
    pub fn is_possible(name: &str, start: &[u8]) -> bool {
        may_be_readable(start, &name.rsplit_once('.').unwrap_or_default().1.to_lowercase())
    }

    pub fn is_marks(path: &Path) -> bool {
        waypoints::are_in(&Source::at(path.into()))
    }

    /// Whether a file is named as OpenStreetMap's data, or starts as such.
    pub fn is_osm(path: &Path) -> bool {
        let source = Source::at(path.into());
        let is_picture = || Header::read(&source).is_ok();
        osm::is_named_as_one(&source.name) && !is_picture() || osm::advice_if_alone(&source).is_some()
    }
}

fn is_cover(grid: &Grid) -> Result<bool> {
    let middle = Window::of_cell((grid.size.0 / 2, grid.size.1 / 2)).grown(SAMPLE / 2);
    let (values, mut codes) =
        (grid.read(middle.overlap(grid.whole()).unwrap_or(grid.whole()))?, Census::new());
    for value in values.into_iter().filter(|value| !value.is_nan()) {
        if value.fract() != 0.0 {
            return Ok(false);
        }
        *codes.entry(value as i32).or_default() += 1;
    }
    let has_large_codes = codes.len() > 1 && codes.keys().all(|&code| code > SMALL_CODES);
    let fits = codes.is_empty() || LEGENDS.iter().any(|legend| legend.fit(&codes) > 0.99);
    Ok(fits && (grid.is_bytes || has_large_codes))
}

/// With its area.
fn role(
    source: &Source,
    folders: &[PathBuf],
    scratch: &Path,
    progress: &Progress,
) -> Result<(Role, Option<Bounds>)> {
    if waypoints::are_in(source) {
        return waypoints::read(source).map(|_| (Role::Marks, None));
    } else if Role::is_osm(&source.path) {
        osm::check(source)?;
        return Ok((Role::Osm, Some(osm::extent(source, progress)?)));
    } else if !raster::is_raster(source, folders)? {
        return Header::read(source).map(|_| (Role::Picture, None));
    }
    let (mut bundle, mut role) = (Bundle::new(folders, scratch, progress)?, Role::Cover);
    let grids = bundle.open(source)?;
    for grid in &grids {
        if !is_cover(grid)? {
            role = Role::Elevation;
            break;
        }
    }
    Ok((role, imagemap_place::area_of(grids)))
}

/// By name.
pub fn in_folder(folder: &Path, progress: &Progress) -> Result<Vec<Cast>> {
    let (folders, scratch) = ([folder.into()], progress.temporaries.folder_in(&std::env::temp_dir())?);
    let mut sources = confined_entries(folder, &folders);
    sources.sort_by(|one, other| one.name.cmp(&other.name));
    let sidecars_of =
        |source| raster::files_of(source, &folders).into_iter().filter(move |file| file.name != source.name);
    let sidecars: HashSet<_> = sources.iter().flat_map(sidecars_of).map(|file| file.name).collect();
    let cast = |source: &Source| {
        progress.check()?;
        let has_company = sidecars.contains(&source.name)
            || [CREDITS, "fetched.json"].contains(&source.name.as_str())
            || ["hdr", "prj"].contains(&source.extension().as_str());
        let found = if has_company {
            Ok((Role::Companion, None))
        } else {
            role(source, &folders, scratch.path(), progress)
        };
        let area = found.as_ref().ok().and_then(|found| found.1);
        Ok(Cast { name: source.name.clone(), role: found.map(|found| found.0), area })
    };
    sources.iter().map(cast).collect()
}
