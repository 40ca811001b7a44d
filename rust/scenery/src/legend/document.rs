//! A legend or a file of hints as it was written: JSON in which every value knows its file and line.

use imagemap_base::message::{Message, Result, either, message};
use imagemap_base::names::{nearest, slug};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_bytes::ByteBuf;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Origin {
    pub file: String,
    /// Set for what a mod has registered: the line of its call.
    pub line: Option<usize>,
    /// The schematics that a mod has handed over, by the names that it gave them.
    pub schematics: HashMap<String, ByteBuf>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Nothing,
    Other,
    Number(f64),
    Text(String),
    List(Vec<Item>),
    Table(Vec<Item>),
}

#[derive(Clone, Debug)]
pub struct Item {
    /// The key as it was first spelt. The elements of a list have the list's key.
    pub key: String,
    /// The key without what does not count: letter case, accents and punctuation.
    pub slug: String,
    pub value: Value,
    pub origin: Arc<Origin>,
    line: usize,
    /// How many documents had been merged when this one was.
    pub layer: usize,
}

struct Reader {
    origin: Arc<Origin>,
    line_ends: Vec<usize>,
}

impl Reader {
    fn item(&self, key: &str, offset: usize, value: &ast::Value) -> Result<Item> {
        let value = match value {
            ast::Value::NullKeyword(_) => Value::Nothing,
            ast::Value::BooleanLit(_) => Value::Other,
            ast::Value::NumberLit(number) => number.value.parse().map_or(Value::Other, Value::Number),
            ast::Value::StringLit(text) => Value::Text(text.value.trim().into()),
            ast::Value::Array(list) => Value::List(
                list.elements
                    .iter()
                    .map(|value| self.item(key, value.start(), value))
                    .collect::<Result<_>>()?,
            ),
            ast::Value::Object(table) => {
                let (mut entries, mut seen) = (Vec::new(), HashSet::new());
                for entry in &table.properties {
                    let entry = self.item(entry.name.as_str().trim(), entry.start(), &entry.value)?;
                    if !seen.insert(entry.slug.clone()) {
                        return Err(entry.fault(message!("\"@1\" is given twice. Keep one.", entry.key)));
                    }
                    entries.push(entry);
                }
                Value::Table(entries)
            }
        };
        let line =
            self.origin.line.unwrap_or_else(|| self.line_ends.partition_point(|&end| end < offset) + 1);
        let slug = Some(slug(key)).filter(|slug| slug != "color").unwrap_or("colour".into());
        Ok(Item { key: key.into(), slug, value, origin: self.origin.clone(), line, layer: 0 })
    }
}

impl Item {
    pub fn parse(text: &str, origin: Origin) -> Result<Item> {
        let empty = message!("@1 is empty. A legend starts with {.", origin.file);
        let document = Item::parse_any(text, "legend", origin)?.ok_or(empty)?;
        document.entries()?;
        Ok(document)
    }

    /// Comments, stray commas and single quotes are taken as they were meant. `key` names the whole in messages.
    pub fn parse_any(text: &str, key: &str, origin: Origin) -> Result<Option<Item>> {
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
        let parsed = parsed.map_err(|error| {
            let (line, cause) = (origin.line.unwrap_or(error.line_display()), error.kind());
            match text.get(error.range().start..).is_some_and(|rest| rest.starts_with(['“', '”', '„']))
            {
                true => message!(
                    "@1, line @2: The quotation marks are curly. Use straight ones: \"",
                    origin.file,
                    line
                ),
                false => message!(
                    "@1, line @2: This is not JSON (@3). Check the quotes, commas and brackets.",
                    origin.file,
                    line,
                    cause
                ),
            }
        })?;
        let line_ends = text.match_indices('\n').map(|found| found.0).collect();
        let reader = Reader { origin: Arc::new(origin), line_ends };
        parsed.value.map(|value| reader.item(key, value.start(), &value)).transpose()
    }

    pub fn fault(&self, problem: Message) -> Message {
        message!("@1, line @2: @3", self.origin.file, self.line, problem)
    }

    /// The error for a name that is not among those allowed here.
    pub fn unknown<'a>(
        &self,
        typed: &str,
        what: Message,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Message {
        let similar = either(nearest(typed, known, 3).into_iter().map(|name| format!("\"{name}\"")));
        self.fault(message!("There is no @1 \"@2\". Did you mean @3?", what, typed, similar))
    }

