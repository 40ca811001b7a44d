//! An open world as a Lua object.

use crate::guard::{Failure, guarded};
use imagemap_core::{Caller, LatLon, Message, Order, Pos, Request, World};
use mlua::prelude::*;
use serde::Serialize;

/// Empty once it is closed.
pub struct Handle(Option<World>);

impl Handle {
    pub fn new(world: World) -> Handle {
        Handle(Some(world))
    }
}

fn closed() -> Failure {
    Message::bug("the world is closed").into()
}

/// Adds a method whose answer becomes plain Lua tables.
fn method<A: FromLuaMulti, R: Serialize>(
    methods: &mut impl LuaUserDataMethods<Handle>,
    name: &'static str,
    call: impl Fn(&Lua, &mut World, A) -> Result<R, Failure> + 'static,
) {
    let plain = LuaSerializeOptions::new()
        .serialize_none_to_null(false)
        .serialize_unit_to_null(false)
        .set_array_metatable(false);
    methods.add_method_mut(name, move |lua, handle, arguments: LuaMultiValue| {
        guarded(lua, name, || {
            let answer =
                call(lua, handle.0.as_mut().ok_or_else(closed)?, A::from_lua_multi(arguments, lua)?)?;
            Ok(lua.to_value_with(&answer, plain)?)
        })
    });
}

fn accept(world: &mut World, order: Order) -> Result<Order, Failure> {
    world.accept(order.clone())?;
    Ok(order)
}

fn texts(pairs: Vec<[LuaString; 2]>) -> Vec<(String, String)> {
    pairs.iter().map(|[key, value]| (key.to_string_lossy(), value.to_string_lossy())).collect()
}

fn request(file: LuaString, pairs: Vec<[LuaString; 2]>, here: Option<Pos>) -> Result<Request, Failure> {
    Ok(Request::from_pairs(&file.to_string_lossy(), &texts(pairs), here)?)
}

/// A mod can write anywhere by itself, so it may force.
fn load_for_a_mod(world: &mut World, request: Request) -> Result<Order, Failure> {
    accept(world, Order::to_load(request, Caller { may_force: true, ..Caller::default() }))
}

