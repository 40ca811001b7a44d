//! One convolution with its bias.

use imagemap_grid::Plane;

/// Every layer takes and gives this many channels, so that one loop serves them all.
pub const CHANNELS: usize = 32;
/// Cells that are computed together, to share each read of the weights.
const AT_ONCE: usize = 4;

pub type Cell = [f32; CHANNELS];
/// The indices of an output cell, and of the input cell that is read for it.
pub type Link = [usize; 2];
/// [`add_products`], or the same compiled for wider registers.
pub type Kernel = fn(&mut [Cell], &[Cell], &[Link], &[Cell]);

#[inline(always)]
pub fn add_scaled(sum: &mut Cell, factor: f32, cell: &Cell) {
    for channel in 0..CHANNELS {
        sum[channel] += factor * cell[channel];
    }
}

#[inline(always)]
fn add_some<const N: usize>(to: &mut [Cell], from: &[Cell], links: &[Link; N], matrix: &[Cell]) {
    let (mut sums, mut read) = ([[0.0; CHANNELS]; N], [&from[0]; N]);
    for link in 0..N {
        (sums[link], read[link]) = (to[links[link][0]], &from[links[link][1]]);
    }
    for (channel, row) in matrix[..CHANNELS].iter().enumerate() {
        for link in 0..N {
            add_scaled(&mut sums[link], read[link][channel], row);
        }
    }
    for link in 0..N {
        to[links[link][0]] = sums[link];
    }
}

/// Along each link, adds a cell times the matrix. No two links may lead to the same cell.
#[inline(always)]
pub fn add_products(to: &mut [Cell], from: &[Cell], links: &[Link], matrix: &[Cell]) {
    let (blocks, rest) = links.as_chunks::<AT_ONCE>();
    for block in blocks {
        add_some(to, from, block, matrix);
    }
    for &link in rest {
        add_some(to, from, &[link], matrix);
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    /// The cells that the kernel reads to each side.
    pub radius: i32,
    pub stride: i32,
}

impl Shape {
    pub fn taps(self) -> usize {
        (2 * self.radius + 1).pow(2) as usize
    }

    fn output(self, (width, height): (i32, i32)) -> (i32, i32) {
        ((width - 1) / self.stride + 1, (height - 1) / self.stride + 1)
    }

    /// The links of one tap, from an input of this size to the output. Nothing is read beyond the edge.
    pub fn links(self, size: (i32, i32), tap: usize) -> Vec<Link> {
        let (side, (width, height)) = (2 * self.radius + 1, self.output(size));
        let [right, down] = [tap as i32 % side, tap as i32 / side].map(|step| step - self.radius);
        let inside = |count: i32, step: i32, limit: i32| {
            i32::from(step < 0)..count - i32::from((count - 1) * self.stride + step >= limit)
        };
        let mut links = Vec::with_capacity((width * height) as usize);
        for y in inside(height, down, size.1) {
            let [to, from] = [y * width, (y * self.stride + down) * size.0 + right];
            let link = |x: i32| [(to + x) as usize, (from + x * self.stride) as usize];
            links.extend(inside(width, right, size.0).map(link));
        }
        links
    }
}

#[derive(Clone)]
pub struct Layer {
    /// For each tap, a matrix with a row for each channel of the input.
    pub weights: Vec<Cell>,
    pub bias: Cell,
}

impl Layer {
    pub fn applied(&self, shape: Shape, input: &Plane<Cell>, kernel: Kernel) -> Plane<Cell> {
        let (width, height) = shape.output(input.size());
        let mut cells = vec![self.bias; (width * height) as usize];
        for (tap, matrix) in self.weights.chunks(CHANNELS).enumerate() {
            kernel(&mut cells, &input.cells, &shape.links(input.size(), tap), matrix);
        }
        Plane { width, height, cells }
    }
}
