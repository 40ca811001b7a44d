//! Inputs with ordinary flaws, and the land that each has to give.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{real_input, real_place};
use imagemap_tests::surface::{Surface, Top};
use imagemap_tools::{Server, World, copy_folder};

tests![
    a_fetched_town_has_its_elevation_for_heights,
    a_crop_of_gardiner_has_the_yellowstone_as_the_whole_has_it,
    wide_rivers_fall_and_noise_makes_none,
    cover_and_elevation_that_disagree_give_likely_land,
    glitches_are_mended_and_the_reply_says_so,
    other_kinds_of_file_load,
];

/// Loads maps side by side.
struct Site<'a> {
    server: Server<'a>,
    maps: i32,
}

struct Land {
    reply: String,
    surface: Surface,
}

fn with_faults() -> World {
    let (faults, world) = (real_input("../faults"), World::new(&system_engine(), "singlenode"));
    copy_folder(&faults, &world.path("imagemap"));
    world
}

impl<'a> Site<'a> {
    fn start(world: &'a World) -> Site<'a> {
        Site { server: world.start(), maps: 0 }
    }

    fn load(&mut self, line: &str) -> Land {
        self.maps += 1;
        let reply = self.server.load(&format!("{line} name={0} at={0}000,0 decorate=false", self.maps));
        let bounds = self.server.bounds();
        Land { reply, surface: Surface::read(&mut self.server, bounds, bounds.min[1]) }
    }

    fn load_with_cover(&mut self, name: &str, options: &str) -> Land {
        self.load(&format!("{name}.tif cover={name}_cover.tif legend=worldcover {options}"))
    }
}

impl Land {
    fn size(&self) -> (i32, i32) {
        let [width, _, length] = self.surface.bounds.size();
        (width, length)
    }

    /// Columns and rows count from the north-west.
    fn top(&self, (column, row): (i32, i32)) -> Option<&Top> {
        self.surface.tops.get(&(self.surface.bounds.min[0] + column, self.surface.bounds.max[2] - row))
    }

    /// In nodes over the sea's surface.
    #[track_caller]
    fn height(&self, place: (i32, i32)) -> i32 {
        self.top(place).expect("the column is void").y - 1
    }

    fn is_water(&self, place: (i32, i32)) -> bool {
        self.top(place).is_some_and(Top::is_water)
    }

    fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (width, length) = self.size();
        (0..width * length).map(move |number| (number % width, number / width))
    }

    fn lowest_and_highest(&self) -> (i32, i32) {
        let heights = || self.surface.tops.values().map(|top| top.y - 1);
        (heights().min().unwrap(), heights().max().unwrap())
    }

    fn water_fraction(&self) -> f64 {
        self.surface.water().count() as f64 / self.surface.tops.len() as f64
    }

    #[track_caller]
    fn assert_level_water_from(&self, first_column: i32) {
        let is_wrong = |&place: &(i32, i32)| !self.is_water(place) || self.height(place) != 0;
        let wrong = self.places().filter(|place| place.0 >= first_column).filter(is_wrong);
        assert_none("columns without it", wrong.map(|place| format!("{place:?}")));
    }
}

fn a_fetched_town_has_its_elevation_for_heights() {
    let world = with_faults();
    let mut site = Site::start(&world);
    let town = site.load("fetched_town trim=0");
    assert_eq!(town.lowest_and_highest(), (51, 54));
    assert_says(&town.reply, &["The heights are from elevation.tif."]);
}

fn a_crop_of_gardiner_has_the_yellowstone_as_the_whole_has_it() {
    let world = real_place(&system_engine(), "gardiner");
    let mut site = Site::start(&world);
    let mut load = |crop: &str| {
        let land = site.load(&format!("elevation.tif cover=landcover.tif trim=1570 {crop}"));
        let middle = "local pos = imagemap.from_latlon(45.032, -110.706) return {pos.x, pos.z}";
        let [x, z] = site.server.lua::<[f64; 2]>(middle).map(|along| along.round() as i32);
        let near = (0..170 * 170).map(|number| (x + number % 170 - 85, z + number / 170 - 85));
        near.map(|column| land.surface.tops[&column].clone()).collect::<Vec<_>>()
    };
    let (whole, crop) = (load(""), load("around=45.032,-110.706 km=1.1"));
    let river = whole.iter().filter(|top| top.is_water()).count();
    let shared = whole.iter().zip(&crop).filter(|(one, other)| one.is_water() && other.is_water());
    let same = shared.filter(|(one, other)| (one.y - other.y).abs() <= 1).count();
    let added = crop.iter().filter(|top| top.is_water()).count() - same;
    // The two grids are up to half a column apart.
    assert!(
        river > 800 && same * 10 > river * 9 && added * 10 < river,
        "{same} of {river}, and {added} more"
    );
}

