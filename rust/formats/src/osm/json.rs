//! The JSON of Overpass, an element at a time. Its lists are read by hand, so that their items are counted as they come.

use super::element::{Fault, Visitor};
use super::limits::{Meter, Part};
use super::text::{Written, WrittenBounds, judge_remark};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess};
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};
use std::io::{BufReader, Read};
use std::marker::PhantomData;

/// Lets a stateful visitor stand where serde expects a type.
#[derive(Clone, Copy)]
struct Seed<V>(V);

impl<'de, V: de::Visitor<'de>> DeserializeSeed<'de> for Seed<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

struct List<'a, S>(&'a Meter, Part, S);

impl<'de, S: DeserializeSeed<'de> + Copy> de::Visitor<'de> for List<'_, S> {
    type Value = Vec<S::Value>;

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (List(meter, part, seed), mut all) = (self, Vec::new());
        while let Some(item) = items.next_element_seed(seed)? {
            meter.count(part).map_err(de::Error::custom)?;
            all.push(item);
        }
        Ok(all)
    }
}

struct Tags<'a>(&'a Meter);

impl<'de> de::Visitor<'de> for Tags<'_> {
    type Value = BTreeMap<String, String>;

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("tags")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut all = BTreeMap::new();
        while let Some((key, value)) = entries.next_entry()? {
            self.0.count(Part::Tag).map_err(de::Error::custom)?;
            all.insert(key, value);
        }
        Ok(all)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Type,
    #[serde(alias = "ref")]
    Id,
    Role,
    Lat,
    Lon,
    Nodes,
    Geometry,
    Members,
    Tags,
    #[serde(other)]
    Other,
}

/// Visits the fields of an element or a member.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Meter);

impl<'de> de::Visitor<'de> for Fields<'_> {
    type Value = Written;

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("an element")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Written, A::Error> {
        let (meter, mut written) = (self.0, Written::default());
        while let Some(field) = entries.next_key()? {
            match field {
                Field::Type => written.kind = entries.next_value()?,
                Field::Id => written.id = entries.next_value()?,
                Field::Role => written.role = entries.next_value()?,
                Field::Lat => written.lat = entries.next_value()?,
                Field::Lon => written.lon = entries.next_value()?,
                Field::Nodes => {
                    written.nodes = entries.next_value_seed(Seed(List(meter, Part::Node, PhantomData)))?
                }
                Field::Geometry => {
                    written.geometry = entries.next_value_seed(Seed(List(meter, Part::Node, PhantomData)))?
                }
                Field::Members => {
                    written.members = entries.next_value_seed(Seed(List(meter, Part::Member, Seed(self))))?
                }
                Field::Tags => written.tags = entries.next_value_seed(Seed(Tags(meter)))?,
                Field::Other => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(written)
    }
}

struct Document<'a> {
    visit: Visitor<'a>,
    meter: &'a Meter,
    has_elements: bool,
    has_had_enough: bool,
    remark: String,
}

impl<'de> DeserializeSeed<'de> for &mut Document<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> de::Visitor<'de> for &mut Document<'_> {
    type Value = ();

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("a list of elements")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "elements" => entries.next_value_seed(&mut *self)?,
                "remark" => self.remark = entries.next_value()?,
                "bounds" => _ = (self.visit)(entries.next_value::<WrittenBounds>()?.element()),
                // Check this first, so that the user hears that it is GeoJSON however large it is.
                "features" if !self.has_elements => return Err(de::Error::custom("it is GeoJSON")),
                _ => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        self.has_elements = true;
        while let Some(element) = elements.next_element_seed(Seed(Fields(self.meter)))? {
            if element.visit(self.visit).is_break() {
                self.has_had_enough = true;
                return Err(de::Error::custom("the rest is not wanted"));
            }
            self.meter.start_element();
        }
        Ok(())
    }
}

/// The parser reads a byte at a time, which is quick only with a `BufReader`.
pub fn read(bytes: BufReader<impl Read>, meter: &Meter, visit: Visitor) -> Result<(), Fault> {
    let mut document =
        Document { visit, meter, has_elements: false, has_had_enough: false, remark: String::new() };
    let outcome = serde_json::Deserializer::from_reader(bytes).deserialize_map(&mut document);
    judge_remark(&document.remark)?;
    match outcome {
        _ if document.has_had_enough => Ok(()),
        _ if !document.has_elements => Err(Fault::Foreign),
        outcome => Ok(outcome?),
    }
}
