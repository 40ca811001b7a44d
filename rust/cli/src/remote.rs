//! The work that needs the public services.

use crate::arguments::Addresses;
use crate::{Result, WORKSHOP};
use imagemap_core::{Background, Fetched, FoundPlace, Wish};
use std::path::PathBuf;

pub fn fetch(wish: Wish, addresses: &Addresses, folder: PathBuf) -> Result<Background<Fetched>> {
    let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("imagemap").join("downloads");
    Ok(WORKSHOP.fetch_with(wish, addresses.services(), &addresses.osm(), folder, cache)?)
}

pub fn search(name: &str, addresses: &Addresses) -> Result<Background<Vec<FoundPlace>>> {
    Ok(WORKSHOP.search(name, &addresses.services(), &addresses.osm())?)
}
