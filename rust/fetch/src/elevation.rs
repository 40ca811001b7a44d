//! Gathers a place's elevation, each cell from the best source that has it.

use super::cache::Downloads;
use super::fine::{Fine, WORLDWIDE_ZOOM};
use super::lattice::{Lattice, known_in};
use super::request::{FetchRequest, Source};
use super::services::{Product, UNITED_STATES};
use super::survey::Survey;
use super::tiles::{OVERHANG, Tiles};
use super::{Gathered, attribution};
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::Bounds;
use imagemap_model::terrain::Window;
use std::path::Path;

const ARC_SECOND: f64 = 1.0 / 3600.0;
/// In metres. A real sea has some shore below this.
const LOW_SHORE: f32 = 60.0;
/// From this zoom on, Mapterhorn is finer than the tiles of 3DEP.
const BETTER_THAN_USGS_ZOOM: u8 = 14;
const WORLDWIDE: [Product; 2] = [Product::Copernicus, Product::CopernicusCoarse];

/// The area's cells, by where they came from.
#[derive(Default)]
struct Tally {
    surveyed: usize,
    usgs: usize,
    copernicus: usize,
    glo_90: usize,
    /// Cells that have no tile, as in the open ocean.
    untiled: usize,
    /// The cells beside untiled ones: how many there are, and how many of them are low.
    shore: [usize; 2],
    /// These two flags also cover the margin.
    has_untiled: bool,
    used: Vec<Product>,
}

struct Downloader<'a, 'b> {
    /// It goes before the products.
    fine: Option<&'b mut Fine<'a>>,
    tiles: Tiles<'a>,
    products: Vec<Product>,
    lattice: Lattice,
    /// The cells that were asked for. The rest are their margin.
    area: Window,
    /// An area that the USGS has all of needs no other service for its margin.
    has_worldwide_margin: bool,
    tally: Tally,
}

impl Downloader<'_, '_> {
    fn block(&mut self, window: Window, untiled: f32) -> Result<Vec<f32>> {
        let (mut values, lattice, tally) = (vec![f32::NAN; window.area()], self.lattice, &mut self.tally);
        let is_in_area = |index: usize| {
            self.area.has(window.left + index as i32 % window.width, window.top + index as i32 / window.width)
        };
        if let Some(fine) = &mut self.fine {
            fine.fill(&lattice, window, &mut values)?;
            tally.surveyed += known_in(self.area, window, &values);
            if !values.iter().any(|metres| metres.is_nan()) {
                return Ok(values);
            }
        }
        for &product in &self.products {
            let around = lattice.bounds(window).grown(OVERHANG);
            if product == Product::CopernicusCoarse
                && !self.tiles.stands_in(product, Product::Copernicus, around)?
            {
                continue;
            }
            let has_margin = self.has_worldwide_margin || !WORLDWIDE.contains(&product);
            let place = |index| (has_margin || is_in_area(index)).then(|| lattice.middle(window, index));
            let before = known_in(self.area, window, &values);
            if self.tiles.fill(product, &mut values, place)? > 0 && !tally.used.contains(&product) {
                tally.used.push(product);
            }
            *match product {
                Product::Copernicus => &mut tally.copernicus,
                Product::CopernicusCoarse => &mut tally.glo_90,
                _ => &mut tally.usgs,
            } += known_in(self.area, window, &values) - before;
        }
        let is_untiled = |&index: &usize| {
            let around =
                || Bounds::around([lattice.middle(window, index)]).expect("there is one").grown(OVERHANG);
            values[index].is_nan() && self.tiles.is_missing(&WORLDWIDE, around())
        };
        let gaps: Vec<_> = (0..values.len()).filter(is_untiled).collect();
        let sides = |&index: &usize| {
            [1, window.width as usize]
                .into_iter()
                .flat_map(move |step| [index.wrapping_sub(step), index + step])
        };
        for metres in
            gaps.iter().flat_map(sides).filter_map(|side| values.get(side)).filter(|metres| !metres.is_nan())
        {
            tally.shore = [tally.shore[0] + 1, tally.shore[1] + usize::from(*metres < LOW_SHORE)];
        }
        tally.untiled += gaps.iter().filter(|&&index| is_in_area(index)).count();
        tally.has_untiled |= !gaps.is_empty();
        gaps.into_iter().for_each(|index| values[index] = untiled);
        Ok(values)
    }

