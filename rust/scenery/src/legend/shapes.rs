//! Reads a legend's shapes.

use super::document::Item;
use super::vocabulary::Vocabulary;
use super::{Style, buildings};
use crate::shape::{Crown, DEEPEST, LARGEST, Recipe, Schematic, Tree};
use imagemap_base::message::{Result, message};
use imagemap_base::names::{nearest, slug};
use imagemap_model::material::Material;
use std::collections::BTreeSet;

const CROWNS: [(&str, Crown); 6] = [
    ("round", Crown::Round),
    ("cone", Crown::Cone),
    ("umbrella", Crown::Umbrella),
    ("weeping", Crown::Weeping),
    ("mound", Crown::Mound),
    ("stalk", Crown::Stalk),
];

const SCHEMATIC_KEYS: [&str; 3] = ["like", "schematic", "sink"];
const TREE_KEYS: [&str; 6] = ["like", "form", "trunk", "leaves", "height", "width"];

/// The most nodes in all of a legend's schematics together, which bounds a map's memory.
const MOST_NODES: usize = 200_000;
const MOST_KINDS: usize = 4000;
/// The most shapes, including the plants and the files that classes name.
const MOST_SHAPES: usize = 5000;
/// The most total bulk of the shapes that classes use. Their variants then take a few hundred MB at most.
const MOST_BULK: usize = 800_000;

/// The shapes that classes can name, and those that they make by naming a file or a node.
pub struct Catalogue<'a> {
    words: &'a Vocabulary,
    written: &'a [Item],
    /// The shapes that the legend defines come first, in their order.
    pub recipes: Vec<Recipe>,
    slugs: Vec<String>,
    nodes: usize,
    kinds: usize,
}

pub fn names_a_schematic(entry: &Item) -> bool {
    entry.key.to_lowercase().ends_with(".mts")
}

