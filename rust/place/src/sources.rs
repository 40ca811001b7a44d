//! Opens the elevation and the land cover, and finds out where each lies.

use super::census::Tally;
use super::claims::file_name;
use super::rivals::{self, Choice, some_of};
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::raster::{Bundle, Grid, Layer};
use imagemap_model::earth::{Crs, Projection};
use imagemap_model::request::Request;

/// Files of a folder whose codes are counted.
const MOST_TALLIES: usize = 40;

/// A layer, and how to find a place in it. With no projection it is in metres of its own.
pub struct Located {
    pub layer: Layer,
    pub projection: Option<Projection>,
}

pub struct CoverFiles {
    pub name: String,
    pub layers: Vec<Located>,
    pub tally: Tally,
    pub palette: Option<Vec<[u8; 3]>>,
}

pub struct Sources {
    pub elevation: Vec<Located>,
    pub cover: Option<CoverFiles>,
    /// What had to be assumed.
    pub notes: Vec<Message>,
}

impl Located {
    /// The coordinates of a point given as shares of the width and the height.
    pub fn coordinates(layer: &Layer, (across, down): (f64, f64)) -> (f64, f64) {
        let extent = layer.extent;
        let column = f64::from(extent.left) + across * f64::from(extent.width);
        layer.placement.pixel_to_geo(column, f64::from(extent.top) + down * f64::from(extent.height))
    }

    pub fn outline(&self) -> impl Iterator<Item = (f64, f64)> {
        let along = (0..=32).map(|step| f64::from(step) / 32.0);
        along
            .flat_map(|fraction| [(fraction, 0.0), (fraction, 1.0), (0.0, fraction), (1.0, fraction)])
            .map(|at| Located::coordinates(&self.layer, at))
    }
}

fn fits_degrees(grid: &Grid) -> bool {
    let [west, south, east, north] = grid.bounds();
    // A model of a few whole metres has such numbers too, but no survey has cells of 30 km, unless of the globe.
    let is_fine = grid.placement.pixel_height.hypot(grid.placement.skew_y) < 0.25 || east - west >= 350.0;
    is_fine && west >= -181.0 && east <= 361.0 && south >= -91.0 && north <= 91.0
}

pub fn locate(grids: Vec<Grid>, name: &str) -> Result<Vec<Located>> {
    let located = |layer: Layer| {
        let centre = Located::coordinates(&layer, (0.5, 0.5));
        let projection = layer.crs.as_ref().map(|crs| crs.projection(centre)).transpose().map_err(|cause| {
            message!(
                "The coordinate system of @1 cannot be used (@2). Name the right one with crs=EPSG:N, or convert the file with: gdalwarp -t_srs EPSG:4326",
                name,
                cause
            )
        })?;
        Ok(Located { layer, projection })
    };
    let layers = Layer::join(grids).into_iter().map(located).collect::<Result<Vec<_>>>()?;
    if layers.iter().any(|layer| layer.projection.is_some() != layers[0].projection.is_some()) {
        return Err(message!(
            "Only some of the files in @1 have a coordinate system. Give the others theirs with crs=EPSG:N.",
            name
        ));
    }
    Ok(layers)
}

/// Says what became of each file, where there was a choice.
fn notes_on_choice(choice: &Choice, cover_option: Option<String>) -> Vec<Message> {
    let mut notes =
        vec![message!("The heights are from @1.", some_of(choice.grids.iter().map(|grid| &grid.name)))];
    if !choice.others.is_empty() {
        notes.push(message!("Left out, as not being the heights: @1.", some_of(&choice.others)));
    }
    if let Some(option) = cover_option.filter(|_| !choice.covers.is_empty()) {
        notes.push(message!(
            "Left out, as land cover: @1. To use it, add cover=@2",
            some_of(&choice.covers),
            option
        ));
    }
    notes
}

