//! Every real raster, and one of them in each form that GDAL writes.

use crate::places::fraction_on_height;
use imagemap_tests::checks::*;
use imagemap_tests::gdal::{self, Reference};
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::real_place;
use imagemap_tests::surface::Surface;
use imagemap_tools::Server;
use std::path::Path;

tests![
    every_elevation_file_gives_gdals_values,
    every_form_and_system_gives_gdals_values,
    every_cover_file_gives_gdals_classes,
    sao_miguel_has_crater_lakes_in_a_sea_of_no_data,
];

/// `line` has every option but the scale. `metres` converts GDAL's value to a height.
#[track_caller]
fn assert_as_gdal(
    server: &mut Server,
    line: &str,
    scale: f64,
    (file, options): (&Path, &str),
    metres: impl Fn(f64) -> f64,
) -> Surface {
    // A new place each time is quicker than rebuilding the last.
    let place = 1000 * server.status()["maps"].as_array().map_or(0, Vec::len);
    server.load(&format!("{line} scale={scale} name={place} at={place},0 maxdepth=2 decorate=false"));
    let bounds = server.bounds();
    let surface = Surface::read(server, bounds, bounds.min[1]);
    let heights = Reference::new(server, file, scale, options);
    let fraction = fraction_on_height(server, &surface, |x, z| heights.at(x, z).map(&metres));
    println!("{line}: {fraction}");
    assert!(fraction >= 0.99, "{line}: {fraction}");
    surface
}

fn every_elevation_file_gives_gdals_values() {
    let world = real_place(&system_engine(), "elevation");
    let path = |name: &str| world.path("imagemap").join(name);
    let mut server = world.start();
    for (name, options, scale, for_gdal) in [
        ("boulder_srtmgl3.asc", "vscale=12", 50.0, "-r cubic -s_srs EPSG:4326"),
        ("sthelens_esri.bil", "around=46.2,-122.19 km=3", 15.0, "-r cubic"),
        ("sthelens_float.flt", "vscale=20", 60.0, "-r average"),
        ("dtm_alexandria.tif", "vscale=1/4", 1.5, "-r cubic"),
        ("dtm_alexandria.tif", "vscale=1/4", 6.0, "-r average"),
        ("craterlake-elev-16bit-30m.tif", "", 25.0, "-r cubic -srcnodata -32767"),
        ("etopo1_1deg.tif", "around=40,100 km=2000 vscale=100", 10000.0, "-r cubic"),
        ("etopo1_1deg.tif", "around=67,179.9 km=800 vscale=60", 4000.0, "-r cubic"),
    ] {
        let surface = assert_as_gdal(
            &mut server,
            &format!("{name} {options}"),
            scale,
            (&path(name), for_gdal),
            |value| value,
        );
        let has_margin = name.starts_with("crater");
        assert_eq!(
            surface.tops.len() * 10 < surface.bounds.with_y(0, 0).positions().count() * 8,
            has_margin,
            "{name}"
        );
    }
    let feet = "meras_100m_dem_feet.tif";
    assert_as_gdal(
        &mut server,
        &format!("{feet} units=feet vscale=0.5"),
        90.0,
        (&path(feet), "-r cubic"),
        |feet| feet * 0.3048,
    );

    // Across the seam of the two tiles, and then where the voids are.
    let (tiles, mosaic) = (
        ["N41E001", "N42E001"]
            .map(|tile| format!("/vsizip/{}/{tile}.hgt", path(&format!("srtm/{tile}.hgt.zip")).display())),
        path("both.vrt"),
    );
    assert_succeeds(std::process::Command::new("gdalbuildvrt").arg("-q").arg(&mosaic).args(tiles));
    for around in ["42,1.5", "42.55,1.1"] {
        let surface = assert_as_gdal(
            &mut server,
            &format!("srtm around={around} km=16 vscale=20"),
            60.0,
            (&mosaic, "-r cubic"),
            |value| value,
        );
        let steps = surface
            .tops
            .iter()
            .filter_map(|(&(x, z), top)| Some((surface.tops.get(&(x + 1, z))?.y - top.y).abs()));
        assert!(steps.max().unwrap() <= 10 && surface.tops.len() == 267 * 267, "{}", surface.tops.len());
    }
    for name in ["SainteHelens.dem", "sthelens.img"] {
        let advice = format!("gdal_translate -of GTiff {name} {}.tif", &name[..name.len() - 4]);
        assert_says(&server.chat(&format!("/imagemap load {name}")), &[&advice]);
    }
    assert_says(&server.chat("/imagemap load etopo1_1deg.tif"), &["does not fit", "scale=650"]);
    assert_says(&server.load("etopo1_1deg.tif scale=200000 vscale=300 at=0,9000"), &["200 × 100 nodes"]);
}

