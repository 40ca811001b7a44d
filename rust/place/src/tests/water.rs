use super::*;
use imagemap_grid::sides;
use imagemap_model::terrain::{Cover, Water};
use imagemap_tools::valley::{PONDS, Valley};
use proptest::prelude::*;
use std::collections::{BTreeSet, HashSet};

impl Built {
    fn inside(&self, (x, y): (i32, i32)) -> Option<Column> {
        self.window.has(x, y).then(|| self.at(x, y)).filter(|column| column.cover != Cover::Absent)
    }

    /// The water that can be reached from some by steps that pass a test.
    fn reach(
        &self,
        starts: impl Iterator<Item = (i32, i32)>,
        may_step: impl Fn(Column, Column) -> bool,
    ) -> HashSet<(i32, i32)> {
        let mut open: Vec<_> = starts.filter(|&(x, y)| self.at(x, y).depth > 0).collect();
        let mut reached: HashSet<_> = open.iter().copied().collect();
        while let Some((x, y)) = open.pop() {
            let is_next = |&next: &(i32, i32)| {
                self.inside(next).is_some_and(|next| next.depth > 0 && may_step(self.at(x, y), next))
            };
            open.extend(sides((x, y)).into_iter().filter(is_next).filter(|&next| reached.insert(next)));
        }
        reached
    }

    fn runs_down_from_east_to_west(&self) -> bool {
        let east = (0..self.window.height).map(|row| (self.window.width - 1, row));
        self.reach(east, |from, to| to.top() <= from.top()).iter().any(|cell| cell.0 == 0)
    }

