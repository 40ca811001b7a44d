//! Where legends come from: the built-in ones, what mods have registered, and users' files.

use super::Legend;
use super::classes::{self, codes_in};
use super::document::{Item, Origin};
use super::shapes::names_a_schematic;
use super::vocabulary::Vocabulary;
use imagemap_base::files::{self, Source};
use imagemap_base::message::{Result, either, message};
use imagemap_base::names::{nearest, slug};
use serde::Deserialize;
use serde_bytes::ByteBuf;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The shapes and the general classes, which every legend starts from.
const NATURE: &str = include_str!("builtin/nature.json");

const DRAWING: &str = include_str!("builtin/drawing.json");
/// The codes by which a reader finds the classes of `DRAWING`. No file of land cover has such codes.
const DRAWING_CODES: RangeInclusive<i32> = -1099..=-1001;

const TOWN: &str = include_str!("builtin/town.json");
const STYLES: &str = include_str!("builtin/styles.json");
/// The classes of land that has no cover, and how the general classes look in a dry place.
const WILD: &str = include_str!("builtin/wild.json");
const DRY: &str = include_str!("builtin/dry.json");

/// What a real place needs besides the classes of its cover.
#[derive(Clone, Copy, Default)]
pub struct Land {
    pub is_town: bool,
    pub is_wild: bool,
    pub is_dry: bool,
}

/// Among those that fit a file equally well, the first is taken.
const BUILT_IN: [(&str, &str); 5] = [
    ("nlcd", include_str!("builtin/nlcd.json")),
    ("worldcover", include_str!("builtin/worldcover.json")),
    ("nlcd1992", include_str!("builtin/nlcd1992.json")),
    ("corine", include_str!("builtin/corine.json")),
    ("paint", include_str!("builtin/paint.json")),
];

const LONGEST_CHAIN: usize = 8;
/// The most shapes or classes in one document, and the most entries of any table in it.
const MOST_ENTRIES: usize = 500;

/// The built-in legends, as they are without any mod's or user's additions.
pub static LEGENDS: LazyLock<Vec<Legend>> = LazyLock::new(|| {
    let stack = LegendStack::default();
    BUILT_IN.iter().map(|legend| stack.over(legend.0).expect("a test reads them")).collect()
});

/// What another mod has passed to `imagemap.register_*`.
#[derive(Debug, Deserialize)]
pub struct Registration {
    /// Where it was called from.
    file: String,
    line: usize,
    /// Set for a whole legend. Anything else is added to every legend.
    name: Option<String>,
    /// The definition, as a legend's file would have it.
    json: String,
    schematics: HashMap<String, ByteBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub words: Vocabulary,
    additions: Vec<Item>,
    legends: HashMap<String, Item>,
}

/// The documents that go over a built-in legend.
#[derive(Default)]
pub struct LegendStack {
    /// The built-in legend that they extend, if they say.
    pub base: Option<&'static str>,
    /// The name of the topmost document, unless that is built in.
    name: Option<String>,
    layers: Vec<Item>,
    words: Vocabulary,
}

fn check_size(item: &Item) -> Result<()> {
    let entries = item.entries().unwrap_or_default();
    if entries.len().max(item.elements().len()) > MOST_ENTRIES {
        return Err(item.must_be(message!("kept to @1 entries", MOST_ENTRIES)));
    }
    entries.iter().try_for_each(check_size)
}

fn parse(text: &str, origin: Origin) -> Result<Item> {
    let document = Item::parse(text, origin)?;
    check_size(&document)?;
    Ok(document)
}

impl Registry {
    pub fn new(words: Vocabulary) -> Registry {
        Registry { words, ..Registry::default() }
    }

    /// Leaves out a registration that has a mistake, so that it cannot spoil any load.
    pub fn register(&mut self, registration: Registration) -> Result<()> {
        let Registration { file, line, name, json, schematics } = registration;
        let (document, mut wider) =
            (parse(&json, Origin { file, line: Some(line), schematics })?, self.clone());
        match &name {
            Some(name) if BUILT_IN.iter().any(|legend| legend.0 == slug(name)) => {
                return Err(document.fault(message!("\"@1\" is built in. Choose another name.", name)));
            }
            Some(name) => drop(wider.legends.insert(slug(name), document)),
            None => wider.additions.push(document),
        }
        let stack = wider.open(name.as_deref())?;
        stack.over(stack.base.unwrap_or("paint"))?;
        *self = wider;
        Ok(())
    }

