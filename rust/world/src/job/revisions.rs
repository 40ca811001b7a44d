//! The revision that each kind of order makes, with what there is to say about it.

use super::proposal::Summary;
use crate::land::Land;
use crate::order::{Action, Order};
use crate::watch::{Repaint, Watch};
use imagemap_base::message::{Message, Result, message};
use imagemap_maps::import::Imported;
use imagemap_model::map::Lineage;
use imagemap_store::history::Operation;
use imagemap_store::revision::Revision;
use std::collections::BTreeSet;

/// The revision for an order that reads no file.
pub fn revise(order: &Order, land: &Land) -> Result<(Revision, Summary)> {
    let wanted = land.timeline.wanted();
    let (revision, operation) = match order.action {
        Action::Remove { ref name } => {
            let gone = land.timeline.map_named(name)?;
            let maps = wanted.maps.iter().filter(|map| map.id != gone.id).cloned().collect();
            let operation = Operation::Removal(gone.name.clone());
            (wanted.followed_by(operation.clone(), maps, &land.retention()?), operation)
        }
        Action::Redo => wanted.redone().ok_or_else(|| message!("There is nothing to redo."))?,
        Action::Undo => wanted.undone().ok_or_else(|| match wanted.maps.is_empty() {
            true => message!("There is nothing to undo."),
            false => message!("There is nothing to undo. /imagemap remove NAME still takes a map away."),
        })?,
        Action::Restore { step } => (land.restoring(step)?, Operation::Restore(step)),
        Action::Forget { step, .. } => {
            (wanted.forgetting(land.step_numbered(step)?.number), Operation::Forgetting(step))
        }
        _ => return Err(Message::bug("this order revises no list")),
    };
    let notes = Vec::from_iter(other_changes(wanted, &revision, &operation));
    Ok((land.with_forced_regions(revision)?, Summary { notes, ..Summary::of(order, operation) }))
}

/// An undo or a redo also passes the steps that have left the history.
fn other_changes(before: &Revision, after: &Revision, operation: &Operation) -> Option<Message> {
    let (Operation::Load(named)
    | Operation::Removal(named)
    | Operation::Repaint(named)
    | Operation::Reset(named)
    | Operation::Extension(named)) = operation
    else {
        return None;
    };
    let others = BTreeSet::from_iter(
        before.differing(after).map(|map| map.name.as_str()).filter(|name| name != named),
    );
    (after.forced.is_some() && !others.is_empty()).then(|| {
        message!(
            "The steps between are no longer in the history, so these maps change too: @1",
            Vec::from_iter(others).join(", ")
        )
    })
}

pub fn add(
    imported: Imported,
    order: &Order,
    land: &mut Land,
    watch: Option<&mut Watch>,
) -> Result<(Revision, Summary)> {
    let Imported { mut map, file, surroundings, notes, previous, has_chosen_edge, .. } = imported;
    if let Some(watch) = watch {
        watch.begin(&mut map, previous, land.timeline.wanted());
    }
    let (operation, maps) = (Operation::Load(map.name.clone()), land.store_map(map, file, surroundings)?);
    let (map, replaces) = (maps.last().cloned(), maps.len() == land.timeline.maps().len());
    let revision = land.timeline.wanted().followed_by(operation.clone(), maps, &land.retention()?);
    Ok((
        revision,
        Summary {
            map,
            replaces,
            notes,
            may_suggest_blend: !has_chosen_edge,
            ..Summary::of(order, operation)
        },
    ))
}

pub fn repaint(
    Repaint { imported, regions, columns }: Repaint,
    order: &Order,
    land: &mut Land,
) -> Result<(Revision, Summary)> {
    let Imported { map, file, surroundings, notes, .. } = imported;
    let (name, maps) = (map.name.clone(), land.store_map(map, file, surroundings)?);
    let summary = Summary {
        map: maps.last().cloned(),
        replaces: true,
        repainted: Some(columns),
        notes,
        ..Summary::of(order, Operation::Load(name.clone()))
    };
    Ok((land.timeline.wanted().repainted(name, maps, regions), summary))
}

/// Where a map is in the list, which a new version of it keeps.
fn place_of(name: &str, land: &Land) -> usize {
    land.timeline.maps().iter().position(|map| map.name == name).unwrap_or_default()
}

/// The revision for a hint. Unlike a repaint, it is a step of the history, and its map may lie under others.
pub fn hinted(version: Repaint, order: &Order, land: &mut Land) -> Result<(Revision, Summary)> {
    let name = version.imported.map.name.clone();
    let place = place_of(&name, land);
    let (Revision { mut maps, repainted, .. }, summary) = repaint(version, order, land)?;
    maps[place..].rotate_right(1);
    let revision = land.timeline.wanted().followed_by(Operation::Repaint(name), maps, &land.retention()?);
    Ok((Revision { repainted, ..revision }, summary))
}

/// The revision for an extension. The map keeps its place in the list, and its columns their owner.
pub fn extended(imported: Imported, order: &Order, land: &mut Land) -> Result<(Revision, Summary)> {
    let Imported { mut map, file, notes, .. } = imported;
    let place = place_of(&map.name, land);
    let Lineage { owner, lowest, highest } = land.timeline.maps()[place].lineage();
    map.lineage =
        Some(Lineage { owner, lowest: lowest.min(map.bounds.min.y), highest: highest.max(map.bounds.max.y) });
    let (operation, mut maps) = (Operation::Extension(map.name.clone()), land.store_map(map, file, None)?);
    let summary =
        Summary { map: maps.last().cloned(), replaces: true, notes, ..Summary::of(order, operation.clone()) };
    maps[place..].rotate_right(1);
    Ok((land.timeline.wanted().followed_by(operation, maps, &land.retention()?), summary))
}

/// The revision for a reset. The copy keeps the map's place in the list and its space, but is a new owner of that.
pub fn reset(
    Imported { mut map, file, surroundings, .. }: Imported,
    order: &Order,
    land: &mut Land,
) -> Result<(Revision, Summary)> {
    let place = place_of(&map.name, land);
    map.lineage = map.lineage.map(|lineage| Lineage { owner: land.next_map_id(), ..lineage });
    let (operation, mut maps) =
        (Operation::Reset(map.name.clone()), land.store_map(map, file, surroundings)?);
    maps[place..].rotate_right(1);
    let revision = land.timeline.wanted().followed_by(operation.clone(), maps, &land.retention()?);
    Ok((revision, Summary::of(order, operation)))
}
