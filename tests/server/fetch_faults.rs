//! Fetching from services that fail.

use imagemap_tests::checks::*;
use imagemap_tests::harness::system_engine;
use imagemap_tests::services::{Fault::*, *};
use imagemap_tests::socks::Socks;
use imagemap_tests::surveys;
use imagemap_tools::World;
use std::fs;
use std::time::Duration;
use tempfile::TempDir;

tests![
    a_passing_fault_gives_the_same_files,
    a_lasting_fault_is_named_and_never_taken_for_sea,
    cover_falls_back_and_says_so,
    a_cancelled_fetch_resumes_and_a_restart_contacts_nobody,
    a_changed_tile_is_not_mixed_with_the_old_one,
    a_proxy_is_used,
    a_socks_proxy_is_used,
    the_check_reports_on_each_service,
];

const PLACE: &str = "45.5,-110.5 km=30 scale=20";
const ALWAYS: std::ops::Range<usize> = 0..usize::MAX;

/// All four have Gardiner's degree, in many parts.
fn services() -> Services {
    let (services, rough) =
        (Services::start(), |lon: f64, lat: f64| 1500.0 + 90.0 * (lon * 331.0).sin() * (lat * 257.0).cos());
    services.draw(FINE_GARDINER, [-111.0, 45.0, 1.0], (900, 900), rough);
    services.draw(&copernicus("N45_00_W111"), [-111.0, 45.0, 1.0], (300, 300), |_, _| 0.0);
    services.draw(NLCD, [-111.0, 45.0, 1.0], (300, 300), |_, _| 42.0);
    services.draw(&worldcover("N45W111"), [-111.0, 45.0, 3.0], (300, 300), |_, _| 30.0);
    services
}

/// Fetches into a new home with an empty cache. Returns the output, and the saved elevation.
fn fetch(services: &Services) -> Result<(String, Vec<u8>), String> {
    let home = TempDir::new().unwrap();
    let said = services.fetch(home.path(), &format!("{PLACE} --timeout=2 -o out"));
    assert_eq!(home.path().join("out").exists(), said.is_ok());
    Ok((said?, fs::read(home.path().join("out/elevation.tif")).unwrap()))
}

fn a_passing_fault_gives_the_same_files() {
    let services = services();
    let right = fetch(&services).unwrap().1;
    for fault in [Status(503), Busy(2), Page("<html>Log in</html>"), Cut, Silence, IgnoresRange] {
        services.set_faults(&[("/3dep", 0..1, fault), ("/3dep", 3..4, fault)]);
        assert!(fetch(&services).unwrap().1 == right, "{fault:?}");
        let requests = services.requests("/3dep");
        let least = match fault {
            Busy(seconds) => Duration::from_secs(seconds.into()),
            IgnoresRange => continue,
            _ => Duration::from_millis(500),
        };
        assert!(requests[1].time - requests[0].time >= least, "{fault:?}");
    }
    assert_eq!(services.requests("/3dep").len(), 1);
}

fn a_lasting_fault_is_named_and_never_taken_for_sea() {
    let services = services();
    for (fault, first, advice) in [
        (Status(500), 0, "answers 500"),
        (Status(403), 0, "answers 403"),
        (Status(404), 2, "has changed meanwhile"),
        (Busy(3600), 0, "60 minutes"),
        (Page("<html><h1>Wi-Fi\x1b login</h1></html>"), 0, "no map data, but: Wi-Fi? login"),
        (Cut, 2, "broke off"),
        (Silence, 0, "in time"),
        (Garbage, 2, "damaged"),
    ] {
        services.set_faults(&[("/3dep", first..usize::MAX, fault)]);
        assert_says(&fetch(&services).unwrap_err(), &["USGS 3DEP cannot be read", advice]);
        assert!(services.requests("/3dep").len() <= first + 4, "{fault:?}");
    }
    services.set_faults(&[("/3dep", ALWAYS, Status(404)), ("/copernicus", ALWAYS, Status(502))]);
    assert_says(&fetch(&services).unwrap_err(), &["Copernicus DEM cannot be read", "502"]);
}

fn cover_falls_back_and_says_so() {
    let services = services();
    let exception = Page(
        "<?xml version='1.0'?><ServiceExceptionReport><ServiceException>No such time</ServiceException>",
    );
    services.set_faults(&[("/nlcd", ALWAYS, exception)]);
    assert_says(
        &fetch(&services).unwrap().0,
        &["NLCD cannot be read", "No such time", "from ESA WorldCover instead"],
    );
    services.set_faults(&[("/nlcd", ALWAYS, Status(400)), ("/worldcover", ALWAYS, Status(403))]);
    assert_says(&fetch(&services).unwrap().0, &["WorldCover cannot be read", "has no land cover"]);
}

