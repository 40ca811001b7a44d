//! Things that lie over each other: parts of buildings, viaducts, decks, aqueducts and tunnels.

use super::scene::{self, GROUND, LOAD, Land, Scene, with_street};
use super::walker::{is_open, is_paving, is_water};
use imagemap_tools::streets::Extract;

tests![
    towers_stand_under_their_deck,
    a_raised_part_has_air_under_it,
    parts_take_the_place_of_their_outline,
    a_dome_rests_on_the_outline_that_has_no_part,
    a_tall_part_has_floors_and_a_ladder,
    a_lone_part_leaves_the_rest_its_height,
    a_roof_part_has_no_walls,
    a_skyway_leaves_the_whole_road_open,
    a_viaduct_runs_over_the_street_that_it_follows,
    a_viaduct_clears_a_shop_and_stays_up,
    shops_stand_on_their_bridge,
    a_square_may_be_a_bridge,
    a_lit_bridge_has_lamps_on_its_railings,
    a_road_passes_under_an_aqueduct,
    the_roof_of_a_tunnel_under_the_sea_cannot_fall,
    a_front_has_windows_over_the_way_along_it,
];

fn towers_stand_under_their_deck() {
    let mut town = with_street();
    town.rectangle("building=yes|height=50|min_height=42", [-50, -12], [50, 12]);
    [-40, 20]
        .into_iter()
        .for_each(|west| _ = town.rectangle("building=hotel|height=42", [west, -10], [west + 20, 10]));
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!((scene.doors_from([0, -80]), scene.air_over([0, 0], GROUND)), (2, 42));
    assert!((-48..48).all(|x| scene.top([x, 0]) == GROUND + 50), "the deck is whole");
    assert!(
        [-40, 39]
            .iter()
            .all(|&x| scene.heights([x, 0], is_open).iter().all(|&y| y > GROUND + 50 || y <= GROUND + 2)),
        "the towers reach it"
    );
}

fn a_raised_part_has_air_under_it() {
    // The outline may be a little larger than its parts.
    for slack in [0, 1] {
        let mut town = with_street();
        town.rectangle("building=office|building:levels=6", [-40, -8 - slack], [40, 8 + slack]);
        [-40, 15].into_iter().for_each(|west| {
            _ = town.rectangle("building:part=yes|building:levels=6", [west, -8], [west + 25, 8])
        });
        town.rectangle("building:part=yes|building:levels=6|building:min_level=3", [-15, -8], [15, 8]);
        let scene = Scene::of(Land::Flat, &town);
        assert!((-8 - slack..8 + slack).all(|z| scene.air_over([0, z], GROUND) == 9));
        assert_eq!([scene.top([0, 0]), scene.top([-30, 0])], [GROUND + 18; 2]);
        assert!(scene.doors_from([0, -80]) == 2 && scene.count([-10, -9], [10, 9], "glass") > 20);
    }
}

