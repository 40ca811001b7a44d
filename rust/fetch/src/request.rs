//! What a user asks to fetch. All of it is judged before anything is downloaded.

use super::nlcd::{self, FIRST_YEAR};
use super::{COVER, ELEVATION, Services, TOWN, search};
use imagemap_base::geometry::Pos;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::earth::Bounds;
use imagemap_model::earth::LatLon;
use imagemap_model::margin::margin_of;
use imagemap_model::request::values::{choice, flag, number};
use imagemap_model::request::{Crop, Request};

/// Metres in a column. A finer map may cover as much ground as one at this scale.
const LIMITING_SCALE: f64 = 6.0;
/// In square kilometres. Overpass is a small public service, and a city's centre comes to 10 MB for each.
const LARGEST_TOWN: f64 = 36.0;
/// At the default scale that is 60 km square, and about 200 MB.
const MOST_COLUMNS: f64 = 1e8;
const LONGEST_SIDE: f64 = 1e6;
const WIDEST_DEGREES: f64 = 30.0;
const HIGHEST_LATITUDE: f64 = 89.9;
/// Further south lies only Antarctica, so such a latitude is more often an American longitude in the wrong place.
const ICE: f64 = -60.0;
/// Whoever gives one of these has a map in mind, and gets real streets only by asking.
const DECIDING_STREETS: [&str; 4] = ["km", "scale", "size", "osm"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Best,
    Usgs,
    World,
}

/// A place to download, and how to load it.
#[derive(Clone, Debug)]
pub struct FetchRequest {
    pub(super) area: Bounds,
    /// Metres in a column.
    pub(super) scale: f64,
    pub(super) source: Source,
    pub(super) year: Option<i32>,
    /// The options of `load`, with the crop and the name.
    pub options: Vec<(String, String)>,
    pub request: Request,
    pub(super) wants_town: bool,
    /// What is fetched if Overpass fails, where nobody has asked for the streets.
    pub(super) without_town: Option<Box<FetchRequest>>,
    /// A place name still to search for. Until then, the request lies at 0°, 0°.
    search: Option<Search>,
    /// Notes about the place that was found.
    pub(super) notes: Vec<Message>,
}

/// A search by name, with everything as it was typed.
#[derive(Clone, Debug)]
struct Search {
    name: String,
    pairs: Vec<(String, String)>,
    here: Option<Pos>,
}

/// The side of the square, where none is given.
pub fn usual_km(has_streets: bool) -> &'static str {
    if has_streets { "1" } else { "3" }
}

/// Whether text is a place name. Mistyped coordinates must not be sent to the search service.
fn is_name(typed: &str) -> bool {
    let is_other = |letter: char| letter.is_alphabetic() && !"NSEWnsewº".contains(letter);
    typed.contains(is_other) || typed.contains(char::is_alphabetic) && !typed.contains(char::is_numeric)
}

fn point(typed: &str) -> Result<LatLon> {
    let swap = |point: LatLon| {
        message!("Latitude comes first, and then longitude. Did you mean @1,@2?", point.lat, point.lon)
    };
    let swapped =
        typed.split_once([',', ';', ' ']).and_then(|(one, other)| LatLon::parse(&format!("{other}, {one}")));
    match (LatLon::parse(typed), swapped) {
        (Some(point), Some(swapped))
            if point.lat < ICE && swapped.lat > ICE && !typed.contains(['S', 's']) =>
        {
            Err(message!("@1 For Antarctica, write the latitude with an S.", swap(swapped)))
        }
        (Some(point), _) => Ok(point),
        (None, Some(swapped)) => Err(swap(swapped)),
        (None, None) => {
            Err(message!("Give a latitude and a longitude, or a name, as in: fetch 41.17,-71.58 km=5"))
        }
    }
}

/// Parses a year. Only the service knows which year is the latest.
fn year_of(typed: &str) -> Result<i32> {
    number("year", typed, FIRST_YEAR..=9999)
        .map_err(|_| message!("year must be one from @1 on, such as 2011, not \"@2\".", FIRST_YEAR, typed))
}

fn default_name(middle: LatLon) -> String {
    let lon = imagemap_model::earth::unwrapped(middle.lon, 0.0);
    format!(
        "{:.3}{}_{:.3}{}",
        middle.lat.abs(),
        if middle.lat < 0.0 { 'S' } else { 'N' },
        lon.abs(),
        if lon < 0.0 { 'W' } else { 'E' }
    )
}