impl LuaUserData for Handle {
    fn add_methods<M: LuaUserDataMethods<Self>>(methods: &mut M) {
        method(methods, "picture_folder", |_, world, ()| Ok(world.picture_folder().display().to_string()));
        method(methods, "register", |lua, world, registration| {
            Ok(world.register(lua.from_value(registration)?)?)
        });
        method(methods, "maps", |_, world, ()| Ok(world.maps().to_vec()));
        method(methods, "map_named", |_, world, name: LuaString| {
            Ok(world.map_named(&name.to_string_lossy())?.clone())
        });
        method(methods, "chunks_of", |_, world, (name, first, count): (String, usize, usize)| {
            Ok(world.chunks_of(&name, first, count)?)
        });
        method(methods, "chunk_size", |_, world, ()| Ok(world.chunk_size()));
        method(methods, "room_for_chunks", |_, world, remaining| Ok(world.room_for_chunks(remaining)?));
        method(methods, "take_warnings", |_, world, ()| Ok(world.take_warnings()));

        method(methods, "to_latlon", |lua, world, (node, name): (LuaValue, Option<LuaString>)| {
            Ok(world.to_latlon(lua.from_value(node)?, name.map(|name| name.to_string_lossy()).as_deref()))
        });
        method(methods, "ground_at", |_, world, (lat, lon, name): (f64, f64, Option<LuaString>)| {
            Ok(world.ground_at(LatLon { lat, lon }, name.map(|name| name.to_string_lossy()).as_deref()))
        });
        method(methods, "destination", |_, world, typed: LuaString| {
            Ok(world.destination(&typed.to_string_lossy())?)
        });
        method(methods, "describe_position", |lua, world, node| {
            Ok(world.describe_position(lua.from_value(node)?)?)
        });

        method(methods, "order", |lua, world, (verb, line, caller, ask): (String, LuaString, _, _)| {
            accept(
                world,
                Order::from_line(&verb, &line.to_string_lossy(), lua.from_value(caller)?)?.asking(ask),
            )
        });
        method(methods, "load_options", |_, world, (file, options): (LuaString, LuaString)| {
            load_for_a_mod(
                world,
                Request::from_options(&file.to_string_lossy(), &options.to_string_lossy(), None)?,
            )
        });
        method(methods, "load_pairs", |_, world, (file, pairs)| {
            load_for_a_mod(world, request(file, pairs, None)?)
        });
        method(methods, "order_pairs", |lua, world, (file, pairs, caller, watch, ask)| {
            let caller: Caller = lua.from_value(caller)?;
            accept(
                world,
                Order::to_load(request(file, pairs, caller.here)?, caller).watching(watch).asking(ask),
            )
        });
        method(methods, "order_fetch", |lua, world, (place, options, caller, ask): (LuaString, _, _, _)| {
            accept(
                world,
                Order::to_fetch(place.to_string_lossy(), texts(options), lua.from_value(caller)?)?
                    .asking(ask),
            )
        });
        method(methods, "resume", |_, world, ()| Ok(world.resume()?));
        method(methods, "audit", |_, world, ()| Ok(world.audit()?));
        method(methods, "prepare", |_, world, ()| Ok(world.prepare()?));
        method(methods, "next_probes", |_, world, ()| Ok(world.next_probes()?));
        method(methods, "found", |lua, world, nodes| Ok(world.found(&lua.from_value::<Vec<Pos>>(nodes)?)?));
        method(methods, "extent", |_, world, ()| Ok(world.extent()?));
        method(methods, "stretch", |_, world, number| Ok(world.stretch(number)?));
        method(methods, "touched", |lua, world, node| Ok(world.touched(lua.from_value(node)?)?));
        method(methods, "replaced", |lua, world, node| Ok(world.replaced(lua.from_value(node)?)?));
        method(methods, "commit", |_, world, ()| Ok(world.commit()?));
        method(methods, "drop_order", |_, world, ()| {
            world.drop_order();
            Ok(())
        });
        method(methods, "end_build", |_, world, ()| {
            world.end_build();
            Ok(())
        });
        method(methods, "poll_pack", |_, world, ()| Ok(world.poll_pack()?));
        method(methods, "roll_back", |_, world, ()| Ok(world.roll_back()?));
        method(methods, "history", |_, world, ()| Ok(world.history()?));

        method(methods, "watched", |_, world, ()| Ok(world.watched().map(str::to_owned)));
        method(methods, "poll_watch", |_, world, ()| Ok(world.poll_watch()?));
        method(methods, "unwatch", |_, world, ()| {
            world.unwatch();
            Ok(())
        });

        method(methods, "offers", |_, world, ()| Ok(world.offers()));
        method(methods, "preview_file", |_, world, (viewer, file, pairs): (String, _, _)| {
            Ok(world.preview_file(&viewer, request(file, pairs, None)?.picking_photos())?)
        });
        method(methods, "preview_map", |_, world, (viewer, name): (String, String)| {
            Ok(world.preview_map(&viewer, &name)?)
        });
        method(methods, "poll_preview", |_, world, viewer: String| Ok(world.poll_preview(&viewer)?));
        method(methods, "drop_preview", |_, world, viewer: String| {
            world.drop_preview(&viewer);
            Ok(())
        });

        method(methods, "is_unfinished", |_, world, ()| Ok(world.is_unfinished()));
        method(methods, "changing", |_, world, ()| Ok(world.changing()));
        method(methods, "next_task", |_, world, ()| Ok(world.next_task()?));
        method(methods, "rewrite_slice", |lua, world, survey| {
            Ok(world.rewrite_slice(lua.from_value(survey)?)?)
        });
        method(methods, "slice_written", |_, world, ()| Ok(world.slice_written()?));
        method(methods, "rest", |_, world, ()| {
            world.rest();
            Ok(())
        });
        method(methods, "finished_revision", |_, world, ()| Ok(world.finished_revision()));
        method(methods, "retire", |_, world, revision| Ok(world.retire(revision)?));
        method(methods, "sweep", |_, world, ()| Ok(world.sweep()?));

        method(methods, "past", |lua, world, corner| Ok(world.past(lua.from_value(corner)?)?));
        method(methods, "newborn", |lua, world, (corner, blank)| {
            Ok(world.newborn_without_shell(lua.from_value(corner)?, blank)?)
        });
        method(methods, "build_chunk", |lua, world, (corner, survey)| {
            Ok(world.build_chunk(lua.from_value(corner)?, lua.from_value(survey)?)?)
        });
        method(methods, "regrow", |lua, world, (survey, fresh)| {
            Ok(world.regrow(lua.from_value(survey)?, &lua.from_value::<Vec<Pos>>(fresh)?)?)
        });
        method(methods, "leave_bare", |lua, world, corner| Ok(world.leave_bare(lua.from_value(corner)?)?));
        method(
            methods,
            "forget_chunk",
            |lua, world, corner| Ok(world.forget_chunk(lua.from_value(corner)?)?),
        );

        method(methods, "reaches", |_, world, ()| Ok(world.reaches()));
        method(methods, "built_chunks", |_, world, ()| Ok(world.built_chunks()?));
        method(methods, "expected", |lua, world, node| Ok(world.expected(lua.from_value(node)?)?));
        method(methods, "intruded", |lua, world, written| Ok(world.intruded(lua.from_value(written)?)?));
        method(methods, "note", |_, world, name: String| Ok(world.note(&name)?));
        method(methods, "set_note", |_, world, (name, text): (String, String)| {
            Ok(world.set_note(&name, &text)?)
        });

        method(methods, "doubt_chunks", |_, world, ()| Ok(world.doubt_chunks()?));
        method(methods, "vouch_until", |_, world, game_time| Ok(world.vouch_until(game_time)?));

        method(methods, "note_survey", |lua, world, survey| Ok(world.note_survey(lua.from_value(survey)?)?));

        methods.add_method_mut("close", |lua, handle, game_time| {
            guarded(lua, "close", || Ok(handle.0.take().ok_or_else(closed)?.close(game_time)?))
        });
    }
}
