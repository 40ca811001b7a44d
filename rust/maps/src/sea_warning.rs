//! Warns of a map that has come out as little but water.

use crate::relief::Relief;
use imagemap_base::message::{Message, message};
use imagemap_picture::PreviousRead;

/// Just under this, the land is about a quarter as wide as the map, which is an island like any other.
const NEARLY_ALL_PERCENT: u64 = 95;

/// Warns with the fraction of sea, and leaves the judgement to the user, since a tiny island may be meant. `picture` is
/// `None` for a real place.
pub fn of(relief: &Relief, picture: Option<&PreviousRead>) -> Option<Message> {
    let percent = relief.wet_columns * 100 / relief.columns;
    let advice = picture.map_or_else(
        || {
            message!(
                "For more land, choose another area, or crop closer with bbox= or around=. If this is dry ground below sea level, add sea=false."
            )
        },
        PreviousRead::advice_for_more_land,
    );
    match percent {
        100 => Some(message!("Warning: this map is all sea. All of it is water. @1", advice)),
        NEARLY_ALL_PERCENT.. => Some(message!(
            "Warning: this map is nearly all sea. @1% of it is water, which is fine if you meant so little land. @2",
            percent,
            advice
        )),
        _ => None,
    }
}
