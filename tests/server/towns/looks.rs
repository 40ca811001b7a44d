//! How a town looks from its streets and from inside, by day and by night.

use super::real::{self, BUILDINGS, Column, ROADS, columns_of, is_roofing, is_under_eaves, with_town};
use super::scene::{GROUND, Land, Scene, with_street};
use super::walker::{is_open, is_paving};
use imagemap_tests::checks::{assert_clean_log, assert_none};
use imagemap_tests::harness::requested_by;
use imagemap_tests::walking::SIDES;
use imagemap_tools::streets::Extract;
use imagemap_tools::{Area, Nodes, Pos};
use std::collections::{HashMap, HashSet};

tests![
    the_old_town_of_monaco_looks_lived_in,
    a_village_near_bayreuth_looks_lived_in,
    the_hill_village_of_eze_looks_lived_in,
    any_town_looks_lived_in,
    a_market_square_is_ringed_by_steep_roofs_and_windows,
    each_kind_of_building_has_its_own_look_and_furniture,
    mapped_things_stand_beside_the_street,
    a_track_that_runs_askew_has_no_cart_rails,
];

const BENCHES: (&str, &str) = ("points", "other_tags LIKE '%\"amenity\"=>\"bench\"%'");
const SQUARES: (&str, &str) = (
    "multipolygons",
    "place = 'square' OR amenity = 'marketplace' OR other_tags LIKE '%\"highway\"=>\"pedestrian\"%'",
);
/// Columns of wall that are judged as one front.
const FRONT: i32 = 8;
const SEAT: &str = "stairs:stair_acacia_wood";

/// Says how large the share is that passes, if that is under so many in a hundred.
fn share<T>(
    what: &str,
    least: usize,
    all: impl IntoIterator<Item = T>,
    passes: impl Fn(T) -> bool,
) -> Option<String> {
    let results = Vec::from_iter(all.into_iter().map(passes));
    let passed = results.iter().filter(|&&passed| passed).count();
    let line = format!("{what}: {:.1}% of {}", 100.0 * passed as f64 / results.len() as f64, results.len());
    println!("{line}");
    (100 * passed < least * results.len()).then_some(line)
}

/// Whether its top is a roof's stair or slab, or lies beside one.
fn is_pitched(nodes: &Nodes, [x, z]: Column) -> bool {
    let slopes = |[east, north]: [i32; 2]| {
        let top =
            nodes.area.has_column([x + east, z + north]).then(|| nodes.top(x + east, z + north)).flatten();
        top.is_some_and(|(_, name)| {
            name.starts_with("stairs:") && (is_roofing(name) || name.contains("stonebrick"))
        })
    };
    slopes([0, 0]) || SIDES.into_iter().any(slopes)
}

/// Where feet can be on a floor of a building, each with room for the head.
fn floors(nodes: &Nodes, is_building: impl Fn(Column) -> bool) -> Vec<Pos> {
    let feet = nodes.positions_of(|name| name == "default:wood").into_iter().map(|[x, y, z]| [x, y + 1, z]);
    let is_air = |pos: Pos| nodes.area.contains(pos) && nodes.at(pos).name == "air";
    let is_covered = |[x, y, z]: Pos| nodes.top(x, z).is_some_and(|top| top.0 > y);
    feet.filter(|&pos @ [x, y, z]| {
        is_building([x, z]) && is_air(pos) && is_air([x, y + 1, z]) && is_covered(pos)
    })
    .collect()
}

fn room_air<'a>(nodes: &'a Nodes, floors: &'a [Pos]) -> impl Iterator<Item = Pos> + 'a {
    floors
        .iter()
        .flat_map(|&[x, y, z]| (y..).map(move |y| [x, y, z]).take_while(|&pos| nodes.at(pos).name == "air"))
}

/// Each connected floor that is larger than a cupboard.
fn storeys(floors: &[Pos]) -> Vec<Vec<Pos>> {
    let (mut left, mut storeys) = (HashSet::<Pos>::from_iter(floors.iter().copied()), Vec::new());
    for start in floors {
        let (mut storey, mut done) = (Vec::from_iter(left.take(start)), 0);
        while let Some(&[x, y, z]) = storey.get(done) {
            storey.extend(SIDES.into_iter().filter_map(|[east, north]| left.take(&[x + east, y, z + north])));
            done += 1;
        }
        storeys.extend((storey.len() > 4).then_some(storey));
    }
    storeys
}

