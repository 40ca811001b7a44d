//! How metres of elevation become heights in the world.

use super::layout::rounded_up;
use super::overview::Overview;
use imagemap_base::message::{Message, Result, message};
use imagemap_hydrology::Wet;
use imagemap_input::Context;
use imagemap_model::request::Request;
use imagemap_model::terrain::Water;

/// Nodes from the lowest land to the highest, under which a region looks like a pancake.
const LEAST_RELIEF: f64 = 32.0;
/// Hills are made steeper than in life only as far as this vertical scale.
const STEEPEST_VSCALE: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct Vertical {
    /// The elevation at sea level.
    pub trim: f64,
    /// Metres in a node.
    pub vscale: f64,
}

/// The vertical scale: the same as `scale`, unless that would leave too little of the `relief`, which is in metres.
fn vscale_for(scale: f64, relief: f64) -> f64 {
    // Three figures are easy to type again, and rounding down keeps the relief.
    let wanted = (relief / LEAST_RELIEF).max(STEEPEST_VSCALE);
    let steps = 10f64.powi(2 - wanted.log10().floor() as i32);
    if wanted >= scale { scale } else { (wanted * steps).floor() / steps }
}

impl Vertical {
    /// Refuses land that is too high for the world.
    pub fn fit(
        (overview, waters): (&Overview, &[Wet]),
        (has_sea, scale): (bool, f64),
        request: &Request,
        context: &Context,
    ) -> Result<Vertical> {
        let lowest_of = |cells: &mut dyn Iterator<Item = usize>| {
            f64::from(cells.fold(f32::MAX, |lowest, cell| lowest.min(overview.sketch.lowest[cell])))
        };
        let (lowest, highest) = (lowest_of(&mut overview.cells_of_map()), f64::from(overview.highest));
        // As exact as an elevation is, so that the default comes back the same when it is typed.
        let trim = request.trim.map_or(if has_sea { 0.0 } else { lowest }, |trim| f64::from(trim as f32));
        // The sea's bed is no part of the land, though the cells of a coast have some of it.
        let land = &mut overview.cells_of_map().filter(|&cell| waters[cell].kind != Water::Sea);
        let relief = highest - if has_sea { lowest_of(land).max(trim) } else { lowest };

        // Room for beds below and a player above, within the world and within a column's 16 bits.
        let sealevel = request.sealevel.unwrap_or(context.water_level);
        let room_above = (context.edges.max.y - sealevel - 3).clamp(1, 31000);
        let room_below = (sealevel - context.edges.min.y - request.maxdepth - 1).clamp(1, 31000);
        let least = ((highest - trim) / f64::from(room_above)).max((trim - lowest) / f64::from(room_below));
        let vscale = request.vscale.unwrap_or(match vscale_for(scale, relief) {
            lowered if lowered < least => rounded_up(least).min(scale),
            vscale => vscale,
        });
        if vscale < least {
            return Err(message!(
                "The land goes from @1 to @2 m, which does not fit in this world's height. Use vscale=@3 or more, with any trim= near those heights.",
                lowest.round(),
                highest.round(),
                rounded_up(least)
            ));
        }
        Ok(Vertical { trim, vscale })
    }

    /// A note about a vertical scale that the user has not given.
    pub fn note(self, scale: f64) -> Option<Message> {
        let to_figures =
            |number: f64, figures: usize| format!("{number:.*e}", figures - 1).parse().unwrap_or(number);
        (self.vscale < scale).then(|| {
            message!(
                "So that the land is not flat, vscale was lowered to @1. Hills are @2 times steeper than in life. vscale=@3 is true to scale.",
                self.vscale,
                to_figures(scale / self.vscale, 3),
                to_figures(scale, 3)
            )
        })
    }
}
