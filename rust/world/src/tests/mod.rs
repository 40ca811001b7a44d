//! Jobs on a world in memory. They add to the tests on real servers, which have light, water and the real Lua.

mod chests;
mod engine;
mod game;

use super::job::{Answer, Outcome, Task};
use engine::Engine;
use game::{Game, corner};
use imagemap_base::geometry::{Pos, pos};
use imagemap_base::text::Text;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Event {
    /// An order, and what happens after so many more of its tasks.
    Job(String, Vec<(usize, Upset)>),
    Generate(usize),
    Edit(Pos, bool),
    Retire,
    Kill,
}

#[derive(Clone, Copy, Debug)]
enum Upset {
    Cancel,
    Save,
    Generate(usize),
    Kill,
    ShutDown,
}

fn order() -> impl Strategy<Value = String> {
    let load = (prop::sample::select(vec!["lawn", "bay"]), 0..3, 4..24, 4..24, -9..4).prop_map(
        |(file, name, x, z, sea)| {
            format!("load {file}.png name=m{name} at={x},{z} sealevel={sea} maxdepth=3")
        },
    );
    prop_oneof![
        3 => load,
        1 => (0..3).prop_map(|name| format!("remove m{name}")),
        2 => Just("undo".into()),
        1 => Just("redo".into()),
    ]
}

fn event() -> impl Strategy<Value = Event> {
    let upset = prop_oneof![
        2 => Just(Upset::Cancel),
        2 => Just(Upset::Save),
        1 => (0..8usize).prop_map(Upset::Generate),
        2 => Just(Upset::Kill),
        1 => Just(Upset::ShutDown),
    ];
    let place = (-6..36, -46..15, -6..36).prop_map(|(x, y, z)| pos(x, y, z));
    prop_oneof![
        6 => (order(), prop::collection::vec((0..16usize, upset), 0..4)).prop_map(|(order, upsets)| Event::Job(order, upsets)),
        1 => (0..8usize).prop_map(Event::Generate),
        4 => (place, any::<bool>()).prop_map(|(at, is_chest)| Event::Edit(at, is_chest)),
        1 => Just(Event::Retire),
        1 => Just(Event::Kill),
    ]
}

fn edit(engine: &mut Engine, at: Pos, is_chest: bool) {
    engine.edit(at, is_chest.then(|| format!("gold at {at:?}")).as_deref());
}

/// With some of its chunks generated, and the same land with all of them and no mod.
fn start() -> (Game, Engine) {
    let (mut game, mut untouched) = (Game::new(), Engine::default());
    (0..8).for_each(|number| untouched.generate(game.world.land.grid.chunk_at(corner(number))));
    [0, 2, 3, 5, 7].into_iter().for_each(|number| game.generate(corner(number)));
    [&mut game.engine, &mut untouched].into_iter().for_each(|engine| edit(engine, pos(12, 6, 12), true));
    game.save();
    (game, untouched)
}

fn play(mut game: Game, untouched: &mut Engine, event: Event) -> Game {
    match event {
        Event::Job(order, upsets) if game.give(&order).is_ok() => {
            for (tasks, upset) in upsets {
                game.run(tasks);
                match upset {
                    Upset::Cancel => drop(game.cancel()),
                    Upset::Save => game.save(),
                    Upset::Generate(number) => game.generate(corner(number)),
                    Upset::Kill => game = game.restart(true),
                    Upset::ShutDown => game = game.restart(false),
                }
            }
        }
        Event::Generate(number) => game.generate(corner(number)),
        Event::Edit(at, is_chest) if game.engine.has(at) => {
            let maps = game.world.land.timeline.maps();
            let is_in_a_map = maps.iter().any(|map| map.source == "lawn.png" && map.owned().contains(at));
            let is_outside = maps.iter().all(|map| !map.reach(true).contains(at));
            // In a rim, or in a map with holes, whether it stays depends on the very node.
            if is_in_a_map || is_outside {
                edit(&mut game.engine, at, is_chest);
                game.save();
            }
            if is_outside {
                edit(untouched, at, is_chest);
            }
        }
        Event::Retire => game.save_and_retire(),
        Event::Kill => game = game.restart(true),
        Event::Job(..) | Event::Edit(..) => {}
    }
    let outcome = game.finish();
    assert!(!matches!(outcome, Some(Outcome::Stuck { .. })), "{outcome:?}");
    game
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(40))]

    #[test]
    fn undoing_everything_gives_the_first_world_back(events in prop::collection::vec(event(), 4..12)) {
        let (mut game, mut untouched) = start();
        for event in events {
            game = play(game, &mut untouched, event);
        }
        while game.give("undo").is_ok() {
            let outcome = game.finish();
            prop_assert!(matches!(outcome, Some(Outcome::Changed { .. })), "{outcome:?}");
        }
        prop_assert!(game.world.land.timeline.maps().is_empty());
        prop_assert_eq!(game.engine.first_difference(&untouched), None);
    }
}

