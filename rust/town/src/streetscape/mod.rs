//! What makes a street look lived in: lamps, benches and the like, markings, and paving up to the walls.

pub mod forecourts;
mod lamps;
mod markings;
mod props;
mod things;

use crate::design::Density;
use crate::furniture::Furniture;
use crate::index::Indexed;
use crate::kit::Kit;
use crate::site::Site;
use crate::surfaces::Surfaces;
use crate::ways::Network;
use imagemap_formats::osm::Feature;
use imagemap_model::terrain::Window;
use markings::Marking;
use props::{Prop, Street};

/// In metres. On a coarser map, a bench would be as large as a house.
const COARSEST: f32 = 3.0;

pub struct Streetscape<'a> {
    /// Where two want one plot, the first gets it.
    props: Indexed<Prop>,
    markings: Indexed<Marking<'a>>,
}

impl<'a> Streetscape<'a> {
    /// `column` is in metres.
    pub fn of(
        (features, map): (&'a [Feature], Window),
        network: &Network,
        density: &Density,
        column: f32,
    ) -> Streetscape<'a> {
        let (mut props, mut markings) = (Vec::new(), Vec::new());
        if column <= COARSEST {
            props.extend(features.iter().filter_map(Prop::of));
            props.sort_by_key(|prop| prop.thing);
            props.extend(lamps::invent((features, map), &props, network, density));
            markings.extend(features.iter().filter_map(|feature| Marking::of(feature, network)));
        }
        Streetscape {
            props: Indexed::new(map, props, Prop::bounds),
            markings: Indexed::new(map, markings, Marking::bounds),
        }
    }

    pub fn has_anything_in(&self, window: Window) -> bool {
        self.props.within(window).next().is_some() || self.markings.within(window).next().is_some()
    }

    /// It comes last, and nothing else depends on it. `origin` is as in `Seam`.
    pub fn build(
        &self,
        (core, origin): (Window, (i32, i32)),
        site: &mut Site,
        surfaces: &Surfaces,
        furniture: &mut Furniture,
        kit: &Kit,
    ) {
        let mut street = Street { site, surfaces, furniture, kit };
        self.props.within(core).for_each(|prop| street.put_up(prop));
        self.markings.within(core).for_each(|marking| marking.draw(&mut street, core, origin));
    }
}
