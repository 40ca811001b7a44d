//! Grows the model's trees from lessons.

use crate::lessons::Lesson;
use crate::maps::Label;
use forust_ml::data::Matrix;
use forust_ml::gradientbooster::GradientBooster;
use imagemap_drawing::model::{LEAF, Model, Node, Trees};
use rayon::prelude::*;

/// There are few pictures, so trees are shallow, and each sees only a few of the features.
struct Growth {
    trees: usize,
    depth: usize,
    rate: f32,
    feature_fraction: f64,
}

const WATER: Growth = Growth { trees: 300, depth: 6, rate: 0.07, feature_fraction: 0.12 };
const KIND: Growth = Growth { trees: 150, depth: 5, rate: 0.1, feature_fraction: 0.15 };
const PAIR: Growth = Growth { trees: 70, depth: 5, rate: 0.15, feature_fraction: 0.4 };
const LEAST_IN_A_LEAF: f32 = 25.0;

/// Takes features, an answer and a weight for each row.
fn grown(rows: Vec<(&[f32], bool, f64)>, growth: &Growth) -> Trees {
    let width = rows[0].0.len();
    let columns =
        Vec::from_iter((0..width).flat_map(|feature| rows.iter().map(move |row| f64::from(row.0[feature]))));
    let (answers, weights): (Vec<_>, Vec<_>) = rows.iter().map(|row| (f64::from(row.1), row.2)).unzip();
    let mut booster = GradientBooster::default()
        .set_iterations(growth.trees)
        .set_max_depth(growth.depth)
        .set_learning_rate(growth.rate)
        .set_colsample_bytree(growth.feature_fraction)
        .set_min_leaf_weight(LEAST_IN_A_LEAF)
        .set_l2(30.0)
        .set_nbins(48)
        .set_parallel(false);
    booster.fit(&Matrix::new(&columns, rows.len(), width), &answers, &weights, None).unwrap();
    let trees = booster.trees.iter().map(|tree| {
        let nodes = tree
            .nodes
            .iter()
            .inspect(|node| assert!(node.is_leaf || node.right_child == node.left_child + 1));
        Vec::from_iter(nodes.map(|node| match node.is_leaf {
            true => Node { feature: LEAF, value: node.weight_value, first: 0 },
            false => Node {
                feature: node.split_feature as u16,
                value: node.split_value as f32,
                first: node.left_child as u16,
            },
        }))
    });
    Trees { base: booster.base_score as f32, trees: trees.collect() }
}

pub fn model(lessons: &[&Lesson]) -> Model {
    let of_regions = |answer: &dyn Fn(Label, &Lesson) -> Option<bool>, growth| {
        let rows = lessons.iter().flat_map(|lesson| {
            lesson
                .regions
                .iter()
                .filter_map(|(row, label)| Some((&row[..], answer(*label, lesson)?, lesson.weight)))
        });
        grown(rows.collect(), growth)
    };
    let of_pairs = |answer: fn([Label; 2]) -> Option<bool>| {
        let rows = lessons.iter().flat_map(|lesson| {
            lesson
                .pairs
                .iter()
                .filter_map(move |(row, labels)| Some((&row[..], answer(*labels)?, lesson.weight)))
        });
        grown(rows.collect(), &PAIR)
    };
    let of_kind = |kind: Label| {
        of_regions(
            &|label, lesson| {
                (label != Label::Water && !(lesson.is_grey && kind == Label::Sand)).then_some(label == kind)
            },
            &KIND,
        )
    };
    let question = |number: usize| match number {
        0 => of_regions(&|label, _| Some(label == Label::Water), &WATER),
        1 => of_pairs(|labels| Some((labels[0] == Label::Water) == (labels[1] == Label::Water))),
        2 => of_pairs(|labels| (!labels.contains(&Label::Water)).then_some(labels[0] == labels[1])),
        _ => of_kind([Label::Forest, Label::Mountain, Label::Sand][number - 3]),
    };
    let all: Vec<_> = (0..6).into_par_iter().with_max_len(1).map(question).collect();
    let [water, same_side, same_kind, forest, mountain, sand] = all.try_into().ok().unwrap();
    let first = lessons.iter().find(|lesson| !lesson.regions.is_empty()).unwrap();
    Model {
        widths: [first.regions[0].0.len(), first.pairs[0].0.len()],
        water,
        kinds: [forest, mountain, sand],
        same_side,
        same_kind,
    }
}