    fn write(&mut self, path: &Path, downloads: &Downloads, untiled: f32) -> Result<()> {
        self.tally = Tally::default();
        { self.lattice }.write_heights(path, downloads, |window| self.block(window, untiled))
    }
}

fn nothing_there(order: &FetchRequest, downloads: &Downloads) -> Message {
    let middle = order.area.middle();
    let has_swapped = || {
        let swapped = Bounds::around([(middle.lat, middle.lon)]).expect("there is one");
        matches!(Tiles::new(downloads, order.scale).lattice(&WORLDWIDE, swapped), Ok(Some(_)))
    };
    match () {
        _ if order.source == Source::Usgs => message!("The USGS has no elevation there. Try source=world."),
        _ if middle.lon.abs() <= 90.0 && has_swapped() => message!(
            "There is no elevation for that area: it is open sea, or not published. Latitude comes first. Did you mean @1?",
            format!("{:.4},{:.4}", middle.lon, middle.lat)
        ),
        _ => message!(
            "There is no elevation for that area: it is open sea, or not published. West and south need a minus."
        ),
    }
}

fn asks_usgs(order: &FetchRequest) -> bool {
    order.source == Source::Usgs
        || order.source == Source::Best && UNITED_STATES.iter().any(|&part| order.touches(part))
}

/// The note and the credits for a survey, and for the percentage of the area that is from the other sources.
fn about_survey(fine: &Fine, others: usize, order: &FetchRequest, downloads: &Downloads) -> Result<Gathered> {
    let mut gathered = match fine.survey {
        Survey::Usgs(_) => Gathered { credits: vec![Product::UsgsFine.credit().into()], notes: Vec::new() },
        Survey::Mapterhorn(_) => attribution::gather(order.area, downloads)?,
    };
    let cell = (fine.cell * 10.0).round() / 10.0;
    let origin = message!("The elevation is from @1, in cells of @2 m.", fine.survey.title(), cell);
    let rest = (others > 0).then(|| message!("It lacks @1% of the area, so that is coarser.", others));
    gathered.notes.splice(..0, [origin].into_iter().chain(rest));
    Ok(gathered)
}