impl<'a> Catalogue<'a> {
    pub fn read(written: &'a [Item], words: &'a Vocabulary) -> Result<Catalogue<'a>> {
        let mut catalogue =
            Catalogue { words, written, recipes: Vec::new(), slugs: Vec::new(), nodes: 0, kinds: 0 };
        for shape in written {
            shape.check_keys(&[&SCHEMATIC_KEYS[..], &TREE_KEYS, &buildings::KEYS].concat())?;
            let recipe = catalogue.recipe(shape, &shape.inherited(written, message!("shape"), &[])?)?;
            catalogue.add(&shape.slug, recipe);
        }
        Ok(catalogue)
    }

    fn add(&mut self, slug: &str, recipe: Recipe) -> u16 {
        self.slugs.push(slug.into());
        self.recipes.push(recipe);
        (self.recipes.len() - 1) as u16
    }

    /// The shape that a key names. `as_plant` is whether it may name a node instead.
    pub fn named_by(&mut self, entry: &Item, as_plant: bool) -> Result<u16> {
        let is_file = names_a_schematic(entry);
        let usable = if as_plant || is_file { self.slugs.len() } else { self.written.len() };
        let place = match self.slugs[..usable].iter().position(|known| *known == entry.slug) {
            Some(place) => place as u16,
            None if self.recipes.len() >= MOST_SHAPES => {
                return Err(entry.fault(message!(
                    "A legend may have @1 different shapes and plants. Use fewer.",
                    MOST_SHAPES
                )));
            }
            None if is_file => {
                let recipe = Recipe::Schematic(self.schematic(&entry.key, entry, 0)?);
                self.add(&entry.slug, recipe)
            }
            None => {
                let shapes = self.written.iter().map(|shape| shape.key.as_str());
                let node = match (as_plant, self.words.find(&entry.key)) {
                    (true, Some(node)) => node,
                    (true, None) => {
                        return Err(entry.unknown(
                            &entry.key,
                            message!("plant"),
                            shapes.chain(self.words.names()),
                        ));
                    }
                    (false, Some(_)) => {
                        return Err(entry.fault(message!(
                            "\"@1\" is a single node. List it under \"plants\".",
                            entry.key
                        )));
                    }
                    (false, None) => return Err(entry.unknown(&entry.key, message!("shape"), shapes)),
                };
                let stalk = Tree {
                    crown: Crown::Stalk,
                    trunk: node.clone(),
                    leaves: node,
                    height: 1..=1,
                    width: 1..=1,
                };
                self.add(&entry.slug, Recipe::Tree(stalk))
            }
        };
        if as_plant && !self.recipes[usize::from(place)].is_one_column() {
            return Err(
                entry.fault(message!("\"@1\" is wider than a node. List it under \"trees\".", entry.key))
            );
        }
        Ok(place)
    }

    /// A shape that no class has is never built, and so does not count.
    pub fn check_bulk<'l>(&self, legend: &str, looks: impl Iterator<Item = &'l Style>) -> Result<()> {
        let used: BTreeSet<_> = looks.flat_map(Style::shapes).collect();
        let bulks = || used.iter().map(|&shape| (self.recipes[shape].bulk(), shape));
        match (bulks().map(|shape| shape.0).sum::<usize>(), bulks().max()) {
            (total, Some((most, shape))) if total > MOST_BULK => Err(message!(
                "The shapes of @1 are too large together: their bulk is @2, and the limit is @3. Give its classes fewer shapes, or narrower and lower ones. The largest is \"@4\", with @5.",
                legend,
                total,
                MOST_BULK,
                self.written.get(shape).map_or(&self.slugs[shape], |written| &written.key),
                most
            )),
            _ => Ok(()),
        }
    }

    /// `whole` is `declared` with what it inherits.
    fn recipe(&mut self, declared: &Item, whole: &Item) -> Result<Recipe> {
        let material = |key, usual| Ok(self.words.material_in(whole, key)?.unwrap_or(Material::role(usual)));
        // A built-in shape that a later legend gives a schematic still has the keys of its form.
        let latest = declared.entries()?.iter().map(|entry| entry.layer).max();
        let check_suits = |keys: &[&str]| {
            let is_stray =
                |entry: &&Item| Some(entry.layer) == latest && !keys.contains(&entry.slug.as_str());
            declared.entries()?.iter().find(is_stray).map_or(Ok(()), |stray| {
                Err(stray.fault(message!(
                    "This kind of shape has no \"@1\". It takes: @2.",
                    stray.key,
                    keys.join(", ")
                )))
            })
        };
        if let Some(file) = whole.get("schematic") {
            check_suits(&SCHEMATIC_KEYS)?;
            let sink = whole.get("sink").map_or(Ok(0), |sink| sink.whole(0..=DEEPEST))?;
            return Ok(Recipe::Schematic(self.schematic(file.text()?, file, sink)?));
        }
        let form = whole.get("form").ok_or_else(|| {
            declared.must_be(message!("given a \"form\", a \"schematic\", or a shape that it is \"like\""))
        })?;
        let name = slug(form.text()?);
        if let Some(&(_, form)) = buildings::FORMS.iter().find(|form| form.0 == name) {
            check_suits(&buildings::KEYS)?;
            return Ok(Recipe::Building(buildings::read(whole, form, self.words)?));
        }
        let forms = CROWNS.iter().map(|crown| crown.0).chain(buildings::FORMS.map(|form| form.0));
        let crown = CROWNS
            .iter()
            .find(|crown| crown.0 == name)
            .ok_or_else(|| form.unknown(&name, message!("form"), forms))?
            .1;
        check_suits(&TREE_KEYS)?;
        let (leaves, is_low) =
            (material("leaves", "oak_leaves")?, matches!(crown, Crown::Mound | Crown::Stalk));
        let trunk = if is_low { leaves.clone() } else { Material::role("oak_trunk") };
        Ok(Recipe::Tree(Tree {
            crown,
            trunk: self.words.material_in(whole, "trunk")?.unwrap_or(trunk),
            leaves,
            height: whole.span(
                "height",
                if is_low { 1 } else { 4 }..=LARGEST,
                if is_low { [2, 2] } else { [6, 9] },
            )?,
            width: whole.span("width", 1..=21, if is_low { [3, 3] } else { [5, 7] })?,
        }))
    }

    fn schematic(&mut self, typed: &str, at: &Item, sink: i32) -> Result<Schematic> {
        let (name, bytes) = self.words.read_for(typed, at)?;
        let node = |node: &str| {
            self.words.node(node).or_else(|| self.words.find(node)).ok_or_else(|| {
                let similar = nearest(node, self.words.names(), 1).concat();
                message!("@1 holds the node \"@2\", which this game lacks. The nearest is \"@3\". Enable its mod, or use another schematic.", name, node, similar)
            })
        };
        let schematic = Schematic::read(&name, &bytes, sink, node).map_err(|problem| at.fault(problem))?;
        self.nodes += schematic.nodes.len();
        self.kinds += schematic.kinds();
        if self.nodes > MOST_NODES || self.kinds > MOST_KINDS {
            return Err(at.fault(message!(
                "A legend's schematics may have @1 nodes of @2 kinds in all. Use fewer, or smaller ones.",
                MOST_NODES,
                MOST_KINDS
            )));
        }
        Ok(schematic)
    }
}
