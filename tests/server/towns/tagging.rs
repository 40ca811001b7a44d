//! Tags that make a building or an area something else than it seems.

use super::scene::{self, GROUND, Land, Scene, with_street};
use super::walker::is_paving;
use imagemap_tests::inputs::cli;

tests![
    what_is_underground_leaves_the_park_open,
    a_relation_is_built_as_a_closed_way_is,
    a_stadium_is_open_over_its_pitch,
    a_runway_may_be_an_area,
    landmarks_stand_without_being_buildings,
    a_ruin_has_walls_and_no_roof,
    a_large_towns_preview_has_its_buildings,
];

fn what_is_underground_leaves_the_park_open() {
    let mut town = with_street();
    town.rectangle("leisure=park", [-90, -40], [90, 40]);
    town.rectangle(
        "building=train_station|location=underground|layer=-2|building:levels=3",
        [-70, -20],
        [-30, 20],
    );
    town.rectangle("building=parking|amenity=parking|parking=underground|layer=-1", [-20, -20], [20, 20]);
    town.rectangle(
        "building=yes|building:levels=0|building:levels:underground=2|layer=-1",
        [30, -20],
        [70, 20],
    );
    town.rectangle("building=yes|layer=-1", [-60, 50], [-40, 70]);
    town.rectangle("building=apartments|parking=underground", [40, 50], [60, 70]);
    let scene = Scene::of(Land::Flat, &town);
    assert!([-50, 0, 50].iter().all(|&x| scene.name([x, 0], GROUND).contains("grass")));
    assert_eq!((scene.count([-90, -40], [90, 40], "glass"), scene.doors_from([0, -80])), (0, 2));
}

fn a_relation_is_built_as_a_closed_way_is() {
    let [ways, relations] = [false, true].map(|is_relation| {
        let mut town = with_street();
        town.way("natural=coastline", &[[300, 20], [-300, 20]]);
        for (pairs, from, to) in [
            ("man_made=pier", [-8, 15], [8, 80]),
            ("place=square", [-75, -55], [-25, -5]),
            ("aeroway=apron", [25, -55], [75, -5]),
        ] {
            let outline = town.rectangle(if is_relation { "" } else { pairs }, from, to);
            is_relation.then(|| town.multipolygon(pairs, &[outline], &[]));
        }
        Scene::of(Land::Shore, &town)
    });
    assert!([[0, 50], [-50, -30], [50, -30]].iter().all(|&column| is_paving(relations.surface(column))));
    assert!(
        scene::AREA
            .with_y(-2, 9)
            .positions()
            .all(|pos| ways.nodes.at(pos).name == relations.nodes.at(pos).name)
    );
}

fn a_stadium_is_open_over_its_pitch() {
    let mut town = with_street();
    town.rectangle("building=stadium|leisure=stadium", [-70, -50], [70, 50]);
    town.rectangle("leisure=pitch|sport=soccer", [-45, -30], [45, 30]);
    let scene = Scene::of(Land::Flat, &town);
    assert!((-44..44).all(|x| scene.top([x, 0]) == GROUND) && scene.surface([20, 0]).contains("grass"));
    let rows = [47, 55, 68].map(|x| scene.top([x, 20]));
    assert!(GROUND < rows[0] && rows[0] < rows[1] && rows[1] < rows[2], "{rows:?}");
    assert!(scene.walked_from([0, -80]).contains(&[0, GROUND + 1, 0]), "a gate leads to the pitch");
}

fn a_runway_may_be_an_area() {
    let mut town = with_street();
    town.rectangle("aeroway=runway|area=yes", [-70, -22], [70, 22]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!(
        [[0, 0], [69, 21], [0, 23], [71, 0]].map(|column| is_paving(scene.name(column, GROUND))),
        [true, true, false, false]
    );
}

fn landmarks_stand_without_being_buildings() {
    let mut town = with_street();
    town.way("natural=coastline", &[[300, 20], [-300, 20]]);
    town.rectangle("man_made=chimney|height=50", [-4, -24], [4, -16]);
    town.rectangle("man_made=storage_tank|height=14", [30, -30], [50, -10]);
    town.rectangle("man_made=lighthouse|height=25", [-44, -24], [-36, -16]);
    town.node("man_made=chimney|height=35|diameter=6", [70, -40]);
    town.way("man_made=breakwater", &[[0, 20], [0, 90]]);
    town.rectangle("man_made=breakwater", [44, 20], [56, 90]);
    let scene = Scene::of(Land::Shore, &town);
    assert_eq!(
        [[0, -20], [40, -20], [-40, -20], [70, -40]].map(|column| scene.top(column) - GROUND - 4),
        [50, 14, 25, 35]
    );
    assert!(
        [[0, 60], [50, 60]].iter().all(|&column| scene.top(column) > GROUND && !scene.is_wet(column))
            && scene.is_wet([25, 60])
    );
    assert_eq!(scene.doors_from([0, -80]), 1, "only the lighthouse can be entered");
}

fn a_ruin_has_walls_and_no_roof() {
    let mut town = with_street();
    town.rectangle("building=ruins|historic=ruins", [-10, -10], [10, 10]);
    let scene = Scene::of(Land::Flat, &town);
    assert!(
        (-8..8).all(|x| scene.top([x, 0]) == GROUND) && (-10..10).all(|x| scene.top([x, 9]) >= GROUND + 2)
    );
    assert!(
        scene.count([-11, -11], [11, 11], "glass") == 0
            && scene.walked_from([0, -80]).contains(&[0, GROUND + 1, 0])
    );
}

fn a_large_towns_preview_has_its_buildings() {
    let mut town = with_street();
    town.rectangle("building=house|roof:material=roof_tiles|roof:shape=hipped", [-10, -10], [10, 10]);
    let world = scene::world_of(Land::Flat, &town);
    let words = format!("preview {} scale=0.09 -o view.png", scene::LOAD);
    cli(&world.path("imagemap"), &Vec::from_iter(words.split(' '))).unwrap();
    let view = image::open(world.path("imagemap/view.png")).unwrap().into_rgb8();
    let [[red, green, _], [grass_red, grass_green, _]] =
        [view.width() / 2, view.width() / 4].map(|x| view.get_pixel(x, view.height() / 2).0);
    assert!(red > green && grass_green > grass_red, "a red roof on grass");
}
