//! Trees, plants and buildings: the recipes that legends give, and the fixed shapes that maps keep.

mod building;
mod schematic;
mod tree;

pub use building::Building;
pub use imagemap_model::terrain::Stack;
pub use schematic::Schematic;
pub use tree::{Crown, Tree};

use imagemap_base::rng::Rng;
use imagemap_model::material::{Material, Palette};
use std::collections::{BTreeMap, HashMap};

/// The most nodes along any side of a shape.
pub const LARGEST: i32 = 64;
/// Layers of a shape that may lie under the ground.
pub const DEEPEST: i32 = 16;

#[derive(Debug)]
pub enum Recipe {
    Tree(Tree),
    Building(Building),
    Schematic(Schematic),
}

/// One column of a shape, counted from its north-west corner. The lowest stack comes first.
#[derive(Clone, Debug, PartialEq)]
pub struct Pillar {
    pub column: i32,
    pub row: i32,
    pub stacks: Box<[Stack]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub width: i32,
    pub depth: i32,
    /// The column and row in the middle of its feet.
    pub anchor: (i32, i32),
    /// Whether its leaves may grow into those of another that does so too.
    pub mingles: bool,
    pub pillars: Vec<Pillar>,
}

/// A shape in the making, with its front to the south. By column, row and Y.
#[derive(Default)]
struct Model {
    nodes: BTreeMap<(i32, i32, i32), Piece>,
}

#[derive(Clone)]
struct Piece {
    material: Material,
    gives_way: bool,
    /// Whether it may have a front, which turns with the shape.
    faces: bool,
}

impl Model {
    fn put(&mut self, at: (i32, i32, i32), material: &Material) {
        self.nodes.insert(at, Piece { material: material.clone(), gives_way: false, faces: false });
    }

    fn put_facing(&mut self, at: (i32, i32, i32), material: &Material, param2: u8) {
        let material = Material { param2, ..material.clone() };
        self.nodes.insert(at, Piece { material, gives_way: false, faces: true });
    }

    fn turned(&self, turns: u8, mingles: bool, palette: &mut Palette) -> Shape {
        let turn =
            |(column, row): (i32, i32)| (0..turns).fold((column, row), |(column, row), _| (-row, column));
        let (mut pillars, mut slots) = (BTreeMap::<_, Vec<Stack>>::new(), HashMap::new());
        for (&(column, row, y), piece) in &self.nodes {
            let turns = if piece.faces { turns } else { 0 };
            let material = *slots
                .entry((&piece.material, turns))
                .or_insert_with(|| palette.slot(&Material { turns, ..piece.material.clone() }));
            let (stacks, y) = (pillars.entry(turn((column, row))).or_default(), y as i16);
            match stacks.last_mut() {
                Some(last)
                    if (last.high + 1, last.material, last.gives_way) == (y, material, piece.gives_way) =>
                {
                    last.high = y
                }
                _ => stacks.push(Stack { low: y, high: y, material, gives_way: piece.gives_way }),
            }
        }
        let extent = |axis: fn(&(i32, i32)) -> i32| {
            let first = pillars.keys().map(axis).min().unwrap_or(0);
            (first, pillars.keys().map(axis).max().unwrap_or(0) - first + 1)
        };
        let ((left, width), (top, depth)) = (extent(|at| at.0), extent(|at| at.1));
        let pillar = |((column, row), stacks): ((i32, i32), Vec<Stack>)| Pillar {
            column: column - left,
            row: row - top,
            stacks: stacks.as_slice().into(),
        };
        let pillars: Vec<_> = pillars.into_iter().map(pillar).collect();
        let feet = || pillars.iter().filter(|pillar| pillar.is_foot());
        let middle = |axis: fn(&Pillar) -> i32| feet().map(axis).sum::<i32>() / feet().count().max(1) as i32;
        Shape {
            width,
            depth,
            anchor: (middle(|foot| foot.column), middle(|foot| foot.row)),
            mingles,
            pillars,
        }
    }
}

impl Recipe {
    pub fn is_one_column(&self) -> bool {
        match self {
            Recipe::Tree(tree) => tree.crown == Crown::Stalk,
            Recipe::Building(_) => false,
            Recipe::Schematic(schematic) => schematic.size[0] == 1 && schematic.size[2] == 1,
        }
    }

    /// A measure of the memory and the time that its variants take, which `docs/legends.md` states.
    /// A column costs as much as four stacks, however low it is.
    pub fn bulk(&self) -> usize {
        match self {
            Recipe::Tree(tree) if tree.crown == Crown::Stalk => 1,
            Recipe::Tree(tree) => (tree.width.end().pow(2) * (tree.height.end() + 20) / 5) as usize,
            Recipe::Building(building) => {
                (building.width.end().pow(2) * (building.storeys.end() + 6)) as usize
            }
            Recipe::Schematic(schematic) => 3 * schematic.nodes.len(),
        }
    }

    /// Its variants, with all chance resolved. Number `n` has made `n % 4` quarter turns.
    pub fn shapes(&self, mut rng: Rng, palette: &mut Palette) -> Vec<Shape> {
        let count = match self {
            Recipe::Tree(tree) if tree.crown == Crown::Stalk && tree.height.start() == tree.height.end() => 4,
            Recipe::Schematic(schematic) if !schematic.is_worth_varying() => 4,
            _ => 16,
        };
        let variant = |number: u8| {
            let model = match self {
                Recipe::Tree(tree) => tree.grow(&mut rng),
                Recipe::Building(building) => building.build(&mut rng),
                Recipe::Schematic(schematic) => schematic.resolve(&mut rng),
            };
            model.turned(number % 4, matches!(self, Recipe::Tree(_)), palette)
        };
        (0..count).map(variant).collect()
    }
}

impl Shape {
    pub fn side(&self) -> i32 {
        self.width.max(self.depth)
    }

    /// Y of its highest node.
    pub fn top(&self) -> i32 {
        self.pillars
            .iter()
            .flat_map(|pillar| &pillar.stacks)
            .map(|stack| stack.high.into())
            .max()
            .unwrap_or(0)
    }
}

impl Pillar {
    /// Y of its lowest node.
    pub fn bottom(&self) -> i32 {
        self.stacks[0].low.into()
    }

    /// Whether the shape stands on it.
    pub fn is_foot(&self) -> bool {
        self.bottom() <= 0
    }
}