/// Each stretch of wall that faces a square, as its columns with the level of the ground before them.
fn fronts(
    buildings: &HashSet<Column>,
    squares: &HashSet<Column>,
    levels: &HashMap<Column, Vec<i32>>,
) -> Vec<Vec<Pos>> {
    let mut fronts = HashMap::<_, Vec<_>>::new();
    for (&[x, z], [east, north]) in buildings.iter().flat_map(|column| SIDES.map(|side| (column, side))) {
        let ahead = |steps: i32| [x + east * steps, z + north * steps];
        if (1..=4).all(|steps| !buildings.contains(&ahead(steps)))
            && (1..=4).any(|steps| squares.contains(&ahead(steps)))
            && let Some(&y) = levels.get(&ahead(1)).and_then(|levels| levels.iter().min())
        {
            fronts.entry([x, z].map(|axis| axis.div_euclid(FRONT))).or_default().push([x, y, z]);
        }
    }
    fronts.into_values().filter(|front| front.len() >= FRONT as usize * 3 / 4).collect()
}

/// `pitched` is the least share of the roofs, in a hundred.
fn assert_looks_lived_in(files: [&str; 2], crop: &str, pitched: usize) {
    let (world, arguments) = with_town(files, crop);
    let mut server = world.start();
    server.load(&arguments);
    let bounds = server.bounds();
    let area = bounds.with_y(bounds.min[1], bounds.max[1] + 3);
    server.emerge(area.grown(16));
    let nodes = &server.read(area);
    let [buildings, roads, benches, squares] =
        [BUILDINGS, ROADS, BENCHES, SQUARES].map(|kind| columns_of(&mut server, files[1], kind));
    let (levels, floors) =
        (real::walk(&mut server, nodes), floors(nodes, |column| buildings.contains(&column)));
    let is_near_a_house = |[x, z]: Column| {
        (-4..=4).any(|east| (-4..=4).any(|north| buildings.contains(&[x + 3 * east, z + 3 * north])))
    };
    // The whole width of the streets that have houses.
    let street =
        levels.iter().filter(|(column, _)| !buildings.contains(*column) && is_near_a_house(**column));
    let street = street.filter(|&(&[x, z], _)| {
        (-1..=1).any(|east| (-1..=1).any(|north| is_under_eaves(&roads, [x + 2 * east, z + 2 * north])))
    });
    let street = street
        .flat_map(|(&[x, z], levels)| levels.iter().map(move |&y| [x, y, z]))
        .filter(|&[x, y, z]| is_paving(nodes.at([x, y - 1, z]).name));
    let seats = Vec::from_iter(
        nodes.positions_of(|name| name == SEAT).into_iter().filter(|&[x, _, z]| !buildings.contains(&[x, z])),
    );
    let is_reached = |&[x, y, z]: &Pos| levels.get(&[x, z]).is_some_and(|levels| levels.contains(&y));
    let faults = [
        share("pitched", pitched, &buildings, |&column| is_pitched(nodes, column)),
        share("fronts", 80, fronts(&buildings, &squares, &levels), |front| {
            let has_upper_window = |&[x, feet, z]: &Pos| {
                (feet + 4..=area.max[1]).any(|y| nodes.at([x, y, z]).name.contains("glass"))
            };
            front.iter().any(has_upper_window)
        }),
        share("lit street", 60, street, |pos| nodes.at(pos).night_light >= 4),
        share("lit rooms", 70, room_air(nodes, &floors), |pos| nodes.at(pos).night_light >= 5),
        share("benches", 85, &benches, |&[x, z]| {
            seats.iter().any(|seat| (seat[0] - x).abs().max((seat[2] - z).abs()) <= 6)
        }),
    ];
    let storeys = storeys(&floors);
    println!(
        "{} storeys, {} kinds of node",
        storeys.len(),
        HashSet::<_>::from_iter(area.positions().map(|pos| nodes.at(pos).name)).len()
    );
    let unreached = storeys
        .iter()
        .filter(|storey| !storey.iter().any(is_reached))
        .map(|storey| format!("{} columns at {:?} cannot be reached", storey.len(), storey[0]));
    assert_none("faults", faults.into_iter().flatten().chain(unreached));
    assert!(storeys.len() > 30);
    assert_clean_log(&server.stop());
}

fn the_old_town_of_monaco_looks_lived_in() {
    assert_looks_lived_in(["osm/N43E007.hgt.zip", "osm/monaco.osm.pbf"], "around=43.7311,7.4230 km=0.3", 70);
}

