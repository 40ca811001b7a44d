//! Water of which the file has only a part.

use super::scene::{GROUND, Land, Scene, with_street};
use imagemap_tools::streets::Extract;

tests![
    a_river_with_one_bank_is_on_the_side_without_the_town,
    an_islands_relation_keeps_its_coastline,
    one_straight_shore_is_enough_for_a_reservoir,
    an_island_alone_has_its_lake_all_round,
    a_ring_that_has_lost_its_nodes_beyond_the_box_is_closed_out_there,
    a_broken_lake_never_floods_a_town,
    water_that_comes_and_goes_leaves_a_dry_bed,
];

/// Ids of ways that are not in the file.
const MISSING: [usize; 2] = [9001, 9002];

fn village() -> Extract {
    let mut town = with_street();
    town.way("highway=residential", &[[-110, -30], [110, -30]]);
    (-2..3)
        .for_each(|house| _ = town.rectangle("building=house", [30 * house - 10, -20], [30 * house + 2, -8]));
    town
}

#[track_caller]
fn assert_water_is_north(scene: &Scene) {
    assert_eq!(
        [scene.wet_share([-100, -45], [100, 18]), scene.wet_share([-100, 23], [100, 100])],
        [0.0, 1.0]
    );
    assert_eq!(scene.doors_from([0, -30]), 5);
}

fn a_river_with_one_bank_is_on_the_side_without_the_town() {
    // On flat land with no centre line, only the houses tell.
    for (land, has_line) in [(Land::Shore, true), (Land::Flat, false)] {
        let mut town = village();
        let bank = town.way("", &[[-500, -400], [-400, 20], [0, 20], [400, 20], [500, -400]]);
        has_line.then(|| town.way("waterway=river", &[[-600, 90], [600, 90]]));
        town.multipolygon("natural=water|water=river", &[bank, MISSING[0], MISSING[1]], &[]);
        assert_water_is_north(&Scene::of(land, &town));
    }
}

fn an_islands_relation_keeps_its_coastline() {
    for pairs in ["place=island|name=Holm", "name=Holm"] {
        let mut town = village();
        let east = town.way("natural=coastline", &[[300, -400], [300, 20], [0, 20]]);
        let west = town.way("natural=coastline", &[[0, 20], [-300, 20], [-300, -400], [300, -400]]);
        town.rectangle("natural=water", [-60, -65], [-45, -50]);
        town.multipolygon(pairs, &[east, west], &[]);
        let scene = Scene::of(Land::Shore, &town);
        assert_water_is_north(&scene);
        assert_eq!(scene.top([0, 60]), GROUND);
    }
}

fn one_straight_shore_is_enough_for_a_reservoir() {
    let mut town = village();
    let shore = town.way("", &[[-600, 20], [0, 21], [600, 20]]);
    town.rectangle("natural=water", [-60, -65], [-45, -50]);
    town.multipolygon("natural=water|water=reservoir", &[shore, MISSING[0]], &[]);
    let scene = Scene::of(Land::Shore, &town);
    assert_water_is_north(&scene);
    assert!(scene.is_wet([-52, -58]));

    // With no town, the elevation decides.
    let mut bare = Extract::default();
    let shore = bare.way("", &[[600, 20], [-600, 20]]);
    bare.multipolygon("natural=water", &[shore, MISSING[0]], &[]);
    let scene = Scene::of(Land::Shore, &bare);
    assert_eq!(
        [scene.wet_share([-100, -100], [100, 18]), scene.wet_share([-100, 23], [100, 100])],
        [0.0, 1.0]
    );
}

fn an_island_alone_has_its_lake_all_round() {
    let mut town = Extract::default();
    let island = town.rectangle("", [-40, -40], [40, 40]);
    town.rectangle("building=house", [-8, -8], [8, 8]);
    town.way("highway=residential", &[[-30, -20], [30, -20]]);
    town.multipolygon("natural=water|water=lake", &MISSING, &[island]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!(
        [scene.wet_share([-39, -39], [39, 39]), scene.wet_share([-100, -100], [100, 100])],
        [0.0, 0.84]
    );
}

fn a_ring_that_has_lost_its_nodes_beyond_the_box_is_closed_out_there() {
    let mut town = village();
    let beyond = [[300, 20], [300, 300], [-300, 300], [-300, 20]];
    town.way("natural=water", &[&[[-92, 20], [0, 20], [92, 20]][..], &beyond, &[[-92, 20]]].concat());
    beyond.into_iter().for_each(|point| town.lose_node(point));
    assert_water_is_north(&Scene::of(Land::Flat, &town));
}

fn a_broken_lake_never_floods_a_town() {
    let mut town = village();
    let (island, far_bank) = (
        town.rectangle("", [60, 40], [90, 70]),
        town.way("", &[[-500, -400], [-400, 300], [400, 300], [500, -400]]),
    );
    town.multipolygon("natural=water", &MISSING, &[island]);
    town.multipolygon("natural=water|water=river", &[far_bank, MISSING[0]], &[]);
    assert_eq!(Scene::of(Land::Flat, &town).wet_share([-100, -100], [100, 100]), 0.0);

    // Nor empty land, which lies on a lake's island, and has a cut pond above a river.
    let mut bare = Extract::default();
    let (island, pond) = (
        bare.rectangle("", [-200, -200], [200, 200]),
        bare.way("", &[[110, -60], [70, -60], [70, -20], [110, -20]]),
    );
    bare.multipolygon("natural=water", &MISSING, &[island]);
    bare.multipolygon("natural=water|water=pond", &[pond, MISSING[0]], &[]);
    bare.way("waterway=river", &[[-300, 80], [300, 80]]);
    let scene = Scene::of(Land::Shore, &bare);
    assert!(scene.is_wet([85, -40]) && scene.wet_share([-100, -100], [60, 15]) == 0.0);
}

fn water_that_comes_and_goes_leaves_a_dry_bed() {
    let mut town = with_street();
    town.rectangle("landuse=basin|basin=detention|intermittent=yes", [-40, -30], [40, 30]);
    town.way("waterway=river|intermittent=yes", &[[300, 60], [-300, 60]]);
    town.rectangle("natural=water|intermittent=no", [60, -30], [80, -10]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!([scene.wet_share([-100, -100], [55, 100]), scene.wet_share([61, -29], [79, -11])], [0.0, 1.0]);
    assert_eq!(scene.surface([0, 60]), "default:gravel");
}
