//! Text for the user: replies, warnings and errors.

use serde::{Serialize, Serializer};
use std::fmt;

/// A whole sentence with `@1`-style slots, and the values that fill them. It displays as English.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static str,
    values: Vec<Value>,
    kind: ErrorKind,
}

/// Why something has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// It cannot be done as it was asked. A message that is no failure has this kind too.
    Refusal,
    /// Nobody wants the result any more.
    Cancelled,
    /// The disk cannot be read or written just now.
    Storage,
    /// What imagemap has stored is not what it wrote.
    Damage,
    /// It was stored by a later release.
    NewerFormat,
    /// imagemap itself is wrong.
    Bug,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Text(String),
    Message(Message),
}

/// Every failure is a message that says what to do.
pub type Result<T> = std::result::Result<T, Message>;

/// The engine's translator needs each slot once, and in order.
#[doc(hidden)]
#[macro_export]
macro_rules! __message {
    ($template:literal $(, $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::message::AsValue as _;
        $crate::message::Message::new($template, vec![$($value.as_value()),*])
    }};
}
pub use __message as message;

/// Longer than any path, and shorter than a flood of chat.
const LONGEST_VALUE: usize = 600;

pub trait AsValue {
    fn as_value(&self) -> Value;
}

impl<T: fmt::Display + ?Sized> AsValue for T {
    fn as_value(&self) -> Value {
        Value::Text(plain(&self.to_string()))
    }
}

impl Message {
    /// It has the kind of any failure that it quotes.
    pub fn new(template: &'static str, values: Vec<Value>) -> Self {
        let quoted = values.iter().find_map(|value| match value {
            Value::Message(inner) if inner.kind != ErrorKind::Refusal => Some(inner.kind),
            _ => None,
        });
        Self { template, values, kind: quoted.unwrap_or(ErrorKind::Refusal) }
    }

    pub fn of_kind(self, kind: ErrorKind) -> Message {
        Message { kind, ..self }
    }

    /// Of a message that is an error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn cancelled() -> Message {
        message!("The load was stopped.").of_kind(ErrorKind::Cancelled)
    }

    /// For a host's own failure.
    pub fn bug(cause: &str) -> Message {
        message!("imagemap ran into a bug (@1). Please report it, with the server's log.", cause)
            .of_kind(ErrorKind::Bug)
    }

    /// It goes before the trait's, so a message inside another stays translatable.
    pub fn as_value(&self) -> Value {
        Value::Message(self.clone())
    }

    /// As the engine's translator would give it, for each client to show in its own language.
    pub fn translatable(&self) -> String {
        let filled = self.filled(|value| match value {
            Value::Text(text) => format!("\x1bF{text}\x1bE"),
            Value::Message(inner) => format!("\x1bF{}\x1bE", inner.translatable()),
        });
        format!("\x1b(T@imagemap){filled}\x1bE")
    }

    /// In English, with each template changed first. That may leave slots out. The values stay as they are.
    pub fn reworded(&self, reword: &dyn Fn(&str) -> String) -> String {
        let template = reword(self.template);
        let mut pieces = template.split('@');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| match &self.values[usize::from(piece.as_bytes()[0] - b'1')] {
            Value::Text(value) => text + value + &piece[1..],
            Value::Message(inner) => text + &inner.reworded(reword) + &piece[1..],
        })
    }

    fn filled(&self, write: impl Fn(&Value) -> String) -> String {
        let mut pieces = self.template.split('@');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.zip(&self.values).fold(first, |text, (piece, value)| text + &write(value) + &piece[1..])
    }
}

/// "a or b or c"
pub fn either(choices: impl IntoIterator<Item = impl fmt::Display>) -> Message {
    let choices = choices.into_iter().map(|choice| message!("@1", choice));
    choices.reduce(|some, more| message!("@1 or @2", some, more)).unwrap_or(message!("nothing"))
}

/// The engine reads control characters as colour and translation codes, or as new lines.
pub fn plain(text: &str) -> String {
    let visible = |letter: char| if letter.is_control() { '?' } else { letter };
    let mut shown: String = text.chars().take(LONGEST_VALUE).map(visible).collect();
    if text.chars().nth(LONGEST_VALUE).is_some() {
        shown.push('…');
    }
    shown
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.filled(|value| match value {
            Value::Text(text) => text.clone(),
            Value::Message(inner) => inner.to_string(),
        }))
    }
}

/// In its translatable form.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.translatable())
    }
}

impl std::error::Error for Message {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_text() {
        let text = message!("@1, then @2.", "a@2\u{1b}(c@red)\n", 7).to_string();
        assert_eq!(text, "a@2?(c@red)?, then 7.");
    }

    #[test]
    fn a_failure_keeps_its_kind_inside_another() {
        assert_eq!(
            message!("@1 Try again.", super::Message::cancelled()).kind(),
            super::ErrorKind::Cancelled
        );
    }

    #[test]
    fn a_huge_value_is_cut() {
        let text = message!("@1", "é".repeat(5000)).to_string();
        assert_eq!(text.chars().count(), super::LONGEST_VALUE + 1);
    }

    #[test]
    fn a_message_inside_another_is_translated_too() {
        let text = message!("See @1.", message!("this")).translatable();
        assert_eq!(text, "\x1b(T@imagemap)See \x1bF\x1b(T@imagemap)this\x1bE\x1bE.\x1bE");
    }
}