fn wide_rivers_fall_and_noise_makes_none() {
    let world = with_faults();
    let mut site = Site::start(&world);
    for (name, options, ends, falls) in
        [("wide_fall", "", [100, 330], 8..=8), ("wide_slope", "size=400 vscale=1", [20, 380], 20..=23)]
    {
        let (river, ends) = (site.load_with_cover(name, options), ends.map(|column| (column, 200)));
        let fall = river.height(ends[0]) - river.height(ends[1]);
        assert!(falls.contains(&fall) && ends.iter().all(|&end| river.is_water(end)), "{name}: {fall}");
    }
    assert_eq!(site.load_with_cover("flat_ditch", "").surface.bodies_of_water().len(), 2);
}

fn cover_and_elevation_that_disagree_give_likely_land() {
    let world = with_faults();
    let mut site = Site::start(&world);
    let (shadow, slope) = (site.load_with_cover("shadow", ""), site.load("shadow.tif"));
    assert!(shadow.places().all(|place| (shadow.height(place) - slope.height(place)).abs() <= 2));
    assert_eq!(shadow.water_fraction(), 0.0);
    site.load_with_cover("sea_patch", "").assert_level_water_from(110);
    site.load_with_cover("edge_lake", "").assert_level_water_from(110);
    let island = site.load_with_cover("new_island", "vscale=1");
    assert!(island.height((250, 200)) >= 0 && !island.is_water((250, 200)));
}

fn glitches_are_mended_and_the_reply_says_so() {
    let world = with_faults();
    let mut site = Site::start(&world);
    let tiles = site.load("seams size=500");
    let (width, length) = tiles.size();
    let inside = tiles.places().filter(|&(x, y)| (5..width - 5).contains(&x) && (5..length - 5).contains(&y));
    assert_eq!(inside.filter(|&place| tiles.top(place).is_none()).count(), 0);
    assert_says(&tiles.reply, &["Seams of no-data"]);
    for (file, note) in [("zero_hole.tif", "Holes of exactly 0 m"), ("spike.tif", "Spikes or pits")] {
        let land = site.load(file);
        assert!(land.lowest_and_highest().1 <= 11, "{file}: {:?}", land.lowest_and_highest());
        assert_says(&land.reply, &[note]);
    }
    let hill = site.load("hot_pixel.png");
    assert!(hill.places().filter(|&place| hill.height(place) >= 60).count() > 20);
    assert_says(&hill.reply, &["were mended"]);
}

fn other_kinds_of_file_load() {
    let world = with_faults();
    let mut site = Site::start(&world);
    let cone = site.load("terrarium.png rules=terrarium");
    assert_eq!((cone.water_fraction(), cone.lowest_and_highest()), (0.0, (1, 65)));
    let middle = (cone.size().0 / 2, cone.size().1 / 2);
    assert!((1..middle.0).all(|x| cone.height((x, middle.1)) >= cone.height((x - 1, middle.1))));
    assert_eq!((site.load("grey_sea.png coast=51").water_fraction() * 100.0).round(), 56.0);
    assert_eq!(site.load("float.tif").lowest_and_highest().1, 65);
    let (tiff, png) = (site.load("palette.tif"), site.load("palette.png"));
    assert!(tiff.size() == png.size() && png.places().all(|place| tiff.top(place) == png.top(place)));
    for (file, side) in [("download.tar.gz", 400), ("grid.txt", 50), ("grid.xyz.gz", 50)] {
        let land = site.load(file);
        assert_eq!((land.size(), land.surface.tops.len()), ((side, side), (side * side) as usize), "{file}");
    }
}
