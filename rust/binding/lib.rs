//! The functions that Lua calls. `mod/interface.lua` declares them.

mod guard;
mod world;

use guard::guarded;
use imagemap_core::World;
use mlua::prelude::*;
use std::path::PathBuf;

#[mlua::lua_module]
fn imagemap(lua: &Lua) -> LuaResult<LuaTable> {
    let exports = lua.create_table()?;
    exports.set("version", env!("CARGO_PKG_VERSION"))?;
    // The mod compares this with its own copy, so a library built for other Lua code is never called.
    exports.set("interface", include_str!("../../mod/interface.lua"))?;

    let open = |lua: &Lua, (folder, samples, setup): (PathBuf, PathBuf, LuaValue)| {
        guarded(lua, "open", || {
            Ok(world::Handle::new(
                World::open(&folder, &samples, lua.from_value(setup)?)?
                    .with_interpreter(imagemap_rules::open),
            ))
        })
    };
    exports.set("open", lua.create_function(open)?)?;

    let subcommand = |lua: &Lua, (line, known): (LuaString, Vec<String>)| {
        guarded(lua, "subcommand", || {
            let (line, known) =
                (line.to_string_lossy(), known.iter().map(String::as_str).collect::<Vec<_>>());
            let (word, rest) = imagemap_core::subcommand(&line, &known)?;
            Ok((word.to_owned(), rest.to_owned()))
        })
    };
    exports.set("subcommand", lua.create_function(subcommand)?)?;
    Ok(exports)
}