fn parts_take_the_place_of_their_outline() {
    let mut town = with_street();
    town.rectangle("building=office|height=90", [-30, -30], [30, 30]);
    town.rectangle("building:part=yes|height=15", [-29, -29], [29, 29]);
    town.rectangle("building:part=yes|height=90", [-8, -8], [8, 8]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!(
        [-30, -20, 0].map(|x| scene.top([x, 0]) - GROUND),
        [16, 15, 90],
        "a parapet, the podium and the tower"
    );
    assert_eq!(scene.doors_from([0, -80]), 1);
}

fn a_dome_rests_on_the_outline_that_has_no_part() {
    let mut town = with_street();
    town.rectangle("building=civic|height=40|roof:shape=flat", [-30, -30], [30, 30]);
    town.rectangle("building:part=yes|min_height=20|height=40|roof:shape=dome", [-8, -8], [8, 8]);
    let scene = Scene::of(Land::Flat, &town);
    assert!(scene.top([-20, 0]) == GROUND + 20 && scene.top([0, 0]) >= GROUND + 39);
    assert!(scene.name([0, 0], GROUND).contains("wood") && !is_open(scene.name([-8, 0], GROUND + 21)));
}

fn a_lone_part_leaves_the_rest_its_height() {
    let mut town = with_street();
    town.rectangle("building=office|building:levels=5", [-80, 0], [-20, 14]);
    town.rectangle("building:part=yes|building:levels=5|building:min_level=3", [-55, 0], [-45, 14]);
    town.rectangle("building=industrial|height=20|roof:shape=flat", [0, 0], [40, 30]);
    town.node("man_made=chimney|height=40|diameter=6", [10, 10]);
    // A tower that is the hole in its podium.
    let (podium, tower) = (
        town.rectangle("", [50, 40], [90, 80]),
        town.rectangle("building:part=yes|height=60", [60, 50], [80, 70]),
    );
    town.multipolygon("building:part=yes|height=9|roof:shape=flat", &[podium], &[tower]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!(
        [[-70, 7], [30, 20], [10, 10], [55, 60], [70, 60]].map(|column| scene.top(column) - GROUND),
        [15, 20, 40, 9, 60]
    );
    assert_eq!(scene.air_over([-50, 7], GROUND), 9);
}

fn a_tall_part_has_floors_and_a_ladder() {
    let mut town = with_street();
    town.rectangle("building=yes", [-40, -10], [40, 10]);
    town.rectangle("building:part=yes|building:levels=9", [-40, -10], [0, 10]);
    town.rectangle("building:part=yes|building:levels=4", [0, -10], [40, 10]);
    let scene = Scene::of(Land::Flat, &town);
    let reached = scene.walked_from([0, -80]);
    let storeys = |x: i32| (0..scene.top([x, 0])).filter(|&y| reached.contains(&[x, y, 0])).count();
    assert_eq!([storeys(-20), storeys(20)], [9, 4]);
}

fn a_roof_part_has_no_walls() {
    let mut town = with_street();
    town.rectangle("building=retail|height=5", [-10, 30], [30, 50]);
    town.rectangle("building:part=yes|height=5", [-10, 30], [10, 50]);
    town.rectangle("building:part=roof|min_height=4|height=5", [10, 30], [30, 50]);
    town.rectangle("building=retail|height=8", [-10, -10], [30, 10]);
    town.rectangle("building:part=yes|height=8", [-10, -10], [10, 10]);
    town.rectangle("building:part=roof|height=6", [10, -10], [30, 10]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!([[20, 0], [29, 0], [20, -10]].map(|column| scene.air_over(column, GROUND)), [5; 3]);
    assert_eq!((scene.top([20, 0]), scene.doors_from([0, -80])), (GROUND + 6, 2));
    assert_eq!(scene.air_over([29, 40], GROUND), 4);
}

fn a_skyway_leaves_the_whole_road_open() {
    for pairs in ["building=bridge|layer=1", "building=office|layer=1|building:levels=4"] {
        let mut town = with_street();
        town.way("highway=primary", &[[0, -80], [0, 110]]);
        [-40, 12].into_iter().for_each(|west| {
            _ = town.rectangle("building=office|building:levels=5", [west, -15], [west + 28, 15])
        });
        town.rectangle(pairs, [-12, -3], [12, 3]);
        let scene = Scene::of(Land::Flat, &town);
        assert!((-4..4).all(|x| (3..=5).contains(&scene.air_over([x, 0], GROUND))), "{pairs}");
    }
}

fn a_viaduct_runs_over_the_street_that_it_follows() {
    for (pairs, offset) in
        [("highway=motorway|bridge=viaduct|layer=1", 1), ("railway=subway|bridge=yes|layer=1", 0)]
    {
        let mut town = with_street();
        town.way(pairs, &[[-300, 0], [300, 0]]);
        town.way("highway=primary", &[[-301, offset], [301, offset]]);
        let scene = Scene::of(Land::Flat, &town);
        assert!(
            (-100..100)
                .all(|x| is_paving(scene.name([x, 0], GROUND))
                    && (4..8).contains(&scene.air_over([x, 0], GROUND))),
            "{pairs}"
        );
    }
}

fn a_viaduct_clears_a_shop_and_stays_up() {
    let mut town = with_street();
    town.way("railway=rail", &[[-110, 0], [-70, 0]]);
    town.way("railway=rail|bridge=viaduct|layer=2", &[[-70, 0], [70, 0]]);
    town.way("railway=rail", &[[70, 0], [110, 0]]);
    town.rectangle("building=retail|building:levels=1", [-15, -15], [15, 15]);
    let scene = Scene::of(Land::Flat, &town);
    let rail = |x: i32| {
        *[-1, 0]
            .iter()
            .flat_map(|&z| scene.heights([x, z], |name| name.contains("rail")))
            .collect::<Vec<_>>()
            .first()
            .unwrap()
    };
    assert!(
        rail(0) > scene.top([0, 8]) + 2 && (-68..68).all(|x| rail(x) >= GROUND + 5),
        "{:?}",
        [-68, 0].map(rail)
    );
    assert!((-99..99).all(|x| (rail(x) - rail(x + 1)).abs() <= 1));
    assert!(
        scene.doors_from([0, -80]) == 1 && scene.name([0, 0], GROUND).contains("wood"),
        "the shop is whole"
    );
}

fn shops_stand_on_their_bridge() {
    for has_outline in [true, false] {
        let mut town = Extract::default();
        town.rectangle("natural=water|water=river", [-30, -300], [30, 300]);
        has_outline.then(|| town.rectangle("man_made=bridge|layer=1", [-36, -11], [36, 11]));
        town.way("highway=pedestrian", &[[-110, 0], [-36, 0]]);
        town.way("highway=pedestrian|bridge=yes|layer=1", &[[-36, 0], [36, 0]]);
        town.way("highway=pedestrian", &[[36, 0], [110, 0]]);
        [4, -11].into_iter().for_each(|south| {
            _ = town.rectangle("building=retail|layer=2|building:levels=2", [-34, south], [34, south + 7])
        });
        let scene = Scene::of(Land::Flat, &town);
        // All but the bridge's piers.
        assert!(scene.wet_share([-29, -11], [29, 11]) > 0.99 && scene.doors_from([-90, 0]) == 2);
        let floors = [7, -8].map(|z| scene.heights([0, z], |name| name == "default:wood")[0]);
        assert!(floors.iter().all(|floor| (floor - scene.top([0, 0])).abs() <= 1), "{floors:?}");
    }
}

fn a_square_may_be_a_bridge() {
    for is_relation in [false, true] {
        let (mut town, pairs) = (Extract::default(), "highway=pedestrian|area=yes|bridge=yes|layer=1");
        town.rectangle("natural=water|water=canal", [-15, -300], [15, 300]);
        let outline = town.rectangle(if is_relation { "" } else { pairs }, [-25, -15], [25, 15]);
        is_relation.then(|| town.multipolygon(pairs, &[outline], &[]));
        town.way("highway=pedestrian", &[[-110, 0], [-25, 0]]);
        town.way("highway=pedestrian", &[[25, 0], [110, 0]]);
        let scene = Scene::of(Land::Flat, &town);
        let reached = scene.walked_from([-90, 0]);
        let tops = Vec::from_iter((-90..90).map(|x| (x, scene.top([x, 0]), scene.surface([x, 0]))));
        assert!(
            tops.iter().all(|&(x, y, name)| is_paving(name) && reached.contains(&[x, y + 1, 0])),
            "{tops:?}"
        );
        assert!(scene.is_wet([0, 0]) && is_paving(scene.surface([0, 12])));
    }
}

fn a_lit_bridge_has_lamps_on_its_railings() {
    for (lit, is_mapped, lamps) in [("yes", false, 4..=10), ("no", false, 0..=0), ("no", true, 1..=1)] {
        let mut town = Extract::default();
        town.rectangle("natural=water|water=river", [-30, -300], [30, 300]);
        town.way("highway=residential", &[[-110, 0], [-36, 0]]);
        town.way(&format!("highway=residential|bridge=yes|layer=1|lit={lit}"), &[[-36, 0], [36, 0]]);
        town.way("highway=residential", &[[36, 0], [110, 0]]);
        is_mapped.then(|| town.node("highway=street_lamp", [0, 3]));
        let scene = Scene::of(Land::Flat, &town);
        let columns = (-28..28).flat_map(|x| (-10..10).map(move |z| [x, z]));
        let found = Vec::from_iter(columns.filter(|&column| scene.surface(column).contains("post_light")));
        assert!(lamps.contains(&found.len()), "lit={lit}: {found:?}");
        for column @ [x, _] in found {
            let deck = scene.top([x, 0]);
            assert_eq!(scene.top(column), deck + 3);
            assert!((1..=2).all(|up| scene.name(column, deck + up).contains("fence")), "{column:?}");
        }
        assert!(scene.walked_from([-90, 0]).contains(&[90, scene.top([90, 0]) + 1, 0]));
    }
}

fn a_road_passes_under_an_aqueduct() {
    let mut town = with_street();
    town.way("waterway=canal", &[[-300, 0], [-15, 0]]);
    town.way("waterway=canal|bridge=aqueduct|layer=1", &[[-15, 0], [15, 0]]);
    town.way("waterway=canal", &[[15, 0], [300, 0]]);
    town.way("highway=secondary", &[[0, -80], [0, 110]]);
    let scene = Scene::of(Land::Flat, &town);
    assert!((-100..100).all(|x| is_water(scene.name([x, 0], GROUND))), "the canal runs on");
    let road = scene.heights([0, 0], is_open)[0] - 1;
    assert!(is_paving(scene.name([0, 0], road)) && scene.air_over([0, 0], road) >= 4 && road < GROUND);
    assert!(scene.walked_from([0, -80]).contains(&[0, road + 1, 0]));
}

fn the_roof_of_a_tunnel_under_the_sea_cannot_fall() {
    let mut town = Extract::default();
    town.way("natural=coastline", &[[300, 20], [-300, 20]]);
    town.way("highway=primary", &[[0, -110], [0, -20]]);
    town.way("highway=primary|tunnel=yes|layer=-2", &[[0, -20], [0, 300]]);
    let world = scene::world_of(Land::Shore, &town);
    let mut server = world.start();
    server.load(LOAD);
    let scene = Scene::read(&mut server);
    let is_loose = |name: &str| name == "default:sand" || name == "default:gravel";
    let loose = scene
        .nodes
        .positions_of(is_loose)
        .into_iter()
        .filter(|&[x, y, z]| y > scene::AREA.min[1] && is_open(scene.name([x, z], y - 1)));
    assert_eq!(Vec::from_iter(loose), [[0; 3]; 0]);
    let under_roof = *scene.heights([0, 70], is_open).iter().rfind(|&&y| y < GROUND).unwrap();
    server.run(&format!("core.check_for_falling(vector.new(0, {under_roof}, 70)) sleep(1)"));
    assert_eq!(
        Scene::read(&mut server).heights([0, 70], |name| name == "air"),
        scene.heights([0, 70], |name| name == "air")
    );
}

fn a_front_has_windows_over_the_way_along_it() {
    let mut town = with_street();
    town.rectangle("building=apartments|building:levels=4", [-20, 0], [20, 14]);
    town.way("highway=footway", &[[-60, -80], [-60, 0], [60, 0]]);
    let scene = Scene::of(Land::Flat, &town);
    let upper_glass = |z: i32| {
        (-20..20)
            .map(|x| {
                scene
                    .heights([x, z], |name| name.contains("glass"))
                    .iter()
                    .filter(|&&y| y > GROUND + 5)
                    .count()
            })
            .sum::<usize>()
    };
    assert!(upper_glass(0) > 50 && upper_glass(0) >= upper_glass(13));
}
