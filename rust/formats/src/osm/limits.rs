//! What one element may hold. A small packed file can have any amount in one, so text is metered as it is read.

use super::element::{Element, Fault};
use std::cell::Cell;
use std::io::{self, ErrorKind, Read};

/// OpenStreetMap allows 2,000, but data that has been converted from other sources has more.
const MOST_WAY_NODES: usize = 100_000;
/// Overpass may write the nodes of all of a relation's ways into it.
const MOST_NODES: usize = 1_000_000;
/// OpenStreetMap allows 32,000.
const MOST_MEMBERS: usize = 50_000;
/// A country, with its name in every language, has under a thousand.
pub const MOST_TAGS: usize = 5_000;
/// The most bytes in a string, a comment or a run of blanks. A parser holds each in memory.
const LONGEST_TOKEN: u64 = 1 << 20;
/// In bytes, from the end of one element to the end of the next.
const LONGEST_ELEMENT: u64 = 64 << 20;

pub fn is_oversized(element: &Element) -> bool {
    match element {
        Element::Bounds(_) => false,
        Element::Node { tags, .. } => tags.len() > MOST_TAGS,
        Element::Way { nodes, tags, .. } => nodes.len() > MOST_WAY_NODES || tags.len() > MOST_TAGS,
        Element::Relation { members, tags, .. } => members.len() > MOST_MEMBERS || tags.len() > MOST_TAGS,
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Node,
    Member,
    Tag,
}

/// Tracks a parser's progress, and cuts the input off when a token or an element grows too long.
#[derive(Default)]
pub struct Meter {
    token_bytes: Cell<u64>,
    element_bytes: Cell<u64>,
    parts: [Cell<usize>; 3],
    is_over: Cell<bool>,
}

impl Meter {
    fn check(&self, is_over: bool) -> io::Result<()> {
        self.is_over.set(self.is_over.get() || is_over);
        if self.is_over.get() { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    pub fn end_token(&self) {
        self.token_bytes.set(0);
    }

    pub fn start_element(&self) {
        self.end_token();
        self.parts.iter().for_each(|count| count.set(0));
    }

    /// Call it only for useful elements, so that a file with none is soon refused.
    pub fn end_element(&self) {
        self.element_bytes.set(0);
    }

    pub fn count(&self, part: Part) -> io::Result<()> {
        let (count, most) =
            (&self.parts[part as usize], [MOST_NODES, MOST_MEMBERS, MOST_TAGS][part as usize]);
        self.end_token();
        count.set(count.get() + 1);
        self.check(count.get() > most)
    }

    /// Corrects the fault of a parser that was cut off, which it takes for damage.
    pub fn explain(&self, fault: Fault) -> Fault {
        if self.is_over.get() { Fault::Oversized } else { fault }
    }
}

pub struct Metered<'a, R>(pub R, pub &'a Meter);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Metered(bytes, meter) = self;
        meter
            .check(meter.token_bytes.get() > LONGEST_TOKEN || meter.element_bytes.get() > LONGEST_ELEMENT)?;
        let count = bytes.read(buffer)?;
        for sum in [&meter.token_bytes, &meter.element_bytes] {
            sum.set(sum.get() + count as u64);
        }
        Ok(count)
    }
}
