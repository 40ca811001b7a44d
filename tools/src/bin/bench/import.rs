//! Imports of a large place, which is Gardiner mirrored over and over.

use crate::{gdal, medians, print_figure, print_ratio, real_input, timed, world};
use imagemap_tools::{Engine, World};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::Command;

/// Degrees of longitude and latitude in one copy, which are about the real ones.
const COPY: [f64; 2] = [0.05, 0.0325];
const CORNER: [f64; 2] = [-110.7272, 45.016];
const METRES_IN_A_DEGREE: [f64; 2] = [78_850.0, 111_130.0];

/// `cells` is the size of one copy, and `bytes` that of a cell.
fn write_mirrored(world: &World, name: &str, cells: [usize; 2], (kind, bytes): (&str, usize), metres: f64) {
    let (source, copy, large) =
        (real_input("gardiner").join(name), world.path("copy.bil"), world.path("large.bil"));
    let [west, south, east, north] = real_bounds();
    gdal(
        "gdal_translate",
        &format!("-of EHdr -projwin {west} {north} {east} {south} -outsize {} {}", cells[0], cells[1]),
        [&source, &copy],
    );
    let size =
        [0, 1].map(|axis| (metres / METRES_IN_A_DEGREE[axis] / COPY[axis] * cells[axis] as f64) as usize);
    let (copy, mut file) = (fs::read(copy).unwrap(), BufWriter::new(File::create(&large).unwrap()));
    let rows: Vec<_> = copy.chunks(cells[0] * bytes).collect();
    for row in rows.iter().chain(rows.iter().rev()).cycle().take(size[1]) {
        let there_and_back = row.chunks(bytes).chain(row.chunks(bytes).rev());
        file.write_all(&there_and_back.cycle().take(size[0]).collect::<Vec<_>>().concat()).unwrap();
    }
    drop(file);
    let [across, down] = [0, 1].map(|axis| COPY[axis] / cells[axis] as f64);
    let [left, top] = [0, 1].map(|axis| CORNER[axis] + [-0.5, 0.5][axis] * metres / METRES_IN_A_DEGREE[axis]);
    world.write(
        "large.hdr",
        format!("ncols {}\nnrows {}\nnbits {}\npixeltype {kind}\nbyteorder I\nulxmap {left}\nulymap {top}\nxdim {across}\nydim {down}\n", size[0], size[1], bytes * 8),
    );
    let options = "-a_srs EPSG:4269 -co TILED=YES -co COMPRESS=LZW -co NUM_THREADS=2 -co BIGTIFF=IF_SAFER";
    // The USGS compresses its elevation with this predictor.
    let options = format!("{options} -co PREDICTOR={}", if kind == "float" { 3 } else { 1 });
    gdal("gdal_translate", &options, [&large, &world.path("imagemap").join(name)]);
    fs::remove_file(large).unwrap();
}

/// The bounds of the real elevation, which the cover includes.
fn real_bounds() -> [f64; 4] {
    let info =
        Command::new("gdalinfo").arg("-json").arg(real_input("gardiner/elevation.tif")).output().unwrap();
    let info: serde_json::Value = serde_json::from_slice(&info.stdout).unwrap();
    [("lowerLeft", 0), ("lowerLeft", 1), ("upperRight", 0), ("upperRight", 1)]
        .map(|(corner, axis)| info["cornerCoordinates"][corner][axis].as_f64().unwrap())
}

/// A new world, with the files for this many columns of 6 m.
fn with_place(engine: &Engine, columns: f64) -> World {
    let (world, metres) = (world(engine, "singlenode"), columns.sqrt() * 6.0);
    fs::create_dir_all(world.path("imagemap")).unwrap();
    write_mirrored(&world, "elevation.tif", [540, 355], ("float", 4), metres);
    write_mirrored(&world, "landcover.tif", [148, 121], ("unsignedint", 1), metres);
    world
}

/// So that neither side waits for what the other has left unwritten.
fn flush_disk() {
    assert!(Command::new("sync").status().unwrap().success());
}

