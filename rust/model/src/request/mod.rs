//! What a user asks to load. Chat, the form, the Lua API and the command line are all judged here.

mod choices;
mod definition;
pub mod options;
mod resolved;
#[cfg(test)]
mod tests;
pub mod values;
pub mod words;

pub use choices::{Blend, Crop, Encoding, Interpolation, MapKind, Peaks, RulesName};
pub use definition::{Definition, Suits};
pub use options::Request;
pub use resolved::{Resolved, Value};

use definition::Case;
use imagemap_base::geometry::Pos;
use imagemap_base::message::{Result, message, plain};
use options::OPTIONS;
use serde::{Deserialize, Serialize};
use values::Given;

/// The options that every change takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    pub force: bool,
    pub check: bool,
    /// Whether a load goes on following its files. A restart ends that.
    #[serde(default)]
    pub watch: bool,
    /// Whether to stop and ask, if nodes with contents would go.
    #[serde(default)]
    pub ask: bool,
}

impl Request {
    /// Reads `FILE key=value …`. `here` is where the caller stands, if anywhere.
    pub fn from_line(line: &str, here: Option<Pos>) -> Result<Request> {
        let words = words::split(line)?;
        Request::from_pairs(&words.subject, &words.pairs, here)
    }

    /// Takes a file's name as it is, with its options as a line of `key=value`.
    pub fn from_options(file: &str, options: &str, here: Option<Pos>) -> Result<Request> {
        let words = words::split(options)?;
        if !words.subject.is_empty() {
            return Err(message!("\"@1\" is not an option. Write key=value, as in size=200.", words.subject));
        }
        Request::from_pairs(file, &words.pairs, here)
    }

    /// Takes a file's name and its options, already apart.
    pub fn from_pairs(file: &str, pairs: &[(String, String)], here: Option<Pos>) -> Result<Request> {
        if file.trim().is_empty() {
            return Err(message!("Name a picture, as in: /imagemap load map.png"));
        }
        let mut request = Request { file: file.into(), ..Request::default() };
        OPTIONS.iter().for_each(|option| request.reset(option));
        for (key, value) in pairs {
            let key = key.to_lowercase();
            if request.has(&key) {
                return Err(message!("@1 is given twice. Keep one of them.", key));
            }
            request.set(&key, value.trim(), here)?;
        }
        // A fetched folder brings the middle for a `km` that is alone, so that waits until the file is known.
        if request.around.is_some() || request.bbox.is_some() {
            request.crop()?;
        }
        if request.has("size") && request.has("scale") {
            return Err(message!("size and scale both set how large the map is. Keep one of them."));
        }
        if let Some(key) = request.heightmap_key()
            && matches!(
                request.rules,
                Some(RulesName::Paint | RulesName::Photo | RulesName::Drawing | RulesName::Own(_))
            )
        {
            return Err(message!(
                "@1 is for heightmaps, and these rules read colours. Leave it out, or use rules=heightmap.",
                key
            ));
        }
        let has_hints = matches!(request.hints, Some(Some(_)));
        if has_hints
            && (request.heightmap_key().is_some()
                || !matches!(request.rules, None | Some(RulesName::Drawing)))
        {
            return Err(message!("hints is for drawings. Leave it out, or use rules=drawing."));
        }
        if let Some(key) =
            request.brightness_key().filter(|_| has_hints || request.rules == Some(RulesName::Drawing))
        {
            return Err(message!(
                "@1 is for pictures whose brightness is their height, and a drawing is shaped by what it shows. Leave it out, or use rules=paint.",
                key
            ));
        }
        Ok(request)
    }

