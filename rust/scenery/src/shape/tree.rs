//! Grows trees and bushes.

use super::{Model, Piece};
use imagemap_base::rng::Rng;
use imagemap_model::material::Material;
use std::ops::RangeInclusive;

/// The lowest leaves leave room to walk, also on a slope.
const HEADROOM: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crown {
    Round,
    Cone,
    Umbrella,
    Weeping,
    /// A bush or a boulder.
    Mound,
    /// One column.
    Stalk,
}

#[derive(Debug)]
pub struct Tree {
    pub crown: Crown,
    pub trunk: Material,
    pub leaves: Material,
    pub height: RangeInclusive<i32>,
    pub width: RangeInclusive<i32>,
}

struct Growth<'a> {
    tree: &'a Tree,
    rng: &'a mut Rng,
    model: Model,
    /// Y of the highest leaves.
    top: i32,
    radius: f32,
}

impl Growth<'_> {
    fn leaf(&mut self, at: (i32, i32, i32)) {
        let leaf = Piece { material: self.tree.leaves.clone(), gives_way: true, faces: false };
        self.model.nodes.entry(at).or_insert(leaf);
    }

    /// A layer of leaves with a ragged edge.
    fn disc(&mut self, (column, row, y): (i32, i32, i32), radius: f32) {
        let reach = radius as i32;
        for (right, down) in
            (-reach..=reach).flat_map(|right| (-reach..=reach).map(move |down| (right, down)))
        {
            let distance = ((right * right + down * down) as f32).sqrt();
            if distance <= radius - 0.6 * self.rng.fraction() || distance == 0.0 {
                self.leaf((column + right, row + down, y));
            }
        }
    }

    fn trunk(&mut self, top: i32) {
        (0..=top).for_each(|y| self.model.put((0, 0, y), &self.tree.trunk));
    }

    /// Grows a branch, and returns where it ends.
    fn branch(&mut self, y: i32, quarter: usize, length: i32) -> (i32, i32, i32) {
        let (right, down) = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarter % 4];
        (1..=length).for_each(|step| self.model.put((right * step, down * step, y), &self.tree.trunk));
        (right * length, down * length, y)
    }

    fn round(&mut self) {
        let bottom = ((self.top + self.rng.within(-1..=1)) / 2).max(HEADROOM).min(self.top - 1);
        let (middle, half) = ((bottom + self.top) as f32 / 2.0 - 0.3, (self.top - bottom) as f32 / 2.0 + 0.8);
        self.trunk(self.top - 2);
        for y in bottom..=self.top {
            let off_middle = (y as f32 - middle) / half;
            self.disc((0, 0, y), (self.radius * (1.0 - off_middle * off_middle).sqrt()).max(1.5));
        }
        if self.radius >= 3.0 && self.top - bottom >= 3 {
            let quarter = self.rng.below(4);
            self.branch(bottom + 1, quarter, 1);
            self.branch(bottom + 2, quarter + 2, 1);
        }
    }

    /// Whorls that narrow toward the tip, with a waist between each two.
    fn cone(&mut self) {
        let bottom = (self.top / 4 + self.rng.within(0..=2)).max(HEADROOM).min(self.top - 1);
        self.trunk(self.top - 2);
        self.leaf((0, 0, self.top));
        for y in bottom..self.top {
            let down = (self.top - y) as f32 / (self.top - bottom) as f32;
            let waist = if (y - bottom) % 2 == 0 { 1.0 } else { 0.6 };
            self.disc((0, 0, y), ((1.0 + (self.radius - 1.0) * down) * waist).max(1.6));
        }
    }

    fn umbrella(&mut self) {
        self.trunk(self.top - 1);
        self.disc((0, 0, self.top), self.radius * 0.65);
        self.disc((0, 0, self.top - 1), self.radius);
        let quarter = self.rng.below(4);
        for (tuft, y) in
            [self.top - 3, self.top - 4].into_iter().enumerate().filter(|tuft| tuft.1 >= HEADROOM)
        {
            let (column, row, _) = self.branch(y, quarter + 2 * tuft, 1);
            self.disc((column, row, y + 1), self.radius * 0.5);
            self.disc((column, row, y), self.radius * 0.65);
        }
    }

    fn weeping(&mut self) {
        let eaves = self.top - 2;
        self.trunk(eaves);
        for (y, fraction) in [(self.top, 0.55), (self.top - 1, 0.85), (eaves, 1.0)] {
            self.disc((0, 0, y), self.radius * fraction);
        }
        let is_rim = |at: &(i32, i32, i32)| {
            at.2 == eaves && ((at.0 * at.0 + at.1 * at.1) as f32).sqrt() > self.radius - 1.6
        };
        for (column, row, _) in self.model.nodes.keys().copied().filter(is_rim).collect::<Vec<_>>() {
            let end = (eaves - self.rng.within(0..=4)).max(HEADROOM - 1);
            (end..eaves).for_each(|y| self.leaf((column, row, y)));
        }
    }

    fn mound(&mut self) {
        self.trunk((self.top - 1).max(0));
        for y in 0..=self.top {
            let up = y as f32 / (self.top as f32 + 0.55);
            self.disc((0, 0, y), (self.radius + 0.2) * (1.0 - up * up).sqrt());
        }
    }

    /// Drops the leaves that a ragged edge has cut off from the rest.
    fn joined_to_foot(mut self) -> Model {
        let (mut joined, mut open) = (Model::default(), vec![(0, 0, 0)]);
        while let Some(at @ (column, row, y)) = open.pop() {
            if let Some(piece) = self.model.nodes.remove(&at) {
                joined.nodes.insert(at, piece);
                for step in [-1, 1] {
                    open.extend([(column + step, row, y), (column, row + step, y), (column, row, y + step)]);
                }
            }
        }
        joined
    }
}

impl Tree {
    pub(super) fn grow(&self, rng: &mut Rng) -> Model {
        let (top, width) = (rng.within(self.height.clone()) - 1, rng.within(self.width.clone()));
        let mut growth =
            Growth { tree: self, rng, model: Model::default(), top, radius: width as f32 / 2.0 - 0.01 };
        match self.crown {
            Crown::Round => growth.round(),
            Crown::Cone => growth.cone(),
            Crown::Umbrella => growth.umbrella(),
            Crown::Weeping => growth.weeping(),
            Crown::Mound => growth.mound(),
            Crown::Stalk => {
                growth.trunk(top - 1);
                growth.model.put((0, 0, top), &self.leaves);
            }
        }
        growth.joined_to_foot()
    }
}
