//! What lies between a region and the picture's edge.

use super::Table;
use crate::ink::Ink;
use crate::regions::{Border, Regions};
use imagemap_grid::{Mask, Plane, quantile};

/// Rays are followed on a copy with this many times fewer cells each way.
const COARSE: i32 = 3;
const RAYS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

fn coarse(fine: &Mask) -> Mask {
    let wide = fine.joined(COARSE / 2, |one, other| one || other);
    let size = ((fine.width + COARSE - 1) / COARSE, (fine.height + COARSE - 1) / COARSE);
    Plane::from_fn(size, |x, y| wide.at(COARSE * x + 1, COARSE * y + 1))
}

/// Summarises the rays from a cell: how many escape, how far they get, and how many walls they cross.
fn rays(walls: &Mask, (x, y): (i32, i32)) -> [f32; 7] {
    let rays = RAYS.map(|(right, down)| {
        let (mut crossed, mut free, mut was_wall) = (0.0f32, 0.0f32, false);
        for cell in (1..).map_while(|far| walls.index(x + far * right, y + far * down)) {
            crossed += f32::from(walls.cells[cell] && !was_wall);
            (free, was_wall) = (free + f32::from(crossed == 0.0), walls.cells[cell]);
        }
        (crossed, free)
    });
    let fraction = |test: fn(f32) -> bool| rays.iter().filter(|ray| test(ray.0)).count() as f32;
    let crossed = |fraction| quantile(rays.iter().map(|ray| ray.0), fraction).unwrap_or(0.0);
    let free = |fraction| quantile(rays.iter().map(|ray| ray.1), fraction).unwrap_or(0.0);
    let between = rays.chunks(2).filter(|pair| pair[0].0 > 0.0 && pair[1].0 > 0.0).count() as f32;
    [
        fraction(|count| count == 0.0),
        fraction(|count| count % 2.0 == 1.0),
        between,
        crossed(0.0),
        crossed(0.5),
        free(0.5),
        free(1.0),
    ]
}

/// Returns about how many lines lie between each region and the edge.
pub fn describe(table: &mut Table, regions: &Regions, ink: &Ink) -> Vec<f32> {
    let (width, height) = regions.numbers.size();
    table.add(|region| {
        let [x, y] = regions.all[region].centre;
        let [across, down] = [x / width as f32 - 0.5, y / height as f32 - 0.5].map(f32::abs);
        [across.max(down), across.hypot(down), regions.all[region].area]
    });
    let on_edge = || (0..regions.count()).filter(|&region| regions.all[region].edge > 0.0);
    let lines = regions.costs_from(on_edge(), |cost, border| cost + border.line.powi(2));

    let drawn = coarse(&ink.inked.like(|cell| ink.barrier(cell) > 0.4));
    let long = coarse(
        &ink.inked.like(|cell| ink.lines.cells[cell] && ink.inked.cells[cell] || ink.step.cells[cell] > 0.5),
    );
    let place = |region: usize| {
        let (x, y) = regions.numbers.place(regions.all[region].seed);
        (x / COARSE, y / COARSE)
    };
    let [from_drawn, from_long] = [&drawn, &long].map(Mask::distances);
    let clearance = |region: usize| from_drawn.at(place(region).0, place(region).1);
    // The widest blank is most often the open sea, also where land reaches the edge.
    let widest = (0..regions.count()).max_by(|&one, &other| clearance(one).total_cmp(&clearance(other)));
    for strength in Border::STRENGTHS {
        for starts in [on_edge().collect(), Vec::from_iter(widest)] {
            let sums = regions.costs_from(starts.clone(), |cost, border| cost + strength(border).powi(2));
            let highest = regions.costs_from(starts, |cost, border| cost.max(strength(border)));
            table.add(|region| [sums[region], highest[region]]);
        }
    }
    table.add_rank(|region| lines[region]);
    table.add(|region| {
        [clearance(region).min(99.0), from_long.at(place(region).0, place(region).1).min(99.0)]
    });
    for walls in [&drawn, &long] {
        table.add(|region| rays(walls, place(region)));
    }
    lines
}
