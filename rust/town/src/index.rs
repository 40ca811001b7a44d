//! Finds things by where they are.

use imagemap_model::terrain::Window;

/// A spatial index, which finds things by the columns that their boxes cover.
pub struct Buckets {
    side: i32,
    grid: Window,
    lists: Vec<Vec<u32>>,
}

impl Buckets {
    pub fn new(map: Window, side: i32, boxes: impl IntoIterator<Item = Window>) -> Buckets {
        let grid = map.coarsened(side).grown(1);
        let mut lists = vec![Vec::new(); grid.area()];
        for (number, bounds) in (0..).zip(boxes) {
            for (column, row) in bounds.coarsened(side).overlap(grid).into_iter().flat_map(Window::cells) {
                lists[grid.index(column, row)].push(number);
            }
        }
        Buckets { side, grid, lists }
    }

    /// The things near a window. Some may come more than once.
    pub fn near(&self, window: Window) -> impl Iterator<Item = usize> + '_ {
        let cells = window.coarsened(self.side).overlap(self.grid).into_iter().flat_map(Window::cells);
        cells
            .flat_map(|(column, row)| &self.lists[self.grid.index(column, row)])
            .map(|&number| number as usize)
    }

    pub fn in_order(&self, window: Window) -> Vec<usize> {
        let mut numbers: Vec<_> = self.near(window).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

/// Things that are found by the columns that their boxes cover.
pub struct Indexed<T> {
    pub all: Vec<T>,
    boxes: Vec<Window>,
    buckets: Buckets,
}

impl<T> Indexed<T> {
    /// Columns along the side of a bucket.
    const SIDE: i32 = 256;

    pub fn new(map: Window, all: Vec<T>, bounds: impl Fn(&T) -> Window) -> Indexed<T> {
        let boxes = Vec::from_iter(all.iter().map(bounds));
        Indexed { buckets: Buckets::new(map, Self::SIDE, boxes.iter().copied()), boxes, all }
    }

    /// The numbers of those that reach into a window, in order.
    pub fn numbers_within(&self, window: Window) -> impl Iterator<Item = usize> {
        self.buckets
            .in_order(window)
            .into_iter()
            .filter(move |&number| self.boxes[number].overlap(window).is_some())
    }

    pub fn within(&self, window: Window) -> impl Iterator<Item = &T> {
        self.numbers_within(window).map(|number| &self.all[number])
    }
}
