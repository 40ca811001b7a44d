//! The public services: where their files are, and the credit that each asks for.

use super::mercator::{TILE_PIXELS, Tile};
use imagemap_base::message::{Result, message};
use reqwest::Url;
use serde::Deserialize;
use std::time::Duration;

/// The base addresses. One that is not given, or empty, is the public one. But whoever sets an address wants no other
/// to be tried in its place, so the public ones that would go before it or with it are then left out.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Services {
    /// USGS 3DEP elevation.
    pub three_dep: Option<String>,
    /// 3DEP's ImageServer, which has its finest data.
    pub three_dep_image: Option<String>,
    /// Mapterhorn's tiles of elevation.
    pub mapterhorn: Option<String>,
    /// Its list of sources, with their credits.
    pub mapterhorn_credits: Option<String>,
    /// Its tiles that say which source is where.
    pub mapterhorn_coverage: Option<String>,
    /// The Annual NLCD's Web Coverage Service.
    pub nlcd: Option<String>,
    /// Copernicus GLO-30 elevation. The address of GLO-90 follows from it.
    pub copernicus: Option<String>,
    /// ESA WorldCover.
    pub worldcover: Option<String>,
    /// Overpass's interpreter, for `osm=true`.
    pub overpass: Option<String>,
    /// A second Overpass, for when the first fails.
    pub overpass_spare: Option<String>,
    /// Photon's API, for a place's name.
    pub search: Option<String>,
    /// A code such as `de` or `pt_BR`, for the names that are found. By default it is the system's.
    pub language: Option<String>,
    /// Seconds without a byte, after which a request is tried again.
    pub timeout: Option<f64>,
}

/// A set of tiles in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    /// 3DEP at 1/3 arc-second.
    UsgsFine,
    /// 3DEP at 1 arc-second.
    UsgsCoarse,
    /// GLO-30.
    Copernicus,
    /// GLO-90, which also has the tiles that are withheld from GLO-30.
    CopernicusCoarse,
    WorldCover,
}

pub const NLCD: &str = "USGS Annual NLCD";

/// What 3DEP's ImageServer is asked to send where it has nothing.
const NO_DATA: &str = "-999999";

/// West, south, east and north.
pub const LOWER_48: [f64; 4] = [-125.1, 24.3, -66.8, 49.5];
/// With Alaska, the Aleutians, Hawaii, the Caribbean, the Marianas and Samoa.
pub const UNITED_STATES: [[f64; 4]; 7] = [
    LOWER_48,
    [-180.0, 51.0, -129.0, 72.0],
    [172.0, 51.0, 180.0, 54.0],
    [-161.0, 18.0, -154.0, 23.0],
    [-68.0, 17.0, -64.0, 19.0],
    [144.0, 13.0, 147.0, 21.0],
    [-171.0, -15.0, -169.0, -14.0],
];

pub fn nlcd_credit(year: i32) -> String {
    format!(
        "Land cover: U.S. Geological Survey, Annual National Land Cover Database ({year}). Public domain."
    )
}

fn set(given: &Option<String>) -> Option<&str> {
    given.as_deref().map(str::trim).filter(|given| !given.is_empty())
}

fn chosen<'a>(given: &'a Option<String>, public: &'a str) -> &'a str {
    set(given).unwrap_or(public)
}

/// As `chosen`, but there is no public address once one of the `related` ones is set.
fn chosen_unless<'a>(
    given: &'a Option<String>,
    public: &'a str,
    related: &[&Option<String>],
) -> Option<&'a str> {
    set(given).or(related.iter().all(|other| set(other).is_none()).then_some(public))
}

/// `base` may also be a template, with `{z}`, `{x}` and `{y}`.
pub fn address_of_tile(base: &str, Tile { zoom, x, y }: Tile, extension: &str) -> String {
    if base.contains("{z}") {
        base.replace("{z}", &zoom.to_string()).replace("{x}", &x.to_string()).replace("{y}", &y.to_string())
    } else {
        format!("{}/{zoom}/{x}/{y}.{extension}", base.trim_end_matches('/'))
    }
}

/// Asks an ImageServer for a tile's heights. Its pixels are square, or the server would change the bounds.
pub fn address_of_image(base: &str, tile: Tile) -> String {
    let [west, south, east, north] = tile.metres();
    format!(
        "{}/exportImage?bbox={west:.4},{south:.4},{east:.4},{north:.4}&bboxSR=3857&imageSR=3857\
        &size={TILE_PIXELS},{TILE_PIXELS}&format=tiff&pixelType=F32&noData={NO_DATA}\
        &interpolation=RSP_BilinearInterpolation&f=image",
        base.trim_end_matches(['/', '?']).trim_end_matches("/exportImage")
    )
}

