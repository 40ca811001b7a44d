//! One body of a building, with its own heights, materials and roof.

use super::roof::{Form, Roof};
use super::tagging::{asked_for, bottom_of, height_of, is_open};
use super::{STOREY, TALLEST};
use crate::kit::{Architecture, Kit};
use imagemap_formats::osm::{Point, Tags};
use std::borrow::Cow;

/// Nodes in the highest building, however fine the vertical scale is.
const MOST_NODES: f32 = 2000.0;

pub type Rings<'a> = Cow<'a, [Vec<Point>]>;

/// What a part has where its tags do not say.
#[derive(Clone, Copy)]
pub struct Usual {
    pub style: Architecture,
    pub form: Form,
    /// From the ground to the eaves.
    pub metres: f32,
}

pub struct Part<'a> {
    pub rings: Rings<'a>,
    pub style: Architecture,
    pub roof: Roof,
    /// Nodes of open air under it, unless it rests on another part.
    pub bottom: i32,
    /// Nodes from the main floor to its highest ceiling.
    pub height: i32,
    /// Whether it is only a roof.
    pub is_open: bool,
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
        let Usual { mut style, form, metres } = usual;
        let material = if tags.has("building:material") { "building:material" } else { "material" };
        style.walls = asked_for(&kit.walls, tags, [material, "building:colour"]).unwrap_or(style.walls);
        style.roofing =
            asked_for(&kit.roofs, tags, ["roof:material", "roof:colour"]).unwrap_or(style.roofing);
        let (bottom, is_open, whole) =
            (bottom_of(tags), is_open(tags), tags.metres("height").filter(|_| has_own_height));
        let rise = tags
            .metres("roof:height")
            .or(tags.metres("roof:levels").map(|levels| levels * STOREY as f32 + 1.0))
            .or(whole
                .zip(bottom)
                .filter(|_| is_open && Form::of(tags).is_some())
                .map(|(top, bottom)| (top - bottom).max(0.0)));
        let rise = rise.filter(|_| has_own_height).map(|metres| metres.min(TALLEST) / node);
        let (form, is_across) = (Form::of(tags).unwrap_or(form), tags.is("roof:orientation", "across"));
        let mut roof = Roof::new(form, &rings, is_across, (rise, node));
        // A roof whose height is a guess keeps within the building's.
        let room = whole.map(|whole| {
            (whole / node - bottom.map_or(STOREY as f32, |bottom| bottom / node + 1.0)).max(1.0)
        });
        roof.rise = room.filter(|_| rise.is_none()).map_or(roof.rise, |room| roof.rise.min(room));
        let height = match (whole, height_of(tags).filter(|_| has_own_height), bottom) {
            (Some(whole), ..) => whole.min(TALLEST) / node - roof.rise,
            (_, _, Some(bottom)) if is_open => bottom / node + 1.0,
            (_, Some(storeys), Some(bottom)) if storeys <= bottom => (bottom + storeys) / node,
            (_, Some(storeys), _) => storeys / node,
            (_, None, bottom) => bottom.map_or(metres, |bottom| metres.max(bottom + STOREY as f32)) / node,
        };
        // Under a part that starts lower, nobody could walk.
        let bottom = bottom
            .map(|metres| (metres / node).min(MOST_NODES).round() as i32)
            .filter(|&nodes| nodes >= STOREY - 1);
        let height = (height.min(MOST_NODES).round() as i32).max(STOREY).max(bottom.unwrap_or(0) + 1);
        let bottom = bottom.unwrap_or(if is_open { height } else { 0 });
        Part { rings, style, roof, bottom, height, is_open, eaves: None }
    }

    /// Nodes from the main floor to the top of its roof.
    pub fn top(&self) -> i32 {
        self.height + self.roof.rise.ceil() as i32
    }
}
