//! A number for each node of an area, as runs of equal ones.

use imagemap_base::message::{Message, Result};
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::fmt;

/// Run-length coded values: each run is a length and a value.
#[derive(Debug)]
pub struct Runs(pub Vec<(u64, u16)>);

impl Runs {
    /// Expands the runs, or gives an empty list if all values are 0. Each must be under `values`.
    pub fn unpack(&self, volume: usize, values: usize) -> Result<Vec<u16>> {
        let Runs(runs) = self;
        if runs.iter().map(|run| run.0).sum::<u64>() != volume as u64
            || runs.iter().any(|run| usize::from(run.1) >= values)
        {
            return Err(Message::bug("the nodes that were read do not match their area"));
        }
        if runs.iter().all(|run| run.1 == 0) {
            return Ok(Vec::new());
        }
        let mut unpacked = Vec::with_capacity(volume);
        for &(length, value) in runs {
            unpacked.resize(unpacked.len() + length as usize, value);
        }
        Ok(unpacked)
    }
}

impl<'de> Deserialize<'de> for Runs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Runs, D::Error> {
        deserializer.deserialize_any(RunsVisitor)
    }
}

struct RunsVisitor;

impl<'de> Visitor<'de> for RunsVisitor {
    type Value = Runs;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("runs of nodes")
    }

    /// Four bytes a run: its length and its value, low bytes first.
    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> std::result::Result<Runs, E> {
        let run = |&[a, b, c, d]: &[u8; 4]| (u16::from_le_bytes([a, b]).into(), u16::from_le_bytes([c, d]));
        Ok(Runs(bytes.as_chunks().0.iter().map(run).collect()))
    }

    /// Lua has one type for bytes and text.
    fn visit_str<E: Error>(self, text: &str) -> std::result::Result<Runs, E> {
        self.visit_bytes(text.as_bytes())
    }
}