    /// A given option that a drawing has no use for.
    pub fn brightness_key(&self) -> Option<&'static str> {
        ["peaks", "smooth", "shore"].into_iter().find(|key| self.has(key))
    }

    /// A given option that no picture but a heightmap has a use for.
    pub fn heightmap_key(&self) -> Option<&'static str> {
        self.coast.map(|_| "coast").or((!self.mend).then_some("mend"))
    }

    /// Once any cover that comes with the file is known.
    pub fn check_legend(&self, may_be_a_drawing: bool) -> Result<()> {
        let decorates = self.decorate || may_be_a_drawing && self.for_kind(MapKind::Drawing).decorate;
        if self.legend.is_some() && self.cover.is_none() && !decorates {
            return Err(message!(
                "legend says what land cover means and looks like. Name the cover with cover=, or add decorate=true."
            ));
        }
        Ok(())
    }

    /// Whether the options leave it open that a picture is read as a drawing.
    pub fn allows_a_drawing(&self) -> bool {
        matches!(self.rules, None | Some(RulesName::Drawing))
            && self.heightmap_key().or(self.brightness_key()).is_none()
    }

    /// What the options name that may be a file.
    pub fn other_files(&mut self) -> impl Iterator<Item = &mut String> {
        let rules = if let Some(RulesName::Own(name)) = &mut self.rules { Some(name) } else { None };
        let hints = self.hints.as_mut().and_then(Option::as_mut);
        [self.cover.as_mut(), self.legend.as_mut(), self.osm.as_mut(), self.marks.as_mut(), rules, hints]
            .into_iter()
            .flatten()
    }

    /// Metres in a column, for an area whose longer side has so many metres.
    pub fn scale_for(&self, metres: f64) -> f64 {
        self.size.filter(|_| !self.has("scale")).map_or(self.scale, |size| metres / f64::from(size))
    }

    pub fn flags(&self) -> Flags {
        Flags { force: self.force, check: self.check, watch: self.is_watched, ask: false }
    }

    pub fn crop(&self) -> Result<Option<Crop>> {
        match (self.bbox, self.around, self.km) {
            (bbox, None, None) => Ok(bbox.map(Crop::Box)),
            (None, Some(centre), Some(km)) => Ok(Some(Crop::Around(centre, km))),
            (None, ..) => Err(message!("around and km go together, as in: around=41.17,-71.58 km=5")),
            _ => Err(message!("Crop either with bbox, or with around and km, but not with both.")),
        }
    }

    /// Refuses an option that would do nothing for this kind of file.
    pub fn check_suits(&self, file: &str, is_place: bool) -> Result<()> {
        let given = |suits: Suits| {
            let mut keys = self
                .typed
                .iter()
                .map(|pair| pair.0.as_str())
                .filter(|&key| key != "rules" || self.rules.is_some());
            keys.find(|key| options::named(key).is_ok_and(|option| option.suits == suits))
        };
        match (is_place, given(Suits::Pictures), given(Suits::Places)) {
            (true, Some("coast"), _) => Err(message!(
                "coast is for heightmaps, and @1 is elevation data. Its sea level is set by trim=, in metres.",
                file
            )),
            (true, Some(key), _) => Err(message!(
                "@1 is for pictures, and @2 is elevation data. Its heights are set by vscale=.",
                key,
                file
            )),
            (false, _, Some(key)) => Err(message!(
                "@1 is for elevation data, and @2 is read as a picture or photo, with no place on the ground. Give a file of heights (a DEM), or put a world file beside a grey picture. A picture takes size= and height=.",
                key,
                file
            )),
            _ => Ok(()),
        }
    }

    /// Whether an option was given, and not left to its default.
    pub fn has(&self, key: &str) -> bool {
        self.typed.iter().any(|pair| pair.0 == key)
    }

    /// As if it had been typed, in place of any earlier value.
    pub fn set(&mut self, key: &str, value: &str, here: Option<Pos>) -> Result<()> {
        (options::named(key)?.set)(self, Some(Given { key, value, here }))?;
        self.typed.retain(|pair| pair.0 != key);
        self.typed.push((key.into(), plain(value)));
        self.update_defaults();
        Ok(())
    }

    /// With the defaults of that kind of map.
    pub fn for_kind(&self, kind: MapKind) -> Request {
        let mut request = Request { kind: Some(kind), ..self.clone() };
        request.update_defaults();
        request
    }

    fn update_defaults(&mut self) {
        for option in OPTIONS.iter().filter(|option| !option.exceptions.is_empty()) {
            if !self.has(option.key) {
                self.reset(option);
            }
        }
    }

    fn reset(&mut self, option: &Definition<Request>) {
        let exception = option.exceptions.iter().find(|exception| match exception.0 {
            Case::Kind(kind) => self.kind == Some(kind),
            Case::WithCover => self.cover.is_some(),
            Case::WithOsm => self.osm.is_some(),
        });
        let value = exception.map(|exception| exception.1).or(option.default);
        (option.set)(self, value.map(|value| Given { key: option.key, value, here: None }))
            .expect("defaults are valid");
    }
}

/// A name as it was typed, with or without quotes.
pub fn unquoted(line: &str) -> String {
    words::split(line)
        .ok()
        .filter(|words| words.pairs.is_empty())
        .map_or(line.trim().into(), |words| words.subject)
}
