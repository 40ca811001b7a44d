//! The options that give the same map again.

use super::vertical::Vertical;
use imagemap_base::message::plain;
use imagemap_model::request::{Request, Resolved, Value};
use imagemap_scenery::legend::Legend;
use std::path::Path;

/// Options that are written out here or by the import, and options that do not shape the land.
const NOT_REPEATED: [&str; 15] = [
    "cover", "legend", "scale", "size", "vscale", "trim", "at", "name", "sealevel", "decorate", "seed",
    "blend", "rules", "check", "force",
];

/// Where the sea was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Sea {
    OnTheMap,
    /// In the surroundings of a crop.
    Nearby,
    Nowhere,
}

/// Shortens the absolute paths that the program gives a fetched folder's files, which the user never typed.
fn portable(value: &str, request: &Request) -> String {
    let folder = Path::new(&request.file).parent().filter(|_| request.is_for_no_world);
    let beside = folder.and_then(|folder| Path::new(value).strip_prefix(folder).ok()?.to_str());
    beside.unwrap_or(value).into()
}

/// No number is rounded, since that would move columns. `legend` is the one that the cover was read by.
pub fn of(request: &Request, scale: f64, vertical: Vertical, sea: Sea, legend: Option<&Legend>) -> Resolved {
    let typed =
        |key: &str| request.typed.iter().find(|pair| pair.0 == key).map(|pair| portable(&pair.1, request));
    let mut options = Resolved::default();
    options.add_any("cover", typed("cover").map(Value::File));
    options.add_any("legend", typed("legend").or(legend.map(|legend| plain(&legend.name))).map(Value::Word));
    options.add("scale", Value::Number(scale));
    options.add("vscale", Value::Number(vertical.vscale));
    // A trim that is typed is also the level of the sea, which an inland map's lowest ground is not.
    let is_inland = sea == Sea::Nowhere && request.trim.is_none() && !request.has("sea");
    if request.trim.is_some() || !request.sea || sea == Sea::OnTheMap || is_inland {
        // Elevations have no more digits than an f32.
        options
            .add("trim", Value::Number((vertical.trim as f32).to_string().parse().unwrap_or(vertical.trim)));
    }
    options.add_any("sea", is_inland.then_some(Value::Flag(false)));
    for (key, value) in request.typed.iter().filter(|pair| !NOT_REPEATED.contains(&pair.0.as_str())) {
        options.add(key, Value::Word(portable(value, request)));
    }
    options
}
