//! Downloads hold several layers of the same ground: hillshades, masks, other years. This picks one.

use super::claims::{self, Claim, file_name};
use super::footprint::Footprint;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::raster::Grid;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The files of an elevation.
#[derive(Default)]
pub struct Choice {
    pub grids: Vec<Grid>,
    /// Whether there was nothing but land cover to choose from.
    pub is_cover: bool,
    /// The names of the files that are left out.
    pub covers: Vec<String>,
    pub others: Vec<String>,
}

/// Drops duplicates, since a tile may lie beside the zip that it came from.
fn without_copies(grids: Vec<Grid>) -> Vec<Footprint> {
    let mut kept = Vec::<Footprint>::new();
    for file in Footprint::of_all(grids) {
        let name = file_name(&file.grid);
        let is_same = |other: &Footprint| {
            file.has_same_ground(other) && file_name(&other.grid).to_lowercase() == name.to_lowercase()
        };
        if !kept.iter().any(is_same) {
            kept.push(file);
        }
    }
    kept
}

/// What the names of a survey's tiles have in common.
fn series(file: &Footprint) -> String {
    file.grid.name.chars().filter(|letter| !letter.is_numeric()).collect()
}

fn ambiguous(name: &str, one: &Footprint, other: &Footprint) -> Message {
    message!(
        "@1 has several files of the same ground, such as @2 and @3. Load the one with the heights by itself, unpacked if it is in a zip.",
        name,
        one.grid.name,
        other.grid.name
    )
}

/// The surest files come first. Another joins them only if it is a further tile, or has the same heights.
pub fn choose_elevation(grids: Vec<Grid>, name: &str) -> Result<Choice> {
    let (mut choice, mut files) = (Choice::default(), Vec::new());
    for file in without_copies(grids) {
        files.push((claims::to_heights(&file.grid)?, file));
    }
    choice.is_cover = files.iter().all(|file| file.0 == Claim::Cover);
    if choice.is_cover {
        return Ok(Choice { grids: files.into_iter().map(|file| file.1.grid).collect(), ..choice });
    }
    // A name counts only where another file covers the same ground: a tile of the North Slope is no slope map.
    let plain = files.iter().filter(|file| file.0 != Claim::Cover && !claims::is_by_product(&file.1.grid));
    let plain: Vec<_> = plain.map(|file| &file.1).collect();
    let is_by_product = |file: &Footprint| claims::is_by_product(&file.grid) && file.is_under(plain.clone());
    let are_by_products: Vec<_> = files.iter().map(|file| is_by_product(&file.1)).collect();
    let mut files: Vec<_> = files.into_iter().zip(are_by_products).collect();
    files.sort_by_key(|((claim, _), _)| Reverse(*claim));

    let (mut chosen, mut agreements) = (Vec::<(Claim, Footprint)>::new(), HashMap::new());
    for ((claim, file), is_by_product) in files {
        let twin = chosen.iter().find(|other| file.has_same_ground(&other.1));
        let joins = match twin.or_else(|| chosen.iter().find(|other| file.overlaps(&other.1))) {
            _ if is_by_product || claim == Claim::Cover => false,
            None if claim >= Claim::NamedBytes => true,
            None => chosen.is_empty() || chosen.iter().any(|other| file.is_like(&other.1)),
            Some((best, other)) if twin.is_some() && *best == claim => {
                return Err(ambiguous(name, other, &file));
            }
            Some((best, _)) if twin.is_some() || claim < Claim::NamedBytes && claim < *best => false,
            Some(_) if claim == Claim::Named => true,
            Some((best, other)) => {
                let pair = (series(&file), series(other));
                let agrees = agreements.get(&pair).copied().map_or_else(|| file.agrees_with(other), Ok)?;
                agreements.insert(pair, agrees);
                if !agrees && *best == claim {
                    return Err(ambiguous(name, other, &file));
                }
                agrees
            }
        };
        match claim {
            _ if joins => chosen.push((claim, file)),
            Claim::Cover | Claim::Codes if !is_by_product => choice.covers.push(file.grid.name),
            _ => choice.others.push(file.grid.name),
        }
    }
    Ok(Choice { grids: chosen.into_iter().map(|file| file.1.grid).collect(), ..choice })
}

/// Among equally sure files of the same ground, takes the last by name, which of several years is the latest.
pub fn choose_cover(grids: Vec<Grid>, notes: &mut Vec<Message>) -> Result<Vec<Grid>> {
    if grids.len() == 1 {
        return Ok(grids);
    }
    let (mut files, mut chosen, mut rival) = (Vec::new(), Vec::<(u8, Footprint)>::new(), None);
    for file in without_copies(grids) {
        files.push((claims::to_cover(&file.grid)?, file));
    }
    files.sort_by_key(|file| Reverse(file.0));
    let best = files[0].0;
    for (claim, file) in files.into_iter().filter(|file| file.0 > 0 || best == 0) {
        if chosen.iter().any(|other| other.0 > claim && file.overlaps(&other.1)) {
            continue;
        }
        match chosen.iter_mut().find(|other| file.has_same_ground(&other.1)) {
            Some(earlier) => {
                rival = Some((file.grid.name.clone(), std::mem::replace(&mut earlier.1, file).grid.name));
            }
            None => chosen.push((claim, file)),
        }
    }
    let grids: Vec<_> = chosen.into_iter().map(|file| file.1.grid).collect();
    notes.push(match rival {
        Some((latest, other)) => {
            message!("The land cover is @1, and not @2, which has the same ground.", latest, other)
        }
        None => message!("The land cover is from @1.", some_of(grids.iter().map(|grid| &grid.name))),
    });
    Ok(grids)
}

/// The first few of some files' names.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>) -> Message {
    const MOST: usize = 4;
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    match names.len() {
        ..=MOST => message!("@1", names.join(", ")),
        count => message!("@1 and @2 more", names[..MOST - 1].join(", "), count - (MOST - 1)),
    }
}