fn a_village_near_bayreuth_looks_lived_in() {
    assert_looks_lived_in(
        ["osm/N50E011.hgt.zip", "osm/north-bayreuth.osm.gz"],
        "around=50.0275,11.5686 km=0.3",
        70,
    );
}

fn the_hill_village_of_eze_looks_lived_in() {
    assert_looks_lived_in(
        ["osm/N43E007.hgt.zip", "osm/riviera.osm.pbf"],
        "around=43.7280,7.3620 km=0.25",
        70,
    );
}

/// `IMAGEMAP_TOWN` is as for `any_town_is_as_it_is_mapped`. Its roofs may be flat.
fn any_town_looks_lived_in() {
    let typed = requested_by("IMAGEMAP_TOWN");
    let words: Vec<_> = typed.splitn(3, ' ').collect();
    assert_looks_lived_in([words[0], words[1]], words.get(2).unwrap_or(&""), 0);
}

fn a_market_square_is_ringed_by_steep_roofs_and_windows() {
    let (mut town, mut fronts) = (Extract::default(), Vec::new());
    town.rectangle("place=square|surface=sett", [-30, -14], [30, 14]);
    for row in [-84, -42, 0, 42, 84] {
        town.way(
            "highway=residential",
            &Vec::from_iter((-14..=14).map(|bend: i32| [8 * bend, row - 2 + 4 * bend.rem_euclid(2)])),
        );
    }
    for (west, south) in
        (-96..96).step_by(8).flat_map(|west| [-79, -64, -33, 15, 49, 64].map(|south| (west, south)))
    {
        town.rectangle(
            "building=yes",
            [west, south],
            [west + 8, south + if south.abs() < 40 { 18 } else { 15 }],
        );
        fronts.extend(
            [(-33, -16), (15, 15)]
                .into_iter()
                .filter(|row| row.0 == south && (-30..24).contains(&west))
                .map(|row| (west, row.1)),
        );
    }
    town.way("highway=residential", &[-84, -42, 0, 42, 84].map(|row| [96, row - 2]));
    town.node("shop=bakery", [4, 18]);
    let scene = Scene::of(Land::Flat, &town);
    let has_upper_window = |(west, z): (i32, i32)| {
        (west..west + 8)
            .any(|x| scene.heights([x, z], |name| name.contains("glass")).iter().any(|&y| y > GROUND + 4))
    };
    let columns = (-30..30).flat_map(|x| (-33..-15).chain(15..33).map(move |z| [x, z]));
    let faults = [
        share("pitched", 70, columns, |column| is_pitched(&scene.nodes, column)),
        share("fronts", 80, fronts.iter().copied(), has_upper_window),
    ];
    assert_none("faults", faults.into_iter().flatten());
    let walls = HashSet::<_>::from_iter(fronts.iter().map(|&(west, z)| scene.name([west, z], GROUND + 3)));
    assert!(fronts.len() == 12 && walls.len() >= 3, "neighbours differ: {walls:?}");
    assert!(fronts.iter().all(|&(west, z)| {
        let floors = (2..6).map(|east| {
            scene.heights([west + east, z + 7 * z.signum()], |name| name == "default:wood").len()
        });
        (2..=4).contains(&floors.max().unwrap())
    }));
    assert!(
        scene.nodes.count(Area { min: [0, GROUND + 1, 15], max: [7, GROUND + 1, 15] }, |name| name
            == "default:glass")
            >= 3,
        "a shop front"
    );
    assert_eq!(scene.name([10, 10], GROUND), "default:stonebrick", "setts");
    assert!((-30..30).all(|x| is_paving(scene.name([x, 33], GROUND))), "no grass up to the walls");
}

