//! A row of the table `revisions`, and the entries of `list.json.zst`.

use super::each;
use crate::history::{History, Operation, Step};
use crate::revision::Revision;
use imagemap_base::geometry::{Area, Pos};
use imagemap_model::earth::{Frame, LatLon, Plane};
use imagemap_model::map::{Lineage, Map, Mark, Place, Spot};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct StoredRevision {
    number: i64,
    maps: Vec<StoredMap>,
    history: StoredHistory,
    restores: Option<i64>,
    is_rollback: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repainted: Option<Vec<Area>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stroke: Option<StoredStep>,
    /// Both are from format 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forced: Option<Vec<Area>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    author: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredHistory {
    undo: Vec<StoredStep>,
    redo: Vec<StoredStep>,
    /// From format 4.
    #[serde(default)]
    aside: Vec<StoredStep>,
}

#[derive(Serialize, Deserialize)]
struct StoredStep {
    deed: StoredOperation,
    maps: Vec<StoredMap>,
    left_in: i64,
    /// These three are from format 4.
    left_at: Option<i64>,
    #[serde(default)]
    is_after: bool,
    #[serde(default)]
    is_distant: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredOperation {
    Load(String),
    Removal(String),
    Repaint(String),
    Extension(String),
    Reset(String),
    Restore(i64),
    Forgetting(i64),
    Rollback(i64),
}

#[derive(Serialize, Deserialize)]
pub struct StoredMap {
    id: i64,
    name: String,
    source: String,
    options: String,
    bounds: Area,
    sealevel: i32,
    arrival: Pos,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    yaw: Option<u16>,
    has_land: bool,
    stored_bytes: u64,
    place: Option<StoredPlace>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lineage: Option<StoredLineage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    credits: Vec<String>,
    /// From format 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    has_foundation: Option<bool>,
    /// Where in the picture, and which kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hint: Option<([f32; 2], String)>,
    /// Both are from format 4.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extended_from: Vec<Area>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marks: Vec<(String, Pos)>,
}

#[derive(Serialize, Deserialize)]
struct StoredLineage {
    owner: i64,
    lowest: i32,
    highest: i32,
}

#[derive(Serialize, Deserialize)]
struct StoredPlace {
    frame: StoredFrame,
    vscale: f64,
    trim: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredFrame {
    plane: StoredPlane,
    corner: (f64, f64),
    scale: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredPlane {
    Unplaced,
    Local { lat: f64, lon: f64 },
    Global { lat: f64, lon: f64 },
}

impl From<Revision> for StoredRevision {
    fn from(revision: Revision) -> Self {
        let Revision { number, maps, history, restores, forced, is_rollback, repainted, stroke, author } =
            revision;
        let history =
            StoredHistory { undo: each(history.undo), redo: each(history.redo), aside: each(history.aside) };
        let (maps, stroke) = (each(maps), stroke.map(Into::into));
        Self { number, maps, history, restores, forced, is_rollback, repainted, stroke, author }
    }
}

impl From<StoredRevision> for Revision {
    fn from(stored: StoredRevision) -> Self {
        let StoredRevision {
            number,
            maps,
            history,
            restores,
            forced,
            is_rollback,
            repainted,
            stroke,
            author,
        } = stored;
        let redo = history.redo.into_iter().map(|step| Step { is_after: true, ..step.into() }).collect();
        let history = History { undo: each(history.undo), redo, aside: each(history.aside) };
        let (maps, stroke) = (each(maps), stroke.map(Into::into));
        Self { number, maps, history, restores, forced, is_rollback, repainted, stroke, author }
    }
}

impl From<Step> for StoredStep {
    fn from(Step { operation, is_after, maps, left_in, left_at, is_distant }: Step) -> Self {
        let deed = match operation {
            Operation::Load(name) => StoredOperation::Load(name),
            Operation::Removal(name) => StoredOperation::Removal(name),
            Operation::Repaint(name) => StoredOperation::Repaint(name),
            Operation::Extension(name) => StoredOperation::Extension(name),
            Operation::Reset(name) => StoredOperation::Reset(name),
            Operation::Restore(number) => StoredOperation::Restore(number),
            Operation::Forgetting(number) => StoredOperation::Forgetting(number),
            Operation::Rollback(number) => StoredOperation::Rollback(number),
        };
        Self { deed, is_after, maps: each(maps), left_in, left_at, is_distant }
    }
}

impl From<StoredStep> for Step {
    fn from(StoredStep { deed, is_after, maps, left_in, left_at, is_distant }: StoredStep) -> Self {
        let operation = match deed {
            StoredOperation::Load(name) => Operation::Load(name),
            StoredOperation::Removal(name) => Operation::Removal(name),
            StoredOperation::Repaint(name) => Operation::Repaint(name),
            StoredOperation::Extension(name) => Operation::Extension(name),
            StoredOperation::Reset(name) => Operation::Reset(name),
            StoredOperation::Restore(number) => Operation::Restore(number),
            StoredOperation::Forgetting(number) => Operation::Forgetting(number),
            StoredOperation::Rollback(number) => Operation::Rollback(number),
        };
        Self { operation, is_after, maps: each(maps), left_in, left_at, is_distant }
    }
}

impl From<Map> for StoredMap {
    fn from(map: Map) -> Self {
        Self {
            id: map.id,
            name: map.name,
            source: map.source,
            options: map.options,
            bounds: map.bounds,
            sealevel: map.sealevel,
            arrival: map.arrival,
            yaw: map.yaw,
            has_land: map.has_land,
            stored_bytes: map.stored_bytes,
            place: map.place.map(Into::into),
            lineage: map.lineage.map(|Lineage { owner, lowest, highest }| StoredLineage {
                owner,
                lowest,
                highest,
            }),
            credits: map.credits,
            has_foundation: map.has_foundation,
            extended_from: map.extended_from,
            marks: map.marks.into_iter().map(|Mark { text, feet }| (text, feet)).collect(),
            hint: map.hint.map(|Spot { at, kind }| (at, kind)),
        }
    }
}

impl From<StoredMap> for Map {
    fn from(map: StoredMap) -> Self {
        Self {
            id: map.id,
            name: map.name,
            source: map.source,
            options: map.options,
            bounds: map.bounds,
            sealevel: map.sealevel,
            arrival: map.arrival,
            yaw: map.yaw,
            has_land: map.has_land,
            stored_bytes: map.stored_bytes,
            place: map.place.map(Into::into),
            lineage: map.lineage.map(|StoredLineage { owner, lowest, highest }| Lineage {
                owner,
                lowest,
                highest,
            }),
            credits: map.credits,
            has_foundation: map.has_foundation,
            extended_from: map.extended_from,
            marks: map.marks.into_iter().map(|(text, feet)| Mark { text, feet }).collect(),
            hint: map.hint.map(|(at, kind)| Spot { at, kind }),
        }
    }
}

impl From<Place> for StoredPlace {
    fn from(Place { frame: Frame { plane, corner, scale }, vscale, trim }: Place) -> Self {
        let plane = match plane {
            Plane::Unplaced => StoredPlane::Unplaced,
            Plane::Local(LatLon { lat, lon }) => StoredPlane::Local { lat, lon },
            Plane::Global(LatLon { lat, lon }) => StoredPlane::Global { lat, lon },
        };
        Self { frame: StoredFrame { plane, corner, scale }, vscale, trim }
    }
}

impl From<StoredPlace> for Place {
    fn from(StoredPlace { frame: StoredFrame { plane, corner, scale }, vscale, trim }: StoredPlace) -> Self {
        let plane = match plane {
            StoredPlane::Unplaced => Plane::Unplaced,
            StoredPlane::Local { lat, lon } => Plane::Local(LatLon { lat, lon }),
            StoredPlane::Global { lat, lon } => Plane::Global(LatLon { lat, lon }),
        };
        Self { frame: Frame { plane, corner, scale }, vscale, trim }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json, to_value};

    #[test]
    fn a_revision_is_written_as_it_was_read() {
        let area = json!({"min": {"x": 1, "y": 2, "z": 3}, "max": {"x": 4, "y": 5, "z": 6}});
        let map = |plane: Value| {
            json!({
                "id": 2, "name": "a", "source": "a.tif", "options": "scale=6", "bounds": area, "sealevel": 1,
                "arrival": area["min"], "yaw": 45, "has_land": true, "stored_bytes": 9, "credits": ["b"],
                "has_foundation": false, "hint": [[0.25, 0.5], "sand"], "extended_from": [area], "marks": [["c", area["max"]]],
                "place": {"frame": {"plane": plane, "corner": [1.5, 2.5], "scale": 6.0}, "vscale": 3.0, "trim": 7.0},
                "lineage": {"owner": 1, "lowest": -3, "highest": 8},
            })
        };
        let step = |deed: Value, plane: Value| json!({"deed": deed, "maps": [map(plane)], "left_in": 4, "left_at": 1, "is_after": true, "is_distant": true});
        let stored = json!({
            "number": 5, "maps": [map(json!({"local": {"lat": 41.5, "lon": -71.5}}))], "restores": 3,
            "history": {
                "undo": [step(json!({"extension": "a"}), json!("unplaced"))],
                "aside": [step(json!({"restore": 2}), json!("unplaced"))],
                "redo": [step(json!({"removal": "a"}), json!({"global": {"lat": 1.5, "lon": 2.5}}))],
            },
            "forced": [area], "author": "Bo",
            "is_rollback": true, "repainted": [area], "stroke": step(json!({"load": "c"}), json!("unplaced")),
        });
        let revision = Revision::from(from_value::<StoredRevision>(stored.clone()).unwrap());
        assert_eq!(to_value(StoredRevision::from(revision)).unwrap(), stored);
    }
}