fn a_cancelled_fetch_resumes_and_a_restart_contacts_nobody() {
    let (services, mut world) = (services(), World::new(&system_engine(), "singlenode"));
    fetch(&services).unwrap();
    let all = services.requests("/3dep").len();
    services.serve_to(&mut world);
    services.set_faults(&[("/3dep", all - 2..all, Silence)]);
    let until_stalled = |count: usize| {
        while services.requests("/3dep").len() < count {
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    let mut server = world.start();
    server.run(&format!("assert(command('fetch {PLACE} name=hills'))"));
    until_stalled(all - 1);
    assert_says(
        &server.lua::<String>("sleep(0.1) return select(2, command('status'))"),
        &["Downloading (0."],
    );
    assert_says(&server.chat("/imagemap cancel"), &["Cancelled", "Nothing was changed"]);
    server.run(&format!("assert(command('fetch {PLACE} name=hills'))"));
    until_stalled(all);
    server.stop();
    assert_eq!(fs::read_dir(world.path("imagemap")).unwrap().count(), 0);

    services.set_faults(&[]);
    let mut server = world.start();
    server.run("sleep(0.5)");
    assert_eq!(services.requests("").len(), 0);
    assert_says(&server.chat(&format!("/imagemap fetch {PLACE} name=hills")), &["Loaded"]);
    assert_eq!((services.requests("/3dep").len(), all > 6), (3, true));
}

fn a_changed_tile_is_not_mixed_with_the_old_one() {
    let (services, home) = (services(), TempDir::new().unwrap());
    services.fetch(home.path(), &format!("{PLACE} -o out")).unwrap();
    services.draw(FINE_GARDINER, [-111.0, 45.0, 1.0], (900, 900), |_, _| 77.0);
    services.fetch(home.path(), &format!("{PLACE} -o out")).unwrap();
    assert_eq!(value_at(&home.path().join("out/elevation.tif"), -110.5, 45.5), 77.0);
}

fn fetch_by_proxy(origin: &Services, variables: &[(&str, &str)]) {
    let (home, mut command) = (TempDir::new().unwrap(), imagemap_tools::cli());
    command.args(["fetch", "45.5,-110.5", "-o", "out"]).args(origin.flags()).current_dir(&home);
    let output =
        command.env_clear().env("HOME", home.path()).envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{variables:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn a_proxy_is_used() {
    let (proxy, origin) = (services(), Services::start());
    fetch_by_proxy(&origin, &[("http_proxy", &proxy.address)]);
    assert_eq!(origin.requests("").len(), 0);
}

fn a_socks_proxy_is_used() {
    let origin = services();
    for scheme in ["socks5", "socks5h"] {
        origin.set_faults(&[]);
        let proxy = Socks::start(&origin);
        let address = format!("{scheme}://{}", proxy.address);
        fetch_by_proxy(&origin, &[("all_proxy", &address)]);
        let requests = origin.requests("").len();
        assert!(requests > 0 && proxy.connections() == requests, "{scheme}");
        fetch_by_proxy(&origin, &[("all_proxy", &address), ("no_proxy", "127.0.0.1")]);
        assert_eq!(proxy.connections(), requests);
    }
}

fn the_check_reports_on_each_service() {
    let (services, home) = (services(), TempDir::new().unwrap());
    services.draw(&copernicus("N46_00_E006"), [6.0, 46.0, 1.0], (100, 100), |_, _| 500.0);
    services.set_faults(&[("/nlcd", ALWAYS, Status(403))]);
    let report = services.fetch(home.path(), "--check").unwrap_err();
    assert_says(
        &report,
        &[
            "10 of the 12",
            "ImageServer cannot be read",
            "Mapterhorn answers, but",
            "list of sources cannot be read",
            "coverage answers, but",
            "spare Overpass cannot be read",
            "Photon cannot be read",
            "3DEP works",
            "NLCD cannot be read",
            "DEM works",
            "GLO-90 answers, but",
            "WorldCover answers, but",
        ],
    );
    services.draw(&glo_90("N41_00_E044"), [44.0, 41.0, 1.0], (100, 100), |_, _| 500.0);
    services.draw(&worldcover("N45E006"), [6.0, 45.0, 3.0], (100, 100), |_, _| 50.0);
    services.draw(LIDAR, [-111.0, 45.0, 1.0], (100, 100), |_, _| 1600.0);
    surveys::draw_tiles(&services.path("mapterhorn"), 12, [6.63, 46.53, 6.63, 46.53], |_, _| 500.0);
    let (x, y) = surveys::tile_at(12, 6.63, 46.53);
    fs::write(
        services.path(&format!("mapterhorn_coverage/12/{x}/{y}.mvt")),
        surveys::coverage_tile(&["glo30"]),
    )
    .unwrap();
    fs::write(services.path("mapterhorn_credits"), r#"[{"source": "glo30"}]"#).unwrap();
    fs::write(services.path(OVERPASS), r#"{"elements": []}"#).unwrap();
    services.set_places(&[("Lausanne", "Vaud", 46.53, 6.63)]);
    services.set_faults(&[]);
    assert_eq!(services.fetch(home.path(), "--check").unwrap().matches("works").count(), 12);
}