impl FetchRequest {
    /// Takes `LAT,LON` or a name, which is empty with `bbox=`, and the options. `here` is where the caller stands.
    pub fn new(place: &str, pairs: &[(String, String)], here: Option<Pos>) -> Result<FetchRequest> {
        let (mut options, mut source, mut year, mut place) = (Vec::new(), Source::Best, None, place.trim());
        let (mut wants_town, mut search) = (false, None);
        for (key, value) in pairs {
            match (key.to_lowercase(), value.trim()) {
                (key, value) if key == "source" => {
                    source = choice(&key, value, &[("usgs", Source::Usgs), ("world", Source::World)])?
                }
                (key, value) if key == "year" => year = Some(year_of(value)?),
                (key, value) if key == "osm" && flag(&key, value).is_ok() => wants_town = flag(&key, value)?,
                (key, value) if key == "around" && place.is_empty() => place = value,
                (key, value) => options.push((key, value.to_owned())),
            }
        }
        if year.is_some() && source == Source::World {
            return Err(message!("year is for the USGS's land cover, so it does not go with source=world."));
        }
        let has = |wanted: &str| pairs.iter().any(|pair| pair.0.eq_ignore_ascii_case(wanted));
        if !has("bbox") || !place.is_empty() {
            let pairs = pairs.iter().filter(|pair| !pair.0.eq_ignore_ascii_case("around")).cloned().collect();
            search = is_name(place).then(|| Search { name: place.into(), pairs, here });
            let LatLon { lat, lon } = point(if search.is_some() { "0,0" } else { place })?;
            let is_town = wants_town || options.iter().any(|pair| pair.0 == "osm");
            options.push(("around".into(), format!("{lat:.7}, {lon:.7}")));
            options.extend((!has("km")).then(|| ("km".into(), usual_km(is_town).into())));
        }
        let cover = (!has("cover")).then(|| ("cover".to_owned(), COVER.to_owned()));
        let town = wants_town.then(|| ("osm".to_owned(), TOWN.to_owned()));
        let all = [&options[..], cover.as_slice(), town.as_slice()].concat();
        let request = Request::from_pairs(ELEVATION, &all, here)?;
        request.check_suits(ELEVATION, true)?;
        let crop = request.crop()?.expect("it has a box or a middle");
        if let Crop::Box([west, south, east, north]) = crop
            && north < ICE
            && west > ICE
            && east < 90.0
        {
            return Err(message!(
                "In bbox= longitude comes first. Did you mean bbox=@1? For Antarctica, give a latitude with an S, and km=.",
                format!("{south},{west},{north},{east}")
            ));
        }
        let area = crop.bounds();
        options.extend((!has("name")).then(|| ("name".into(), default_name(area.middle()))));
        let [width, length] = area.metres();
        let scale = request.scale_for(width.max(length));
        let order = FetchRequest {
            area,
            scale,
            source,
            year,
            options,
            request,
            wants_town,
            without_town: None,
            search,
            notes: Vec::new(),
        };
        order.check_size().map(|()| order)
    }

    /// Whether its place, and so its folder, is known without a search.
    pub fn is_located(&self) -> bool {
        self.search.is_none()
    }

    /// Moves the request to the best match for its name. The map also takes that name, unless it has one. A town,
    /// a street or a school gets its real streets.
    pub fn located(self, services: &Services, progress: &Progress) -> Result<FetchRequest> {
        let Some(Search { name, mut pairs, here }) = self.search else { return Ok(self) };
        let places = search(&name, services, progress)?;
        if !pairs.iter().any(|pair| pair.0.eq_ignore_ascii_case("name")) {
            pairs.push(("name".into(), places[0].name.chars().take(60).collect()));
        }
        // With its hemisphere, a place in Antarctica is not taken for a mistake.
        let (lat, lon) = (places[0].lat, places[0].lon);
        let point = format!(
            "{:.7}{} {:.7}{}",
            lat.abs(),
            if lat < 0.0 { 'S' } else { 'N' },
            lon.abs(),
            if lon < 0.0 { 'W' } else { 'E' }
        );
        let as_typed =
            FetchRequest { notes: search::notes(&places), ..FetchRequest::new(&point, &pairs, here)? };
        let is_decided = pairs.iter().any(|pair| DECIDING_STREETS.contains(&pair.0.to_lowercase().as_str()));
        if is_decided || !places[0].is_built_up {
            return Ok(as_typed);
        }
        pairs.push(("osm".into(), "true".into()));
        let mut notes = as_typed.notes.clone();
        notes.push(message!(
            "It gets its real streets and buildings, @1 km across. For more of them, add osm=true and a larger km=. For the landscape, add osm=false.", usual_km(true)
        ));
        Ok(FetchRequest {
            notes,
            without_town: Some(as_typed.into()),
            ..FetchRequest::new(&point, &pairs, here)?
        })
    }

