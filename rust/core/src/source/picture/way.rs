//! Chooses how a picture is read, and keeps that for a watch.

use super::drawing::{self, Style};
use super::heightmap::{self, Fit, Values, encoding};
use super::photo::{self, Shot};
use crate::base::message::{Message, Result, message};
use crate::model::request::{Encoding, Request, RulesName};
use crate::source::decode::{Content, Pixels};
use std::sync::Arc;

/// What a picture was like when it was last read. A watch reads it the same way again,
/// so that one stroke cannot move everything.
#[derive(Clone)]
pub struct PreviousRead {
    pub(super) size: (i32, i32),
    /// `None` if its pixels are exact numbers.
    pixels: Option<Arc<Pixels>>,
    pub(super) way: Way,
    /// Of a heightmap, once it has been read.
    pub(super) fit: Option<Fit>,
}

#[derive(Clone)]
pub enum Way {
    Paint,
    Heightmap(Option<Encoding>),
    Photo(Arc<Shot>),
    Drawing(Arc<Style>),
    Own,
}

impl PreviousRead {
    /// Of a picture that is about to be read, with what there is to read.
    pub(super) fn after(
        earlier: Option<&PreviousRead>,
        content: Content,
        request: &Request,
        name: &str,
    ) -> Result<(PreviousRead, Values)> {
        let (way, fit) =
            (earlier.map(|earlier| earlier.way.clone()), earlier.and_then(|earlier| earlier.fit));
        Ok(match content {
            Content::Numbers(numbers) => {
                let (size, way) =
                    ((numbers.width() as i32, numbers.height() as i32), way.unwrap_or(Way::Heightmap(None)));
                (PreviousRead { size, pixels: None, way, fit }, Values::Numbers(numbers))
            }
            Content::Colours(pixels) => {
                let pixels = Arc::new(match earlier.and_then(|earlier| earlier.pixels.as_ref()) {
                    Some(before) => pixels.steadied_by(before),
                    None => pixels,
                });
                let way = way.map_or_else(|| Way::choose(&pixels, request, name), Ok)?;
                let kept = (!matches!(way, Way::Heightmap(Some(_)))).then(|| pixels.clone());
                (PreviousRead { size: pixels.size(), pixels: kept, way, fit }, Values::Colours(pixels))
            }
        })
    }

    pub(super) fn check_size(&self, (width, height): (i32, i32), name: &str) -> Result<()> {
        if (width, height) != self.size {
            return Err(message!(
                "@1 is now @2 × @3 pixels, and was @4 × @5. Save it at the old size again, or give /imagemap watch again to rebuild the whole map.",
                name,
                width,
                height,
                self.size.0,
                self.size.1
            ));
        }
        Ok(())
    }

    pub fn kind(&self) -> &'static str {
        match self.way {
            Way::Paint => "paint",
            Way::Heightmap(_) => "heightmap",
            Way::Photo(_) => "photo",
            Way::Drawing(_) => "drawing",
            Way::Own => "own",
        }
    }

    /// For a map that has come out as sea.
    pub fn advice_for_more_land(&self) -> Message {
        match (self.fit, &self.way) {
            (Some(fit), _) => fit.advice_for_more_land(),
            (_, Way::Photo(_)) => message!(
                "In a photo, bare paper and blue are water, and thin lines are passed over. For more land, colour it in with green or brown, and take the photo again. For an outline, use rules=drawing."
            ),
            (_, Way::Drawing(_)) => message!(
                "In a drawing, blue and the blank paper around the map are sea. For more land, close the gaps in its outline, or colour it in."
            ),
            (_, Way::Own) => {
                message!("For more land, change is_water in the rules file. Without one, blue is water.")
            }
            _ => message!(
                "Blue paint is water, however pale or purple it is. For more land, paint it bright green or brown."
            ),
        }
    }
}

impl Way {
    fn choose(pixels: &Pixels, request: &Request, name: &str) -> Result<Way> {
        let key = request.heightmap_key();
        let may_be_blank = (request.flags.watch || request.picks_rules) && key.is_none();
        let may_be_drawn = request.picks_rules && key.or(request.brightness_key()).is_none();
        Ok(match request.rules {
            Some(RulesName::Paint) => Way::Paint,
            Some(RulesName::Heightmap) => Way::Heightmap(None),
            Some(RulesName::Encoded(encoded)) => Way::Heightmap(Some(encoded)),
            Some(RulesName::Own(_)) => Way::Own,
            Some(RulesName::Photo) => Way::Photo(Arc::new(Shot::of(pixels))),
            Some(RulesName::Drawing) => Way::Drawing(Arc::new(Style::of(pixels))),
            // A blank canvas is about to be painted on.
            None if may_be_blank && heightmap::is_all_white(pixels) => Way::Paint,
            None if !request.picks_rules && key.is_none() => match pixels.is_all_grey() {
                true => Way::Heightmap(None),
                false => Way::Paint,
            },
            None => {
                let is_grey = pixels.is_all_grey();
                let encoded = if is_grey { None } else { encoding::likely_encoding(pixels) };
                let style =
                    (may_be_drawn && encoded.is_none()).then(|| drawing::as_drawing(pixels)).flatten();
                match (style, key) {
                    (Some(style), _) => Way::Drawing(Arc::new(style)),
                    _ if is_grey || encoded.is_some() && request.picks_rules => Way::Heightmap(encoded),
                    (_, Some(key)) => {
                        return Err(message!(
                            "@1 is for heightmaps, and @2 is in colour. Leave that option out, or add rules=@3 if the colours are heights.",
                            key,
                            name,
                            encoded.map_or("heightmap", Encoding::name)
                        ));
                    }
                    _ if photo::is_likely(pixels) => Way::Photo(Arc::new(Shot::of(pixels))),
                    _ => Way::Paint,
                }
            }
        })
    }
}
