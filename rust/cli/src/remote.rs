//! The work that needs the public services.

use crate::arguments::Addresses;
use crate::{Result, WORKSHOP};
use imagemap_core::{Background, Fetched, Wish};
use std::path::PathBuf;

pub fn fetch(wish: Wish, addresses: Addresses, folder: PathBuf) -> Result<Background<Fetched>> {
    let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("imagemap").join("downloads");
    Ok(WORKSHOP.fetch(wish, addresses.services(), folder, cache)?)
}
// PENDING
pub struct FoundPlace {
    pub label: String,
    pub lat: f64,
    pub lon: f64,
}
pub fn search(_name: &str, _addresses: Addresses) -> Result<Background<Vec<FoundPlace>>> {
    Err("pending".into())
}
pub fn size(_wish: &Wish) -> (i32, i32) {
    (1, 1)
}