    fn check_size(&self) -> Result<()> {
        let (area, [width, length]) = (self.area, self.area.metres());
        let [across, along] = [width, length].map(|metres| (metres / 1000.0).round());
        if width.max(length) > LONGEST_SIDE * 1.001
            || area.east - area.west > WIDEST_DEGREES
            || area.north.max(-area.south) > HIGHEST_LATITUDE
        {
            return Err(message!(
                "That area is @1 × @2 km, and the limit is 1000 km a side, within 30° of longitude and away from the poles. Choose a smaller one.",
                across,
                along
            ));
        }
        if self.wants_town && width * length > LARGEST_TOWN * 1.002e6 {
            return Err(message!(
                "That area is @1 × @2 km, and the limit with osm=true is 6 km a side. Choose a smaller one, or download an extract of the region and give it as osm=FILE.",
                format!("{:.1}", width / 1000.0),
                format!("{:.1}", length / 1000.0)
            ));
        }
        let least = (width * length / MOST_COLUMNS).sqrt();
        if least > self.scale.max(LIMITING_SCALE) * 1.001 {
            return Err(message!(
                "That area is @1 × @2 km, and the limit at this scale is @3 km a side. Choose a smaller one, or add scale=@4.",
                across,
                along,
                (self.scale.max(LIMITING_SCALE) * 10.0).floor(),
                least.ceil()
            ));
        }
        Ok(())
    }

    /// Columns from west to east, and from south to north.
    pub fn size(&self) -> (i32, i32) {
        let [width, length] =
            self.area.metres().map(|metres| (metres / self.scale).round().clamp(1.0, 1e9) as i32);
        (width, length)
    }

    /// The area with the margin that its water is solved with.
    pub(super) fn surroundings(&self) -> Bounds {
        let (area, metres) = (self.area, margin_of(self.size(), self.scale, nlcd::CELL));
        let (across, along) = area.middle().metres_in_a_degree();
        // Near a pole, a few kilometres would go right round.
        let (sideways, lengthways) = ((metres / across).min(1.0), metres / along);
        Bounds {
            west: area.west - sideways,
            south: (area.south - lengthways).max(-HIGHEST_LATITUDE),
            east: area.east + sideways,
            north: (area.north + lengthways).min(HIGHEST_LATITUDE),
        }
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    pub(super) fn wants_cover(&self) -> bool {
        self.option("cover").is_none()
    }

    /// The map's name, stripped of anything that could act as a path.
    pub fn folder_name(&self) -> String {
        let safe =
            |letter: char| if letter.is_alphanumeric() || " -.".contains(letter) { letter } else { '_' };
        let name: String = self.option("name").unwrap_or_default().chars().take(60).map(safe).collect();
        Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("place").into()
    }

    /// Whether it overlaps a box of west, south, east and north.
    pub(super) fn touches(&self, [west, south, east, north]: [f64; 4]) -> bool {
        let area = self.area;
        area.south < north
            && area.north > south
            && [-360.0, 0.0, 360.0].iter().any(|turn| area.west < east + turn && area.east > west + turn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(place: &str, options: &str) -> Result<FetchRequest> {
        let pairs = options.split_whitespace().filter_map(|pair| pair.split_once('='));
        FetchRequest::new(
            place,
            &pairs.map(|(key, value)| (key.into(), value.into())).collect::<Vec<_>>(),
            None,
        )
    }

    #[test]
    fn a_mistake_is_refused_with_advice() {
        for (place, options, advice) in [
            ("", "", "Give a latitude"),
            ("41.17N", "", "Give a latitude"),
            ("Paris", "osm=true km=7", "6 km a side"),
            ("-110.7,45.03", "", "Did you mean 45.03,-110.7?"),
            ("-71.58, 41.17", "", "Did you mean 41.17,-71.58?"),
            ("", "bbox=41.1,-71.6,41.2,-71.5", "bbox=-71.6,41.1,-71.5,41.2"),
            ("41,-71", "km=61", "scale=7"),
            ("41,-71", "km=2000 scale=500", "1000 km"),
            ("89.9,0", "km=50", "poles"),
            ("41,-71", "year=1984", "from 1985 on"),
            ("41,-71", "source=http://example.invalid", "usgs or world"),
            ("41,-71", "rules=photo", "is for pictures"),
            ("41,-71", "bbox=1,2,3,4", "not with both"),
        ] {
            let text = order(place, options).unwrap_err().to_string();
            assert!(text.contains(advice), "{place} {options}: {text}");
        }
    }

    #[test]
    fn a_name_becomes_one_harmless_folder() {
        let folder = |place, options| order(place, options).unwrap().folder_name();
        assert_eq!(folder("71.58S 41.17E", "km=60 legend=nlcd"), "71.580S_41.170E");
        assert_eq!([folder("1,2", r"name=../a\b:c"), folder("1,2", "NAME=..")], ["_a_b_c", "place"]);
    }
}
