//! A town that an earlier release stored, compared with the nodes that it gave for it.

use super::sample::{self, LOAD};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use imagemap_tests::checks::*;
use imagemap_tests::harness::{requested_by, system_engine};
use imagemap_tools::{Area, Nodes, Server, World, project};
use std::fs::File;
use std::process::Command;

tests![a_stored_town_opens_node_for_node_and_can_be_extended, store_a_town];

const ARCHIVE: &str = "tests/worlds/town/format-3.zip";
const AREA: Area = Area { min: [-100, -8, -100], max: [99, 52, 99] };

fn dump(server: &mut Server) -> String {
    server.emerge(AREA);
    server.lua(&format!("return dump({AREA})"))
}

fn a_stored_town_opens_node_for_node_and_can_be_extended() {
    let world = World::new(&system_engine(), "singlenode");
    assert_succeeds(Command::new("unzip").arg("-q").arg(project(ARCHIVE)).arg("-d").arg(world.path("")));
    let record = GzDecoder::new(File::open(project(ARCHIVE).with_extension("json.gz")).unwrap());
    let then = Nodes::parse(AREA, &serde_json::from_reader::<_, String>(record).unwrap());
    let mut server = world.start();
    assert_same_land(&then, &Nodes::parse(AREA, &dump(&mut server)));

    sample::add_to(&world);
    assert_says(&server.chat("/imagemap extend Town east km=0.04"), &["240 × 200"]);
    let (now, far) = (Nodes::parse(AREA, &dump(&mut server)), Area { max: [60, 52, 99], ..AREA });
    let differs =
        |&pos: &[i32; 3]| then.at(pos).name != now.at(pos).name && !now.at(pos).name.contains("flowing");
    assert_none("changed nodes", far.positions().filter(differs).map(|pos| format!("{pos:?}")));
    assert_says(&server.chat("/imagemap goto St Mary"), &["(22,10,34)"]);
}

/// `IMAGEMAP_STORE_A_TOWN` is the folder of the release's mod. The world is kept before most of its land exists.
fn store_a_town() {
    let (release, world) =
        (requested_by("IMAGEMAP_STORE_A_TOWN"), World::new(&system_engine(), "singlenode"));
    world.uninstall();
    world.install(release.as_ref());
    sample::add_to(&world);
    let mut server = world.start();
    server.load(LOAD);
    server.stop();
    assert_succeeds(
        Command::new("zip").current_dir(world.path("")).arg("-qr9X").arg(project(ARCHIVE)).args([
            "imagemap_store",
            "map.sqlite",
            "map_meta.txt",
            "env_meta.txt",
        ]),
    );
    let record = GzEncoder::new(
        File::create(project(ARCHIVE).with_extension("json.gz")).unwrap(),
        Compression::best(),
    );
    serde_json::to_writer(record, &dump(&mut world.start())).unwrap();
}
