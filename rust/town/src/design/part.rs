//! One body of a building, with its own heights, materials and roof.

use super::tagging::{LEVEL, TALLEST, asked_for, bottom_of, form_of, height_of, is_open};
use crate::kit::Kit;
use imagemap_building::{Form, LOW_STOREY, Look, Pitch, Roof};
use imagemap_formats::osm::{Point, Tags};
use std::borrow::Cow;

/// Nodes in the highest building, however fine the vertical scale is.
const MOST_NODES: f32 = 2000.0;

pub type Rings<'a> = Cow<'a, [Vec<Point>]>;

/// What a part has where its tags do not say.
#[derive(Clone, Copy)]
pub struct Usual {
    pub look: Look,
    pub form: Form,
    /// From the ground to the eaves.
    pub metres: f32,
    pub pitch: f32,
    /// The factor on a height that is given in storeys, so that each has room.
    pub stretch: f32,
    pub has_storeys: bool,
}

pub struct Part<'a> {
    pub rings: Rings<'a>,
    pub look: Look,
    pub roof: Roof,
    /// Nodes of open air under it, unless it rests on another part.
    pub bottom: i32,
    /// Nodes from the main floor to its highest ceiling.
    pub height: i32,
    /// Whether it is only a roof.
    pub is_open: bool,
    /// Whether it has floors above the ground.
    pub has_storeys: bool,
    /// Y of that ceiling, if the map that is being extended has built some of the part already.
    pub eaves: Option<i32>,
}

impl<'a> Part<'a> {
    /// `has_own_height` is false where the tags' height is that of some other part. `node` is the metres in a node's height.
    pub fn new(
        (tags, rings): (&Tags, Rings<'a>),
        usual: Usual,
        has_own_height: bool,
        kit: &Kit,
        node: f32,
    ) -> Part<'a> {
        let Usual { mut look, form, metres, pitch, stretch, has_storeys } = usual;
        let material = if tags.has("building:material") { "building:material" } else { "material" };
        look = asked_for(&kit.walls, tags, [material, "building:colour"])
            .map_or(look, |walls| look.with_walls(walls));
        // A chimney would stand over a height that is known.
        look.chimney = look.chimney.filter(|_| !tags.has("height"));
        look.roofing = asked_for(&kit.roofs, tags, ["roof:material", "roof:colour"]).unwrap_or(look.roofing);
        let (bottom, is_open, whole) =
            (bottom_of(tags), is_open(tags), tags.metres("height").filter(|_| has_own_height));
        let rise = tags
            .metres("roof:height")
            .or(tags.metres("roof:levels").map(|levels| levels * LEVEL + 1.0))
            .or(whole
                .zip(bottom)
                .filter(|_| is_open && form_of(tags).is_some())
                .map(|(top, bottom)| (top - bottom).max(0.0)));
        let rise = rise.filter(|_| has_own_height).map(|metres| metres.min(TALLEST) / node);
        let (form, is_across) = (form_of(tags).unwrap_or(form), tags.is("roof:orientation", "across"));
        let mut roof = Roof::new(form, &rings, Pitch { slope: pitch, rise, is_across, node });
        // A roof whose height is a guess keeps within the building's.
        let room = whole.map(|whole| {
            (whole / node
                - bottom.map_or(
                    LEVEL * tags.number("building:levels").unwrap_or(1.0).max(1.0) / node,
                    |bottom| bottom / node + 1.0,
                ))
            .max(1.0)
        });
        roof.rise = room.filter(|_| rise.is_none()).map_or(roof.rise, |room| roof.rise.min(room));
        let height = match (whole, height_of(tags).filter(|_| has_own_height), bottom) {
            (Some(whole), ..) => whole.min(TALLEST) / node - roof.rise,
            (_, _, Some(bottom)) if is_open => bottom / node + 1.0,
            (_, Some(storeys), Some(bottom)) if storeys <= bottom => (bottom + storeys) / node,
            (_, Some(storeys), _) => storeys * stretch / node,
            (_, None, bottom) => bottom.map_or(metres, |bottom| metres.max(bottom + LEVEL)) / node,
        };
        // Under a part that starts lower, nobody could walk.
        let bottom = bottom
            .map(|metres| (metres / node).min(MOST_NODES).round() as i32)
            .filter(|&nodes| nodes >= LOW_STOREY - 1);
        let height = (height.min(MOST_NODES).round() as i32).max(LOW_STOREY).max(bottom.unwrap_or(0) + 1);
        let bottom = bottom.unwrap_or(if is_open { height } else { 0 });
        Part { rings, look, has_storeys, roof, bottom, height, is_open, eaves: None }
    }

    /// Nodes from the main floor to the top of its roof.
    pub fn top(&self) -> i32 {
        self.height + self.roof.rise.ceil() as i32
    }
}