fn every_form_and_system_gives_gdals_values() {
    let world = real_place(&system_engine(), "gardiner");
    let path = |name: &str| world.path("imagemap").join(name);
    gdal::run("gdal_translate", "-srcwin 300 0 150 110", &path("elevation.tif"), &path("hill.tif"));
    gdal::run("gdalwarp", "-t_srs EPSG:26912 -tr 8 8", &path("hill.tif"), &path("utm.tif"));
    let mut server = world.start();
    let in_decimetres = "-ot Int16 -scale 1500 2500 0 10000 -a_scale 0.1 -a_offset 1500 -a_nodata none";
    for (name, from, options) in [
        ("cog.tif", "hill", "-of COG -co BLOCKSIZE=64 -co COMPRESS=DEFLATE -co PREDICTOR=YES"),
        ("big.tif", "hill", "-co BIGTIFF=YES -co COMPRESS=ZSTD -co PREDICTOR=3 -co TILED=YES"),
        ("double.tif", "hill", "-ot Float64 -co ENDIANNESS=BIG -co COMPRESS=LZW"),
        ("point.tif", "hill", "-mo AREA_OR_POINT=Point -co COMPRESS=PACKBITS -ot UInt32"),
        ("lerc.tif", "hill", "-co COMPRESS=LERC -b 1 -b 1"),
        ("scaled.tif", "hill", &format!("{in_decimetres} -co COMPRESS=LZW -co PREDICTOR=2")),
        ("feet.tif", "hill", "-scale 0 0.3048 0 1 -a_srs EPSG:4269+6360"),
        ("plain.tif", "utm", "-co PROFILE=BASELINE -co TFW=YES"),
        ("text.asc", "utm", "-of AAIGrid"),
        ("esri.bil", "utm", "-of EHdr"),
        ("envi.dat", "utm", "-of ENVI"),
        ("grey.png", "hill", "-of PNG -ot UInt16 -co WORLDFILE=YES -a_nodata none"),
    ] {
        gdal::run("gdal_translate", options, &path(&format!("{from}.tif")), &path(name));
        assert_as_gdal(
            &mut server,
            &format!("{name} vscale=2"),
            6.0,
            (&path(&format!("{from}.tif")), "-r cubic"),
            |value| value,
        );
    }
    let padded =
        "-srcwin -100 -100 250 210 -co SPARSE_OK=TRUE -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32";
    gdal::run("gdal_translate", padded, &path("hill.tif"), &path("sparse.tif"));
    let sparse =
        assert_as_gdal(&mut server, "sparse.tif vscale=2", 6.0, (&path("sparse.tif"), "-r cubic"), |value| {
            value
        });
    assert!(sparse.tops.len() < 190 * 195 && sparse.water().count() == 0);
    let lambert = "+proj=lcc_+lat_1=44_+lat_2=47_+lat_0=43_+lon_0=-100_+x_0=600000_+datum=NAD83_+units=us-ft";
    let old_mercator = "+proj=tmerc_+lon_0=-112_+k=0.9999_+x_0=1000_+datum=NAD27";
    for (number, system) in
        ["EPSG:5070", "EPSG:2256", "EPSG:32100", "EPSG:3857", "EPSG:26712", lambert, old_mercator]
            .iter()
            .enumerate()
    {
        let (tiff, bil) = (format!("{number}.tif"), format!("{number}b.bil"));
        gdal::run("gdalwarp", &format!("-r cubic -t_srs {system}"), &path("hill.tif"), &path(&tiff));
        gdal::run("gdal_translate", "-of EHdr --config GDAL_PAM_ENABLED NO", &path(&tiff), &path(&bil));
        for name in [&tiff, &bil] {
            assert_as_gdal(
                &mut server,
                &format!("{name} vscale=2"),
                6.0,
                (&path(&tiff), "-r cubic"),
                |value| value,
            );
        }
    }
    for (name, place) in [
        ("europe.tif", "EPSG:3035 -a_ullr 2800000 2001000 2801200 2000000"),
        ("britain.tif", "EPSG:27700 -a_ullr 300000 501000 301200 500000"),
        ("arctic.tif", "EPSG:3413 -a_ullr 900000 0 901200 -1000"),
    ] {
        gdal::run("gdal_translate", &format!("-a_srs {place}"), &path("hill.tif"), &path(name));
        assert_as_gdal(&mut server, &format!("{name} vscale=2"), 6.0, (&path(name), "-r cubic"), |value| {
            value
        });
    }

    gdal::run(
        "gdal_translate",
        "-ot Byte -scale -b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB -a_nodata none",
        &path("hill.tif"),
        &path("photo.tif"),
    );
    let whole = std::fs::read(path("cog.tif")).unwrap();
    world.write("imagemap/cut.tif", &whole[..whole.len() * 2 / 3]);
    for (line, cause) in [
        ("photo.tif", "colour photo"),
        ("cut.tif", "cut.tif is damaged"),
        ("landcover.tif cover=elevation.tif", "swapped"),
        ("elevation.tif height=3", "vscale="),
        ("map.png cover=landcover.tif", "no place on the ground"),
    ] {
        assert_says(&server.chat(&format!("/imagemap load {line}")), &[cause]);
    }
}

