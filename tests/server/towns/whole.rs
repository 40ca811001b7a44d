//! Whole extracts, judged by GDAL's reading of the same files. A server would take hours to build them, so their nodes
//! are read from the terrain file that it stores, as `docs/store.md` describes that.

use super::real::{BUILDINGS, Column, PARTS, ROADS, STREAMS, WATER, fraction, is_under_eaves};
use imagemap_tests::checks::assert_none;
use imagemap_tests::gdal::Reference;
use imagemap_tests::harness::system_engine;
use imagemap_tests::inputs::{flowing_world, real_input};
use imagemap_tools::{Area, Pos};
use serde_json::Value;
use std::collections::HashSet;

tests![the_whole_of_monaco_is_as_it_is_mapped, the_whole_bayreuth_extract_is_as_it_is_mapped];

const TILE: usize = 128;
const PLANE: usize = TILE * TILE;
/// Roles that one can stand in, that one can walk on as on a road, and that roofs are made of.
const OPEN: &str = "air door door_top ladder rail sign hanging_lamp";
const PAVING: &str = "road paving path gravel planks stone_brick plaster stair road_slab paving_slab cobble_slab plank_slab setts steel";
const ROOFING: &str = "tile shingle clay_tile dark_tile copper concrete";

struct Tile {
    /// By column: the Y of the ground, the depth of the water, and the ground's role.
    columns: Vec<(i16, i16, u16)>,
    /// Each stack's column, lowest and highest Y, and role.
    stacks: Vec<(u16, i16, i16, u16)>,
}

struct Terrain {
    bounds: Area,
    tiles: Vec<Tile>,
    roles: Vec<String>,
}

impl Terrain {
    /// Y is from sea level.
    fn read(file: &[u8], bounds: Area) -> Terrain {
        let count =
            [0, 2].map(|axis| (bounds.size()[axis] as usize).div_ceil(TILE)).iter().product::<usize>();
        let offset =
            |entry: usize| u64::from_le_bytes(*file[16 + 8 * entry..].first_chunk().unwrap()) as usize;
        let entry = |number: usize| zstd::decode_all(&file[offset(number)..offset(number + 1)]).unwrap();
        let landscape: Value = serde_json::from_slice(&entry(count)).unwrap();
        let materials = landscape["materials"].as_array().unwrap().iter();
        let roles = Vec::from_iter(
            materials.map(|material| material["name"].as_str().unwrap().to_owned()).chain(["soil".into()]),
        );
        let grounds = Vec::from_iter(
            landscape["looks"].as_array().unwrap().iter().map(|look| look["ground"].as_u64().unwrap() as u16),
        );
        let tile = |number: usize| {
            let bytes = entry(number);
            let (planes, rest) = bytes[4..].split_at(7 * PLANE);
            let pair = |planes: &[u8], length: usize, plane: usize, at: usize| {
                u16::from_le_bytes([0, 1].map(|byte| planes[(plane + byte) * length + at]))
            };
            let step = |folded: u16| (folded >> 1) as i16 ^ -((folded & 1) as i16);
            let (mut ground, mut depth, mut column, mut low, length) = (0, 0, 0, 0, rest.len() / 8);
            let columns = (0..PLANE).map(|at| {
                (ground, depth) =
                    (ground + step(pair(planes, PLANE, 0, at)), depth + step(pair(planes, PLANE, 2, at)));
                let has_class = planes[4 * PLANE + at] >= 7;
                (
                    ground,
                    depth,
                    if has_class {
                        grounds[usize::from(planes[6 * PLANE + at])]
                    } else {
                        roles.len() as u16 - 1
                    },
                )
            });
            let stacks = (0..length).map(|at| {
                (column, low) = (column + pair(rest, length, 0, at), low + step(pair(rest, length, 2, at)));
                (column, low, low + pair(rest, length, 4, at) as i16, pair(rest, length, 6, at))
            });
            Tile { columns: columns.collect(), stacks: stacks.collect() }
        };
        Terrain { bounds, tiles: (0..count).map(tile).collect(), roles }
    }

    /// The Y of a column's ground or water, and of the highest thing on it, and the role at each Y.
    fn column<'a>(&'a self, [x, z]: Column) -> ([i32; 2], impl Fn(i32) -> &'a str) {
        let (column, row) = ((x - self.bounds.min[0]) as usize, (self.bounds.max[2] - z) as usize);
        let tile = &self.tiles[row / TILE * (self.bounds.size()[0] as usize).div_ceil(TILE) + column / TILE];
        let index = (row % TILE * TILE + column % TILE) as u16;
        let stacks = &tile.stacks[tile.stacks.partition_point(|stack| stack.0 < index)..];
        let (stacks, (ground, depth, surface)) = (
            &stacks[..stacks.iter().take_while(|stack| stack.0 == index).count()],
            tile.columns[usize::from(index)],
        );
        let role = move |y: i32| match stacks.iter().find(|stack| (stack.1..=stack.2).contains(&(y as i16))) {
            Some(stack) => self.roles[usize::from(stack.3)].as_str(),
            None if y > (ground + depth).into() => "air",
            None if y > ground.into() => "water",
            None if y == i32::from(ground) => &self.roles[usize::from(surface)],
            None => "soil",
        };
        (
            [ground + depth, stacks.iter().map(|stack| stack.2).fold(ground + depth, i16::max)]
                .map(i32::from),
            role,
        )
    }

    /// Where feet can be that stay among some columns. A jump is one node, and a drop is up to three.
    fn walk(&self, starts: impl Iterator<Item = Pos>, within: impl Fn(Column) -> bool) -> HashSet<Pos> {
        let (mut open, mut reached) = (Vec::from_iter(starts), HashSet::new());
        while let Some(feet @ [x, y, z]) = open.pop() {
            let role = self.column([x, z]).1;
            if is(role(y - 1), OPEN)
                || is(role(y - 1), "fence water")
                || !is(role(y), OPEN)
                || !is(role(y + 1), OPEN)
                || !reached.insert(feet)
            {
                continue;
            }
            let highest = y + i32::from(is(role(y + 2), OPEN));
            for next @ [x, z] in
                [[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]].into_iter().filter(|&next| within(next))
            {
                let role = self.column(next).1;
                let drops = (y - 3..=y).rev().take_while(|&y| is(role(y), OPEN) && is(role(y + 1), OPEN));
                open.extend(drops.last().or((highest > y).then_some(highest)).map(|y| [x, y, z]));
            }
        }
        reached
    }
}