#[test]
fn a_load_builds_its_map_and_a_redo_brings_back_what_was_built_on_it() {
    let (mut game, untouched) = start();
    let run = |game: &mut Game, line| game.give(line).map(|()| game.finish()).unwrap();
    run(&mut game, "load lawn.png at=14,14");
    let names = [6, 10, 11].map(|y| game.engine.at(pos(12, y, 12)).unwrap().name());
    assert!(names == ["dirt", "grass", "air"] && game.engine.extras.is_empty(), "{names:?}");
    edit(&mut game.engine, pos(12, 11, 12), true);
    let built = game.engine.clone();
    run(&mut game, "undo");
    assert_eq!(game.engine.first_difference(&untouched), None);
    run(&mut game, "redo");
    assert_eq!(game.engine.first_difference(&built), None);
}

#[test]
fn a_job_that_is_cancelled_at_any_task_is_made_whole_or_not_at_all() {
    for tasks in 0.. {
        let (mut game, untouched) = start();
        game.give("load lawn.png at=14,14").unwrap();
        if game.run(tasks).is_some() {
            return assert!(tasks > 10, "{tasks}");
        }
        let is_cancelled = game.cancel().is_ok();
        // The shutdown comes before the job's next step.
        game = if tasks % 2 == 0 { game.restart(false) } else { game };
        game.finish();
        assert_eq!(game.engine.first_difference(&untouched).is_none(), is_cancelled, "after {tasks}");
        assert_eq!(game.world.land.timeline.maps().is_empty(), is_cancelled, "after {tasks}");
    }
}

#[test]
fn a_check_and_a_refusal_change_nothing() {
    let (mut game, untouched) = start();
    game.is_protected = true;
    game.give("load lawn.png check=true").unwrap();
    assert!(matches!(game.finish(), Some(Outcome::Checked { claims, .. }) if claims.len() == 1));
    game.give("load lawn.png").unwrap();
    assert!(matches!(game.finish(), Some(Outcome::Stopped { .. })));
    assert_eq!(game.engine.first_difference(&untouched), None);
    assert_eq!(game.world.land.folder.maps().read_dir().unwrap().count(), 0);
}

#[test]
fn a_rollback_that_fails_is_finished_by_the_next_job() {
    let (mut game, untouched) = start();
    game.give("load lawn.png at=14,14").unwrap();
    while game.engine.first_difference(&untouched).is_none() {
        game.run(0);
    }
    let mut step = |answer| game.world.step(answer).unwrap().task;
    let failure = || Answer::Failed(Text("the engine".into()));
    assert!(matches!((step(failure()), step(Answer::Done)), (Task::Wait, Task::BeginRewrite { .. })));
    assert!(matches!(step(failure()), Task::Finish { outcome: Outcome::Stuck { .. } }));
    game.give("load lawn.png check=true").unwrap();
    game.finish();
    assert_eq!(game.engine.first_difference(&untouched), None);
}
