//! The boosted trees that judge regions. `rust/trainer` makes them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Marks a leaf, in place of a feature's number.
pub const LEAF: u16 = u16::MAX;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Node {
    pub feature: u16,
    /// The threshold: a lower feature leads to the node `first`, and any other to the next. In a leaf, the output.
    pub value: f32,
    pub first: u16,
}

/// Boosted trees that give the log-odds for one yes-or-no question.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trees {
    pub base: f32,
    /// Each tree's nodes, with its root first.
    pub trees: Vec<Vec<Node>>,
}

impl Trees {
    fn odds(&self, row: &[f32]) -> f32 {
        let verdict = |tree: &Vec<Node>| {
            let mut node = tree[0];
            while node.feature != LEAF {
                node =
                    tree[usize::from(node.first) + usize::from(row[usize::from(node.feature)] >= node.value)];
            }
            node.value
        };
        self.base + self.trees.iter().map(verdict).sum::<f32>()
    }

    pub fn judge(&self, rows: &[Vec<f32>]) -> Vec<f32> {
        (0..rows.len()).into_par_iter().map(|row| self.odds(&rows[row])).collect::<Vec<_>>()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Model {
    /// How many features of a region, and of a pair of regions, it was trained on. A test compares them with today's.
    pub widths: [usize; 2],
    pub water: Trees,
    /// Whether dry ground is forest, mountain or sand.
    pub kinds: [Trees; 3],
    /// Whether two regions are both wet or both dry.
    pub same_side: Trees,
    /// Whether they are of one kind.
    pub same_kind: Trees,
}

impl Model {
    pub fn shipped() -> &'static Model {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../model.bin")).expect("the trainer wrote it")
        });
        &MODEL
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("it is plain data")
    }
}

#[cfg(test)]
mod tests {
    use crate::{Description, Drawing, Hint, Hints, Kind, Model, Picture, View};

    fn stripes(size: (i32, i32)) -> Picture {
        Picture::new(size, false, |x, y| Some([(x % 7) as f32 / 6.0, (y % 40 / 20) as f32, 0.5]))
    }

    #[test]
    fn the_shipped_model_was_trained_on_todays_features() {
        let picture = stripes((90, 60));
        let Description { regions, features, .. } =
            Description::of(&View::of(&picture, None).inside(&picture));
        assert_eq!(
            Model::shipped().widths,
            [features.table.0[0].len(), features.against(&regions, 0).0[0].len()]
        );
    }

    #[test]
    fn a_picture_of_any_shape_can_be_read_and_hinted() {
        for size in [(1, 1), (2, 3), (1, 900), (3000, 2), (30, 2000), (41, 41)] {
            let (picture, kinds) = (stripes(size), [Kind::Water, Kind::River, Kind::Treasure, Kind::Village]);
            let view = View::of(&picture, None);
            let all = kinds.map(|kind| Hint { kind, points: vec![[1.0, 0.0]], width: None }).into();
            let read = Drawing::of(&picture, &view, &[], None).read(
                &view,
                Model::shipped(),
                &Hints { corners: None, all },
                None,
            );
            assert_eq!(read.geography.grounds.size(), view.cells(), "{size:?}");
        }
    }
}
