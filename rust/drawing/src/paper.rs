//! The blank paper or parchment around a map, whose colour may change across the sheet.

use crate::paints::{Hsv, difference};
use imagemap_grid::{Plane, Rgb, brightness, median, quantile};

/// Cells along the longer side of the coarse copy in which the paper is found.
const COARSE_CELLS: i32 = 160;
/// Between coarse cells, paper changes by less than this, and the edge of a paint by more.
const SOFT: f32 = 0.03;

pub struct Paper {
    /// The paper's colour on the coarse grid, filled in where it is painted over.
    channels: [Plane<f32>; 3],
    /// Picture cells along the side of a coarse cell.
    step: i32,
    /// The typical chroma that grain and stains add to bare paper.
    pub mottle: f32,
    /// The fraction of the picture that is bare paper.
    pub share: f32,
    /// True for parchment, and false for white paper.
    pub is_tinted: bool,
    /// Whether its brightness is much the same all over.
    pub is_even: bool,
}

fn may_be_paper(colour: Rgb, may_be_cold: bool) -> bool {
    let tone = Hsv::of(colour);
    let most_saturation = match tone.hue {
        15.0..60.0 => 0.55,
        60.0..110.0 => 0.2,
        190.0..250.0 if may_be_cold => 0.3,
        _ => 0.09,
    };
    tone.value > 0.4 && tone.saturation() < most_saturation
}

/// Each cell is the mean of the brighter half of a square, so that pen lines do not show.
fn coarse(colours: &Plane<Rgb>, step: i32) -> Plane<Rgb> {
    let size = ((colours.width + step - 1) / step, (colours.height + step - 1) / step);
    let cell = |x: i32, y: i32| {
        let mut square: Vec<_> =
            (0..step * step).map(|at| colours.at(x * step + at % step, y * step + at / step)).collect();
        square.sort_unstable_by(|one, other| brightness(*other).total_cmp(&brightness(*one)));
        let half = &square[..square.len().div_ceil(2)];
        [0, 1, 2].map(|channel| half.iter().map(|colour| colour[channel]).sum::<f32>() / half.len() as f32)
    };
    Plane::from_fn(size, cell).closed(1)
}

impl Paper {
    /// `None` unless paper lines most of the edge. Daylight paper `may_be_cold`, but in digital art that is pale sea.
    pub fn find(colours: &Plane<Rgb>, may_be_cold: bool) -> Option<Paper> {
        let step = (colours.width.max(colours.height) / COARSE_CELLS).max(1);
        let small = coarse(colours, step);
        let inset = |cell: usize| {
            let (x, y) = small.place(cell);
            x.min(y).min(small.width - 1 - x).min(small.height - 1 - y)
        };
        let (cells, mut is_paper) = (0..small.cells.len(), vec![false; small.cells.len()]);
        let rim: Vec<_> = cells.clone().filter(|&cell| inset(cell) == 1).collect();
        let seeds: Vec<_> =
            rim.iter().copied().filter(|&cell| may_be_paper(small.cells[cell], may_be_cold)).collect();
        let usual = median(seeds.iter().map(|&cell| small.cells[cell])).unwrap_or_default();
        // A beach or a mountain may reach the edge too.
        let is_like_most = |&cell: &usize| difference(small.cells[cell], usual) < 0.06;
        if seeds.len() * 2 <= rim.len() {
            return None;
        }
        let bare =
            small.flood(&mut is_paper, seeds.into_iter().filter(is_like_most).collect(), |from, to| {
                may_be_paper(to, may_be_cold) && difference(from, to) < SOFT
            });
        let light = |fraction| quantile(bare.iter().map(|&cell| brightness(small.cells[cell])), fraction);
        let is_even = light(0.1)? > 0.88 * light(0.9)?;
        let saturation = quantile(bare.iter().map(|&cell| Hsv::of(small.cells[cell]).saturation()), 0.5)?;
        let smooth = small.filled(&small.like(|cell| is_paper[cell])).blurred(1);
        let channels = [0, 1, 2].map(|channel| smooth.map(|colour| colour[channel]));
        let mut paper = Paper {
            channels,
            step,
            mottle: 0.0,
            share: bare.len() as f32 / cells.len() as f32,
            is_tinted: saturation > 0.1,
            is_even,
        };
        let strays = bare
            .iter()
            .map(|&cell| small.place(cell))
            .map(|(x, y)| (x * step + step / 2, y * step + step / 2));
        paper.mottle =
            quantile(strays.map(|(x, y)| Hsv::of(paper.ratios(colours.at(x, y), x, y)).chroma), 0.7)?;
        Some(paper)
    }

    pub fn brightest(&self) -> Rgb {
        self.channels.each_ref().map(|channel| channel.cells.iter().copied().fold(0.0, f32::max))
    }

    /// Divides each channel by the paper's colour at that cell.
    pub fn ratios(&self, colour: Rgb, x: i32, y: i32) -> Rgb {
        let at = [x, y].map(|axis| (axis as f32 + 0.5) / self.step as f32);
        [0, 1, 2].map(|channel| colour[channel] / self.channels[channel].bilinear(at).max(0.05))
    }

    /// Takes what `ratios` gives.
    pub fn is_bare(&self, ratios: Rgb) -> bool {
        Hsv::of(ratios).chroma < (3.0 * self.mottle).clamp(0.07, 0.14)
            && (0.84..1.1).contains(&brightness(ratios))
    }
}