fn is(role: &str, roles: &str) -> bool {
    roles.split(' ').any(|listed| listed == role)
}

fn is_sloping(role: &str) -> bool {
    role.ends_with("_roof") || role.ends_with("_ridge")
}

fn assert_is_the_whole_town(elevation: &[&str], osm: &str) {
    /// Columns from a road within which one may cross other ground to get to it.
    const DETOUR: i32 = 16;
    let (world, file) = (flowing_world(&system_engine()), real_input(&format!("osm/{osm}")));
    elevation.iter().for_each(|name| {
        world.write(
            &format!("imagemap/land/{name}"),
            std::fs::read(real_input(&format!("osm/{name}"))).unwrap(),
        )
    });
    world.write(&format!("imagemap/{osm}"), std::fs::read(&file).unwrap());
    let mut server = world.start();
    server.load(&format!("land osm={osm} sealevel=0"));
    let (bounds, arrival) = (server.bounds(), super::arrival(&mut server));
    let terrain = Terrain::read(&std::fs::read(world.path("imagemap_store/maps/1.terrain")).unwrap(), bounds);
    let all = || bounds.with_y(0, 0).positions().map(|[x, _, z]| [x, z]);
    let [buildings, parts, water, streams, roads] = [BUILDINGS, PARTS, WATER, STREAMS, ROADS].map(|kind| {
        let reference = Reference::of_features(&mut server, &file, 1.0, kind);
        HashSet::<Column>::from_iter(all().filter(|&[x, z]| reference.at(x, z) == Some(1.0)))
    });

    let square = |column: Column| column.map(|axis| axis.div_euclid(DETOUR));
    let squares = HashSet::<_>::from_iter(roads.iter().map(|&column| square(column)));
    let near = HashSet::<_>::from_iter(
        squares.iter().flat_map(|&[x, z]| (0..9).map(move |way| [x + way % 3 - 1, z + way / 3 - 1])),
    );
    let paved = |column @ [x, z]: Column| {
        let ([top, highest], role) = terrain.column(column);
        Vec::from_iter(
            (bounds.min[1]..=highest.max(top)).filter(|&y| is(role(y), PAVING)).map(|y| [x, y + 1, z]),
        )
    };
    let is_at_edge = |&&[x, z]: &&Column| {
        [bounds.min[0], bounds.max[0]].contains(&x) || [bounds.min[2], bounds.max[2]].contains(&z)
    };
    let starts = roads.iter().filter(is_at_edge).flat_map(|&column| paved(column)).chain([arrival]);
    let reached = terrain.walk(starts, |column| bounds.has_column(column) && near.contains(&square(column)));

    // The two highest nodes, if the upper one is more than a storey up.
    let summit = |column: Column| {
        let ([top, highest], role) = terrain.column(column);
        let mut solid = (top + 1..=highest)
            .rev()
            .map(|y| (y, role(y)))
            .filter(|node| !is(node.1, OPEN) && !node.1.ends_with("leaves"));
        solid
            .next()
            .filter(|node| node.0 >= top + 3)
            .map(|node| [node.1, solid.next().map_or("", |next| next.1)])
    };
    let is_roofed = |column| {
        summit(column).is_some_and(|[top, under]| {
            is(top, ROOFING) || is_sloping(top) || top == "paving_slab" && !is(under, "paving stone_brick")
        })
    };
    let is_wet = |column| {
        let ([top, _], role) = terrain.column(column);
        (top - 2..=top).any(|y| role(y).ends_with("water"))
    };
    let faults = [
        fraction("standing", buildings.iter().copied(), |column| summit(column).is_some()),
        fraction("roofs on buildings", all().filter(|&column| is_roofed(column)), |column| {
            parts.contains(&column)
                || summit(column).is_some_and(|[top, _]| is_sloping(top)) && is_under_eaves(&parts, column)
        }),
        fraction("roads", roads.iter().copied(), |column| {
            paved(column).iter().any(|feet| reached.contains(feet))
        }),
        fraction("wet", water.union(&streams).copied().filter(|column| !buildings.contains(column)), is_wet),
    ];
    assert_none("faults", faults.into_iter().flatten());
}

fn the_whole_of_monaco_is_as_it_is_mapped() {
    assert_is_the_whole_town(&["N43E007.hgt.zip"], "monaco.osm.pbf");
}

fn the_whole_bayreuth_extract_is_as_it_is_mapped() {
    assert_is_the_whole_town(&["N49E011.hgt.zip", "N50E011.hgt.zip"], "north-bayreuth.osm.gz");
}
