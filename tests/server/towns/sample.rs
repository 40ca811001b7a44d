//! A small town that has one of everything, on land that rises gently to the north.

use imagemap_tools::World;
use imagemap_tools::streets::Extract;

pub const LOAD: &str = "land.asc crs=EPSG:4326 osm=town.osm name=Town";
pub const ODD_NAME: &str = "Ça [va];$ @1 \\ \"x\"";

pub fn add_to(world: &World) {
    let mut town = Extract::default();
    town.way("natural=coastline", &[[-150, -80], [150, -80]]);
    town.way("waterway=river|width=8", &[[60, 150], [60, -82]]);
    town.way("highway=primary|name=Hauptstraße", &[[-150, 0], [-40, 0], [0, 0], [45, 0]]);
    town.way("highway=primary|bridge=yes|name=Old Bridge", &[[45, 0], [75, 0]]);
    town.way("highway=primary|name=Hauptstraße", &[[75, 0], [150, 0]]);
    town.way(&format!("highway=residential|name={ODD_NAME}"), &[[0, 0], [0, -70]]);
    town.way("highway=footway", &[[-40, 0], [-40, 30]]);
    town.way("highway=footway|tunnel=building_passage", &[[-40, 30], [-40, 40]]);
    town.way("highway=footway", &[[-40, 40], [-40, 45]]);
    town.way("railway=rail", &[[-80, -70], [-80, -25]]);
    town.way("railway=rail|tunnel=yes|layer=-1", &[[-80, -25], [-80, 60]]);
    town.way("railway=rail", &[[-80, 60], [-80, 150]]);
    town.way("highway=path", &[[-30, -40], [-15, -40]]);
    town.way("highway=path|bridge=yes", &[[-15, -40], [15, -40]]);
    town.way("highway=path", &[[15, -40], [50, -40]]);
    town.rectangle("building=house|addr:street=Hauptstraße|addr:housenumber=12", [10, 10], [22, 18]);
    town.rectangle("barrier=hedge", [7, 7], [26, 23]);
    town.rectangle("building=school|name=École Jules Verne", [-30, -25], [-8, -10]);
    town.rectangle("building=church|name=St Mary", [10, 35], [36, 47]);
    town.rectangle("building=shed", [30, 10], [35, 15]);
    town.rectangle("building=yes|height=40 m|roof:shape=flat", [-65, -30], [-45, -10]);
    town.rectangle("natural=water", [10, 65], [35, 85]);
    town.rectangle("landuse=forest|leaf_type=needleleaved", [70, 20], [150, 150]);
    let [outer, inner] =
        [([-60, 30], [-20, 70]), ([-50, 40], [-30, 60])].map(|(from, to)| town.rectangle("", from, to));
    // Nothing leads into this yard, and a house stands in it.
    let [wall, yard] =
        [([70, -65], [98, -25]), ([75, -60], [93, -30])].map(|(from, to)| town.rectangle("", from, to));
    town.rectangle("building=house", [80, -50], [88, -40]);
    for (outer, inner) in [(outer, inner), (wall, yard)] {
        town.multipolygon("building=apartments|building:levels=3", &[outer], &[inner]);
    }
    town.node("natural=tree", [20, -15]);
    world.write("imagemap/town.osm", town.xml(100));

    let row =
        |row: i32| format!("{:.2} ", (6.0 + 0.06 * f64::from(20 - row) * 11.11).max(0.0)).repeat(41) + "\n";
    let header = "ncols 41\nnrows 41\nxllcorner 8.99795\nyllcorner 44.99795\ncellsize 0.0001\n";
    world.write("imagemap/land.asc", header.to_owned() + &String::from_iter((0..41).map(row)));
}