fn each_kind_of_building_has_its_own_look_and_furniture() {
    let kinds = [
        ("building=house", "beds:bed_top"),
        ("building=school", "stair_pine_wood"),
        ("building=church", SEAT),
        ("building=yes|historic=castle", "desert_stonebrick"),
        ("building=yes|amenity=townhall", "copperblock"),
        ("building=train_station", "obsidianbrick"),
        ("building=mosque", "copperblock"),
        ("building=temple", "acacia_wood"),
        ("building=barn", "straw"),
        ("building=roof|amenity=fuel", "wool:red"),
        ("building=yes|historic=city_gate", "sandstonebrick"),
        ("building=house|roof:shape=mansard", "ladder stair_wood"),
    ];
    let (mut town, corner) =
        (with_street(), |number: usize| [-90 + 46 * (number as i32 % 4), -65 + 50 * (number as i32 / 4)]);
    for (number, (pairs, _)) in kinds.iter().enumerate() {
        let [west, south] = corner(number);
        town.rectangle(pairs, [west, south], [west + 24, south + 16]);
    }
    let scene = Scene::of(Land::Flat, &town);
    let looks = kinds.iter().enumerate().map(|(number, (pairs, words))| {
        let [west, south] = corner(number);
        assert!(
            words.split(' ').any(|word| scene.count([west, south], [west + 24, south + 16], word) > 0),
            "{pairs}"
        );
        [[1, 1], [3, 8], [12, 8], [12, 0], [20, 4]]
            .map(|[east, north]| scene.nodes.top(west + east, south + north))
    });
    assert_eq!(HashSet::<_>::from_iter(looks).len(), kinds.len());
    let (reached, floors) = (scene.walked_from([0, -80]), floors(&scene.nodes, |_| true));
    assert_none(
        "floors out of reach",
        floors.iter().filter(|pos| !reached.contains(*pos)).map(|pos| format!("{pos:?}")),
    );
    let ([west, south], is_in) =
        (corner(2), |from: i32, length: i32, at: i32| (from..from + length).contains(&at));
    assert!(
        floors.iter().any(|&[x, y, z]| is_in(west, 24, x) && is_in(south, 16, z) && y > GROUND + 12),
        "the church's tower has floors"
    );
    let [west, south] = corner(0);
    assert!(
        (2..20).filter(|east| scene.air_over([west + east, south + 4], GROUND) == 3).count() > 6,
        "storeys have three nodes of air"
    );
}

fn mapped_things_stand_beside_the_street() {
    let things = [
        ("amenity=bench", SEAT),
        ("highway=street_lamp", "post_light"),
        ("highway=bus_stop|shelter=yes", "glass"),
        ("highway=traffic_signals", "wool:red"),
        ("historic=memorial", "walls:cobble"),
        ("power=tower", "steelblock"),
        ("leisure=playground", "wool:blue"),
    ];
    let (mut town, place) = (with_street(), |number: usize| -90 + 26 * number as i32);
    town.way("highway=secondary|lit=no", &[[-110, 0], [80, 0], [110, 0]]);
    things.iter().enumerate().for_each(|(number, thing)| _ = town.node(thing.0, [place(number), 1]));
    town.node("highway=crossing", [80, 0]);
    town.node("amenity=fountain", [0, 20]);
    town.rectangle("leisure=pitch|sport=soccer", [-90, 30], [-30, 70]);
    town.rectangle("amenity=parking", [-20, 30], [20, 62]);
    town.rectangle("landuse=cemetery", [30, 30], [60, 60]);
    town.rectangle("building=house|addr:housenumber=7", [0, -70], [10, -62]);
    let scene = Scene::of(Land::Flat, &town);
    for (number, (pairs, word)) in things.iter().enumerate() {
        assert!(scene.count([place(number) - 8, -12], [place(number) + 8, 12], word) > 0, "{pairs}");
    }
    assert!(
        (-100..100).all(|x| (-3..3).all(|z| (1..=3).all(|up| is_open(scene.name([x, z], GROUND + up))))),
        "the road is clear"
    );
    for (from, to, word, least) in [
        ([78, -3], [82, 3], "silver_sandstone", 9),
        ([-3, 17], [3, 23], "river_water", 8),
        ([-90, 30], [-30, 70], "silver_sandstone", 240),
        ([-20, 30], [20, 62], "stone_block", 150),
        ([30, 30], [60, 60], "walls:cobble", 80),
        ([-2, -72], [12, -60], "sign_wall", 1),
    ] {
        assert!(
            scene.count(from, to, word) >= least,
            "{word} from {from:?}: {}",
            scene.count(from, to, word)
        );
    }
}

fn a_track_that_runs_askew_has_no_cart_rails() {
    let mut town = with_street();
    town.way("railway=rail", &[[-110, -50], [110, 60]]);
    let scene = Scene::of(Land::Flat, &town);
    assert_eq!(scene.count([-100, -100], [100, 100], "carts:rail"), 0);
    assert!(
        (-90..90).all(|x| (2..=3).contains(&(scene.count([x, -60], [x + 1, 70], "steelblock"))))
            && scene.count([-90, -60], [90, 70], ":wood") > 150
    );
}