fn base<'a>(given: &'a Option<String>, public: &'a str) -> &'a str {
    chosen(given, public).trim_end_matches(['/', '?'])
}

pub fn with_query(base: &str, query: &[(&str, &str)]) -> Result<String> {
    Ok(Url::parse_with_params(base, query).map_err(|_| message!("its address, @1, is not one", base))?.into())
}

impl Product {
    pub fn title(self) -> &'static str {
        match self {
            Product::UsgsFine | Product::UsgsCoarse => "USGS 3DEP",
            Product::Copernicus => "Copernicus DEM",
            Product::CopernicusCoarse => "Copernicus GLO-90",
            Product::WorldCover => "ESA WorldCover",
        }
    }

    /// The length of a tile's side, in degrees.
    pub fn degrees(self) -> i32 {
        if self == Product::WorldCover { 3 } else { 1 }
    }

    pub fn credit(self) -> &'static str {
        match self {
            Product::UsgsFine | Product::UsgsCoarse => {
                "Elevation: U.S. Geological Survey, 3D Elevation Program. Public domain."
            }
            Product::Copernicus => {
                "Elevation: produced using Copernicus WorldDEM-30 © DLR e.V. 2010-2014 and © Airbus Defence and Space GmbH \
                2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved. The organisations in \
                charge of the Copernicus programme by law or by delegation do not incur any liability for any use of the \
                Copernicus WorldDEM-30."
            }
            Product::CopernicusCoarse => {
                "Elevation: produced using Copernicus WorldDEM-90 © DLR e.V. 2010-2014 and © Airbus Defence and Space GmbH \
                2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved. The organisations in \
                charge of the Copernicus programme by law or by delegation do not incur any liability for any use of the \
                Copernicus WorldDEM-90."
            }
            Product::WorldCover => {
                "Land cover: © ESA WorldCover project 2021 / Contains modified Copernicus Sentinel data (2021) processed by \
                ESA WorldCover consortium. CC BY 4.0."
            }
        }
    }
}

