//! Breadth-first search, over cells or the vertices of any graph.

/// The `seeds` and all that they lead to, the nearest first. `enter` is asked about each step, from a cell that has
/// been reached to its neighbour. It has to remember its answers, and must not accept a cell twice.
pub fn flood<C: Copy, N: IntoIterator<Item = C>>(
    mut seeds: Vec<C>,
    neighbours: impl Fn(C) -> N,
    mut enter: impl FnMut(C, C) -> bool,
) -> Vec<C> {
    let mut done = 0;
    while let Some(&cell) = seeds.get(done) {
        neighbours(cell).into_iter().filter(|&next| enter(cell, next)).for_each(|next| seeds.push(next));
        done += 1;
    }
    seeds
}

/// The groups of connected members that have one of the `starts` in them. Cells are numbered below `count`.
pub fn components<N: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    neighbours: impl Fn(usize) -> N,
    is_member: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut is_taken = vec![false; count];
    let mut take =
        |cell: usize| !is_taken[cell] && is_member(cell) && !std::mem::replace(&mut is_taken[cell], true);
    let group = |first| take(first).then(|| flood(vec![first], &neighbours, |_, next| take(next)));
    starts.into_iter().filter_map(group).collect()
}