    /// Only lips stand above what is beside them, and all that they can spill onto is water with high banks.
    #[track_caller]
    pub(super) fn assert_water_is_held(&self) {
        for cell in self.window.cells().filter(|&(x, y)| self.at(x, y).depth > 0) {
            let here = self.at(cell.0, cell.1);
            assert!(here.water != Water::Sea || here.top() == 0, "{cell:?}");
            let is_lower = |&next: &(i32, i32)| self.inside(next).is_some_and(|next| next.top() < here.top());
            for first in sides(cell).into_iter().filter(is_lower) {
                assert_eq!((here.water, here.depth), (Water::Lip, 1), "{cell:?}");
                for next in sides(first).into_iter().chain([first]) {
                    assert!(
                        self.inside(next).is_some_and(|next| next.depth > 0 || next.top() >= here.top()),
                        "{cell:?} wets {next:?}"
                    );
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(48))]

    #[test]
    fn water_behaves_in_any_valley(seed in 0..1_000_000i64, vscale in 1..7, cells in prop::sample::select(vec![1e6, 1e6, 12e3, 3e3])) {
        let (valley, line) = (Valley::new(seed), format!("heights.asc cover=cover.asc vscale={vscale} trim=0"));
        let built = build_with(&valley.files(), &line, cells, 128).unwrap();
        prop_assert!(built.columns == build_with(&valley.files(), &line, cells, 37).unwrap().columns, "it depends on the windows");
        built.assert_water_is_held();
        prop_assert!(built.runs_down_from_east_to_west());
        prop_assert_eq!(built.near((30.0, 100.0)).water == Water::Sea, valley.has_sea);
        let vscale = f64::from(vscale);
        for (x, y) in PONDS.into_iter().chain(valley.has_lake.then(|| valley.lake_centre())) {
            let lake = built.near((x, y));
            prop_assert_eq!(lake.water, Water::Lake);
            let off = f64::from(lake.top()) * vscale - valley.elevation(x, y);
            prop_assert!(off.abs() <= vscale / 2.0 + if cells < 1e6 { 8.0 } else { 4.0 }, "the lake at {x},{y} is off by {off} m");
        }
        // The sea takes the first stretch, in case that is only water on a cliff.
        for (x, y) in built.window.cells().filter(|&(x, y)| built.at(x, y).water == Water::River && (x > 100 || !valley.has_sea)) {
            let off = f64::from(built.at(x, y).top()) * vscale - valley.level(f64::from(x) * 6.0).max(0.0);
            prop_assert!(off.abs() <= vscale / 2.0 + if cells < 1e4 { 9.0 } else { 4.5 }, "the river at {x},{y} is off by {off} m");
        }
    }

    /// Nothing about this makes sense, and still no water may escape.
    #[test]
    fn water_is_held_on_noise(seed in 0..1_000_000i64, trim in -20..20, cells in prop::sample::select(vec![1e6, 2e3])) {
        let noise = |x: f64, y: f64, size: f64, salt| imagemap_tools::noise::noise(x / size, y / size, seed + salt, 3);
        let heights = square(20.0, |x, y| if noise(x, y, 300.0, 2) > 0.7 { NO_DATA } else { 15.0 + 40.0 * noise(x, y, 400.0, 0) });
        let cover = square(30.0, |x, y| match noise(x, y, 150.0, 1) { ..-0.8 => NO_DATA, ..0.3 => 81.0, _ => 11.0 });
        let line = format!("a.asc cover=c.asc vscale=2 streams=0.1 trim={trim}");
        let files = [("a.asc", heights), ("c.asc", cover)];
        let built = build_with(&files, &line, cells, 128).unwrap();
        built.assert_water_is_held();
        prop_assert!(built.columns == build_with(&files, &line, cells, 29).unwrap().columns, "it depends on the windows");
    }
}

#[test]
fn streams_are_added_only_on_request() {
    let valley = [("a.asc", square(10.0, |x, y| 100.0 + x / 50.0 + (y - 600.0).abs() / 5.0))];
    assert!(build(&valley, "a.asc").columns.iter().all(|column| column.depth == 0));
    let built = build(&valley, "a.asc streams=0.72");
    let wet: Vec<_> = built.window.cells().filter(|&(x, y)| built.at(x, y).depth > 0).collect();
    assert!(wet.iter().all(|cell| (98..=101).contains(&cell.1)));
    // Half of the square drains through its middle.
    assert!((85..=115).contains(&wet.iter().map(|cell| cell.0).max().unwrap()));
    assert_eq!(built.reach((0..200).map(|row| (0, row)), |from, to| to.top() >= from.top()).len(), wet.len());
}

#[test]
fn land_below_sea_level_stays_dry() {
    let polder = |x: f64, _| match x {
        ..300.0 => 0.0,
        ..330.0 => 0.3,
        _ => -12.0,
    };
    let basin = |x: f64, y: f64| if x < 300.0 { 0.0 } else { (x - 800.0).hypot(y - 600.0) / 5.0 - 40.0 };
    let cover = square(30.0, |x, _| if x < 300.0 { 11.0 } else { 81.0 });
    let files = [("polder.asc", square(10.0, polder)), ("basin.asc", square(10.0, basin)), ("c.asc", cover)];
    for line in ["polder.asc cover=c.asc", "polder.asc", "basin.asc cover=c.asc", "basin.asc"] {
        let built = build(&files, line);
        let (sea, land) = (built.near((100.0, 600.0)), built.near((800.0, 600.0)));
        assert!(sea.water == Water::Sea && land.depth == 0 && land.ground < 0, "{line}: {sea:?} {land:?}");
        built.assert_water_is_held();
    }
}

#[test]
fn a_sunken_lake_is_not_the_sea() {
    let heights = square(10.0, |x, _| -420.0 + (x - 400.0).max(0.0) / 10.0);
    let files = [("a.asc", heights), ("c.asc", square(30.0, |x, _| if x < 400.0 { 11.0 } else { 31.0 }))];
    let built = build(&files, "a.asc cover=c.asc");
    assert_eq!((built.near((100.0, 600.0)).water, built.near((100.0, 600.0)).top()), (Water::Lake, 0));
    assert!(built.options.contains("trim=-420"));
    let polder = [("a.asc", square(10.0, |x, _| if x < 400.0 { -5.0 } else { -4.0 })), files[1].clone()];
    assert_eq!(build(&polder, "a.asc cover=c.asc vscale=1 trim=0").near((100.0, 600.0)).top(), -5);
    assert!(build(&files, "a.asc").notes.contains("sea=false"));
    assert!(build(&files, "a.asc sea=false").columns.iter().all(|column| column.depth == 0));
}

#[test]
fn depth_follows_the_shore_unless_the_file_has_a_bed() {
    let depths = |sea: fn(f64) -> f64, options: &str| {
        let heights = square(6.0, |x, _| if x < 600.0 { sea(600.0 - x) } else { 10.0 });
        let built = build(&[("a.asc", heights)], &format!("a.asc {options}"));
        [99, 95, 0].map(|column| built.at(column, 100).depth)
    };
    assert_eq!(depths(|_| 0.0, ""), [1, 5, 32]);
    assert_eq!(depths(|_| 0.0, "maxdepth=3"), [1, 3, 3]);
    assert_eq!(depths(|out| -out * 0.4, ""), [1, 2, 40]);
    assert_eq!(depths(|out| -out * 0.4, "maxdepth=9"), [1, 2, 9]);
}

#[test]
fn a_lake_with_its_bed_in_the_file_is_full() {
    let from_middle = |x: f64, y: f64| (x - 600.0).hypot(y - 600.0);
    let heights = square(10.0, |x, y| 500.0 + (from_middle(x, y) - 400.0) / 4.0);
    let cover = square(30.0, |x, y| if from_middle(x, y) < 400.0 { 11.0 } else { 42.0 });
    let middle =
        build(&[("a.asc", heights), ("c.asc", cover)], "a.asc cover=c.asc trim=500").near((600.0, 600.0));
    assert_eq!((middle.water, middle.top(), middle.depth), (Water::Lake, 0, 16));
}

#[test]
fn the_sea_is_flat_where_the_cover_puts_it_on_a_cliff() {
    let heights =
        square(10.0, |x, y| if x < 500.0 && (x - 200.0).hypot(y - 600.0) > 60.0 { 0.0 } else { 45.0 });
    let built = build(
        &[("a.asc", heights), ("c.asc", square(30.0, |x, _| if x < 690.0 { 11.0 } else { 81.0 }))],
        "a.asc cover=c.asc",
    );
    let waters: BTreeSet<_> = built
        .columns
        .iter()
        .filter(|column| column.depth > 0)
        .map(|column| (column.water as u8, column.top()))
        .collect();
    assert_eq!(waters, [(Water::Sea as u8, 0)].into());
}
