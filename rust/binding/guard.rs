//! Turns every failure, a panic included, into Lua's `nil, message`.

use imagemap_core::Message;
use mlua::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Text for the user, in its translatable form.
pub struct Failure(String);

impl From<Message> for Failure {
    fn from(message: Message) -> Failure {
        Failure(message.translatable())
    }
}

impl From<LuaError> for Failure {
    fn from(error: LuaError) -> Failure {
        bug(&error.to_string())
    }
}

fn bug(cause: &str) -> Failure {
    Message::bug(cause).into()
}

pub fn guarded<T: IntoLuaMulti>(
    lua: &Lua,
    name: &str,
    call: impl FnOnce() -> Result<T, Failure>,
) -> LuaResult<LuaMultiValue> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        #[cfg(feature = "staged-panics")]
        if lua.globals().raw_get::<Option<String>>("imagemap_panics_in")?.is_some_and(|staged| staged == name)
        {
            panic!("staged");
        }
        call()
    }));
    let outcome = outcome.unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(bug(&format!("in {name}: {}", cause.unwrap_or("panic"))))
    });
    match outcome {
        Ok(values) => values.into_lua_multi(lua),
        Err(Failure(text)) => (LuaNil, text).into_lua_multi(lua),
    }
}
