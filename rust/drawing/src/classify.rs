//! Gives each region its ground: by the model and any hints, smoothed by graph cuts that are cheap along ink.

use crate::features::Features;
use crate::geography::{Ground, unit_of};
use crate::model::{Model, Trees};
use crate::net::Opinion;
use crate::regions::{Border, Regions, SPACING};
use imagemap_grid::{Point, minimum_cut};

/// The grounds that the model tells from grass, in its order.
pub const KINDS: [Ground; 3] = [Ground::Forest, Ground::Mountain, Ground::Sand];

/// Odds are logarithms. The model is never taken to be surer than this, and a hint is this sure.
const SUREST: f32 = 4.0;
const HINTED: f32 = 5.0;
const FIXED: f32 = 1e3;
/// The odds of being alike from which a hint counts for more than the model, and how quickly that grows.
const PULLS_FROM: [f32; 2] = [2.2, 1.2];
const PULL_GROWTH: f32 = 1.5;
/// What it costs to part two regions across bare paper, for water and for the kinds of land.
const SMOOTHING: [f32; 2] = [5.0, 0.6];
/// Added to the odds of each kind. A forest or a mountain that is missed disappoints more than one too many.
const FAVOUR: [f32; 3] = [1.4, 0.9, 0.0];
/// In units.
const VILLAGE_RADIUS: f32 = 6.0;
/// Odds of water that are nearer to even than this leave a region in doubt.
const DOUBTFUL: f32 = 1.0;

/// For each region, by the trees and the net together.
#[derive(Clone)]
pub struct Odds {
    pub water: Vec<f32>,
    pub kinds: [Vec<f32>; 3],
}

impl Odds {
    pub fn of(model: &Model, features: &Features, net: &Opinion) -> Odds {
        let judged = |trees: &Trees| trees.judge(&features.table.0).into_iter().enumerate();
        let kind = |kind: usize| {
            judged(&model.kinds[kind])
                .map(|(region, odds)| net.kind(region, kind, odds) + FAVOUR[kind])
                .collect()
        };
        let water = judged(&model.water).map(|(region, odds)| net.water(region, odds)).collect();
        Odds { water, kinds: [0, 1, 2].map(kind) }
    }

    /// For a region whose ground is known.
    pub fn settle(&mut self, region: usize, ground: Ground) {
        let odds = |is: bool| if is { SUREST } else { -SUREST };
        self.water[region] = odds(ground.is_water());
        (0..3).for_each(|kind| self.kinds[kind][region] = odds(ground == KINDS[kind]));
    }
}

/// How strongly a hint pulls each region to its side of the coast, and to its kind. At 1 it counts as much as the model.
pub struct Pull {
    ground: Ground,
    region: usize,
    strengths: [Vec<f32>; 2],
}

impl Pull {
    pub fn of(model: &Model, regions: &Regions, features: &Features, (ground, at): (Ground, Point)) -> Pull {
        let region = regions.at(at);
        let (pairs, unit) = (features.against(regions, region).0, unit_of(&regions.numbers));
        // A village, and what is no part of the map, have no look that others could share.
        let lines = regions.costs_from([region], |cost, border| cost.max(border.line));
        let reaches = |other: usize| {
            let [x, y] = regions.all[other].centre;
            match ground {
                Ground::Village => lines[other] < 0.5 && (x - at[0]).hypot(y - at[1]) < VILLAGE_RADIUS * unit,
                Ground::Absent => lines[other] < 0.5,
                _ => true,
            }
        };
        let strengths =
            [(&model.same_side, PULLS_FROM[0]), (&model.same_kind, PULLS_FROM[1])].map(|(trees, from)| {
                let odds = trees.judge(&pairs);
                regions.each(|other| f32::from(reaches(other)) * (PULL_GROWTH * (odds[other] - from)).exp())
            });
        Pull { ground, region, strengths }
    }

    /// It then leaves the kind of all other land to the model.
    pub fn only_across_the_coast(mut self) -> Pull {
        self.strengths[1].fill(0.0);
        self
    }

