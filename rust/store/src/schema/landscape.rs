//! The last entry of a terrain file.

use super::each;
use base64::prelude::{BASE64_STANDARD, Engine};
use imagemap_base::rng::Mix;
use imagemap_model::material::{Material, Palette};
use imagemap_scenery::landscape::{LEAST_CLEARING, Landscape, Sheet, Soil};
use imagemap_scenery::legend::Style;
use imagemap_scenery::shape::{Pillar, Shape, Stack};
use serde::{Deserialize, Serialize, Serializer};

/// Choices with their probabilities.
type StoredMix = Vec<(u16, f32)>;

#[derive(Serialize, Deserialize)]
pub struct StoredLandscape {
    seed: u64,
    is_decorated: bool,
    soil: StoredSoil,
    looks: Vec<StoredLook>,
    materials: Vec<StoredMaterial>,
    shapes: Vec<Vec<StoredShape>>,
    foundation: u16,
    farmland: u16,
    furrow: u16,
    /// These three are from format 2 of terrain files.
    #[serde(default)]
    has_structures: bool,
    #[serde(default)]
    apron: i32,
    #[serde(default)]
    gazetteer: String,
    /// Only for a map with a glade, or with no clearing at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clearing: Option<i32>,
    /// Only for a map that has been extended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<(i32, i32)>,
    /// Only for a drawing: its JPEG in Base64, and the size of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drawing: Option<(String, (i32, i32))>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSoil {
    Painted,
    Thin,
}

#[derive(Serialize, Deserialize)]
struct StoredLook {
    name: String,
    ground: u16,
    soil: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    liquid: Option<u16>,
    patches: StoredMix,
    plants: StoredMix,
    trees: StoredMix,
    crops: StoredMix,
    street: Option<u16>,
    buildings: StoredMix,
}

#[derive(Serialize, Deserialize)]
struct StoredMaterial {
    name: String,
    param2: u8,
    turns: u8,
}

#[derive(Serialize, Deserialize)]
struct StoredShape {
    width: i32,
    depth: i32,
    anchor: (i32, i32),
    mingles: bool,
    pillars: Vec<StoredPillar>,
}

#[derive(Serialize, Deserialize)]
struct StoredPillar {
    column: i32,
    row: i32,
    stacks: Vec<StoredStack>,
}

#[derive(Deserialize)]
struct StoredStack {
    low: i16,
    high: i16,
    material: u16,
    gives_way: bool,
}

/// Written as a list, since a landscape can have millions of stacks. The derived reader takes that form too.
impl Serialize for StoredStack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.low, self.high, self.material, self.gives_way).serialize(serializer)
    }
}

impl From<&Landscape> for StoredLandscape {
    fn from(landscape: &Landscape) -> Self {
        let material = |used: &Material| StoredMaterial {
            name: used.name.to_string(),
            param2: used.param2,
            turns: used.turns,
        };
        Self {
            seed: landscape.seed,
            is_decorated: landscape.is_decorated,
            soil: match landscape.soil {
                Soil::Painted => StoredSoil::Painted,
                Soil::Thin => StoredSoil::Thin,
            },
            looks: each(landscape.looks.iter().cloned()),
            materials: landscape.materials.0.iter().map(material).collect(),
            shapes: landscape.shapes.iter().map(each).collect(),
            foundation: landscape.foundation,
            farmland: landscape.farmland,
            furrow: landscape.furrow,
            has_structures: landscape.has_structures,
            apron: landscape.apron,
            origin: Some(landscape.origin).filter(|&origin| origin != (0, 0)),
            clearing: Some(landscape.clearing).filter(|&radius| radius != LEAST_CLEARING),
            gazetteer: landscape.gazetteer.clone(),
            drawing: landscape
                .drawing
                .as_ref()
                .map(|sheet| (BASE64_STANDARD.encode(&sheet.jpeg), sheet.size)),
        }
    }
}

impl From<StoredLandscape> for Landscape {
    fn from(stored: StoredLandscape) -> Self {
        let material = |StoredMaterial { name, param2, turns }| Material { name: name.into(), param2, turns };
        Self {
            seed: stored.seed,
            is_decorated: stored.is_decorated,
            soil: match stored.soil {
                StoredSoil::Painted => Soil::Painted,
                StoredSoil::Thin => Soil::Thin,
            },
            looks: each(stored.looks),
            materials: Palette(stored.materials.into_iter().map(material).collect()),
            shapes: stored.shapes.into_iter().map(each).collect(),
            foundation: stored.foundation,
            farmland: stored.farmland,
            furrow: stored.furrow,
            has_structures: stored.has_structures,
            apron: stored.apron,
            origin: stored.origin.unwrap_or_default(),
            clearing: stored.clearing.unwrap_or(LEAST_CLEARING),
            gazetteer: stored.gazetteer,
            drawing: stored
                .drawing
                .and_then(|(text, size)| Some(Sheet { jpeg: BASE64_STANDARD.decode(text).ok()?, size })),
        }
    }
}

impl From<Style> for StoredLook {
    fn from(
        Style { name, ground, soil, liquid, patches, plants, trees, crops, street, buildings }: Style,
    ) -> Self {
        let [patches, plants, trees, crops, buildings] =
            [patches, plants, trees, crops, buildings].map(|mix| mix.0);
        Self { name, ground, soil, liquid, patches, plants, trees, crops, street, buildings }
    }
}

impl From<StoredLook> for Style {
    fn from(stored: StoredLook) -> Self {
        let StoredLook { name, ground, soil, liquid, patches, plants, trees, crops, street, buildings } =
            stored;
        let [patches, plants, trees, crops, buildings] = [patches, plants, trees, crops, buildings].map(Mix);
        Self { name, ground, soil, liquid, patches, plants, trees, crops, street, buildings }
    }
}

impl From<&Shape> for StoredShape {
    fn from(&Shape { width, depth, anchor, mingles, ref pillars }: &Shape) -> Self {
        let stack = |&Stack { low, high, material, gives_way }: &Stack| StoredStack {
            low,
            high,
            material,
            gives_way,
        };
        let pillar = |built: &Pillar| StoredPillar {
            column: built.column,
            row: built.row,
            stacks: built.stacks.iter().map(stack).collect(),
        };
        Self { width, depth, anchor, mingles, pillars: pillars.iter().map(pillar).collect() }
    }
}

impl From<StoredShape> for Shape {
    fn from(StoredShape { width, depth, anchor, mingles, pillars }: StoredShape) -> Self {
        let stack = |StoredStack { low, high, material, gives_way }| Stack { low, high, material, gives_way };
        let pillar = |StoredPillar { column, row, stacks }| Pillar {
            column,
            row,
            stacks: stacks.into_iter().map(stack).collect(),
        };
        Self { width, depth, anchor, mingles, pillars: pillars.into_iter().map(pillar).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use imagemap_scenery::legend::LEGENDS;

    #[test]
    fn a_landscape_comes_back_as_it_was() {
        let landscape = Landscape::new(&LEGENDS[0], Soil::Thin, true, 7);
        let bytes = serde_json::to_vec(&StoredLandscape::from(&landscape)).unwrap();
        assert!(Landscape::from(serde_json::from_slice::<StoredLandscape>(&bytes).unwrap()) == landscape);
    }

    #[test]
    fn a_stack_is_read_by_names_and_written_as_a_list() {
        let stack: StoredStack =
            serde_json::from_str(r#"{"low":-1,"high":2,"material":3,"gives_way":true}"#).unwrap();
        assert_eq!(serde_json::to_string(&stack).unwrap(), "[-1,2,3,true]");
    }
}
