//! Keeps an output from overwriting any file that its map is made from.

use crate::pack::{self, Target};
use imagemap_base::files::{self, Source};
use imagemap_base::message::{Result, message};
use imagemap_formats::raster;
use imagemap_maps::credits;
use imagemap_maps::import::Import;
use imagemap_model::request::RulesName;
use same_file::is_same_file;
use std::path::Path;

fn of(import: &Import) -> impl Iterator<Item = Source> {
    let (input, folders) = (&import.input, &import.context.folders);
    let rules = match &import.request.rules {
        Some(RulesName::Own(name)) => files::find(name, folders).ok(),
        _ => None,
    };
    let data =
        [&input.source].into_iter().chain(&input.cover).flat_map(|source| raster::files_of(source, folders));
    data.chain(credits::files(&input.source, folders))
        .chain(input.osm.clone())
        .chain(input.marks.clone())
        .chain(input.hints.clone())
        .chain(input.legends.files())
        .chain(rules)
}

fn check(import: &Import, is_overwritten: impl Fn(&Path) -> bool) -> Result<()> {
    of(import).find(|source| is_overwritten(&source.path)).map_or(Ok(()), |source| {
        Err(message!("@1 is one of the files to read. Choose another name after -o.", source.path.display()))
    })
}

/// It may lead to an input through a link of either kind.
pub fn check_file(import: &Import, output: &Path) -> Result<()> {
    match output.is_file() {
        true => check(import, |input| is_same_file(input, output).unwrap_or(false)),
        false => Ok(()),
    }
}

/// Only an earlier pack is ever written over, and in a folder only the files that a pack has.
pub fn check_target(import: &Import, target: &Target) -> Result<()> {
    match target {
        Target::Mod(folder) if folder.is_dir() => check(import, |input| {
            pack::is_overwritten(input)
                && input.parent().is_some_and(|parent| is_same_file(parent, folder).unwrap_or(false))
        }),
        Target::Mod(zip) => check_file(import, zip),
        Target::World { .. } => Ok(()),
    }
}
