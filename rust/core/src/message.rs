//! Text for the user: replies, warnings and errors.

use std::fmt;

/// A whole sentence with `@1`-style slots, and the values that fill them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static str,
    values: Vec<String>,
}

/// Every failure is a message that says what to do.
pub type Result<T> = std::result::Result<T, Message>;

macro_rules! message {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::message::Message::new($template, &[$(&$value),*])
    };
}
pub(crate) use message;

/// Longer than any path, and shorter than a flood of chat.
const LONGEST_VALUE: usize = 600;

impl Message {
    pub(crate) fn new(template: &'static str, values: &[&dyn fmt::Display]) -> Self {
        let values = values.iter().map(|value| plain(&value.to_string()));
        Self { template, values: values.collect() }
    }
}

/// The engine reads control characters as colour and translation codes, or as new lines.
pub(crate) fn plain(text: &str) -> String {
    let visible = |letter: char| if letter.is_control() { '?' } else { letter };
    let mut shown: String = text.chars().take(LONGEST_VALUE).map(visible).collect();
    if text.chars().nth(LONGEST_VALUE).is_some() {
        shown.push('…');
    }
    shown
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut pieces = self.template.split('@');
        out.write_str(pieces.next().unwrap_or_default())?;
        for piece in pieces {
            let (slot, rest) = piece.split_at(1);
            let slot: usize = slot.parse().expect("a digit follows each @");
            write!(out, "{}{rest}", self.values[slot - 1])?;
        }
        Ok(())
    }
}

impl std::error::Error for Message {}

#[cfg(test)]
mod tests {
    #[test]
    fn values_stay_text() {
        let text = message!("@2, then @1.", "a@2\u{1b}(c@red)\n", 7).to_string();
        assert_eq!(text, "7, then a@2?(c@red)?.");
    }

    #[test]
    fn a_huge_value_is_cut() {
        let text = message!("@1", "é".repeat(5000)).to_string();
        assert_eq!(text.chars().count(), super::LONGEST_VALUE + 1);
    }
}
