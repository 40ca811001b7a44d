//! The Annual NLCD's coverage service: its grid, and which year it has.

use super::cache::{Downloads, Remote};
use super::geotiff::RemoteTiff;
use super::http::{Tried, Trouble};
use super::lattice::{self, Lattice, Point};
use super::services::NLCD;
use super::tiles::failure;
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::{Result, message};
use imagemap_model::earth::Bounds;
use imagemap_model::earth::{Crs, LatLon, Projection};
use imagemap_model::terrain::Window;
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const ALBERS: u16 = 5070;
pub const CELL: f64 = 30.0;
/// One corner of NLCD's grid of cells.
const CORNER: Point = (-2_415_585.0, 3_314_805.0);
const CODES: RangeInclusive<f32> = 11.0..=95.0;

pub const FIRST_YEAR: i32 = 1985;
/// The search for the latest year ends here, since a year that is published stays so.
const LONG_PUBLISHED: i32 = 2021;
const SECONDS_IN_A_YEAR: u64 = 31_556_952;
/// The service at times answers 404 to a request that is right. The pause is short, since each year that it really
/// lacks may cost all of the tries.
const TRIES_AFTER_404: u32 = 4;
const PAUSE_AFTER_404: Duration = Duration::from_millis(300);

/// NLCD's own grid over an area.
pub struct Nlcd {
    pub lattice: Lattice,
    pub albers: Projection,
}

/// The latest year that can have been published, since none is before it is over.
fn last_year() -> i32 {
    1969 + (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / SECONDS_IN_A_YEAR)
        as i32
}

/// The requested year and the two before it, and then the years back from `latest`.
fn years_to_try(asked: Option<i32>, latest: i32) -> Vec<i32> {
    let before = asked.into_iter().flat_map(|year| [year - 1, year - 2]);
    let before = before.filter(|year| (FIRST_YEAR..=latest).contains(year));
    let mut years: Vec<_> = asked.into_iter().chain(before).collect();
    let recent = (LONG_PUBLISHED..=latest.max(LONG_PUBLISHED)).rev().filter(|year| !years.contains(year));
    years.extend(recent.collect::<Vec<_>>());
    years
}

impl Nlcd {
    pub fn over(area: Bounds, scale: f64) -> Nlcd {
        let albers = Crs::epsg(ALBERS.into()).projection((0.0, 2e6)).expect("the system is a known one");
        let point = |step: i32| LatLon {
            lat: area.south + (area.north - area.south) * f64::from(step / 9) / 8.0,
            lon: area.west + (area.east - area.west) * f64::from(step % 9) / 8.0,
        };
        let bounds =
            Bounds::around((0..81).filter_map(|step| albers.project(point(step)))).expect("it is in America");
        let cell = CELL * (scale / CELL / 2.0).floor().max(1.0);
        let model = GeoTransform::from_origin_and_pixel_size(CORNER.0, CORNER.1, cell, -cell);
        Nlcd { lattice: Lattice::over(bounds, model, ALBERS), albers }
    }

    /// The best year with any cover in the area. The service refuses one that it lacks, or sends an empty file.
    pub fn find_year(&self, asked: Option<i32>, downloads: &Downloads) -> Result<Option<i32>> {
        let (mut refusal, mut has_answered) = (None, false);
        for year in years_to_try(asked, last_year()) {
            for window in self.lattice.blocks() {
                let remote = match self.download(window, year, downloads) {
                    Err(Trouble::Refused(cause)) => {
                        refusal.get_or_insert(cause);
                        break;
                    }
                    other => other.map_err(|trouble| failure(NLCD, trouble.cause()))?,
                };
                if self.decode(remote, window, downloads)?.iter().any(|code| CODES.contains(code)) {
                    return Ok(Some(year));
                }
                has_answered = true;
            }
        }
        refusal.filter(|_| !has_answered).map_or(Ok(None), |cause| Err(failure(NLCD, cause)))
    }

    pub fn read(&self, window: Window, year: i32, downloads: &Downloads) -> Result<Vec<f32>> {
        let remote =
            self.download(window, year, downloads).map_err(|trouble| failure(NLCD, trouble.cause()))?;
        self.decode(remote, window, downloads)
    }

    fn download(&self, window: Window, year: i32, downloads: &Downloads) -> Tried<Remote> {
        let (Bounds { west, south, east, north }, cell) =
            (self.lattice.bounds(window), self.lattice.placement.pixel_width);
        let address = downloads.services.nlcd_address([west, south, east, north], cell, year);
        let cause = message!("it answers @1", "404 Not Found");
        for _ in 1..TRIES_AFTER_404 {
            match downloads.open_whole(&address)? {
                Some(remote) => return Ok(remote),
                None => downloads.http.pause(PAUSE_AFTER_404, NLCD, &cause).map_err(Trouble::Lasting)?,
            }
        }
        downloads.open_whole(&address)?.ok_or(Trouble::Refused(cause))
    }

    fn decode(&self, remote: Remote, window: Window, downloads: &Downloads) -> Result<Vec<f32>> {
        let tiff = RemoteTiff::open(remote, downloads).map_err(|cause| failure(NLCD, cause))?;
        // The service often leaves the coordinate system unnamed.
        let (level, other) =
            (tiff.level(0.0), tiff.crs.as_ref().filter(|&crs| *crs != Crs::epsg(ALBERS.into())));
        let other = other.and_then(|crs| crs.projection(level.placement.pixel_to_geo(0.0, 0.0)).ok());
        let place = |index| {
            let middle = self.lattice.middle(window, index);
            other.as_ref().map_or(Some(middle), |other| other.project(self.albers.to_degrees(middle)?))
        };
        let mut codes = vec![f32::NAN; window.area()];
        lattice::fill(&mut codes, place, (&tiff, level), false, downloads)
            .map_err(|cause| failure(NLCD, cause))?;
        Ok(codes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn years_follow_the_clock_and_fall_back() {
        assert_eq!(years_to_try(None, 2023), [2023, 2022, 2021]);
        assert_eq!(years_to_try(None, 2040), Vec::from_iter((2021..=2040).rev()));
        assert_eq!(years_to_try(Some(2050), 2023), [2050, 2023, 2022, 2021]);
        assert_eq!(years_to_try(Some(2024), 2023), [2024, 2023, 2022, 2021]);
        assert_eq!(years_to_try(Some(1986), 2022), [1986, 1985, 2022, 2021]);
        assert_eq!(years_to_try(Some(2025), 1969), [2025, 2021]);
    }
}
