//! Whatever happens to a world, every chest that the engine has saved is in it, under a map, or in the history.

use super::game::{Game, corner};
use super::{order, start};
use crate::job::Outcome;
use imagemap_base::geometry::{Area, Pos, pos};
use proptest::prelude::*;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
enum Event {
    Order(String),
    /// With a place among the steps that are listed.
    Restore(usize),
    /// So many tasks of the running job.
    Run(usize),
    Finish,
    Cancel,
    Build(Pos),
    Dig(Pos),
    /// Builds a chest, and claims the land around it until the job is over.
    Claim(Pos),
    Generate(usize),
    Second,
    Save,
    Retire,
    Kill,
    ShutDown,
    /// After so many tasks, before their server step is over.
    KillHelper(usize),
}

/// Few enough that chests meet: in the ground, on it, in the sky and in rims, and in several mapblocks.
fn place() -> impl Strategy<Value = Pos> {
    let along = || prop::sample::select(vec![3, 12, 16, 24]);
    (along(), prop::sample::select(vec![-20, -2, 6, 15]), along()).prop_map(|(x, y, z)| pos(x, y, z))
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        10 => order().prop_map(Event::Order),
        2 => (0..8usize).prop_map(Event::Restore),
        8 => (0..16usize).prop_map(Event::Run),
        6 => Just(Event::Finish),
        2 => Just(Event::Cancel),
        12 => place().prop_map(Event::Build),
        1 => place().prop_map(Event::Dig),
        2 => place().prop_map(Event::Claim),
        1 => (0..8usize).prop_map(Event::Generate),
        2 => Just(Event::Second),
        6 => Just(Event::Save),
        1 => Just(Event::Retire),
        5 => Just(Event::Kill),
        1 => Just(Event::ShutDown),
        2 => (0..6usize).prop_map(Event::KillHelper),
    ]
}

/// Each chest has other contents.
#[derive(Default)]
struct Chests {
    built: usize,
    saved: BTreeSet<Vec<u8>>,
    /// The chests that a player has removed.
    removed: BTreeSet<Vec<u8>>,
}

impl Chests {
    fn edit(&mut self, game: &mut Game, at: Pos, builds: bool) {
        if game.engine.has(at) {
            self.removed.extend(game.engine.extras.get(&at).cloned());
            self.built += 1;
            game.engine.edit(at, builds.then(|| format!("chest {}", self.built)).as_deref());
        }
    }
}

fn note_outcome(game: &mut Game, outcome: Option<Outcome>) {
    assert!(!matches!(outcome, Some(Outcome::Stuck { .. })), "{outcome:?}");
    if outcome.is_some() {
        game.claim = None;
    }
}

fn steps(game: &Game) -> Vec<i64> {
    game.world.land.history().unwrap().steps.iter().map(|step| step.number).collect()
}

fn play(mut game: Game, chests: &mut Chests, event: Event) -> Game {
    let mut outcome = None;
    match event {
        Event::Order(line) => {
            outcome = game.finish();
            _ = game.give(&line);
        }
        Event::Restore(place) => {
            outcome = game.finish();
            steps(&game)
                .get(place)
                .into_iter()
                .for_each(|step| game.give(&format!("restore {step}")).unwrap());
        }
        Event::Run(tasks) => outcome = game.run(tasks),
        Event::Finish => outcome = game.finish(),
        Event::Cancel => drop(game.cancel()),
        Event::Build(at) => chests.edit(&mut game, at, true),
        Event::Dig(at) => chests.edit(&mut game, at, false),
        Event::Claim(at) => {
            chests.edit(&mut game, at, true);
            game.claim = game.is_busy().then_some(Area { min: at, max: at }.grown(2));
        }
        Event::Generate(number) => game.generate(corner(number)),
        Event::Second => game.let_a_second_pass(),
        Event::Save => game.save(),
        Event::Retire => game.save_and_retire(),
        Event::Kill => game = game.restart(true),
        Event::ShutDown => game = game.restart(false),
        Event::KillHelper(tasks) => {
            outcome = game.run_within_step(tasks);
            game = game.restart_helper();
        }
    }
    note_outcome(&mut game, outcome);
    chests.saved.extend(game.saved.extras.values().cloned());
    game
}

