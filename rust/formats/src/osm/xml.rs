//! The XML of OpenStreetMap's own export, of Overpass and of editors.

use super::element::{Fault, Visitor};
use super::limits::{Meter, Part};
use super::text::{Corner, Written, WrittenBounds, judge_remark};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::io::BufRead;

/// The deepest nesting of tags. Real files have four levels, and the parser keeps the name of each.
const DEEPEST: u32 = 16;
/// In bytes. Overpass writes a line or two.
const LONGEST_REMARK: usize = 1 << 16;

/// The values of these attributes, each empty if it is not there.
fn values<'a, const N: usize>(tag: &'a BytesStart, keys: [&str; N]) -> Result<[Cow<'a, str>; N], Fault> {
    let mut found = keys.map(|_| Cow::Borrowed(""));
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if let Some(place) = keys.iter().position(|key| *key == attribute.key.0) {
            found[place] = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        }
    }
    Ok(found)
}

fn bounds(tag: &BytesStart) -> Result<Option<WrittenBounds>, Fault> {
    let [south, west, north, east, all] = values(tag, ["minlat", "minlon", "maxlat", "maxlon", "box"])?;
    let sides = [&*south, &west, &north, &east].into_iter().chain(all.split(','));
    Ok(match sides.filter_map(|side| side.parse().ok()).collect::<Vec<_>>()[..] {
        [minlat, minlon, maxlat, maxlon] => Some(WrittenBounds { minlat, minlon, maxlat, maxlon }),
        _ => None,
    })
}

/// Starts an element. One that an editor's file marks as deleted gets no kind.
fn begin(tag: &BytesStart) -> Result<Written, Fault> {
    let [id, lat, lon, action, visible] = values(tag, ["id", "lat", "lon", "action", "visible"])?;
    let kind = if action == "delete" || visible == "false" { "" } else { tag.name().0 };
    let (id, lat, lon) = (id.parse().unwrap_or(0), lat.parse().ok(), lon.parse().ok());
    Ok(Written { kind: kind.into(), id, lat, lon, ..Written::default() })
}

fn add_child(element: &mut Written, tag: &BytesStart, meter: &Meter) -> Result<(), Fault> {
    match tag.name().0 {
        "tag" => {
            meter.count(Part::Tag)?;
            let [key, value] = values(tag, ["k", "v"])?;
            element.tags.insert(key.into(), value.into());
        }
        "nd" => {
            meter.count(Part::Node)?;
            let [id, lat, lon] = values(tag, ["ref", "lat", "lon"])?;
            let way = if let Some(member) = element.members.last_mut() { member } else { element };
            way.nodes.extend(id.parse::<i64>().ok());
            way.geometry.push(lat.parse().ok().zip(lon.parse().ok()).map(|(lat, lon)| Corner { lat, lon }));
        }
        "member" => {
            meter.count(Part::Member)?;
            let [kind, id, role] = values(tag, ["type", "ref", "role"])?;
            let id = id.parse().unwrap_or(0);
            element.members.push(Written { kind: kind.into(), id, role: role.into(), ..Written::default() });
        }
        _ => {}
    }
    Ok(())
}

pub fn read(bytes: impl BufRead, meter: &Meter, visit: Visitor) -> Result<(), Fault> {
    let (mut reader, mut buffer) = (Reader::from_reader(bytes), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut element, mut remark, mut depth) = (Written::default(), String::new(), 0);
    loop {
        buffer.clear();
        meter.end_token();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => {
                depth += 1;
                match (depth, tag.name().0) {
                    (1, "osm") => {}
                    (1, _) => return Err(Fault::Foreign),
                    (2, "bounds" | "bound") => _ = bounds(&tag)?.map(|stated| visit(stated.element())),
                    (2, _) => {
                        meter.start_element();
                        element = begin(&tag)?;
                    }
                    (..=DEEPEST, _) => add_child(&mut element, &tag, meter)?,
                    _ => return Err(Fault::Oversized),
                }
            }
            Event::Text(text) if element.kind == "remark" && remark.len() < LONGEST_REMARK => {
                remark += &text.xml10_content()
            }
            Event::End(_) if depth == 1 => return judge_remark(&remark),
            Event::End(_) => {
                depth -= 1;
                if depth == 1 && std::mem::take(&mut element).visit(visit).is_break() {
                    return Ok(());
                }
            }
            Event::Eof => return Err(Fault::Damaged("it ends early".into())),
            _ => {}
        }
    }
}
