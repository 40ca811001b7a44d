//! The two loops that training spends its time in, for the widest registers at hand. All give the same bits.

use imagemap_drawing::net::layer::{self, CHANNELS, Cell, Link, add_scaled};

/// Block sizes: this many links' cells stay in the L1 cache, and this many rows' sums stay in registers.
const LINKS_AT_ONCE: usize = 96;
const ROWS_AT_ONCE: usize = 4;

#[inline(always)]
fn outer_products(matrix: &mut [Cell], pairs: [&[Cell]; 2], links: &[Link]) {
    for links in links.chunks(LINKS_AT_ONCE) {
        for (block, rows) in matrix[..CHANNELS].as_chunks_mut::<ROWS_AT_ONCE>().0.iter_mut().enumerate() {
            let mut sums = *rows;
            for &[to, from] in links {
                let (cell, factors) = (&pairs[0][to], &pairs[1][from].as_chunks::<ROWS_AT_ONCE>().0[block]);
                for row in 0..ROWS_AT_ONCE {
                    add_scaled(&mut sums[row], factors[row], cell);
                }
            }
            *rows = sums;
        }
    }
}

macro_rules! widest {
    ($(#[$doc:meta])* $name:ident = $plain:path, $($argument:ident: $type:ty),*) => {
        $(#[$doc])*
        pub fn $name($($argument: $type),*) {
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f")]
                fn avx512($($argument: $type),*) {
                    $plain($($argument),*)
                }
                #[target_feature(enable = "avx2")]
                fn avx2($($argument: $type),*) {
                    $plain($($argument),*)
                }
                // SAFETY: each is called only on a processor that has its feature.
                if is_x86_feature_detected!("avx512f") {
                    return unsafe { avx512($($argument),*) };
                } else if is_x86_feature_detected!("avx2") {
                    return unsafe { avx2($($argument),*) };
                }
            }
            $plain($($argument),*)
        }
    };
}

widest!(add_products = layer::add_products, to: &mut [Cell], from: &[Cell], links: &[Link], matrix: &[Cell]);
widest!(
    /// Along each link, adds to row N of the matrix the first cell times channel N of the second.
    add_outer_products = outer_products, matrix: &mut [Cell], pairs: [&[Cell]; 2], links: &[Link]
);