impl Services {
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs_f64(
            self.timeout.filter(|seconds| (0.1..=3600.0).contains(seconds)).unwrap_or(15.0),
        )
    }

    /// In the order in which they are tried.
    pub(super) fn overpass_servers(&self) -> Vec<&str> {
        let spare = "https://overpass.private.coffee/api/interpreter";
        let spare = chosen_unless(&self.overpass_spare, spare, &[&self.overpass]);
        [chosen(&self.overpass, "https://overpass-api.de/api/interpreter")].into_iter().chain(spare).collect()
    }

    pub(super) fn search_address(&self, name: &str, most: usize, language: Option<&str>) -> Result<String> {
        let most = most.to_string();
        let query = [("q", name), ("limit", &most)].into_iter().chain(language.map(|code| ("lang", code)));
        with_query(chosen(&self.search, "https://photon.komoot.io/api/"), &Vec::from_iter(query))
    }

    pub(super) fn image_server(&self) -> Option<&str> {
        let public = "https://elevation.nationalmap.gov/arcgis/rest/services/3DEPElevation/ImageServer";
        chosen_unless(&self.three_dep_image, public, &[&self.three_dep])
    }

    pub(super) fn mapterhorn_tiles(&self) -> Option<&str> {
        chosen_unless(&self.mapterhorn, "https://tiles.mapterhorn.com", &[&self.copernicus, &self.three_dep])
    }

    fn beside_mapterhorn<'a>(&self, given: &'a Option<String>, public: &'a str) -> Option<&'a str> {
        self.mapterhorn_tiles().and(chosen_unless(given, public, &[&self.mapterhorn]))
    }

    pub(super) fn mapterhorn_sources(&self) -> Option<&str> {
        self.beside_mapterhorn(&self.mapterhorn_credits, "https://download.mapterhorn.com/attribution.json")
    }

    pub(super) fn mapterhorn_outlines(&self) -> Option<&str> {
        self.beside_mapterhorn(
            &self.mapterhorn_coverage,
            "https://single-archive-tiles.mapterhorn.com/coverage",
        )
    }

    /// The address of the tile with this south-west corner.
    pub(super) fn tile_address(&self, product: Product, (west, south): (i32, i32)) -> String {
        let west = (west + 180).rem_euclid(360) - 180;
        let latitude = |degrees: i32| format!("{}{:02}", if degrees < 0 { 'S' } else { 'N' }, degrees.abs());
        let longitude = format!("{}{:03}", if west < 0 { 'W' } else { 'E' }, west.abs());
        match product {
            Product::UsgsFine | Product::UsgsCoarse => {
                let base = base(&self.three_dep, "https://prd-tnm.s3.amazonaws.com/StagedProducts/Elevation");
                let (series, name) = (
                    if product == Product::UsgsFine { 13 } else { 1 },
                    (latitude(south + 1) + &longitude).to_lowercase(),
                );
                format!("{base}/{series}/TIFF/current/{name}/USGS_{series}_{name}.tif")
            }
            Product::Copernicus | Product::CopernicusCoarse => {
                let base = base(&self.copernicus, "https://copernicus-dem-30m.s3.amazonaws.com");
                // Each has a bucket of its own. A mirror with another name can hold both, since their files' names differ.
                let (base, series) = match product {
                    Product::Copernicus => (base.into(), 10),
                    _ => (base.replace("copernicus-dem-30m", "copernicus-dem-90m"), 30),
                };
                let name = format!("Copernicus_DSM_COG_{series}_{}_00_{longitude}_00_DEM", latitude(south));
                format!("{base}/{name}/{name}.tif")
            }
            Product::WorldCover => {
                let base = base(&self.worldcover, "https://esa-worldcover.s3.eu-central-1.amazonaws.com");
                format!(
                    "{base}/v200/2021/map/ESA_WorldCover_10m_2021_v200_{}{longitude}_Map.tif",
                    latitude(south)
                )
            }
        }
    }

    /// For bounds and a cell in metres of EPSG:5070.
    pub(super) fn nlcd_address(&self, [west, south, east, north]: [f64; 4], cell: f64, year: i32) -> String {
        let base = base(
            &self.nlcd,
            "https://dmsdata.cr.usgs.gov/geoserver/mrlc_Land-Cover-Native_conus_year_data/wcs",
        );
        format!(
            "{base}{}service=WCS&version=1.0.0&request=GetCoverage\
            &coverage=mrlc_Land-Cover-Native_conus_year_data:Land-Cover-Native_conus_year_data\
            &CRS=EPSG:5070&BBOX={west},{south},{east},{north}&resx={cell}&resy={cell}\
            &time={year}-01-01T00:00:00.000Z&format=image/geotiff",
            if base.contains('?') { '&' } else { '?' }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_are_named_by_their_corners() {
        let services = Services {
            three_dep: Some("a/".into()),
            copernicus: Some("b".into()),
            worldcover: Some("c".into()),
            ..Services::default()
        };
        for (product, corner, address) in [
            (Product::UsgsFine, (-106, 39), "a/13/TIFF/current/n40w106/USGS_13_n40w106.tif"),
            (Product::UsgsCoarse, (-171, -15), "a/1/TIFF/current/s14w171/USGS_1_s14w171.tif"),
            (
                Product::Copernicus,
                (180, -1),
                "b/Copernicus_DSM_COG_10_S01_00_W180_00_DEM/Copernicus_DSM_COG_10_S01_00_W180_00_DEM.tif",
            ),
            (Product::WorldCover, (6, 45), "c/v200/2021/map/ESA_WorldCover_10m_2021_v200_N45E006_Map.tif"),
        ] {
            assert_eq!(services.tile_address(product, corner), address);
        }
    }

    #[test]
    fn an_address_that_is_set_leaves_no_public_one_beside_it() {
        let all = |services: Services| {
            let fine = [
                services.image_server(),
                services.mapterhorn_tiles(),
                services.mapterhorn_sources(),
                services.mapterhorn_outlines(),
            ];
            Vec::from_iter(fine.into_iter().flatten().chain(services.overpass_servers()).map(String::from))
        };
        let public = all(Services { overpass: Some(" ".into()), ..Services::default() });
        assert!(public.len() == 6 && public[5].contains("overpass.private.coffee"), "{public:?}");
        let mirror = || Some("mirror".to_owned());
        let mirrors =
            Services { three_dep: mirror(), copernicus: mirror(), overpass: mirror(), ..Services::default() };
        assert_eq!(all(mirrors.clone()), ["mirror"]);
        let more =
            Services { mapterhorn: Some("tiles".into()), overpass_spare: Some("spare".into()), ..mirrors };
        assert_eq!(all(more), ["tiles", "mirror", "spare"]);
    }

    #[test]
    fn glo_90_follows_the_address_of_glo_30() {
        let name = "Copernicus_DSM_COG_30_N41_00_E044_00_DEM";
        for (given, base) in [
            (None, "https://copernicus-dem-90m.s3.amazonaws.com"),
            (
                Some("https://copernicus-dem-30m.s3.amazonaws.com/"),
                "https://copernicus-dem-90m.s3.amazonaws.com",
            ),
            (Some("mirror/copernicus-dem-30m"), "mirror/copernicus-dem-90m"),
            (Some("mirror/dem"), "mirror/dem"),
        ] {
            let services = Services { copernicus: given.map(Into::into), ..Services::default() };
            assert_eq!(
                services.tile_address(Product::CopernicusCoarse, (44, 41)),
                format!("{base}/{name}/{name}.tif")
            );
        }
    }
}
