//! The classes and materials of a legend that a drawing is built with.

use imagemap_base::message::{Result, message};
use imagemap_drawing::{Mark, Paint};
use imagemap_grid::Rgb;
use imagemap_model::material::{Material, Slot};
use imagemap_scenery::legend::{Ground, Legend};

pub type OwnColours = Vec<(Rgb, Paint)>;

pub struct Classes {
    pub meadow: u8,
    pub forest: u8,
    pub sand: u8,
    pub dunes: u8,
    pub mountain: u8,
    pub foothill: u8,
    pub snow: u8,
    pub path: u8,
    pub village: u8,
    pub scree: u8,
    pub mountain_forest: u8,
    /// Classes, indexed by `Mark`.
    pub marks: [u8; 4],
    pub planks: Slot,
    pub fence: Slot,
    pub gold: Slot,
}

impl Classes {
    pub fn of(legend: &mut Legend) -> Result<Classes> {
        // As `builtin/drawing.json` numbers them.
        let classes: Option<Vec<_>> = (1001..=1015).map(|code| legend.class_of(-code)).collect();
        let Some(
            &[
                meadow,
                forest,
                sand,
                dunes,
                mountain,
                foothill,
                snow,
                path,
                ref marks @ ..,
                village,
                scree,
                mountain_forest,
            ],
        ) = classes.as_deref()
        else {
            return Err(message!(
                "@1 gives \"codes\" to a class of drawings. Give it a \"colour\" instead.",
                legend.name
            ));
        };
        let [planks, fence, gold] =
            ["planks", "fence", "gold"].map(|role| legend.materials.slot(&Material::role(role)));
        Ok(Classes {
            meadow,
            forest,
            sand,
            dunes,
            mountain,
            foothill,
            snow,
            path,
            village,
            scree,
            mountain_forest,
            marks: std::array::from_fn(|mark| marks[mark]),
            planks,
            fence,
            gold,
        })
    }

    /// The colours to which a legend has given a meaning, each with the paint that usually has that meaning.
    pub fn own_colours(&self, legend: &Legend) -> OwnColours {
        let usual = [
            (self.meadow, Paint::Green),
            (self.forest, Paint::DarkGreen),
            (self.sand, Paint::Yellow),
            (self.dunes, Paint::Yellow),
            (self.mountain, Paint::Earth),
            (self.path, Paint::Earth),
            (self.snow, Paint::White),
            (self.marks[Mark::Red as usize], Paint::Mark(Mark::Red)),
        ];
        let coloured = legend.classes.iter().zip(1..=u8::MAX).filter(|entry| entry.0.has_own_colour);
        coloured
            .filter_map(|(class, number)| {
                let paint = match class.ground {
                    Ground::Water | Ground::Sea => Paint::Blue,
                    _ => usual
                        .iter()
                        .find(|usual| usual.0 == number)
                        .map_or(Paint::Own(number), |usual| usual.1),
                };
                Some((class.colour?.map(|channel| f32::from(channel) / 255.0), paint))
            })
            .collect()
    }
}