    /// Whether it brings another kind of land there.
    pub fn covers_the_grass_of(&self, region: usize) -> bool {
        self.ground.is_land() && self.ground != Ground::Grass && self.has_won(region, self.ground)
    }

    /// Whether it is why a region has that ground.
    pub fn has_won(&self, region: usize, ground: Ground) -> bool {
        ground == self.ground
            && (region == self.region || self.strengths.iter().any(|strength| strength[region] > 0.2))
    }
}

/// The model's odds, moved towards the strongest hint for and the strongest against.
/// `says` gives a hint's answer, if it has one, and which of its strengths applies.
fn pulled(odds: &[f32], pulls: &[Pull], says: impl Fn(Ground) -> Option<(bool, usize)>) -> Vec<f32> {
    let answers = Vec::from_iter(pulls.iter().filter_map(|pull| Some((pull, says(pull.ground)?))));
    let moved = |(region, odds): (usize, &f32)| {
        let [against, favour] = [false, true].map(|side| {
            let on_side = answers.iter().filter(|answer| answer.1.0 == side);
            on_side.map(|(pull, (_, which))| pull.strengths[*which][region]).fold(0.0, f32::max)
        });
        (odds.clamp(-SUREST, SUREST) + HINTED * (favour - against)) / (1.0 + favour + against)
    };
    let mut moved: Vec<_> = odds.iter().enumerate().map(moved).collect();
    answers.iter().for_each(|(pull, (is, _))| moved[pull.region] = if *is { FIXED } else { -FIXED });
    moved
}

fn cut(regions: &Regions, odds: &[f32], weight: impl Fn(&Border) -> f32) -> Vec<bool> {
    if odds.iter().all(|&odds| odds < 0.0) {
        return vec![false; odds.len()];
    }
    let gains = regions.each(|region| odds[region] * regions.all[region].area / SPACING.pow(2) as f32);
    minimum_cut(
        &gains,
        regions.borders.iter().map(|border| (border.ends, weight(border) * border.length / SPACING as f32)),
    )
}

/// Which regions are water, and for which that is in doubt.
pub fn water(regions: &Regions, odds: &Odds, pulls: &[Pull]) -> (Vec<bool>, Vec<bool>) {
    let odds =
        pulled(&odds.water, pulls, |ground| (ground != Ground::Absent).then_some((ground.is_water(), 0)));
    let wet = cut(regions, &odds, |border| {
        SMOOTHING[0] * (-5.0 * border.line.max(0.6 * border.wall).max(5.0 * border.contrast)).exp()
    });
    let is_doubtful = |region: usize| odds[region] * if wet[region] { 1.0 } else { -1.0 } < DOUBTFUL;
    let doubtful = regions.each(is_doubtful);
    (wet, doubtful)
}

pub fn grounds(regions: &Regions, odds: &Odds, wet: &[bool], pulls: &[Pull]) -> Vec<Ground> {
    let (mut best, never) =
        (vec![(Ground::Grass, f32::MIN); regions.count()], vec![-SUREST; regions.count()]);
    let only_hinted = [Ground::Snow, Ground::Village, Ground::Absent].map(|ground| (ground, &never));
    for (kind, odds) in KINDS.into_iter().zip(&odds.kinds).chain(only_hinted) {
        let may_be_wet = kind == Ground::Absent;
        let odds =
            pulled(odds, pulls, |ground| (may_be_wet || ground.is_land()).then_some((ground == kind, 1)));
        let is_candidate = |region: usize| may_be_wet || !wet[region];
        let chosen = cut(
            regions,
            &regions.each(|region| if is_candidate(region) { odds[region] } else { -1.0 }),
            |border| {
                f32::from(border.ends.into_iter().all(is_candidate))
                    * SMOOTHING[1]
                    * (-12.0 * border.contrast).exp()
            },
        );
        for region in (0..regions.count()).filter(|&region| chosen[region]) {
            best[region] = if odds[region] > best[region].1 { (kind, odds[region]) } else { best[region] };
        }
    }
    regions.each(
        |region| if wet[region] && best[region].0 != Ground::Absent { Ground::Sea } else { best[region].0 },
    )
}