fn gather_from<'a>(
    mut fine: Option<&mut Fine<'a>>,
    order: &FetchRequest,
    downloads: &'a Downloads<'a>,
    path: &Path,
) -> Result<Option<Gathered>> {
    let (mut tiles, asks_usgs) = (Tiles::new(downloads, order.scale), asks_usgs(order));
    let mut products =
        vec![Product::UsgsCoarse, Product::UsgsFine, Product::Copernicus, Product::CopernicusCoarse];
    if tiles.needs_finer_than(ARC_SECOND) {
        products.swap(0, 1);
    }
    products
        .retain(|product| if WORLDWIDE.contains(product) { order.source != Source::Usgs } else { asks_usgs });
    let lattice = match &fine {
        Some(fine) => Some(fine.lattice(order.area)),
        None => tiles.lattice(&products, order.area)?,
    };
    let Some(lattice) = lattice else { return Ok(None) };
    let (lattice, area) = lattice.widened(order.surroundings());

    let has_worldwide_margin = !asks_usgs;
    let mut downloader = Downloader {
        fine: fine.as_deref_mut(),
        tiles,
        products,
        lattice,
        area,
        has_worldwide_margin,
        tally: Tally::default(),
    };
    downloader.write(path, downloads, 0.0)?;
    if !has_worldwide_margin
        && downloader.tally.copernicus + downloader.tally.glo_90 + downloader.tally.untiled > 0
    {
        downloader.has_worldwide_margin = true;
        downloader.write(path, downloads, 0.0)?;
    }
    // A mirror may lack tiles of land too.
    let is_sea = downloader.tally.shore[1] * 10 >= downloader.tally.shore[0].max(1);
    if !is_sea && downloader.tally.has_untiled {
        downloader.write(path, downloads, f32::NAN)?;
    }
    let Tally { surveyed, usgs, copernicus, glo_90, untiled, used, .. } = downloader.tally;
    let mut gathered = Gathered::default();
    let percent = |cells: usize| cells * 100 / area.area();
    let unknown =
        percent(area.area() - surveyed - usgs - copernicus - glo_90 - if is_sea { untiled } else { 0 });
    gathered.notes.extend(
        (unknown > 0).then(|| message!("The services have no elevation for @1% of the area.", unknown)),
    );
    let sea = percent(untiled) * usize::from(is_sea);
    gathered
        .notes
        .extend((sea > 0).then(|| message!("@1% of the area has no tile, and was taken for open sea.", sea)));
    if let Some(fine) = fine {
        if surveyed == 0 {
            return Ok(None);
        }
        let Gathered { credits, notes } =
            about_survey(fine, percent(usgs + copernicus + glo_90), order, downloads)?;
        gathered.credits = credits;
        gathered.notes.extend(notes);
    } else {
        gathered.notes.push(match (usgs, copernicus + glo_90) {
            (0, 0) => return Ok(None),
            (_, 0) => message!("The elevation is from @1.", Product::UsgsFine.title()),
            (0, _) => message!("The elevation is from @1.", Product::Copernicus.title()),
            _ => message!(
                "The elevation is from USGS 3DEP, and for @1% of the area from the Copernicus DEM.",
                percent(copernicus + glo_90).max(1)
            ),
        });
    }
    gathered.notes.extend((glo_90 > 0).then(|| {
        message!(
            "Copernicus GLO-30 lacks @1% of the area, so that is from GLO-90, which has cells of 90 m.",
            percent(glo_90).max(1)
        )
    }));
    let is_used = |products: &&[Product]| products.iter().any(|product| used.contains(product));
    let sources = [&[Product::UsgsFine, Product::UsgsCoarse][..], &WORLDWIDE[..1], &WORLDWIDE[1..]];
    for credit in sources.into_iter().filter(is_used).map(|source| source[0].credit().into()) {
        if !gathered.credits.contains(&credit) {
            gathered.credits.push(credit);
        }
    }
    Ok(Some(gathered))
}

/// A survey that fails is passed over, with a note.
fn gather_best(order: &FetchRequest, downloads: &Downloads, path: &Path) -> Result<Option<Gathered>> {
    let (services, asks_usgs, mut failures) = (downloads.services, asks_usgs(order), Vec::new());
    let surveys = [
        services.image_server().filter(|_| asks_usgs).map(Survey::Usgs),
        services.mapterhorn_tiles().filter(|_| order.source != Source::Usgs).map(Survey::Mapterhorn),
    ];
    let least_zoom = if asks_usgs { BETTER_THAN_USGS_ZOOM } else { WORLDWIDE_ZOOM };
    let mut gathered = None;
    for survey in surveys.into_iter().flatten() {
        let outcome = match Fine::find(survey, least_zoom, order, downloads) {
            Ok(Some(mut fine)) => match gather_from(Some(&mut fine), order, downloads, path) {
                Err(failure) if !fine.has_failed => return Err(failure),
                outcome => outcome,
            },
            other => other.map(|_| None),
        };
        downloads.http.progress.check()?;
        gathered = outcome.map_err(|failure| failures.push(failure)).ok().flatten();
        if gathered.is_some() {
            break;
        }
    }
    if gathered.is_none() {
        gathered = gather_from(None, order, downloads, path)?;
    }
    match gathered {
        Some(Gathered { credits, notes }) => {
            Ok(Some(Gathered { credits, notes: [failures, notes].concat() }))
        }
        None => failures.pop().map_or(Ok(None), Err),
    }
}

pub fn gather(order: &FetchRequest, downloads: &Downloads, path: &Path) -> Result<Gathered> {
    let advised = |failure: Message| {
        message!(
            "@1 Check the connection and try again later. What has been downloaded is kept for that.",
            failure
        )
    };
    gather_best(order, downloads, path).map_err(advised)?.ok_or_else(|| nothing_there(order, downloads))
}
