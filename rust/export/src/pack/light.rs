//! A region's daylight, which spares a pack the engine's slow lighting. `pack/light.lua` reads it.

use super::region::{Profile, height};
use imagemap_base::geometry::{Area, ChunkGrid};
use imagemap_maps::atlas::Atlas;
use imagemap_maps::daylight::{self, Exposure, Lamp, Optics};
use imagemap_model::map::Map;
use imagemap_model::material::{Role, all_roles};
use std::collections::HashMap;

/// Minetest Game's, for a pack that is made with no game at hand.
pub fn usual_optics() -> HashMap<String, Optics> {
    let optics = |role: Role| match role.light {
        "opaque" => Some((role.name, Optics::Opaque)),
        "dim" => Some((role.name, Optics::Dim)),
        "clear" => Some((role.name, Optics::Clear)),
        _ => None,
    };
    // The placer chooses their nodes itself.
    let derived = [("ore_stone", Optics::Opaque), ("lip", Optics::Dim)];
    all_roles().filter_map(optics).chain(derived).map(|(role, optics)| (role.into(), optics)).collect()
}

pub fn usual_lamps() -> HashMap<String, Lamp> {
    let lamp = |role: Role| {
        Some((role.name.into(), Lamp { optics: Optics::Clear, level: role.light.parse().ok()? }))
    };
    all_roles().filter_map(lamp).collect()
}

/// A chunk of rock or sky needs no light, and one whose shadows pass into another is left to the engine.
fn is_wanted(chunk: Area, profiles: &[Profile]) -> bool {
    let meets = |&[low, high]: &[i32; 2]| low <= chunk.max.y && high >= chunk.min.y;
    let mut shades = profiles.iter().map(|profile| profile.shade).filter(meets);
    profiles.iter().any(|profile| meets(&profile.relief) || meets(&profile.shade))
        && shades.all(|[low, high]| low >= chunk.min.y && high < chunk.max.y)
}

/// For each chunk whose light depends on the map alone: the lowest and highest of some mapblocks, and their levels.
pub fn of(
    map: &Map,
    (region, profiles): (Area, &[Profile]),
    nodes: (&HashMap<String, Optics>, &HashMap<String, Lamp>),
    atlas: &mut Atlas,
) -> Vec<u8> {
    let (mut bytes, skyline) =
        (Vec::new(), profiles.iter().fold(i32::MIN, |all, one| all.max(one.relief[1])));
    let chunks = ChunkGrid::usual().chunks(region.with_y(map.bounds.min.y, map.bounds.max.y));
    for chunk in chunks.filter(|&chunk| is_wanted(chunk, profiles)) {
        let exposure = Exposure::new(map, chunk, nodes, atlas);
        if let Some(light) = exposure.and_then(|exposure| daylight::of(exposure, skyline)) {
            bytes.extend(
                [light.area.min.y, light.area.max.y].map(|y| height(y, map).to_le_bytes()).as_flattened(),
            );
            bytes.extend_from_slice(&light.levels);
        }
    }
    bytes
}
