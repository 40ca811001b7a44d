//! Fetching years and tiles that a service lacks.

use imagemap_tests::checks::*;
use imagemap_tests::services::{Fault::*, *};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

tests![the_year_is_the_latest_that_the_service_has, glo_90_stands_in_for_each_tile_that_glo_30_lacks,];

const NO_SUCH_TIME: Fault = Page(
    "<ServiceExceptionReport><ServiceException>Could not find a match for 'time'</ServiceException></ServiceExceptionReport>",
);

fn credits(home: &TempDir) -> String {
    fs::read_to_string(home.path().join("out/credits.txt")).unwrap()
}

fn the_year_is_the_latest_that_the_service_has() {
    let services = Services::start();
    services.draw(FINE_GARDINER, [-111.0, 45.0, 1.0], (300, 300), |_, _| 1500.0);
    services.draw(NLCD, [-111.0, 45.0, 1.0], (300, 300), |_, _| 42.0);
    let now = Command::new("date").arg("+%Y").output().unwrap().stdout;
    let now: i32 = String::from_utf8(now).unwrap().trim().parse().unwrap();
    let fetch = |options: &str, lacking: &[i32], fault: Fault| {
        let lack = |year| (&*format!("time={year}-").leak(), 0..usize::MAX, fault);
        services.set_faults(&lacking.iter().map(lack).collect::<Vec<_>>());
        let home = TempDir::new().unwrap();
        let said = services.fetch(home.path(), &format!("45.5,-110.5 {options} -o out")).unwrap();
        assert_eq!(value_at(&home.path().join("out/landcover.tif"), -110.5, 45.5), 42.0);
        said + &credits(&home)
    };
    let unpublished = Vec::from_iter(2024..=2100);
    for fault in [NO_SUCH_TIME, Status(400), Status(404), Blank] {
        assert_says(&fetch("km=1", &unpublished, fault), &["NLCD's of 2023", "Database (2023)"]);
        let tries = if fault == Status(404) { 4 } else { 1 };
        assert_eq!(
            ["time=2024", "time=2023"].map(|year| services.requests(year).len()),
            [tries, 1],
            "{fault:?}"
        );
    }
    services.set_faults(&[("/nlcd", 0..3, Status(404))]);
    let said = services.fetch(TempDir::new().unwrap().path(), "45.5,-110.5 year=2011 -o out").unwrap();
    assert_says(&said, &["NLCD's of 2011"]);
    assert_says(&fetch("year=2099", &unpublished, NO_SUCH_TIME), &["nothing for 2099", "that of 2023"]);
    assert_says(&fetch("year=1999", &[1999], NO_SUCH_TIME), &["nothing for 1999", "Database (1998)"]);
    for year in [1985, 2025, now] {
        assert_says(&fetch(&format!("year={year}"), &[], Blank), &[&format!("NLCD's of {year}")]);
    }

    services.set_faults(&[("/nlcd", 0..usize::MAX, Status(403))]);
    let said = services.fetch(TempDir::new().unwrap().path(), "45.5,-110.5 -o out").unwrap();
    assert_says(&said, &["NLCD cannot be read", "403"]);
    assert_eq!(services.requests("/nlcd").len(), 1);
}

fn glo_90_stands_in_for_each_tile_that_glo_30_lacks() {
    let (services, home) = (Services::start(), TempDir::new().unwrap());
    // The first cell of a tile is centred on its corner.
    let draw = |name: &str, west: f64, cells: usize, metres: f64| {
        let half = 0.5 / cells as f64;
        services.draw(name, [west - half, 41.0 + half, 1.0], (cells, cells), |_, _| metres);
    };
    let fetch = |place: &str| services.fetch(home.path(), &format!("{place} km=2 -o out"));
    let refusal = fetch("41.7,44.8").unwrap_err();
    assert!(refusal.contains("no elevation") && !refusal.contains("Latitude"), "{refusal}");

    draw(&glo_90("N41_00_E044"), 44.0, 1200, 900.0);
    draw(&glo_90("N41_00_E045"), 45.0, 1200, 900.0);
    draw(&copernicus("N41_00_E045"), 45.0, 3600, 30.0);
    let height = |lon: f64| value_at(&home.path().join("out/elevation.tif"), lon, 41.7);
    assert_says(&fetch("41.7,44.8").unwrap(), &["lacks 100% of the area, so that is from GLO-90"]);
    assert!(
        height(44.8) == 900.0 && credits(&home).contains("WorldDEM-90") && !credits(&home).contains("DEM-30")
    );

    let said = fetch("41.7,45").unwrap();
    assert!(
        said.contains("from GLO-90") && !said.contains("open sea") && !said.contains("no elevation"),
        "{said}"
    );
    let across_the_seam = [-3.0, -2.0, -1.0, 0.0, 1.0].map(|seconds| height(45.0 + seconds / 3600.0));
    assert_eq!(across_the_seam, [900.0, 900.0, 900.0, 30.0, 30.0]);
    assert_says(&credits(&home), &["WorldDEM-30", "WorldDEM-90"]);

    // Neither has the open sea.
    let said = fetch("41.7,46").unwrap();
    assert!(said.contains("open sea") && !credits(&home).contains("WorldDEM-90"), "{said}");
    services.set_faults(&[("COG_30", 0..usize::MAX, Status(403))]);
    assert_says(&fetch("41.7,45").unwrap_err(), &["GLO-90 cannot be read"]);
}
