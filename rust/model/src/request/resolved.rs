//! How a file was read, as the options that give the same map again.

use super::choices::Blend;
use serde::{Serialize, Serializer};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Word(String),
    /// By its name in the picture folder.
    File(String),
}

impl From<i32> for Value {
    fn from(number: i32) -> Value {
        Value::Number(number.into())
    }
}

impl From<&str> for Value {
    fn from(word: &str) -> Value {
        Value::Word(word.into())
    }
}

/// `auto` stays a word, since the width that it comes to would not go round anything.
impl From<Blend> for Value {
    fn from(blend: Blend) -> Value {
        if let Blend::Columns(width) = blend { width.into() } else { "auto".into() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Flag(flag) => write!(out, "{flag}"),
            Value::Number(number) => write!(out, "{number}"),
            Value::Word(word) if !word.contains([' ', '=']) => write!(out, "{word}"),
            Value::Word(text) | Value::File(text) => write!(out, "\"{text}\""),
        }
    }
}

/// It displays as the options are typed, which is how a world stores them, and serialises as a table.
#[derive(Clone, Debug, Default)]
pub struct Resolved(Vec<(String, Value)>);

impl Resolved {
    pub fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.0.push((key.into(), value.into()));
    }

    pub fn add_any(&mut self, key: &str, value: Option<impl Into<Value>>) {
        value.into_iter().for_each(|value| self.add(key, value));
    }
}

impl fmt::Display for Resolved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Vec::from_iter(self.0.iter().map(|(key, value)| format!("{key}={value}"))).join(" "))
    }
}

impl Serialize for Resolved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
