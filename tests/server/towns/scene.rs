//! Builds a few mapped things on a real server, 200 m square, and looks at their nodes.

use super::walker::{self, is_open, is_water};
use imagemap_tests::checks::assert_clean_log;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::flowing_world;
use imagemap_tools::streets::{self, Extract, Point};
use imagemap_tools::{Area, Nodes, Pos, Server, World};
use std::collections::HashSet;

pub const AREA: Area = Area { min: [-100, -24, -100], max: [99, 100, 99] };
pub const LOAD: &str = "land.asc crs=EPSG:4326 osm=town.osm";
/// Y of the ground on `Land::Flat`, and of the sea.
pub const GROUND: i32 = 1;

#[derive(Clone, Copy)]
pub enum Land {
    Flat,
    /// At 4 m in the south, and at 0 m from 20 m north of the middle.
    Shore,
}

pub struct Scene {
    pub nodes: Nodes,
}

/// A town that has only a street along its southern side, which leads off the map.
pub fn with_street() -> Extract {
    let mut town = Extract::default();
    town.way("highway=residential", &[[-110, -80], [0, -80], [110, -80]]);
    town
}

pub fn world_of(land: Land, town: &Extract) -> World {
    let world = flowing_world(&system_engine());
    let height = |_, north: f64| match land {
        Land::Flat => 50.0,
        Land::Shore => ((20.0 - north) / 4.0).clamp(0.0, 4.0),
    };
    world.write("imagemap/land.asc", streets::land(160, 0.00003, height));
    world.write("imagemap/town.osm", town.xml(100));
    world
}

impl Scene {
    pub fn read(server: &mut Server) -> Scene {
        server.emerge(AREA);
        Scene { nodes: server.read(AREA) }
    }

    /// No water may leak in any of them.
    #[track_caller]
    pub fn of(land: Land, town: &Extract) -> Scene {
        let world = world_of(land, town);
        let mut server = world.start();
        server.load(LOAD);
        let scene = Scene::read(&mut server);
        assert_eq!(walker::leaks(&scene.nodes), [[0; 3]; 0]);
        assert_clean_log(&server.stop());
        scene
    }

    pub fn name(&self, [x, z]: Point, y: i32) -> &str {
        self.nodes.at([x, y, z]).name
    }

    /// Y of each node in a column that passes the test, from the bottom.
    pub fn heights(&self, column: Point, test: impl Fn(&str) -> bool) -> Vec<i32> {
        (AREA.min[1]..=AREA.max[1]).filter(|&y| test(self.name(column, y))).collect()
    }

    /// Y of the highest node that is neither air nor a small plant.
    pub fn top(&self, column: Point) -> i32 {
        *self.heights(column, |name| !is_open(name)).last().unwrap()
    }

    pub fn surface(&self, column: Point) -> &str {
        self.name(column, self.top(column))
    }

    pub fn is_wet(&self, column: Point) -> bool {
        !self.heights(column, is_water).is_empty()
    }

    /// The nodes of air over that Y, up to whatever is over them.
    pub fn air_over(&self, column: Point, y: i32) -> i32 {
        (y + 1..=AREA.max[1]).take_while(|&y| is_open(self.name(column, y))).count() as i32
    }

    pub fn count(&self, [west, south]: Point, [east, north]: Point, word: &str) -> usize {
        let area = Area { min: [west, AREA.min[1], south], max: [east - 1, AREA.max[1], north - 1] };
        self.nodes.count(area, |name| name.contains(word))
    }

    /// The share of a rectangle's columns that have water.
    pub fn wet_share(&self, [west, south]: Point, [east, north]: Point) -> f64 {
        let columns = Vec::from_iter((west..east).flat_map(|x| (south..north).map(move |z| [x, z])));
        columns.iter().filter(|&&column| self.is_wet(column)).count() as f64 / columns.len() as f64
    }

    /// Where the feet of someone can be who starts on top of a column.
    pub fn walked_from(&self, column @ [x, z]: Point) -> HashSet<Pos> {
        walker::reached_from(&self.nodes, [[x, self.top(column) + 1, z]])
    }

    /// How many doors there are. All must be in reach from a column.
    #[track_caller]
    pub fn doors_from(&self, column: Point) -> usize {
        let (doors, reached) =
            (self.nodes.positions_of(|name| name.starts_with("doors:door")), self.walked_from(column));
        assert!(doors.iter().all(|door| reached.contains(door)), "{doors:?}");
        doors.len()
    }
}