/// The time, the extra memory in MB, the bytes a column, and the columns each way.
fn import(world: &World) -> [f64; 5] {
    let _ = fs::remove_dir_all(world.path("imagemap_store"));
    let _ = ["map.sqlite", "env_meta.txt"].map(|file| fs::remove_file(world.path(file)));
    flush_disk();
    let mut server = world.start();
    let memory = server.peak_megabytes();
    let time = timed(|| drop(server.load("elevation.tif cover=landcover.tif")));
    let [width, _, length] = server.bounds().size().map(f64::from);
    let stored = fs::metadata(world.path("imagemap_store/maps/1.terrain")).unwrap().len() as f64;
    [time, server.peak_megabytes() - memory, stored / width / length, width, length]
}

fn warp(world: &World, [width, length]: [f64; 2]) -> f64 {
    let [east, north] = [width, length].map(|columns| columns * 3.0);
    let grid = format!(
        "-t_srs +proj=tmerc~+lat_0={}~+lon_0={}~+datum=NAD83 -tr 6 6 -te -{east} -{north} {east} {north}",
        CORNER[1], CORNER[0]
    );
    flush_disk();
    timed(|| {
        for (name, method) in [("elevation.tif", "cubic -ot Int16"), ("landcover.tif", "near")] {
            let options = format!(
                "-overwrite -multi -wo NUM_THREADS=2 -co TILED=YES -co COMPRESS=ZSTD -co ZSTD_LEVEL=1 {grid} -r {method}"
            );
            gdal("gdalwarp", &options, [&world.path("imagemap").join(name), &world.path("warped.tif")]);
        }
    })
}

pub fn run(engine: &Engine) {
    let world = with_place(engine, 1e8);
    let [ours, theirs, megabytes, bytes, columns] = medians(|| {
        let [time, megabytes, bytes, width, length] = import(&world);
        [time, warp(&world, [width, length]), megabytes, bytes, width * length]
    });
    print_ratio(&format!("import {:.0} million columns", columns / 1e6), "gdalwarp", [ours, theirs], "ms");
    print_figure("its extra peak memory", format!("{megabytes:.0} MB"));
    print_figure("its stored size", format!("{bytes:.2} bytes a column"));
}

/// The time until the first step, and the memory once a chunk is built.
fn start(world: &World) -> [f64; 2] {
    let mut server = None;
    let time = timed(|| server = Some(world.start()));
    let mut server = server.unwrap();
    server.run("emerge(vector.zero(), vector.zero())");
    [time, server.peak_megabytes()]
}

/// The peak memory at the end of a walk over new land, and after the first quarter of it.
fn walk(mut world: World) -> [f64; 2] {
    // The engine would keep all of so quick a walk in memory.
    world.set("server_unload_unused_data_timeout", 1);
    let mut server = world.start();
    let heights = server.bounds();
    let [first, _, _, last] = [0, 1, 2, 3].map(|leg| {
        server.run(&format!(
            "for x = -6000, 5999, 80 do emerge(vector.new(x, {}, {z}), vector.new(x, {}, {z})) end",
            heights.min[1],
            heights.max[1],
            z = 1000 * leg + 1000
        ));
        server.peak_megabytes()
    });
    [last, first]
}

pub fn run_large(engine: &Engine) {
    let (small, large) = (with_place(engine, 1e8), with_place(engine, 1e9));
    let ([small_time, small_memory, ..], [time, memory, _, width, length]) =
        (medians(|| import(&small)), import(&large));
    let work = format!("import {:.0} million columns", width * length / 1e6);
    print_ratio(&work, "100 million", [time, small_time], "ms");
    print_ratio("its extra peak memory", "100 million", [memory, small_memory], "MB");
    let [small_time, small_memory, time, memory] = medians(|| {
        let ([a, b], [c, d]) = (start(&small), start(&large));
        [a, b, c, d]
    });
    print_ratio("start a server that has it", "100 million", [time, small_time], "ms");
    print_ratio("its memory after one chunk", "100 million", [memory, small_memory], "MB");
    print_ratio("its memory after a walk of 48,000 nodes", "after 12,000", walk(large), "MB");
}
