//! A working copy of a picture, which is never larger than reading it needs.

use imagemap_grid::{Mask, Plane, Point, Rgb, fitted};

/// The most cells along the longer side. A sheet that fills half of a photo then still has full reading resolution.
const MOST_CELLS: i32 = 1536;
const WHITE: Rgb = [1.0; 3];

pub struct Picture {
    /// White where it is transparent.
    pub(crate) colours: Plane<Rgb>,
    pub(crate) clear: Mask,
    /// The original size, in pixels.
    pub(crate) own_size: (i32, i32),
    /// Whether its format may have changed colours a little.
    pub(crate) is_lossy: bool,
}

/// Averages `looks` by `looks` samples, spread evenly over a cell.
fn mean(looks: i32, (x, y): (i32, i32), colour: impl Fn(Point) -> Rgb) -> Rgb {
    let (mut sum, within) = ([0.0; 3], |look: i32| (look as f32 + 0.5) / looks as f32);
    for down in 0..looks {
        for across in 0..looks {
            let sample = colour([x as f32 + within(across), y as f32 + within(down)]);
            sum = [0, 1, 2].map(|channel| sum[channel] + sample[channel]);
        }
    }
    sum.map(|sum| sum / (looks * looks) as f32)
}

impl Picture {
    /// `pixel` gives `None` for a transparent one.
    pub fn new(size: (i32, i32), is_lossy: bool, pixel: impl Fn(i32, i32) -> Option<Rgb> + Sync) -> Picture {
        let longer = size.0.max(size.1);
        let cells = fitted(size, Some(longer.min(MOST_CELLS)));
        let scale = [size.0 as f32 / cells.0 as f32, size.1 as f32 / cells.1 as f32];
        let at = |[x, y]: Point| {
            pixel(((x * scale[0]) as i32).min(size.0 - 1), ((y * scale[1]) as i32).min(size.1 - 1))
        };
        let looks = ((longer + MOST_CELLS - 1) / MOST_CELLS).min(4);
        Picture {
            colours: Plane::from_fn(cells, |x, y| mean(looks, (x, y), |point| at(point).unwrap_or(WHITE))),
            clear: Plane::from_fn(cells, |x, y| at([x as f32 + 0.5, y as f32 + 0.5]).is_none()),
            own_size: size,
            is_lossy,
        }
    }

    /// The size in cells.
    pub fn size(&self) -> (i32, i32) {
        self.colours.size()
    }

    /// Whether it has the exactly even areas that only a program makes.
    pub fn is_flat(&self) -> bool {
        // A scanner makes paper exactly white, so white says nothing.
        let runs = self
            .colours
            .cells
            .chunks_exact(5)
            .step_by(13)
            .filter(|run| run[0].iter().any(|&channel| channel < 0.98));
        let is_even = |run: &&[Rgb]| run.iter().all(|&colour| colour == run[0]);
        let (even, all) = (runs.clone().filter(is_even).count(), runs.count());
        even * 4 >= all * if self.is_lossy { 3 } else { 2 }
    }

    pub fn is_clear_at(&self, [x, y]: Point) -> bool {
        self.clear.at(x as i32, y as i32)
    }

    /// `place` says where a point of the new plane is among the picture's cells.
    pub fn sampled(&self, size: (i32, i32), place: impl Fn(Point) -> Point + Sync) -> Plane<Rgb> {
        let [from, to] = [[0.0, 0.0], [size.0 as f32, size.1 as f32]].map(&place);
        let scale = (to[0] - from[0]).hypot(to[1] - from[1]) / (size.0 as f32).hypot(size.1 as f32);
        if scale < 1.4 {
            return Plane::from_fn(size, |x, y| {
                self.colours.bilinear(place([x as f32 + 0.5, y as f32 + 0.5]))
            });
        }
        let nearest = |point| {
            let [x, y] = place(point);
            self.colours.at(x as i32, y as i32)
        };
        Plane::from_fn(size, |x, y| mean((scale.ceil() as i32).min(4), (x, y), nearest))
    }

    /// The whole picture, resampled to this many cells along its longer side.
    pub fn resized(&self, cells: i32) -> Plane<Rgb> {
        let (full_size, size) = (self.size(), fitted(self.size(), Some(cells)));
        self.sampled(size, |[x, y]| {
            [x * full_size.0 as f32 / size.0 as f32, y * full_size.1 as f32 / size.1 as f32]
        })
    }
}
