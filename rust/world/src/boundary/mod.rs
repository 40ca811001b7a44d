//! The only interface between a host and a world: a call goes in as bytes, and its answer comes out as bytes.
//!
//! Both are MessagePack. `calls.rs` has what can be asked, and `mod/interface.lua` has the same for Lua.

mod calls;

use crate::World;
use calls::{Call, encoded};
use imagemap_base::activity;
use imagemap_base::message::{ErrorKind, Message, Result};
use imagemap_input::interpreter::Interpreter;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Serves one world's folder, and no other.
pub struct Endpoint {
    folder: PathBuf,
    samples: PathBuf,
    interpreter: Option<Interpreter>,
    world: Option<World>,
}

#[derive(Serialize)]
struct Failure {
    error: Message,
    kind: ErrorKind,
}

impl Endpoint {
    /// `samples` is the mod's own folder of maps. The interpreter lets loads have a user's own rules.
    pub fn new(folder: &Path, samples: &Path, interpreter: Option<Interpreter>) -> Endpoint {
        Endpoint { folder: folder.into(), samples: samples.into(), interpreter, world: None }
    }

    /// Answers with a map that has either `value`, or `error` and `kind`. Any bytes get an answer, and a panic
    /// becomes an error.
    pub fn call(&mut self, request: &[u8]) -> Vec<u8> {
        activity::guarded(|| self.answer(request)).unwrap_or_else(|error| {
            rmp_serde::to_vec_named(&Failure { kind: error.kind(), error }).expect("it is plain data")
        })
    }

    /// For the project's own tests: the core panics whenever it begins the work of that name on this thread.
    #[doc(hidden)]
    pub fn stage_panic(activity: Option<String>) {
        activity::stage_panic(activity);
    }

    fn answer(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        activity::begin("decode");
        let call: Call = rmp_serde::from_slice(request).map_err(|error| Message::bug(&error.to_string()))?;
        activity::begin(call.name());
        match (call, &mut self.world) {
            (Call::Open(setup), None) => {
                let mut world = World::open(&self.folder, &self.samples, *setup)?;
                world.library.interpreter = self.interpreter;
                calls::describe(self.world.insert(world))
            }
            (Call::Close(game_time), open @ Some(_)) => {
                encoded(open.take().expect("it is open").close(game_time)?)
            }
            (Call::Order(order), Some(world)) => encoded(order.give(world)?),
            (Call::Step(answer), Some(world)) => encoded(world.step(answer)?),
            (Call::Chunk(event), Some(world)) => event.handle(&mut world.land),
            (Call::Query(query), Some(world)) => query.answer(world),
            (Call::Preview(call), Some(world)) => call.handle(world),
            (Call::Record(record), Some(world)) => record.keep(world),
            (Call::Open(_), Some(_)) => Err(Message::bug("the world is open already")),
            (_, None) => Err(Message::bug("the world is closed")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    fn call(endpoint: &mut Endpoint, request: Value) -> Value {
        rmp_serde::from_slice(&endpoint.call(&rmp_serde::to_vec_named(&request).unwrap())).unwrap()
    }

    fn opened(folder: &Path) -> Endpoint {
        image::RgbImage::from_pixel(9, 9, image::Rgb([20, 200, 20])).save(folder.join("lawn.png")).unwrap();
        let mut endpoint = Endpoint::new(folder, folder, None);
        let opened = call(&mut endpoint, json!({"open": crate::setup::for_tests(5)}));
        assert_eq!(opened["value"]["chunk_size"]["x"], 5);
        endpoint
    }

    #[test]
    fn a_second_order_cannot_overwrite_a_running_job() {
        let folder = tempfile::tempdir().unwrap();
        let mut endpoint = opened(folder.path());
        let order =
            json!({"order": {"line": {"verb": "load", "line": "lawn.png", "caller": {"may_force": false}}}});
        assert!(call(&mut endpoint, order.clone())["value"]["started"].is_object());
        let second = call(&mut endpoint, order);
        assert!(
            second["kind"] == "refusal" && second["error"].as_str().unwrap().contains("Another job"),
            "{second}"
        );
    }

    #[test]
    fn a_panic_and_a_call_out_of_turn_are_bugs() {
        let folder = tempfile::tempdir().unwrap();
        let mut endpoint = opened(folder.path());
        Endpoint::stage_panic(Some("maps".into()));
        assert!(
            call(&mut endpoint, json!({"query": "maps"}))["error"]
                .as_str()
                .unwrap()
                .contains("in maps: staged")
        );
        assert_eq!(call(&mut endpoint, json!({"step": "done"}))["kind"], "bug");
        assert_eq!(call(&mut endpoint, json!({"close": 0})), json!({"value": null}));
        assert_eq!(call(&mut endpoint, json!({"query": "history"}))["kind"], "bug");
    }

    proptest! {
        #![proptest_config(imagemap_tools::seeded!(200))]
        #[test]
        fn any_bytes_get_an_answer(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
            let answer: Value = rmp_serde::from_slice(&Endpoint::new("".as_ref(), "".as_ref(), None).call(&bytes)).unwrap();
            prop_assert_eq!(&answer["kind"], "bug");
        }
    }
}