    pub fn must_be(&self, form: Message) -> Message {
        self.fault(message!("\"@1\" must be @2.", self.key, form))
    }

    pub fn entries(&self) -> Result<&[Item]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            Value::Nothing => Ok(&[]),
            _ => Err(self.must_be(message!("a table in curly brackets, as in {\"name\": 5}"))),
        }
    }

    /// `None` also for a `null`, with which a legend takes away what it would inherit.
    pub fn get(&self, slug: &str) -> Option<&Item> {
        let found = self.entries().ok()?.iter().find(|entry| entry.slug == slug);
        found.filter(|entry| !matches!(entry.value, Value::Nothing))
    }

    pub fn entries_of(&self, slug: &str) -> Result<&[Item]> {
        self.get(slug).map_or(Ok(&[]), Item::entries)
    }

    pub fn check_keys(&self, known: &[&str]) -> Result<()> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.slug.as_str())) {
            Some(stray) => Err(stray.unknown(&stray.key, message!("key"), known.iter().copied())),
            None => Ok(()),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be(message!("a name in quotes"))),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = match &self.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim_end_matches(['%', ' ']).parse().ok(),
            _ => None,
        };
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.must_be(message!("a number from @1 to @2", range.start(), range.end())))
    }

    pub fn whole(&self, range: RangeInclusive<i32>) -> Result<i32> {
        let number = self.number(f64::from(*range.start())..=f64::from(*range.end()))?;
        if number.fract() == 0.0 { Ok(number as i32) } else { Err(self.must_be(message!("a whole number"))) }
    }

    /// An entry that is one whole number, or the least and the most.
    pub fn span(
        &self,
        key: &str,
        limits: RangeInclusive<i32>,
        usual: [i32; 2],
    ) -> Result<RangeInclusive<i32>> {
        let Some(item) = self.get(key) else { return Ok(usual[0]..=usual[1]) };
        match item.elements().iter().map(|end| end.whole(limits.clone())).collect::<Result<Vec<_>>>()?[..] {
            [only] => Ok(only..=only),
            [one, other] => Ok(one.min(other)..=one.max(other)),
            _ => Err(item.must_be(message!("a number, or the least and the most, as in [5, 8]"))),
        }
    }

    /// One value counts as a list of one.
    pub fn elements(&self) -> &[Item] {
        match &self.value {
            Value::List(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }

    /// Tables are joined key by key. Anything else replaces what was there.
    pub fn merge(&mut self, later: &Item) {
        let (Value::Table(mine), Value::Table(theirs)) = (&mut self.value, &later.value) else {
            *self = Item { key: std::mem::take(&mut self.key), ..later.clone() };
            return;
        };
        for entry in theirs {
            match mine.iter_mut().find(|known| known.slug == entry.slug) {
                Some(known) => known.merge(entry),
                None => mine.push(entry.clone()),
            }
        }
    }

    pub fn in_layer(mut self, layer: usize) -> Item {
        if let Value::Table(entries) = &mut self.value {
            *entries = std::mem::take(entries).into_iter().map(|entry| entry.in_layer(layer)).collect();
        }
        Item { layer, ..self }
    }

    /// This entry of `table`, over what it is `like`. The `own_keys` are not inherited.
    pub fn inherited(&self, table: &[Item], what: Message, own_keys: &[&str]) -> Result<Item> {
        let (mut whole, mut line) = (self.clone(), vec![self]);
        while let Some(like) = line[line.len() - 1].get("like") {
            let (name, known) = (like.text()?, table.iter().map(|entry| entry.key.as_str()));
            let wanted = slug(name);
            let model = table.iter().find(|entry| entry.slug == wanted);
            let model = model.ok_or_else(|| like.unknown(name, what.clone(), known))?;
            if line.iter().any(|heir| heir.slug == model.slug) {
                return Err(like.fault(message!("\"@1\" is like itself. Name another @2.", model.key, what)));
            }
            line.push(model);
            let shared = model.entries()?.iter().filter(|entry| !own_keys.contains(&entry.slug.as_str()));
            let mut under = Item { value: Value::Table(shared.cloned().collect()), ..self.clone() };
            under.merge(&whole);
            whole = under;
        }
        Ok(whole)
    }
}
