//! Turns a merged document into a legend.

use super::Style;
use super::document::{Item, Value};
use super::shapes::Catalogue;
use super::vocabulary::Vocabulary;
use super::{Class, Ground, Legend, buildings};
use imagemap_base::message::{Result, message, plain};
use imagemap_base::names::slug;
use imagemap_base::rng::Mix;
use imagemap_model::material::{Material, Palette};
use std::cmp::Reverse;

const LEGEND_KEYS: [&str; 6] = ["extends", "title", "region", "blank", "shapes", "classes"];
const CLASS_KEYS: [&str; 12] = [
    "like",
    "codes",
    "colour",
    "ground",
    "soil",
    "patches",
    "plants",
    "trees",
    "crops",
    "street",
    "buildings",
    "suits",
];

/// A column has one byte for its class.
const MOST_CLASSES: usize = 255;

struct Reader<'a> {
    words: &'a Vocabulary,
    materials: Palette,
    catalogue: Catalogue<'a>,
}

pub fn codes_in(table: &Item, key: &str) -> Result<Vec<i32>> {
    let codes = table.get(key).map_or(&[][..], Item::elements);
    codes.iter().map(|code| code.whole(-1_000_000..=1_000_000)).collect()
}

fn colour(item: &Item) -> Result<[u8; 3]> {
    let channels = match &item.value {
        Value::Text(text) => {
            let digits: Option<Vec<_>> =
                text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
            match digits.as_deref() {
                Some(short @ [_, _, _]) => short.iter().map(|digit| *digit as u8 * 17).collect(),
                Some(long) if long.len() == 6 => {
                    long.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect()
                }
                _ => Vec::new(),
            }
        }
        Value::List(list) => list.iter().map(|part| Ok(part.whole(0..=255)? as u8)).collect::<Result<_>>()?,
        _ => Vec::new(),
    };
    channels.try_into().map_err(|_| {
        item.must_be(message!("written as in \"#ff8800\", or as red, green and blue: [255, 136, 0]"))
    })
}

/// Parses `{"name": percentage}`.
fn mix(class: &Item, key: &str, mut number_of: impl FnMut(&Item) -> Result<u16>) -> Result<Mix> {
    let entry = |entry| Ok((number_of(entry)?, Item::number(entry, 0.0..=100.0)? as f32 / 100.0));
    let mut entries = class.entries_of(key)?.iter().map(entry).collect::<Result<Vec<_>>>()?;
    entries.retain(|entry| entry.1 > 0.0);
    Ok(Mix(entries))
}

impl Reader<'_> {
    fn ground(&self, class: &Item) -> Result<(Ground, Material)> {
        let Some(item) = class.get("ground") else { return Ok((Ground::Land, Material::role("grass"))) };
        Ok(match slug(item.text()?).as_str() {
            "water" => (Ground::Water, Material::SAND),
            "sea" => (Ground::Sea, Material::SAND),
            "barren" => (Ground::Barren, Material::SAND),
            "snow" => (Ground::Snow, Material::role("snow")),
            _ => (Ground::Land, self.words.material(item.text()?, item)?),
        })
    }

    fn class(&mut self, class: &Item) -> Result<Class> {
        let (ground, surface) = self.ground(class)?;
        let (words, materials, catalogue) = (self.words, &mut self.materials, &mut self.catalogue);
        let buildings = mix(class, "buildings", |entry| catalogue.named_by(entry, false))?;
        let street = words.material_in(class, "street")?;
        let street = street.or((!buildings.0.is_empty()).then_some(Material::role("path")));
        let look = Style {
            name: plain(&class.key),
            ground: materials.slot(&surface),
            soil: materials.slot(&words.material_in(class, "soil")?.unwrap_or(Material::role("dirt"))),
            liquid: None,
            patches: mix(class, "patches", |entry| Ok(materials.slot(&words.material(&entry.key, entry)?)))?,
            plants: mix(class, "plants", |entry| catalogue.named_by(entry, true))?,
            trees: mix(class, "trees", |entry| catalogue.named_by(entry, false))?,
            crops: mix(class, "crops", |entry| catalogue.named_by(entry, true))?,
            street: street.map(|street| materials.slot(&street)),
            buildings,
        };
        let colour = class.get("colour").map(colour).transpose()?;
        let has_own_colour = class.get("colour").is_some_and(|item| item.layer > 1);
        let has_own_buildings = class.entries_of("buildings")?.iter().any(|entry| entry.layer > 1);
        let (codes, suits) = (codes_in(class, "codes")?, buildings::suits(class)?);
        Ok(Class { codes, colour, has_own_colour, ground, look, suits, has_own_buildings })
    }
}

