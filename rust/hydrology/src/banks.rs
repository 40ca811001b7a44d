//! Makes sure that water stays put, whatever levels it has been given.
//!
//! Still water never has air beside it. Where water stands above other water, its last column is a lip
//! of river water, and the banks below are as high as the lip for as far as that can run.

use imagemap_model::terrain::{Column, Cover, Water, Window};

/// Columns that river water runs from a source. A game whose river water runs further gets sills.
const SPILL: i32 = 2;

/// How far from a window's edge the result is right: a lip, its spill, and the bank beside that.
pub const REACH: i32 = SPILL + 2;

const NOTHING: i32 = i32::MIN;

/// The four neighbours of a column. The column itself stands in for any that is outside the window.
#[inline(always)]
fn sides(window: Window, index: usize) -> impl Iterator<Item = usize> {
    let (width, area) = (window.width as usize, (window.width * window.height) as usize);
    let within = |next: usize| if next < area { next } else { index };
    [
        within(index.wrapping_sub(1)),
        within(index + 1),
        within(index.wrapping_sub(width)),
        within(index + width),
    ]
    .into_iter()
}

fn dam(column: &mut Column, top: i32) {
    *column = Column { ground: top as i16, depth: 0, water: Water::None, ..*column };
}

pub fn build(columns: &mut [Column], window: Window) {
    let wet: Vec<_> = (0..columns.len()).filter(|&index| columns[index].depth > 0).collect();
    let mut lips = Vec::new();
    let mut dams = Vec::new();
    for &index in &wet {
        let here = columns[index];
        let is_lower = |next: usize| (columns[next].depth > 0) & (columns[next].top() < here.top());
        if sides(window, index).any(is_lower) {
            // Only a river may fall into the sea, and the sea falls nowhere.
            let is_held = here.water == Water::Sea
                || here.water == Water::Lake
                    && sides(window, index).any(|next| is_lower(next) && columns[next].water == Water::Sea);
            if is_held { &mut dams } else { &mut lips }.push(index);
        }
    }
    dams.iter().for_each(|&index| {
        let top = columns[index].top();
        dam(&mut columns[index], top);
    });

    let mut held = vec![NOTHING; columns.len()];
    wet.iter()
        .filter(|&&index| columns[index].depth > 0)
        .for_each(|&index| held[index] = columns[index].top());
    let mut beside_lip = Vec::new();
    for &index in &lips {
        let top = columns[index].top();
        columns[index] = Column { ground: top as i16 - 1, depth: 1, water: Water::Lip, ..columns[index] };
        let mut front = vec![index];
        for step in 0..SPILL {
            let next = front.iter().flat_map(|&index| sides(window, index));
            front = next.filter(|&next| held[next] != NOTHING && columns[next].top() < top).collect();
            front.iter().for_each(|&next| held[next] = held[next].max(top));
            beside_lip.extend(front.iter().filter(|_| step == 0).map(|&next| (next, top)));
        }
    }
    // There can be no bank outside the map, so the last column inside it has to be one.
    beside_lip.retain(|&(index, _)| sides(window, index).any(|next| columns[next].cover == Cover::Absent));
    beside_lip.iter().for_each(|&(index, _)| dam(&mut columns[index], held[index]));

    for &index in &wet {
        for next in sides(window, index) {
            let bank = &mut columns[next];
            if bank.depth == 0 && bank.cover != Cover::Absent && held[index] > bank.ground.into() {
                bank.ground = held[index] as i16;
            }
        }
    }
}