/// The lost chests, searched for as a user would: in the world, in each step with contents, and under all maps.
fn lost(mut game: Game, chests: &Chests) -> Vec<String> {
    let mut missing = &chests.saved - &chests.removed;
    let mut look = |game: &Game| {
        game.engine.extras.values().for_each(|contents| _ = missing.remove(contents));
        missing.is_empty()
    };
    game.claim = None;
    game.finish();
    game.save_and_retire();
    let listed = game.world.land.history().unwrap().steps;
    for step in listed.iter().filter(|step| step.holdings.contents > 0) {
        if !look(&game) {
            game.obey(&format!("restore {}", step.number));
        }
    }
    while let Some(map) = game.world.land.timeline.maps().last().filter(|_| !look(&game)) {
        game.obey(&format!("remove {}", map.name));
    }
    look(&game);
    missing.into_iter().map(|contents| String::from_utf8(contents).unwrap()).collect()
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(100))]

    #[test]
    fn every_chest_is_found_again(most_steps in 0..3usize, events in prop::collection::vec(event(), 12..40)) {
        let (mut game, mut chests) = (start().0, Chests::default());
        for event in events {
            game.world.land.setup.history_steps = most_steps;
            game = play(game, &mut chests, event);
        }
        prop_assert_eq!(lost(game, &chests), [""; 0]);
    }
}

const ON_THE_LAWN: Pos = pos(12, 11, 12);

fn lawn_with_chest() -> Game {
    let mut game = start().0;
    game.obey("load lawn.png at=14,14");
    game.engine.edit(ON_THE_LAWN, Some("gold"));
    game
}

#[test]
fn a_replay_leaves_what_was_built_since_and_a_dead_helper_needs_none() {
    for seconds in [0, 1] {
        let mut game = lawn_with_chest().restart_helper();
        assert!(!game.is_busy());
        (0..seconds).for_each(|_| game.let_a_second_pass());
        game.save();
        let built = game.engine.clone();
        game = game.restart(true);
        // A save in the same second may have come before the write.
        assert_eq!(game.is_busy(), seconds == 0);
        game.finish();
        assert_eq!(game.engine.first_difference(&built), None);
    }
}

#[test]
fn a_claim_at_any_task_keeps_its_chest_in_place() {
    let mut stops = 0;
    for tasks in 0.. {
        let mut game = start().0;
        game.give("load lawn.png at=14,14").unwrap();
        if game.run(tasks).is_some() {
            break;
        }
        // It reaches into other slices and chunks.
        let at = pos(15, 15, 15);
        game.engine.edit(at, Some("gold"));
        game.claim = Some(Area { min: at, max: at }.grown(2));
        let is_stopped = matches!(game.finish(), Some(Outcome::Stopped { .. }));
        assert_eq!(game.engine.extras.get(&at), Some(&b"gold".to_vec()), "after {tasks}");
        assert_eq!(game.world.land.timeline.maps().is_empty(), is_stopped);
        stops += usize::from(is_stopped);
    }
    assert!(stops > 5, "{stops}");
}

#[test]
fn a_restore_brings_back_builds_that_later_steps_put_away_and_can_be_undone() {
    let mut game = lawn_with_chest();
    let built = game.engine.clone();
    ["load bay.png at=500,0", "load lawn.png at=14,14 height=5", "load lawn.png at=14,14"]
        .into_iter()
        .for_each(|line| game.obey(line));
    let before = game.engine.clone();
    // Step 2 is from before the load far away, and step 3 has the chest.
    game.obey("restore 2");
    assert_eq!((game.engine.first_difference(&built), game.world.land.timeline.maps().len()), (None, 1));
    game.obey("undo");
    assert_eq!(game.engine.first_difference(&before), None);
}

#[test]
fn a_restore_puts_builds_back_on_a_map_that_is_there_already() {
    let mut game = lawn_with_chest();
    let built = game.engine.clone();
    ["load bay.png at=14,12 sealevel=8", "remove bay"].into_iter().for_each(|line| game.obey(line));
    let bare = game.engine.clone();
    assert!(bare.first_difference(&built).is_some());
    game.obey("restore 2");
    assert_eq!(game.engine.first_difference(&built), None);
    game.obey("undo");
    assert_eq!(game.engine.first_difference(&bare), None);
}

#[test]
fn only_forget_drops_a_step_that_holds_work() {
    let mut game = lawn_with_chest();
    game.world.land.setup.history_steps = 1;
    ["undo", "load bay.png at=500,0", "remove bay", "load bay.png at=500,0"]
        .into_iter()
        .for_each(|line| game.obey(line));
    game.save_and_retire();
    game.give("forget 2").unwrap();
    assert_eq!((game.is_busy(), steps(&game)), (false, vec![2, 5]));
    game.obey("forget 2 confirm=true");
    game.save_and_retire();
    assert_eq!(steps(&game), [5]);
    assert!(game.world.land.database.holdings().unwrap().is_empty());
    assert_eq!(game.world.land.folder.maps().read_dir().unwrap().count(), 1);
}
