//! The table of options. A new option is one row here: its field, its default and all its help come from that.

use super::choices::MapKind::{self, Drawing, Heightmap, Photo, Place};
use super::choices::{Blend, Interpolation, Peaks, RulesName};
use super::definition::Case::{Kind, WithCover, WithOsm};
use super::definition::{Definition, Suits};
use super::values::{self, COORDINATES, decimal, flag, number};
use crate::earth::LatLon;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::meant;

/// In letters.
const HELP_WIDTH: usize = 96;

/// A row is the option's meaning, its field, the reader of its value, and more of its [`Definition`].
macro_rules! options {
    ($($suits:ident {$(
        $(#[doc = $meaning:literal])+ $key:ident: $type:ty = |$given:ident| $read:expr, { $($rest:tt)* }
    )*})*) => {
        /// A file and its checked options. One that was left out has its default, or else is `None`.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Request {
            pub file: String,
            /// Set once the file has been read far enough to tell.
            pub kind: Option<MapKind>,
            /// Whether a load goes on following its files.
            pub is_watched: bool,
            /// Whether it comes from the command line or the page, where no chat command can be typed.
            pub is_for_no_world: bool,
            /// Each key that was given, with its value.
            pub typed: Vec<(String, String)>,
            $($($(#[doc = $meaning])+ pub $key: $type,)*)*
        }

        pub const OPTIONS: &[Definition<Request>] = &[$($(Definition {
            key: stringify!($key),
            suits: Suits::$suits,
            meaning: concat!($($meaning),+),
            set: |request, given| {
                request.$key = match given {
                    Some($given) => $read?.into(),
                    None => Default::default(),
                };
                Ok(())
            },
            $($rest)*,
            ..Definition::USUAL
        },)*)*];
    };
}

options! {
    Both {
        /// The map's centre.
        at: (i32, i32) = |it| values::centre(it.value, it.here), { values: "X,Z|here", default: Some("0,0") }
        /// Up to 100 characters. Loading a name again replaces that map.
        name: Option<String> = |it| values::map_name(it.value), {
            values: "NAME", otherwise: "[the file's](places.md#your-own-files), or as in `41.170N_71.580W`"
        }
        /// The sea's surface.
        sealevel: Option<i32> = |it| number(it.key, it.value, COORDINATES), { values: "Y", otherwise: "`water_level`" }
        /// Nodes along the longer side, up to 62,000. For a place, it sets `scale`.
        size: Option<i32> = |it| values::size(it), {
            values: "N", otherwise: "the file's own", exceptions: &[(Kind(Photo), "512")], is_kept_by_fetch: true
        }
        /// The deepest water, from 1 to 256. A bed that elevation data has measured is limited only if you give it.
        maxdepth: i32 = |it| number(it.key, it.value, 1..=256), {
            values: "N", default: Some("32"), exceptions: &[(Kind(Drawing), "16")], is_kept_by_fetch: true
        }
        /// Land cover, [real](places.md#your-own-files) or [painted](pictures.md#painted-cover).
        cover: Option<String> = |it| values::cover(it), {
            values: "FILE",
            note: Some(|| message!("land cover; in a picture, dark green is forest, yellow crops, red a town"))
        }
        /// What the cover's classes are. `nlcd` is 2001 to Annual. It may also be `paint`, or [your own file](legends.md).
        legend: Option<String> = |it| values::legend(it), {
            values: "nlcd|nlcd1992|worldcover|corine|FILE.json", otherwise: "fits the cover"
        }
        /// Adds plants, fields, buildings and ores. On [wild land](places.md#wild-land) it also adds streams, and breaks up terraces.
        decorate: bool = |it| flag(it.key, it.value), {
            values: "true|false", default: Some("false"), is_kept_by_fetch: true,
            exceptions: &[(Kind(Drawing), "true"), (Kind(Place), "true"), (WithCover, "true")]
        }
        /// Varies plants, buildings and a drawing's hills. The same files and seed give the same map in any world.
        seed: u64 = |it| values::seed(it.value), { values: "N", default: Some("0"), is_kept_by_fetch: true }
        /// With `false`, stray pixels, spikes, pits and water on steep slopes stay. Missing heights are still filled.
        mend: bool = |it| flag(it.key, it.value), {
            values: "false", default: Some("true"), is_kept_by_fetch: true,
            note: Some(|| message!("keeps the spikes and pits of a real place or a heightmap"))
        }
        /// [A slope to the land around](placing.md#meeting-the-land-around), up to 512 columns wide.
        blend: Option<Blend> = |it| values::blend(it.value), {
            values: "auto|N", otherwise: "`0`", exceptions: &[(Kind(Drawing), "auto"), (Kind(Photo), "auto")],
            note: Some(|| message!("a slope from the map's edge to the land around it"))
        }
        /// [Only reports](safety.md#look-first) what would change.
        check: bool = |it| flag(it.key, it.value), {
            values: "true", default: Some("false"), note: Some(|| message!("only says what would change in a world"))
        }
        /// Ignores [protection](safety.md#other-peoples-land).
        force: bool = |it| flag(it.key, it.value), {
            values: "true", default: Some("false"), note: Some(|| message!("ignores protected land"))
        }
    }
    Pictures {
        /// [How the picture is read](pictures.md#which-rules-a-picture-gets), or [a file of rules](#rules-files).
        rules: Option<RulesName> = |it| values::rules(it.value), {
            values: "auto|drawing|paint|photo|heightmap|terrarium|terrain-rgb|FILE.lua", default: Some("auto")
        }
        /// A drawing's [hints](pictures.md#hints). `hints=false` uses none.
        hints: Option<Option<String>> = |it| values::hints(it).map(Some), {
            values: "FILE", otherwise: "the file beside the picture"
        }
        /// From 1 to 10,000. At 25, paint is brightness / 10 high, and a drawn mountain of 70 nodes across is about 40.
        height: i32 = |it| number(it.key, it.value, 1..=10000), {
            values: "N", default: Some("25"), exceptions: &[(Kind(Heightmap), "64")]
        }
        /// Which paint is higher.
        peaks: Peaks = |it| values::peaks(it), {
            values: "bright|dark", default: Some("bright"), exceptions: &[(Kind(Photo), "dark")]
        }
        /// Averages the land's height within N nodes, up to 64.
        smooth: i32 = |it| number(it.key, it.value, 0..=64), {
            values: "N", default: Some("0"), exceptions: &[(Kind(Photo), "3")]
        }
        /// Slopes the land to the water over N nodes, up to 128. "Gentle shores" is `shore=12`.
        shore: i32 = |it| number(it.key, it.value, 0..=128), {
            values: "N", default: Some("0"), exceptions: &[(Kind(Photo), "12")]
        }
        /// The grey of a [heightmap's](pictures.md#heightmaps) coast, in the picture's own range.
        coast: Option<f64> = |it| values::coast(it.value), {
            values: "GREY", otherwise: "`0`", note: Some(|| message!("in a heightmap, darker greys are under the sea"))
        }
    }
    Places {
        /// Metres of ground in a node.
        scale: f64 = |it| decimal(it.key, it.value, 0.01..=1e6), {
            values: "M", default: Some("6"), exceptions: &[(WithOsm, "1")], is_kept_by_fetch: true
        }
        /// Metres of height in a node.
        vscale: Option<f64> = |it| decimal(it.key, it.value, 0.01..=1e4), {
            values: "M", otherwise: "[the scale](places.md#vertical-scale)", is_kept_by_fetch: true
        }
        /// The elevation at `sealevel`. If you give it, it is the sea's level too.
        trim: Option<f64> = |it| decimal(it.key, it.value, -12000.0..=12000.0), {
            values: "M", otherwise: "`0` with a sea, or else the lowest ground", is_kept_by_fetch: true
        }
        /// The area in degrees. W may be more than E, to cross 180°.
        bbox: Option<[f64; 4]> = |it| values::bbox(it.value), { values: "W,S,E,N", otherwise: "all", is_kept_by_fetch: true }
        /// Crops to a square with that middle. It goes with `km`.
        around: Option<LatLon> = |it| values::around(it.value), { values: "LAT,LON", otherwise: "all", is_kept_by_fetch: true }
        /// The side of that square. `fetch` takes it alone: by default 3, or 1 with real streets. So does a fetched folder, which keeps its middle.
        km: Option<f64> = |it| decimal(it.key, it.value, 0.001..=20000.0), { values: "N", is_kept_by_fetch: true }
        /// [Real streets and buildings](places.md#towns). `fetch` takes `osm=true`.
        osm: Option<String> = |it| values::osm(it), {
            values: "FILE", note: Some(|| message!("real streets and buildings, from OpenStreetMap"))
        }
        /// [Marks](lessons.md#marks) from the waypoints of a GPX file, or the points of a GeoJSON file.
        marks: Option<String> = |it| values::marks(it), {
            values: "FILE", note: Some(|| message!("a trail of marks, from GPX or GeoJSON"))
        }
        /// The elevation's coordinate system.
        crs: Option<u32> = |it| values::epsg_code(it.value), { values: "EPSG:N", otherwise: "the file's" }
        /// The unit of its heights.
        units: Option<f64> = |it| values::units(it), { values: "feet", otherwise: "the file's, or `metres`" }
        /// How heights between the file's cells are found.
        interpolation: Interpolation = |it| values::interpolation(it), {
            values: "cubic|bilinear|nearest|idw", default: Some("cubic"), is_kept_by_fetch: true
        }
        /// Adds every stream that drains over so many km² of the map and its [margin](methods.md#water).
        streams: Option<f64> = |it| decimal(it.key, it.value, 0.001..=1e7), { values: "KM2", is_kept_by_fetch: true }
        /// With `false`, no sea is made.
        sea: bool = |it| flag(it.key, it.value), { values: "false", default: Some("true"), is_kept_by_fetch: true }
        /// The value that means no height.
        nodata: Option<f64> = |it| decimal(it.key, it.value, -1e6..=1e6), { values: "N", otherwise: "the file's" }
    }
}

/// Lines of help on the options for one kind of file.
pub fn help(suits: Suits) -> Vec<Message> {
    let (mut lines, mut noted) = (Vec::<String>::new(), Vec::new());
    for option in OPTIONS.iter().filter(|option| option.suits == suits) {
        let usage = format!("{}={}", option.key, option.values);
        match (option.note, lines.last_mut().filter(|line| line.len() + usage.len() < HELP_WIDTH)) {
            (Some(note), _) => noted.push(message!("@1 (@2)", usage, note())),
            (None, Some(line)) => *line += &format!("  {usage}"),
            (None, None) => lines.push(usage),
        }
    }
    lines.iter().map(|line| message!("@1", line)).chain(noted).collect()
}

/// The option that an unknown key is a slip for.
pub fn meant_by(key: &str) -> Option<&'static str> {
    meant(key, &Vec::from_iter(OPTIONS.iter().map(|option| option.key))).filter(|known| *known != key)
}

pub fn named(key: &str) -> Result<&'static Definition<Request>> {
    OPTIONS.iter().find(|option| option.key == key).ok_or_else(|| {
        let keys: Vec<_> = OPTIONS.iter().map(|option| option.key).collect();
        match meant_by(key) {
            Some(known) => message!("There is no option \"@1\". Did you mean @2?", key, known),
            None => message!("There is no option \"@1\". The options are: @2.", key, keys.join(", ")),
        }
    })
}
