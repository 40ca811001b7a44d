//! The area that a file is about. Its ways may run far beyond that.

use super::element::Element;
use super::file::scan;
use super::gather::{MOST_NODES, too_much};
use hashbrown::HashSet;
use imagemap_base::files::Source;
use imagemap_base::message::{Result, message};
use imagemap_base::progress::Progress;
use imagemap_model::earth::Bounds;
use std::ops::ControlFlow;

/// Metres around the buildings, so that the outermost can be walked round.
const MARGIN: f64 = 10.0;
/// Some tools write the whole Earth where they know no better.
const WIDEST_DEGREES: f64 = 90.0;

fn corners(bounds: Bounds) -> [(f64, f64); 2] {
    [(bounds.west, bounds.south), (bounds.east, bounds.north)]
}

/// The bounds that it states, or else those of its buildings, or else of all its nodes.
pub fn extent(source: &Source, progress: &Progress) -> Result<Bounds> {
    let (mut stated, mut wanted) = (None, HashSet::<i64>::new());
    scan(source, false, progress, &mut |element| {
        match element {
            Element::Bounds(declared)
                if declared.north > declared.south
                    && (1e-9..WIDEST_DEGREES).contains(&(declared.east - declared.west)) =>
            {
                stated = Bounds::around(stated.into_iter().chain([declared]).flat_map(corners))
            }
            _ if stated.is_some() || wanted.len() > MOST_NODES => return ControlFlow::Break(()),
            Element::Way { nodes, tags, .. } if tags.iter().any(|tag| tag.0 == "building") => {
                wanted.extend(nodes)
            }
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    if let Some(bounds) = stated {
        return Ok(bounds);
    } else if wanted.len() > MOST_NODES {
        return Err(too_much(source));
    }
    let mut found = None;
    scan(source, true, progress, &mut |element| {
        if let Element::Node { id, position, .. } = element
            && (wanted.is_empty() || wanted.contains(&id))
        {
            let point = position.degrees();
            found = Bounds::around(found.into_iter().flat_map(corners).chain([(point.lon, point.lat)]));
        }
        ControlFlow::Continue(())
    })?;
    let found = found.ok_or_else(|| {
        message!(
            "@1 has no nodes, so nothing in it has a place. Export the area with its nodes.",
            source.name
        )
    })?;
    Ok(found.grown_by_metres(MARGIN))
}
