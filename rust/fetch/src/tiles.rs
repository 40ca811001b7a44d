//! The tiles of the services that are laid out in degrees.

use super::cache::Downloads;
use super::geotiff::{Level, RemoteTiff};
use super::lattice::{self, Lattice, Point};
use super::services::Product;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::Bounds;
use imagemap_model::earth::unwrapped;
use lru::LruCache;
use std::collections::HashSet;
use std::num::NonZero;

/// A tile's edge is up to half a cell off its whole degree.
pub const OVERHANG: f64 = 0.0005;
const METRES_IN_A_DEGREE: f64 = 111_000.0;
/// The tolerance on resolution, so that 1 arc-second is fine enough for a scale of 30 m.
const LENIENCE: f64 = 1.05;

/// A tile's south-west corner. Longitudes may run on past 180°.
type Corner = (i32, i32);

pub struct Tiles<'a> {
    downloads: &'a Downloads<'a>,
    /// The coarsest acceptable row spacing, in degrees.
    spacing: f64,
    open: LruCache<(Product, Corner), RemoteTiff>,
    missing: HashSet<(Product, Corner)>,
}

pub fn failure(service: &str, cause: Message) -> Message {
    message!("@1 cannot be read: @2.", service, cause)
}

pub fn corners(product: Product, area: Bounds) -> impl Iterator<Item = Corner> {
    let side = product.degrees();
    let along = move |start: f64, end: f64| {
        let [first, last] = [start, end].map(|degrees| (degrees / f64::from(side)).floor() as i32);
        (first..=last).map(move |tile| tile * side)
    };
    along(area.south, area.north)
        .flat_map(move |south| along(area.west, area.east).map(move |west| (west, south)))
}

impl<'a> Tiles<'a> {
    pub fn new(downloads: &'a Downloads<'a>, scale: f64) -> Tiles<'a> {
        let open = LruCache::new(NonZero::new(8).expect("it is not zero"));
        Tiles { downloads, spacing: scale * LENIENCE / METRES_IN_A_DEGREE, open, missing: HashSet::new() }
    }

    pub fn needs_finer_than(&self, degrees: f64) -> bool {
        self.spacing < degrees
    }

    /// Whether the server has said of a tile there that none of the products has it. Their tiles are of one size.
    pub fn is_missing(&self, products: &[Product], area: Bounds) -> bool {
        corners(products[0], area)
            .any(|corner| products.iter().all(|&product| self.missing.contains(&(product, corner))))
    }

    /// Whether the `spare` has a tile there that the `product` has turned out to lack.
    pub fn stands_in(&mut self, spare: Product, product: Product, area: Bounds) -> Result<bool> {
        let mut has_any = false;
        for corner in corners(product, area) {
            has_any |= self.missing.contains(&(product, corner)) && self.get(spare, corner)?.is_some();
        }
        Ok(has_any)
    }

    pub fn get(&mut self, product: Product, corner: Corner) -> Result<Option<(&RemoteTiff, Level)>> {
        let (key, downloads) = ((product, corner), self.downloads);
        if !self.open.contains(&key) && !self.missing.contains(&key) {
            let remote = downloads.open(&downloads.services.tile_address(product, corner));
            let tiff = remote
                .and_then(|remote| remote.map(|remote| RemoteTiff::open(remote, downloads)).transpose());
            match tiff.map_err(|cause| failure(product.title(), cause))? {
                Some(tiff) => _ = self.open.put(key, tiff),
                None => _ = self.missing.insert(key),
            }
        }
        Ok(self.open.get(&key).map(|tiff| (tiff, tiff.level(self.spacing))))
    }

    /// A lattice aligned with the first tile that any of the products has in the area.
    pub fn lattice(&mut self, products: &[Product], area: Bounds) -> Result<Option<Lattice>> {
        for (product, corner) in
            products.iter().flat_map(|&product| corners(product, area).map(move |corner| (product, corner)))
        {
            if let Some((_, Level { mut placement, .. })) = self.get(product, corner)? {
                placement.origin_x = unwrapped(placement.origin_x, area.west);
                let is_usgs = matches!(product, Product::UsgsFine | Product::UsgsCoarse);
                return Ok(Some(Lattice::over(area, placement, if is_usgs { 4269 } else { 4326 })));
            }
        }
        Ok(None)
    }

    /// Sets each NaN among the `values` that the product has something for. Returns how many.
    /// `place` gives a value's longitude and latitude, if it is wanted.
    pub fn fill(
        &mut self,
        product: Product,
        values: &mut [f32],
        place: impl Fn(usize) -> Option<Point>,
    ) -> Result<usize> {
        let places: Vec<_> =
            (0..values.len()).map(|index| values[index].is_nan().then(|| place(index)).flatten()).collect();
        let Some(area) = Bounds::around(places.iter().flatten().copied()) else { return Ok(0) };
        let (downloads, mut count) = (self.downloads, 0);
        for corner @ (west, south) in corners(product, area.grown(OVERHANG)) {
            let reach = |degrees: f64, start: i32| {
                (-OVERHANG..f64::from(product.degrees()) + OVERHANG).contains(&(degrees - f64::from(start)))
            };
            let is_wanted = |(value, place): (&f32, &Option<Point>)| {
                value.is_nan() && place.is_some_and(|(lon, lat)| reach(lon, west) && reach(lat, south))
            };
            if !values.iter().zip(&places).any(is_wanted) {
                continue;
            }
            let Some(tile) = self.get(product, corner)? else { continue };
            let place = |index: usize| {
                places[index].map(|(lon, lat)| (unwrapped(lon, tile.1.placement.origin_x), lat))
            };
            let filled = lattice::fill(values, place, tile, product != Product::WorldCover, downloads);
            count += filled.map_err(|cause| failure(product.title(), cause))?;
        }
        Ok(count)
    }
}
