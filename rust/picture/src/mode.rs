//! Chooses how a picture is read, and keeps that for a watch.

use super::drawing::{Manner, sheet};
use super::heightmap::{self, Fit, Values, encoding};
use super::photo::Shot;
use imagemap_base::message::{Message, Result, message};
use imagemap_drawing::{Hints, Picture, View, sort};
use imagemap_formats::decode::{Content, Pixels};
use imagemap_grid::Point;
use imagemap_model::request::{Encoding, MapKind, Request, RulesName};
use imagemap_scenery::landscape::Sheet;
use std::cell::OnceCell;
use std::sync::Arc;

/// What a picture was like when it was last read. A watch reads it the same way again,
/// so that one stroke cannot move everything.
#[derive(Clone)]
pub struct PreviousRead {
    pub(super) size: (i32, i32),
    /// `None` if its pixels are exact numbers.
    pixels: Option<Arc<Pixels>>,
    pub(super) mode: Mode,
    /// A heightmap's fit, once it has been read.
    pub(super) fit: Option<Fit>,
}

#[derive(Clone)]
pub enum Mode {
    Paint,
    Heightmap(Option<Encoding>),
    Photo(Arc<Shot>),
    Drawing(Manner),
    Own,
}

/// A picture of colours, with the working copy that only some ways of reading it need.
pub struct Saved {
    pixels: Arc<Pixels>,
    picture: OnceCell<Picture>,
}

impl Saved {
    pub fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| self.pixels.working_copy())
    }
}

impl PreviousRead {
    /// The state for a picture that is about to be read, together with the content to read.
    pub(super) fn after(
        earlier: Option<&PreviousRead>,
        content: Content,
        hints: Option<&Hints>,
        request: &Request,
        name: &str,
    ) -> Result<(PreviousRead, Values, Option<Saved>)> {
        let (mode, fit) =
            (earlier.map(|earlier| earlier.mode.clone()), earlier.and_then(|earlier| earlier.fit));
        Ok(match content {
            Content::Numbers(numbers) => {
                let (size, mode) = (
                    (numbers.width() as i32, numbers.height() as i32),
                    mode.unwrap_or(Mode::Heightmap(None)),
                );
                (PreviousRead { size, pixels: None, mode, fit }, Values::Numbers(numbers), None)
            }
            Content::Colours(pixels) => {
                let pixels = Arc::new(match earlier.and_then(|earlier| earlier.pixels.as_ref()) {
                    Some(before) => pixels.steadied_by(before),
                    None => pixels,
                });
                let saved = Saved { pixels: pixels.clone(), picture: OnceCell::new() };
                // A hint may have moved a drawing's corners.
                let mode = mode.filter(|mode| !matches!(mode, Mode::Drawing(manner) if manner.view.given_corners != hints.and_then(|hints| hints.corners)));
                let mode = mode.map_or_else(|| Mode::choose(&saved, hints, request, name), Ok)?;
                let kept = (!matches!(mode, Mode::Heightmap(Some(_)))).then(|| pixels.clone());
                (
                    PreviousRead { size: pixels.size(), pixels: kept, mode, fit },
                    Values::Colours(pixels),
                    Some(saved),
                )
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

    pub fn kind(&self) -> MapKind {
        match self.mode {
            Mode::Paint => MapKind::Paint,
            Mode::Heightmap(_) => MapKind::Heightmap,
            Mode::Photo(_) => MapKind::Photo,
            Mode::Drawing(_) => MapKind::Drawing,
            Mode::Own => MapKind::Own,
        }
    }

    /// The points of the picture, in fractions, that are the map's corners, clockwise from the north-west.
    pub fn corners(&self) -> [Point; 4] {
        match &self.mode {
            Mode::Drawing(manner) => manner.view.corners(),
            Mode::Photo(shot) => shot.corners,
            _ => [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        }
    }

    /// Converts fractions of a drawing's map to fractions of its picture.
    pub fn in_picture(&self, point: Point) -> Option<Point> {
        if let Mode::Drawing(manner) = &self.mode { Some(manner.in_picture(point)) } else { None }
    }

    /// `None` for what is no drawing.
    pub fn sheet(&self) -> Option<Sheet> {
        let Mode::Drawing(manner) = &self.mode else { return None };
        Some(sheet::of(self.pixels.as_ref()?, &manner.view))
    }

    /// Advice for a map that has come out as sea.
    pub fn advice_for_more_land(&self) -> Message {
        match (self.fit, &self.mode) {
            (Some(fit), _) => fit.advice_for_more_land(),
            (_, Mode::Photo(_)) => message!(
                "In a photo, bare paper and blue are water, and thin lines are passed over. For more land, colour it in with green or brown, and take the photo again. For an outline, use rules=drawing."
            ),
            (_, Mode::Drawing(_)) => message!(
                "In a drawing, blue and the blank paper around the map are sea. For more land, colour it in green, or give a hint where it should be grass."
            ),
            (_, Mode::Own) => {
                message!("For more land, change is_water in the rules file. Without one, blue is water.")
            }
            _ => message!(
                "Blue paint is water, however pale or purple it is. For more land, paint it bright green or brown."
            ),
        }
    }
}

impl Mode {
    fn choose(saved: &Saved, hints: Option<&Hints>, request: &Request, name: &str) -> Result<Mode> {
        let view = || View::of(saved.picture(), hints.and_then(|hints| hints.corners));
        Ok(match request.rules {
            Some(RulesName::Paint) => Mode::Paint,
            Some(RulesName::Heightmap) => Mode::Heightmap(None),
            Some(RulesName::Encoded(encoded)) => Mode::Heightmap(Some(encoded)),
            Some(RulesName::Own(_)) => Mode::Own,
            Some(RulesName::Photo) => Mode::Photo(Arc::new(Shot::of(saved.picture()))),
            None if hints.is_none() => Mode::pick(saved, request, name)?,
            None | Some(RulesName::Drawing) => Mode::Drawing(Manner::of(view())),
        })
    }

    /// Picks the mode for `rules=auto`.
    fn pick(saved: &Saved, request: &Request, name: &str) -> Result<Mode> {
        let (pixels, key, may_be_drawn) =
            (&saved.pixels, request.heightmap_key(), request.allows_a_drawing());
        let is_grey = pixels.is_all_grey();
        // A blank canvas is about to be painted on.
        if request.is_watched && key.is_none() && heightmap::is_all_white(pixels) {
            return Ok(Mode::Paint);
        } else if is_grey && !(may_be_drawn && sort::is_line_drawing(saved.picture())) {
            return Ok(Mode::Heightmap(None));
        } else if let Some(encoded) = encoding::likely_encoding(pixels).filter(|_| !is_grey) {
            return Ok(Mode::Heightmap(Some(encoded)));
        } else if let Some(key) = key {
            return Err(message!(
                "@1 is for heightmaps, and @2 is in colour. Leave that option out, or add rules=heightmap if the colours are heights.",
                key,
                name
            ));
        }
        let picture = saved.picture();
        if !is_grey && sort::is_classic(picture) {
            return Ok(Mode::Paint);
        }
        let view = View::of(picture, None);
        Ok(match may_be_drawn {
            true if !sort::is_in_washes(picture, &view) => Mode::Drawing(Manner::of(view)),
            _ if view.is_lit() => Mode::Photo(Arc::new(Shot::of(picture))),
            _ => Mode::Paint,
        })
    }
}