impl Sources {
    pub fn open(
        elevation: &Source,
        cover: Option<&Source>,
        request: &Request,
        bundle: &mut Bundle,
    ) -> Result<Sources> {
        let as_option = || {
            if request.file.contains(' ') { format!("\"{}\"", request.file) } else { request.file.clone() }
        };
        let mut heights = bundle.open(elevation)?;
        let had_choice = heights.len() > 1 || elevation.path.is_dir();
        let covers = cover.map(|cover| bundle.open(cover)).transpose()?.unwrap_or_default();
        // A file that was given as the cover is not the heights, whatever it looks like.
        if let [cover] = &covers[..] {
            let is_other =
                |grid: &Grid| (file_name(grid), grid.bounds()) != (file_name(cover), cover.bounds());
            if heights.iter().any(is_other) {
                heights.retain(is_other);
            }
        }
        let choice = rivals::choose_elevation(heights, &elevation.name)?;
        let mut notes = Vec::new();
        if had_choice {
            notes = notes_on_choice(&choice, cover.is_none().then(as_option));
        }
        let (mut heights, has_elevation) = (choice.grids, !choice.is_cover);
        let mut classes = Vec::new();
        let mut tally = Tally::default();
        if let Some(cover) = cover {
            classes = rivals::choose_cover(covers, &mut notes)?;
            for grid in classes.iter().take(MOST_TALLIES) {
                tally.join(Tally::of(grid)?);
            }
            if !tally.may_be_cover() && (!has_elevation || Tally::of(&heights[0])?.is_all_classes()) {
                return Err(message!(
                    "The files are swapped: @1 is land cover, and @2 is elevation. Give the elevation first, and then cover=@3",
                    elevation.name,
                    cover.name,
                    as_option()
                ));
            }
            if tally.is_measure() {
                return Err(message!(
                    "@1 holds measurements, such as heights, and not classes of land cover. Give an NLCD, WorldCover or CORINE file as cover=.",
                    cover.name
                ));
            }
        }
        if !has_elevation && request.units.is_none() {
            return Err(message!(
                "@1 is land cover, not elevation. Load a file of heights, and add cover=@2. If its numbers really are heights, add units=metres.",
                elevation.name,
                as_option()
            ));
        }

        let given = request.crs.map(Crs::epsg);
        if given.is_some()
            && heights
                .iter()
                .any(|grid| grid.crs.as_ref().is_some_and(Crs::is_understood) && grid.crs != given)
        {
            notes.push(message!(
                "@1 names a coordinate system of its own, and crs= has overruled it.",
                elevation.name
            ));
        }
        for grid in &mut heights {
            grid.extra_nodata = request.nodata.map(|value| value as f32);
            grid.crs = given.clone().or(grid.crs.take());
            grid.unit = request.units.or(grid.unit);
        }
        if heights.iter().any(|grid| grid.unit.is_none() && grid.crs.as_ref().is_some_and(Crs::is_in_feet)) {
            notes.push(message!("@1 does not say what its heights are in, so they were read as metres. If they are feet, add units=feet.", elevation.name));
        }
        let projected =
            |grids: &[Grid]| grids.iter().filter_map(|grid| grid.crs.clone()).find(|crs| !crs.is_degrees());
        assume_crs(&mut heights, &elevation.name, projected(&classes), &mut notes);
        let cover = cover.map(|source| {
            assume_crs(&mut classes, &source.name, projected(&heights), &mut notes);
            classes.iter_mut().for_each(|grid| grid.unit = None);
            let palette = classes[0].palette.clone();
            Ok(CoverFiles {
                name: source.name.clone(),
                layers: locate(classes, &source.name)?,
                tally,
                palette,
            })
        });
        let (cover, layers) = (cover.transpose()?, locate(heights, &elevation.name)?);
        if let Some(cover) = cover
            .as_ref()
            .filter(|cover| cover.layers[0].projection.is_some() != layers[0].projection.is_some())
        {
            return Err(message!(
                "Only one of @1 and @2 has a coordinate system, so they cannot be matched. Give the elevation's with crs=EPSG:N, or put a .prj file beside the other.",
                elevation.name,
                cover.name
            ));
        }
        Ok(Sources { elevation: layers, cover, notes })
    }
}

fn assume_crs(grids: &mut [Grid], name: &str, other_files: Option<Crs>, notes: &mut Vec<Message>) {
    let mut unplaced: Vec<_> = grids.iter_mut().filter(|grid| grid.crs.is_none()).collect();
    if unplaced.is_empty() {
        return;
    }
    let (crs, note) = if unplaced.iter().all(|grid| fits_degrees(grid)) {
        (
            Some(Crs::epsg(4326)),
            message!(
                "@1 has no coordinate system, so it was read as degrees. crs=EPSG:N supplies one.",
                name
            ),
        )
    } else if other_files.is_some() {
        (
            other_files,
            message!(
                "@1 has no coordinate system, so it was read as metres, in the other file's system.",
                name
            ),
        )
    } else {
        (
            None,
            message!(
                "@1 has no coordinate system, so it was read as metres, with no latitude or longitude. crs=EPSG:N supplies one.",
                name
            ),
        )
    };
    unplaced.iter_mut().for_each(|grid| grid.crs = crs.clone());
    notes.push(note);
}
