//! Reads a legend's buildings, and the words by which a class says which real ones it is for.

use super::document::Item;
use super::vocabulary::Vocabulary;
use crate::shape::Building;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::slug;
use imagemap_building::{Architecture, Form, Front, Tower};
use imagemap_model::material::Material;

pub const KEYS: [&str; 15] = [
    "like",
    "form",
    "walls",
    "roof",
    "ridge",
    "storeys",
    "width",
    "front",
    "trim",
    "plinth",
    "pitch",
    "chimney",
    "towers",
    "spire",
    "spire_roof",
];
pub const FORMS: [(&str, Form); 7] = [
    ("house", Form::Gabled),
    ("block", Form::Flat),
    ("hipped", Form::Hipped),
    ("mansard", Form::Mansard),
    ("dome", Form::Dome),
    ("onion", Form::Onion),
    ("spire", Form::Spire),
];
const FRONTS: [(&str, Front); 7] = [
    ("plain", Front::Plain),
    ("banded", Front::Banded),
    ("timber", Front::Timber),
    ("balconies", Front::Balconies),
    ("glass", Front::Glass),
    ("battlements", Front::Battlements),
    ("columns", Front::Columns),
];
const TOWERS: [(&str, Tower); 5] = [
    ("end", Tower::End),
    ("middle", Tower::Middle),
    ("corners", Tower::Corners),
    ("minaret", Tower::Minaret),
    ("dome", Tower::Dome),
];
/// All that a town says of a building: what it is, its surroundings, its climate and its part of the world.
const TRAITS: &str = "house flats shop church school shed hall office barn castle gate tower town_hall station mosque temple orthodox fuel
    village town city old dense tall tropical dry mediterranean temperate cold europe britain north_america latin_america africa asia oceania";

fn one_of<T: Copy>(item: &Item, choices: &[(&str, T)], what: Message) -> Result<T> {
    let name = slug(item.text()?);
    let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
    found.ok_or_else(|| item.unknown(&name, what, choices.iter().map(|choice| choice.0)))
}

pub fn suits(class: &Item) -> Result<Vec<&'static str>> {
    let known = Vec::from_iter(TRAITS.split_whitespace().map(|word| (word, word)));
    class
        .get("suits")
        .map_or(&[][..], Item::elements)
        .iter()
        .map(|item| one_of(item, &known, message!("trait")))
        .collect()
}

pub fn read(shape: &Item, form: Form, words: &Vocabulary) -> Result<Building> {
    let (is_flat, given) = (form == Form::Flat, |key| words.material_in(shape, key));
    let roof = given("roof")?.unwrap_or(Material::role(if is_flat { "paving" } else { "tile_roof" }));
    let (walls, ridge) = (
        given("walls")?.unwrap_or(Material::role("brick")),
        words.find(&roof.name.replace("_roof", "_ridge")),
    );
    let towers = shape.get("towers").map_or(&[][..], Item::elements);
    let architecture = Architecture {
        form,
        front: shape
            .get("front")
            .map_or(Ok(Front::Plain), |item| one_of(item, &FRONTS, message!("front")))?,
        trim: given("trim")?.unwrap_or(walls.clone()),
        plinth: given("plinth")?.unwrap_or(walls.clone()),
        ridge: given("ridge")?.or(ridge).unwrap_or(roof.clone()),
        pitch: shape.get("pitch").map_or(Ok(100.0), |item| item.number(20.0..=200.0))? as f32 / 100.0,
        chimney: given("chimney")?,
        towers: towers.iter().map(|item| one_of(item, &TOWERS, message!("tower"))).collect::<Result<_>>()?,
        spire: shape.get("spire").map_or(Ok(Form::Spire), |item| one_of(item, &FORMS, message!("form")))?,
        spire_roof: given("spire_roof")?.unwrap_or(if is_flat {
            Material::role("tile_roof")
        } else {
            roof.clone()
        }),
        walls,
        roof,
    };
    Ok(Building {
        architecture,
        storeys: shape.span("storeys", 1..=10, if is_flat { [2, 4] } else { [1, 1] })?,
        has_own_storeys: shape.get("storeys").is_some(),
        width: shape.span("width", 5..=21, if is_flat { [7, 9] } else { [5, 7] })?,
    })
}
