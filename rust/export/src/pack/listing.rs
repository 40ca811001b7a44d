//! The files by which the game and ContentDB know a pack.

use super::credits;
use imagemap_base::message::plain;
use imagemap_model::map::Map;

/// ContentDB asks for the licence, and for what a model has made to be declared.
const CDB: &str = "{\n\t\"type\": \"MOD\",\n\t\"license\": \"MIT\",\n\t\"ai_disclosure\": \"GENERATED\"\n}\n";

const TERMS: &str = "
The map, which is map.pack, screenshot.png and the folder textures, has the same licence, as far as the terms of its
sources allow. credits.txt names those sources, and must be passed on with it. A map that has data of OpenStreetMap is
under the Open Database License (ODbL): https://www.openstreetmap.org/copyright

The Lua code was written by a language model, and the translations in the folder locale are a language model's too.
";

/// Each file's name and text. `name` is the mod's.
pub fn files(map: &Map, name: &str) -> [(&'static str, String); 4] {
    // A value that starts with three quotes would go on over the lines after it.
    let about =
        format!("title = Map: {0}\ndescription = The map \"{0}\", packed by imagemap.", plain(&map.name));
    [
        ("mod.conf", format!("name = {name}\n{about}\nmin_minetest_version = 5.6\nsupported_games = *\n")),
        ("credits.txt", credits::of(map)),
        ("LICENSE", [include_str!("../../../../LICENSE"), TERMS].concat()),
        (".cdb.json", CDB.into()),
    ]
}
