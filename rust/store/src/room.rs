//! The part of a disk that the mod leaves free.

use imagemap_base::message::{Result, message};
use std::path::Path;

/// Enough for a job to be rolled back, and for the engine to go on saving.
const RESERVE_BYTES: u64 = 16 << 20;

/// Fails unless a folder's disk has these bytes free, plus the reserve. Returns the free bytes beyond the reserve.
pub fn require_room(folder: &Path, bytes: u64) -> Result<u64> {
    // Some systems do not say.
    let free = fs4::available_space(folder).unwrap_or(u64::MAX);
    free.checked_sub(RESERVE_BYTES).filter(|&spare| spare >= bytes).ok_or_else(|| {
        message!(
            "The disk of @1 is too full: it has @2 MB free, and this needs @3 MB. Make room, and try again.",
            folder.display(),
            free / 1_000_000,
            (bytes + RESERVE_BYTES).div_ceil(1_000_000)
        )
    })
}