/// A class that nothing leads to is most likely a misspelling of one that exists.
fn check_is_used(class: &Item, written: &[Item]) -> Result<()> {
    let is_like_it = |other: &Item| {
        other.get("like").is_some_and(|like| like.text().is_ok_and(|name| slug(name) == class.slug))
    };
    let is_claimed = class.get("codes").or(class.get("colour")).or(class.get("suits")).is_some();
    let is_offered = class.origin.line.is_some() && class.get("like").or(class.get("ground")).is_some();
    if class.layer <= 1 || is_claimed || is_offered || written.iter().any(is_like_it) {
        return Ok(());
    }
    let others = written.iter().filter(|other| other.slug != class.slug).map(|other| other.key.as_str());
    Err(message!(
        "@1 A new class needs \"codes\" or a \"colour\".",
        class.unknown(&class.key, message!("class"), others)
    ))
}

/// A code or a colour belongs to the class that the latest legend gave it to.
fn settle_claims(written: &[Item], classes: &mut [Class]) -> Result<()> {
    for key in ["codes", "colour"] {
        let mut claims: Vec<_> =
            written.iter().enumerate().filter_map(|(place, class)| Some((place, class.get(key)?))).collect();
        claims.sort_by_key(|claim| Reverse(claim.1.layer));
        for (rank, &(loser, claim)) in claims.iter().enumerate() {
            for &(winner, earlier) in &claims[..rank] {
                let [winner, loser] = classes.get_disjoint_mut([winner, loser]).expect("they differ");
                let before = (loser.codes.len(), loser.colour);
                match key {
                    "codes" => loser.codes.retain(|code| !winner.codes.contains(code)),
                    _ => loser.colour = loser.colour.filter(|colour| Some(*colour) != winner.colour),
                }
                if before != (loser.codes.len(), loser.colour) && claim.layer == earlier.layer {
                    return Err(claim.fault(message!(
                        "\"@1\" and \"@2\" share their @3. Give each its own.",
                        winner.look.name,
                        loser.look.name,
                        key
                    )));
                }
            }
        }
    }
    Ok(())
}

pub fn read(name: &str, document: &Item, words: &Vocabulary) -> Result<Legend> {
    document.check_keys(&LEGEND_KEYS)?;
    let (written, catalogue) =
        (document.entries_of("classes")?, Catalogue::read(document.entries_of("shapes")?, words)?);
    let mut reader = Reader { words, materials: Palette::default(), catalogue };
    let mut classes = Vec::new();
    for class in written {
        class.check_keys(&CLASS_KEYS)?;
        check_is_used(class, written)?;
        classes.push(reader.class(&class.inherited(
            written,
            message!("class"),
            &["codes", "colour", "suits"],
        )?)?);
    }
    settle_claims(written, &mut classes)?;
    let countryside = written.iter().position(|class| class.slug == "countryside");
    let countryside = classes
        [countryside.ok_or_else(|| document.must_be(message!("left with the built-in classes")))?]
    .look
    .clone();
    classes.retain(|class| class.colour.is_some() || !class.codes.is_empty() || !class.suits.is_empty());
    if classes.len() > MOST_CLASSES {
        return Err(message!(
            "@1 has @2 classes, and the limit is @3. Give some of them several codes.",
            name,
            classes.len(),
            MOST_CLASSES
        ));
    }
    reader.catalogue.check_bulk(name, classes.iter().map(|class| &class.look).chain([&countryside]))?;
    let mut region = [-180.0, -90.0, 180.0, 90.0];
    for (edge, item) in region.iter_mut().zip(document.get("region").map_or(&[][..], Item::elements)) {
        *edge = item.number(-180.0..=180.0)?;
    }
    Ok(Legend {
        name: name.into(),
        title: document.get("title").map_or(Ok(name), Item::text)?.into(),
        region,
        blank: codes_in(document, "blank")?,
        classes,
        countryside,
        materials: reader.materials,
        recipes: reader.catalogue.recipes,
    })
}
