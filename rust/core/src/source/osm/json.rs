//! The JSON of Overpass, an element at a time.

use super::element::{Fault, Visitor};
use super::text::{Written, WrittenBounds, judge_remark};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess};
use std::fmt::{self, Formatter};
use std::io::BufRead;

struct Document<'a> {
    visit: Visitor<'a>,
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
                _ => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        self.has_elements = true;
        while let Some(element) = elements.next_element::<Written>()? {
            if element.visit(self.visit).is_break() {
                self.has_had_enough = true;
                return Err(de::Error::custom("the rest is not wanted"));
            }
        }
        Ok(())
    }
}

pub fn read(bytes: impl BufRead, visit: Visitor) -> Result<(), Fault> {
    let mut document = Document { visit, has_elements: false, has_had_enough: false, remark: String::new() };
    let outcome = serde_json::Deserializer::from_reader(bytes).deserialize_map(&mut document);
    judge_remark(&document.remark)?;
    match outcome {
        _ if document.has_had_enough => Ok(()),
        _ if !document.has_elements => Err(Fault::Foreign),
        outcome => Ok(outcome?),
    }
}
