//! What must hold of the nodes that are read back.

use crate::oracle::{Expected, STONE, WATER};
use imagemap_tools::{Nodes, Pos, Server};
use std::process::Command;

#[track_caller]
pub fn assert_none(what: &str, faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(
        faults.is_empty(),
        "{} {what}, such as:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in:\n{text}");
}

#[track_caller]
pub fn assert_succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success());
}

#[track_caller]
pub fn assert_clean_log(log: &str) {
    assert_none(
        "errors in the log",
        log.lines()
            .filter(|line| {
                line.contains("ERROR")
                    || line.contains("WARNING")
                        && (line.contains("[imagemap]") || line.contains("mods/imagemap"))
            })
            .map(String::from),
    );
}

#[track_caller]
pub fn assert_nodes(nodes: &Nodes, expected: impl Fn(Pos) -> Option<&'static str>) {
    let mut compared = 0;
    let fault = |pos| {
        let (wanted, found) = (expected(pos)?, nodes.at(pos));
        compared += 1;
        (found.name != wanted || found.param2 != 0).then(|| format!("{pos:?} is {found:?}, not {wanted}"))
    };
    assert_none("wrong nodes", nodes.area.positions().filter_map(fault));
    assert!(compared > 0, "nothing of the map was read");
}

/// Compares names and `param2`, over the area of the first.
#[track_caller]
pub fn assert_same_nodes(one: &Nodes, other: &Nodes) {
    let fault = |pos| {
        let (one, other) = (one.at(pos), other.at(pos));
        ((one.name, one.param2) != (other.name, other.param2))
            .then(|| format!("{pos:?} is {one:?} and {other:?}"))
    };
    assert_none("nodes that differ", one.area.positions().filter_map(fault));
}

/// The same nodes, and no new darkness, but for liquid that was still finding its way.
#[track_caller]
pub fn assert_same_land(before: &Nodes, after: &Nodes) {
    let fault = |pos @ [x, y, z]: Pos| {
        let (old, new) = (before.at(pos), after.at(pos));
        let is_flow = old.name.ends_with("_flowing") || new.name.ends_with("_flowing");
        // The generator leaves out the shade of a tree that reaches over from another chunk.
        let above = after.at([x, after.area.max[1].min(y + 1), z]);
        let is_in_the_sun = [new.name, above.name] == ["air"; 2] && above.daylight == 15;
        let is_darker = is_in_the_sun && old.daylight == 15 && new.daylight < 15
            || old.night_light == 13 && new.night_light < 13;
        (!is_flow && ((old.name, old.param2) != (new.name, new.param2) || is_darker))
            .then(|| format!("{pos:?} is {new:?}, not {old:?}"))
    };
    assert_none("differences", before.area.positions().filter_map(fault));
}

/// Checks only the map's own water.
#[track_caller]
pub fn assert_water_is_held(nodes: &Nodes, expected: &Expected) {
    let sources =
        expected.owned.positions().filter(|&pos| expected.at(pos).is_some() && nodes.at(pos).name == WATER);
    let around = sources
        .flat_map(|[x, y, z]| [[x - 1, y, z], [x + 1, y, z], [x, y, z - 1], [x, y, z + 1], [x, y - 1, z]]);
    let open = around.filter(|&pos| nodes.at(pos).name == "air" || nodes.at(pos).name.ends_with("_flowing"));
    assert_none("openings beside water", open.map(|pos| format!("{pos:?} is {}", nodes.at(pos).name)));
}

/// Full daylight in the air, and one level less for each node of water, unless brighter light comes from the side.
#[track_caller]
fn assert_daylight(nodes: &Nodes, expected: &Expected) {
    let fault = |pos @ [x, y, z]: Pos| {
        let node = nodes.at(pos);
        let is_right = match expected.at(pos).and(Some(node.name))? {
            "air" => node.daylight == 15,
            WATER => {
                let depth = (0..16).take_while(|up| nodes.at([x, y + up, z]).name == WATER).count() as u8;
                (15u8.saturating_sub(depth)..15).contains(&node.daylight)
            }
            _ => true,
        };
        (!is_right).then(|| format!("{pos:?} is {node:?}"))
    };
    assert_none("wrongly lit nodes", expected.owned.positions().filter_map(fault));
}

/// Reads all of a map, from under its bed to over its sky, and checks nodes, water and light.
#[track_caller]
pub fn assert_map(server: &mut Server, expected: &Expected) -> Nodes {
    let area = expected.owned.grown(3);
    server.emerge(area);
    server.run("flow(2)");
    let nodes = server.read(area);
    assert_nodes(&nodes, |pos| expected.at(pos));
    assert_water_is_held(&nodes, expected);
    assert_daylight(&nodes, expected);
    nodes
}

/// Outside the map nothing differs, but for stone in the rim, and liquid that was still finding its way.
#[track_caller]
pub fn assert_rest_unchanged(before: &Nodes, after: &Nodes, expected: &Expected) {
    let fault = |pos| {
        let (old, new) = (before.at(pos), after.at(pos));
        let is_plug = expected.is_rim(pos) && new.name == STONE;
        let is_flow = old.name.ends_with("_flowing") || new.name.ends_with("_flowing");
        let is_same = (old.name, old.param2) == (new.name, new.param2);
        (expected.at(pos).is_none() && !is_same && !is_plug && !is_flow)
            .then(|| format!("{pos:?} was {old:?}, is {new:?}"))
    };
    assert_none(
        "changes outside the map",
        before.area.positions().filter(|&pos| after.area.contains(pos)).filter_map(fault),
    );
}
