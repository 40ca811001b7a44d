//! An engine in memory. It generates, surveys, writes and saves, and knows no light and no flowing water.

use crate::land::runs::Runs;
use crate::land::survey::{Extra, Kind};
use crate::land::{Change, Survey};
use imagemap_base::geometry::{Area, BLOCK, Pos, pos};
use imagemap_store::saved::Wetness;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

const NAMES: [&str; 9] = ["ignore", "air", "stone", "log", "water", "lava", "dirt", "grass", "sand"];
const CHEST: u8 = NAMES.len() as u8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Its index in `NAMES`, or `CHEST`.
    id: u8,
    param2: u8,
}

impl Node {
    pub fn new(name: &str, param2: u8) -> Node {
        Node { id: (0..=CHEST).find(|&id| Node { id, param2 }.name() == name).expect(name), param2 }
    }

    pub fn name(self) -> &'static str {
        NAMES.get(usize::from(self.id)).unwrap_or(&"chest")
    }
}

/// A mock engine. A clone stands for what it has saved.
#[derive(Clone, Default)]
pub struct Engine {
    blocks: HashMap<Pos, Rc<Vec<Node>>>,
    pub extras: HashMap<Pos, Vec<u8>>,
}

thread_local! {
    static GENERATED: RefCell<HashMap<Pos, Rc<Vec<Node>>>> = RefCell::default();
}

/// Slopes of stone with turned logs on them, a sea, and a cave with lava.
fn generated(Pos { x, y, z }: Pos) -> (&'static str, u8) {
    match y - (x + z / 2).div_euclid(3) {
        _ if (x - 6).pow(2) + (y + 20).pow(2) < 30 => (if y < -22 { "lava" } else { "air" }, 0),
        ..0 => ("stone", 0),
        0 if (x + z) % 5 == 0 => ("log", z.rem_euclid(4) as u8),
        _ if y <= 1 => ("water", 0),
        _ => ("air", 0),
    }
}

fn kind(name: &str) -> Kind {
    let wetness = match name {
        "air" => Wetness::Floodable,
        "water" => Wetness::Sea,
        "lava" => Wetness::Liquid,
        _ => Wetness::Tight,
    };
    Kind { name: name.into(), wetness, roles: Vec::new(), is_ore: false }
}

fn nodes_of(Area { min, max }: Area) -> impl Iterator<Item = Pos> {
    (min.z..=max.z)
        .flat_map(move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| pos(x, y, z))))
}

fn runs(values: &[u16]) -> Runs {
    Runs(values.chunk_by(u16::eq).map(|run| (run.len() as u64, run[0])).collect())
}

impl Engine {
    pub fn has(&self, node: Pos) -> bool {
        self.blocks.contains_key(&node.block())
    }

    pub fn at(&self, node: Pos) -> Option<Node> {
        Some(self.blocks.get(&node.block())?[node.index_in_block()])
    }

    pub fn set(&mut self, at: Pos, node: Node) {
        Rc::make_mut(self.blocks.get_mut(&at.block()).expect("only land that exists is written"))
            [at.index_in_block()] = node;
    }

    pub fn generate(&mut self, chunk: Area) {
        for block in chunk.blocks() {
            let nodes = || {
                nodes_of(Area::of_block(block)).map(generated).map(|(name, param2)| Node::new(name, param2))
            };
            let make = || Rc::new(nodes().collect());
            self.blocks.insert(
                block,
                GENERATED.with_borrow_mut(|known| known.entry(block).or_insert_with(make).clone()),
            );
        }
    }

    pub fn survey(&self, area: Area) -> Survey {
        let (mut places, mut param2) = (vec![0; area.volume()], vec![0; area.volume()]);
        for (block, nodes) in area.blocks().filter_map(|block| Some((block, self.blocks.get(&block)?))) {
            for (row, line) in nodes.chunks(BLOCK as usize).enumerate() {
                for (index, node) in (area.index(block.node(row * BLOCK as usize))..).zip(line) {
                    (places[index], param2[index]) = (node.id.into(), node.param2.into());
                }
            }
        }
        let kinds = (0..=CHEST).map(|id| kind(Node { id, param2: 0 }.name())).collect();
        let extras = self.extras.iter().filter(|extra| area.contains(*extra.0));
        let extras =
            extras.map(|(&pos, data)| Extra { pos, data: data.clone().into(), has_contents: true }).collect();
        Survey { area, kinds, nodes: runs(&places), param2: runs(&param2), extras }
    }

    /// Places a chest with these contents, or digs if there are none.
    pub fn edit(&mut self, at: Pos, contents: Option<&str>) {
        self.set(at, contents.map_or(Node::new("air", 0), |_| Node::new("chest", 1)));
        self.extras.remove(&at);
        self.extras.extend(contents.map(|contents| (at, contents.into())));
    }

    /// As `mod/shared/placing/placer.lua` does.
    pub fn write(&mut self, change: &Change) {
        change.clear.iter().for_each(|at| drop(self.extras.remove(at)));
        let places: Vec<_> =
            change.area.into_iter().filter(|_| !change.patch.is_empty()).flat_map(nodes_of).collect();
        for &[a, b, c, d, length, low, high, param2] in change.patch.as_chunks().0 {
            let node = Node::new(&change.names[usize::from(u16::from_le_bytes([low, high]))], param2);
            for &at in &places[u32::from_le_bytes([a, b, c, d]) as usize - 1..][..length.into()] {
                self.set(at, node);
            }
        }
        for block in &change.batch {
            for &[low, high, shape, x, y, z] in block.boxes.as_chunks().0 {
                let material = &change.materials.0[usize::from(u16::from_le_bytes([low, high]))];
                let node = Node::new(&material.name, material.param2);
                let min =
                    block.origin.zip(pos(x.into(), y.into(), z.into()), |origin, offset| origin + offset);
                let (wide, tall) = ((1 << (shape / 16)) - 1, i32::from(shape) % BLOCK);
                let nodes = Rc::make_mut(
                    self.blocks.get_mut(&block.origin).expect("only land that exists is written"),
                );
                for at in nodes_of(Area { min, max: pos(min.x + wide, min.y + tall, min.z + wide) }) {
                    nodes[at.index_in_block()] = node;
                }
            }
        }
        self.extras.extend(change.extras.iter().map(|extra| (extra.pos, extra.data.to_vec())));
    }

    /// Compares only the land that this engine has.
    pub fn first_difference(&self, other: &Engine) -> Option<String> {
        let mut nodes = self.blocks.keys().flat_map(|&block| nodes_of(Area::of_block(block)));
        let at =
            nodes.find(|&at| (self.at(at), self.extras.get(&at)) != (other.at(at), other.extras.get(&at)))?;
        Some(format!(
            "{at:?}: {:?} {:?}, not {:?} {:?}",
            self.at(at),
            self.extras.get(&at),
            other.at(at),
            other.extras.get(&at)
        ))
    }
}
