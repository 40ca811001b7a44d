//! Tries each service on a spot that it is known to have.

use super::cache::Downloads;
use super::fine::WORLDWIDE_ZOOM;
use super::mercator::Tile;
use super::nlcd::Nlcd;
use super::services::{NLCD, Product};
use super::survey::Survey;
use super::tiles::{Tiles, failure};
use super::{Services, TOWN, attribution, overpass, search};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::earth::Bounds;

/// Longitude and latitude of Gardiner, Montana, of Lausanne, and of Tbilisi, which GLO-30 lacks.
const IN_AMERICA: (f64, f64) = (-110.705, 45.032);
const IN_EUROPE: (f64, f64) = (6.63, 46.53);
const IN_THE_CAUCASUS: (f64, f64) = (44.8, 41.7);
const KNOWN_NAME: &str = "Lausanne";

/// How one service has done.
#[derive(Debug)]
pub struct Finding {
    /// Its name.
    pub service: &'static str,
    /// `None` if it works.
    pub problem: Option<Message>,
}

pub fn check(services: &Services, progress: &Progress) -> Result<Vec<Finding>> {
    let cache = progress.temporaries.folder_in(&std::env::temp_dir())?;
    let downloads = Downloads::new(cache.path(), services, progress)?;
    let judged = |service: &'static str, has_value: Result<bool>| {
        let empty = || {
            message!(
                "@1 answers, but has nothing for a place that it should have. Check its address.",
                service
            )
        };
        Finding { service, problem: has_value.map_or_else(Some, |has_value| (!has_value).then(empty)) }
    };
    let tiled = |product: Product, spot| {
        judged(
            product.title(),
            Tiles::new(&downloads, 1.0).fill(product, &mut [f32::NAN], |_| Some(spot)).map(|count| count > 0),
        )
    };
    let at = |spot| Bounds::around([spot]).expect("there is one");
    let surveyed = |survey: Survey, spot| {
        let tile = Tile::over(at(spot), WORLDWIDE_ZOOM).next().expect("there is one");
        judged(survey.title(), survey.heights(tile, &downloads).map(|heights| heights.is_some()))
    };
    // These two work if they answer in their own format.
    let answering = |service, outcome: Result<()>| {
        judged(service, outcome.map(|()| true).map_err(|cause| failure(service, cause)))
    };
    let nlcd = Nlcd::over(at(IN_AMERICA), 1.0);
    let mut findings = vec![
        tiled(Product::UsgsFine, IN_AMERICA),
        judged(NLCD, nlcd.find_year(None, &downloads).map(|year| year.is_some())),
        tiled(Product::Copernicus, IN_EUROPE),
        tiled(Product::CopernicusCoarse, IN_THE_CAUCASUS),
        tiled(Product::WorldCover, IN_EUROPE),
    ];
    findings.extend(services.image_server().map(|base| surveyed(Survey::Usgs(base), IN_AMERICA)));
    findings.extend(services.mapterhorn_tiles().map(|base| surveyed(Survey::Mapterhorn(base), IN_EUROPE)));
    findings.extend(services.mapterhorn_sources().map(|address| {
        judged(attribution::SOURCES, attribution::sources(address, &downloads).map(|list| !list.is_empty()))
    }));
    findings.extend(services.mapterhorn_outlines().map(|base| {
        let names = attribution::names_at(base, at(IN_EUROPE), &downloads);
        judged(attribution::OUTLINES, names.map(|names| !names.is_empty()))
    }));
    let reply = cache.path().join(TOWN);
    for (server, title) in
        services.overpass_servers().into_iter().zip([overpass::OVERPASS, "The spare Overpass"])
    {
        findings
            .push(answering(title, overpass::try_server(server, at(IN_EUROPE), services, &reply, progress)));
    }
    findings.push(answering("Photon", search::ask(KNOWN_NAME, services, progress).map(drop)));
    Ok(findings)
}