fn every_cover_file_gives_gdals_classes() {
    let world = real_place(&system_engine(), "landcover");
    let mut server = world.start();
    // So that every forest can be told by its ground.
    server.run("assert(imagemap.register_class('Deciduous forest', {ground = 'forest_floor'}))");
    let nlcd = (&[11][..], &[41, 42, 43][..]);
    for (name, legend, (lat, lon), (water, forest)) in [
        ("kcrp_nlcd92.tif", "NLCD 1992.", (27.80, -97.50), nlcd),
        ("nlcd2019_dukes.tif", "NLCD.", (41.43, -70.60), nlcd),
        ("ESA_WorldCover_10m_2021_v200_N00E006_Map.tif", "WorldCover.", (0.33, 6.71), (&[80], &[10])),
    ] {
        assert_says(&server.chat(&format!("/imagemap load {name}")), &["is land cover, not elevation"]);
        world.write(
            "imagemap/flat.asc",
            format!("ncols 2\nnrows 2\nxllcorner {lon}\nyllcorner {lat}\ncellsize 0.015\n50 50 50 50"),
        );
        assert_says(&server.load(&format!("flat.asc cover={name} scale=8 decorate=false")), &[legend]);
        let bounds = server.bounds();
        let (surface, codes) = (
            Surface::read(&mut server, bounds, 0),
            Reference::new(&mut server, &world.path("imagemap").join(name), 8.0, "-r near"),
        );
        // Where GDAL has one class all round, there is no border to argue about.
        let is_inside =
            |x: i32, z: i32| (0..25).all(|n| codes.at(x + n % 5 - 2, z + n / 5 - 2) == codes.at(x, z));
        let mut seen = [0; 3];
        let mut wrong = 0;
        for (&(x, z), top) in surface.tops.iter().filter(|entry| is_inside(entry.0.0, entry.0.1)) {
            let Some(code) = codes.at(x, z).map(|code| code as i32) else { continue };
            let wanted = usize::from(water.contains(&code)) + 2 * usize::from(forest.contains(&code));
            seen[wanted] += 1;
            wrong += usize::from(
                wanted != usize::from(top.is_water()) + 2 * usize::from(top.name.contains("coniferous")),
            );
        }
        println!("{name}: {wrong} wrong of {seen:?}");
        assert!(wrong * 200 < seen.iter().sum() && seen.iter().all(|&count| count > 20));
    }
    assert_says(&server.chat("/imagemap load flat.asc cover=kcrp_nlcd92.tif"), &["lies elsewhere"]);
}

fn sao_miguel_has_crater_lakes_in_a_sea_of_no_data() {
    let world = real_place(&system_engine(), "sao-miguel");
    let mut server = world.start();
    assert_says(
        &server.load("elevation.tif cover=landcover.tif scale=100 vscale=20 maxdepth=2 decorate=false"),
        &["CORINE"],
    );
    let bounds = server.bounds();
    let surface = Surface::read(&mut server, bounds, -2);
    let mut levels: Vec<Vec<_>> = surface
        .bodies_of_water()
        .iter()
        .filter(|body| body.len() > 100)
        .map(|body| body.iter().map(|column| surface.tops[column].y).collect())
        .collect();
    levels.iter_mut().for_each(Vec::dedup);
    levels.sort();
    // The sea, and Sete Cidades, Furnas and Fogo, which the file has at 257, 271 and 569 m.
    assert_eq!(levels, [[1], [14], [15], [29]]);
    let inland = bounds.grown(-3).with_y(0, 0);
    assert_none(
        "holes",
        inland
            .positions()
            .filter(|&[x, _, z]| !surface.tops.contains_key(&(x, z)))
            .map(|pos| format!("{pos:?}")),
    );
}
