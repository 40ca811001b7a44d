//! What the reply to an extension says about its strips.

use imagemap_base::message::{Message, message};

/// Each strip's step outwards, and its notes.
#[derive(Default)]
pub struct Notes(Vec<((i32, i32), Vec<Message>)>);

impl Notes {
    pub fn add(&mut self, outward: (i32, i32), notes: impl Iterator<Item = Message>) {
        self.0.push((outward, notes.collect()));
    }

    /// A note that holds for every strip stands once, and any other names its side.
    pub fn into_lines(self) -> Vec<Message> {
        let mut lines = Vec::new();
        for (outward, notes) in &self.0 {
            for note in notes {
                let is_common = self.0.iter().all(|(_, others)| others.contains(note));
                let line = if is_common { note.clone() } else { on_side(*outward, note.clone()) };
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        lines
    }
}

fn on_side(outward: (i32, i32), note: Message) -> Message {
    match outward {
        (_, -1) => message!("In the north: @1", note),
        (_, 1) => message!("In the south: @1", note),
        (1, _) => message!("In the east: @1", note),
        _ => message!("In the west: @1", note),
    }
}
