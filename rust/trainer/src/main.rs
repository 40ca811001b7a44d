//! Trains the model that reads drawn maps, and scores it on maps that it was not trained on.
//!
//! `score [FOLDER]` prints the figures, and draws each reading into the folder. `train` also writes the model.
//! `net` trains and writes the net, which both of those use as it is.

mod boosting;
mod generated;
mod lessons;
mod maps;
mod net;
mod render;
mod score;

use imagemap_drawing::{Drawing, Model, View};
use imagemap_tools::project;
use lessons::Lesson;
use maps::Map;
use rayon::prelude::*;
use score::Score;
use std::path::Path;

const GENERATED: u64 = 640;
const FOLDS: usize = 4;

struct Course {
    /// The lessons of each real map.
    real: Vec<Vec<Lesson>>,
    generated: Vec<Lesson>,
}

impl Course {
    fn of(maps: &[Map]) -> Course {
        Course {
            real: maps.par_iter().map(lessons::of_real).collect(),
            generated: (0..GENERATED).into_par_iter().map(lessons::of_generated).collect(),
        }
    }

    fn model(&self, is_taught: impl Fn(usize) -> bool) -> Model {
        let real = (0..self.real.len()).filter(|&map| is_taught(map)).flat_map(|map| &self.real[map]);
        boosting::model(&Vec::from_iter(real.chain(&self.generated)))
    }
}

/// A map's cross-validation fold. Pictures from one repository are related, so they are held out together.
fn fold(map: &Map) -> usize {
    map.repository.bytes().fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % 1_000_003) % FOLDS
}

fn scores(maps: &[Map], course: &Course, folder: Option<&Path>) -> Vec<Score> {
    let without = |left_out| course.model(|map| fold(&maps[map]) != left_out);
    let models: Vec<_> = (0..FOLDS).into_par_iter().map(without).collect();
    let of_map = |map: &Map| {
        let picture = map.picture();
        let view = View::of(&picture, None);
        let drawing = Drawing::of(&picture, &view, &[], None);
        let (score, geography) = score::of(map, &view, &drawing, &models[fold(map)]);
        if let Some(folder) = folder {
            std::fs::create_dir_all(folder).unwrap();
            render::side_by_side(&drawing, &geography)
                .save(folder.join(format!("{}.png", map.name)))
                .unwrap();
        }
        score
    };
    maps.par_iter().with_max_len(1).map(of_map).collect()
}

fn print(maps: &[Map], scores: &[Score]) {
    type Group = (&'static str, fn(&Map, &Score) -> bool);
    let groups: [Group; 6] = [
        ("all", |_, _| true),
        ("on paper", |map, _| map.paper),
        ("from a program", |map, _| !map.paper),
        ("among the real inputs", |map, _| !map.points.is_empty()),
        ("said to be in doubt", |_, score| score.is_in_doubt),
        ("not in doubt", |_, score| !score.is_in_doubt),
    ];
    println!(
        "| maps | count | wet or dry | right kind | forests and mountains | with hints: wet or dry | with hints: forests and mountains |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, has) in groups {
        let chosen = Vec::from_iter(
            maps.iter().zip(scores).filter(|entry| has(entry.0, entry.1)).map(|entry| entry.1),
        );
        let [side, kind, features] = score::total(chosen.iter().map(|entry| entry.bare));
        let [hinted_side, _, hinted_features] = score::total(chosen.iter().map(|entry| entry.hinted));
        println!(
            "| {name} | {} | {side} | {kind} | {features} | {hinted_side} | {hinted_features} |",
            chosen.len()
        );
    }
}

fn main() {
    let (arguments, (maps, listed)) = (Vec::from_iter(std::env::args().skip(1)), Map::all());
    let is_training = match arguments.first().map(String::as_str) {
        Some("net") => {
            return std::fs::write(project("rust/drawing/net.bin"), net::trained().to_bytes()).unwrap();
        }
        Some("train") => true,
        Some("score") => false,
        _ => panic!("Say net. Or say train or score, and then perhaps a folder to draw the readings into."),
    };
    println!("{} of the {listed} listed maps are at hand.\n", maps.len());
    assert!(
        maps.len() == listed || !is_training && !maps.is_empty(),
        "docs/reader.md says how to get the others."
    );
    let course = Course::of(&maps);
    if is_training {
        std::fs::write(project("rust/drawing/model.bin"), course.model(|_| true).to_bytes()).unwrap();
    }
    print(&maps, &scores(&maps, &course, arguments.get(1).map(Path::new)));
}
