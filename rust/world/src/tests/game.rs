//! A host for a world in memory, which does what `mod/jobs/` does.

use super::engine::Engine;
use crate::World;
use crate::job::{Answer, Claim, Contents, Outcome, Task};
use crate::order::{Caller, Order};
use crate::setup::{self, Setup};
use image::{Rgba, RgbaImage};
use imagemap_base::geometry::{Area, Pos, pos};
use imagemap_base::message::Result;
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;

pub struct Game {
    pub world: World,
    pub engine: Engine,
    /// What the engine has on disk.
    pub saved: Engine,
    /// The game time, and that of the last save.
    clock: (i64, i64),
    /// Someone else's land, claimed since the job has looked for claims.
    pub claim: Option<Area>,
    /// The answer that the running job is waiting for.
    answer: Option<Answer>,
    pub is_protected: bool,
    folder: TempDir,
}

/// Mapblocks along a chunk's side.
const CHUNK: i32 = 2;

fn open(folder: &Path, game_time: i64, is_running: bool) -> World {
    let setup = serde_json::from_value(setup::for_tests(CHUNK)).unwrap();
    World::open(folder, folder, Setup { game_time: Some(game_time), is_running, ..setup }).unwrap()
}

/// The corner of one of the eight chunks around the place where the maps go.
pub fn corner(number: usize) -> Pos {
    pos(number as i32 % 2 * 32 - 16, number as i32 / 2 % 2 * 32 - 48, number as i32 / 4 * 32 - 16)
}

impl Game {
    pub fn new() -> Game {
        let folder = tempfile::tempdir().unwrap();
        let lawn = RgbaImage::from_pixel(20, 20, Rgba([0, 150, 0, 255]));
        let bay = RgbaImage::from_fn(26, 14, |x, y| match (x + y) % 19 {
            0 => Rgba([0; 4]),
            1..9 => Rgba([20, 60, 220, 255]),
            shade => Rgba([0, 150 + shade as u8, 0, 255]),
        });
        lawn.save(folder.path().join("lawn.png")).and(bay.save(folder.path().join("bay.png"))).unwrap();
        let (engine, saved) = Default::default();
        Game {
            world: open(folder.path(), 0, false),
            engine,
            saved,
            clock: (0, 0),
            claim: None,
            answer: None,
            is_protected: false,
            folder,
        }
    }

    pub fn generate(&mut self, corner: Pos) {
        if self.engine.has(corner) {
            return;
        }
        let land = &mut self.world.land;
        self.engine.generate(land.grid.chunk_at(corner));
        if let Some(area) = land.new_chunk(corner, false).unwrap().survey {
            let generated = land.build_chunk(corner, self.engine.survey(area)).unwrap();
            generated.changes.iter().for_each(|change| self.engine.write(change));
        }
    }

    pub fn give(&mut self, line: &str) -> Result<()> {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        self.answer =
            self.world.give(Order::from_line(verb, rest, Caller::default())?)?.started.map(|_| Answer::Done);
        Ok(())
    }

    pub fn cancel(&mut self) -> Result<()> {
        self.world.cancel("admin")?;
        self.answer = Some(Answer::Done);
        Ok(())
    }

    /// Does this many tasks, not counting those that only wait. It stops only where the server could run, and gives the
    /// outcome if the job ends.
    pub fn run(&mut self, tasks: usize) -> Option<Outcome> {
        let outcome = self.run_within_step(tasks);
        self.world.land.end_step(self.clock.0).unwrap();
        outcome
    }

    pub fn run_within_step(&mut self, mut tasks: usize) -> Option<Outcome> {
        loop {
            let step = self.world.step(self.answer.take()?).unwrap();
            let goes_on = matches!(step.task, Task::Wait | Task::Survey { .. } | Task::Write { .. });
            self.answer = Some(match step.task {
                Task::Finish { outcome } => return Some(outcome),
                Task::Survey { slice, .. } => {
                    match (self.claimed().filter(|_| slice.author.is_some()), self.engine.survey(slice.area))
                    {
                        (Some(pos), survey) => Answer::Claimed { claim: Claim { pos, owner: None }, survey },
                        (None, survey) => Answer::Survey(survey),
                    }
                }
                Task::Wait => {
                    std::thread::sleep(Duration::from_micros(200));
                    Answer::Done
                }
                Task::Probe { nodes } => {
                    Answer::Found(nodes.into_iter().filter(|&at| self.engine.has(at)).collect())
                }
                Task::FindClaims { most, .. } => Answer::Claims(Vec::from_iter(
                    (self.is_protected && most > 0).then(|| Claim { pos: corner(0), owner: None }),
                )),
                Task::CountContents { .. } => Answer::Contents(Contents::default()),
                Task::Write { change, .. } => {
                    self.engine.write(&change);
                    Answer::Done
                }
                _ => Answer::Done,
            });
            if !goes_on {
                tasks = tasks.checked_sub(1)?;
            }
        }
    }

    /// A node of the claim in the box around what is about to change.
    fn claimed(&self) -> Option<Pos> {
        let claim = self.claim?;
        self.world.land.changing_nodes().unwrap().iter().find_map(|part| Some(part.area.overlap(claim)?.min))
    }

    /// Gives an order, and sees it through.
    pub fn obey(&mut self, line: &str) {
        self.give(line).unwrap();
        let outcome = self.finish();
        assert!(matches!(outcome, Some(Outcome::Changed { .. })), "{line}: {outcome:?}");
    }

    pub fn let_a_second_pass(&mut self) {
        self.clock.0 += 1;
    }

    pub fn finish(&mut self) -> Option<Outcome> {
        self.run(usize::MAX)
    }

    pub fn save(&mut self) {
        (self.saved, self.clock.1) = (self.engine.clone(), self.clock.0);
    }

    /// Does what happens some seconds after a job.
    pub fn save_and_retire(&mut self) {
        self.save();
        self.world.retire(self.world.land.timeline.finished).unwrap();
        while !self.world.land.sweep().unwrap() {}
    }

    /// The engine keeps all that it has.
    pub fn restart_helper(mut self) -> Game {
        drop(self.world);
        self.world = open(self.folder.path(), self.clock.0, true);
        self.answer = self.world.resume().unwrap().started.map(|_| Answer::Done);
        self
    }

    pub fn is_busy(&self) -> bool {
        self.answer.is_some()
    }

    /// After a kill, the engine has only what it had saved.
    pub fn restart(mut self, is_killed: bool) -> Game {
        if is_killed {
            drop(self.world);
        } else {
            self.save();
            self.world.close(self.clock.0).unwrap();
        }
        self.clock.0 = self.clock.1;
        self.world = open(self.folder.path(), self.clock.0, false);
        for corner in (0..8).map(corner).filter(|&corner| self.engine.has(corner) && !self.saved.has(corner))
        {
            self.world.land.forget_chunk(corner).unwrap();
        }
        self.engine = self.saved.clone();
        self.answer = self.world.resume().unwrap().started.map(|_| Answer::Done);
        self
    }
}
