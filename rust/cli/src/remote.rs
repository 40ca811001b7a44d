//! The work that needs the public services.

use crate::arguments::Addresses;
use crate::{Result, WORKSHOP};
use imagemap_base::background::Background;
use imagemap_fetch::{FetchRequest, Fetched, FoundPlace};
use std::path::PathBuf;

pub fn fetch(
    fetch_request: FetchRequest,
    addresses: &Addresses,
    folder: Option<PathBuf>,
) -> Result<Background<Fetched>> {
    let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("imagemap").join("downloads");
    Ok(WORKSHOP.fetch(fetch_request, addresses.services(), folder, cache)?)
}

pub fn search(name: &str, addresses: &Addresses) -> Result<Background<Vec<FoundPlace>>> {
    Ok(WORKSHOP.search(name.into(), addresses.services())?)
}