    /// Follows `legend=` and then each `extends`. Files are read afresh.
    pub fn open(&self, typed: Option<&str>) -> Result<LegendStack> {
        let mut stack = LegendStack { words: self.words.clone(), ..LegendStack::default() };
        let mut next = typed.map(|typed| (typed.to_owned(), None));
        while let Some((name, named_at)) = next.take() {
            stack.base =
                BUILT_IN.iter().map(|legend| legend.0).find(|known| *known == slug(&name).replace('_', ""));
            if stack.base.is_some() {
                break;
            }
            let document = self.document(&name, named_at.as_ref())?;
            if let Some(extends) = document.get("extends") {
                if stack.layers.len() >= LONGEST_CHAIN {
                    return Err(extends.fault(message!(
                        "These legends extend each other without end. Let one extend a built-in legend."
                    )));
                }
                next = Some((extends.text()?.into(), Some(extends.clone())));
            }
            stack.name.get_or_insert(name);
            stack.layers.insert(0, document);
        }
        stack.layers.splice(..0, self.additions.iter().cloned());
        Ok(stack)
    }

    fn document(&self, name: &str, named_at: Option<&Item>) -> Result<Item> {
        if let Some(registered) = self.legends.get(&slug(name)) {
            return Ok(registered.clone());
        }
        let known = || BUILT_IN.iter().map(|legend| legend.0).chain(self.legends.keys().map(String::as_str));
        let read = named_at.map_or_else(|| self.words.read(name), |at| self.words.read_for(name, at));
        let (file, bytes) = read.map_err(|missing| match (name.contains('.'), named_at) {
            (true, _) => missing,
            (false, Some(at)) => at.unknown(name, message!("legend"), known()),
            (false, None) => message!(
                "legend must be @1, or a JSON file, not \"@2\".",
                either(nearest(name, known(), 8)),
                name
            ),
        })?;
        parse(&encoding_rs::UTF_8.decode(&bytes).0, Origin { file, ..Origin::default() })
    }
}

impl LegendStack {
    /// Its own files, and the schematics that they name.
    pub fn files(&self) -> Vec<Source> {
        let legend_files =
            self.layers.iter().filter_map(|layer| files::find(&layer.origin.file, &self.words.folders).ok());
        let (mut found, mut open): (Vec<_>, Vec<_>) = (legend_files.collect(), self.layers.iter().collect());
        while let Some(item) = open.pop() {
            let named = match item.slug.as_str() {
                "schematic" => item.text().ok(),
                _ => names_a_schematic(item).then_some(item.key.as_str()),
            };
            found.extend(named.and_then(|typed| self.words.find_for(typed, item)));
            open.extend(item.entries().unwrap_or_default());
        }
        found
    }

    /// The codes that its own classes claim, which say nothing about the built-in legend under them.
    pub fn own_codes(&self) -> Vec<i32> {
        let classes = self.layers.iter().flat_map(|layer| layer.entries_of("classes").unwrap_or_default());
        classes.flat_map(|class| codes_in(class, "codes").unwrap_or_default()).collect()
    }

    /// The whole legend, over the built-in one of that name.
    pub fn over(&self, base: &str) -> Result<Legend> {
        self.with_extra(base, &[])
    }

    /// The legend with the classes of a drawing. Built-in colours are left out, unless a painted cover needs them.
    pub fn for_drawing(&self, has_cover: bool) -> Result<Legend> {
        let mut legend = self.with_extra(self.base.unwrap_or("paint"), &[("drawing", DRAWING)])?;
        legend.classes.retain(|class| has_cover || class.has_own_colour || class.has_code_in(DRAWING_CODES));
        Ok(legend)
    }

    pub fn for_place(&self, base: &str, Land { is_town, is_wild, is_dry }: Land) -> Result<Legend> {
        let all = [
            (is_town, ("town", TOWN)),
            (is_town, ("styles", STYLES)),
            (is_wild, ("wild", WILD)),
            (is_dry, ("dry", DRY)),
        ];
        self.with_extra(
            base,
            &Vec::from_iter(all.into_iter().filter_map(|(is_wanted, extra)| is_wanted.then_some(extra))),
        )
    }

    /// `extra` has the names and the texts of more built-in classes, which go under the user's.
    fn with_extra(&self, base: &str, extra: &[(&str, &'static str)]) -> Result<Legend> {
        let built_in = |file: &str, text| {
            Item::parse(text, Origin { file: format!("{file}.json"), ..Origin::default() })
        };
        let text = BUILT_IN.iter().find(|legend| legend.0 == base).expect("it is built in").1;
        let mut document = built_in("nature", NATURE)?;
        for &(name, text) in extra {
            document.merge(&built_in(name, text)?);
        }
        for (layer, later) in (1..).zip([&built_in(base, text)?].into_iter().chain(&self.layers)) {
            document.merge(&later.clone().in_layer(layer));
        }
        let legend = classes::read(self.name.as_deref().unwrap_or(base), &document, &self.words)?;
        Ok(Legend { title: self.name.clone().unwrap_or(legend.title), ..legend })
    }
}
