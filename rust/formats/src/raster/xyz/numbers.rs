//! Numbers with decimal points or commas, and with marks between their thousands.

/// How a file has been seen to use points and commas, in that order.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    is_decimal: [bool; 2],
    is_grouping: [bool; 2],
}

const MARKS: [char; 2] = ['.', ','];
const OTHER_GROUPINGS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Parses a number with this decimal mark. Only the other mark may separate thousands.
fn read(text: &str, decimal: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let (sign, whole) = whole.strip_prefix(['-', '−']).map_or(("", whole), |rest| ("-", rest));
    let groups = || whole.split(|letter| MARKS.contains(&letter) || OTHER_GROUPINGS.contains(&letter));
    let is_grouped = || {
        groups().next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
            && groups().skip(1).all(|group| group.len() == 3)
    };
    if groups().nth(1).is_some() && !is_grouped() || text.ends_with(',') {
        return None;
    }
    let mut plain = String::with_capacity(text.len() + 1);
    plain.extend([sign].into_iter().chain(groups()));
    if text.contains(decimal) {
        plain.extend([".", fraction]);
    }
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number as read with a decimal point, and as read with a decimal comma.
fn readings(text: &str) -> [Option<f64>; 2] {
    MARKS.map(|decimal| read(text, decimal))
}

pub fn is_number(text: &str) -> bool {
    readings(text) != [None; 2]
}

pub fn is_no_data(text: &str) -> bool {
    let words =
        ["", "nan", "-nan", "na", "n/a", "#n/a", "#nv", "null", "none", "nodata", "*", "-", "inf", "-inf"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

impl Notation {
    /// Takes note of a number that can be read in only one way, given that it is less than `most`.
    pub fn learn(&mut self, text: &str, most: f64) {
        let decimal = match readings(text) {
            [Some(_), None] => 0,
            [None, Some(_)] => 1,
            [Some(grouped), Some(small)] if grouped.abs() >= most && small.abs() < most => 1,
            _ => return,
        };
        self.is_decimal[decimal] |= text.contains(MARKS[decimal]);
        self.is_grouping[1 - decimal] |= text.contains(MARKS[1 - decimal]);
    }

    /// `None` also for `1,234`, if the file has not shown what its commas are.
    pub fn number(&self, text: &str) -> Option<f64> {
        // Fast paths: nearly every file takes one of these two, a million times.
        if !self.is_decimal[1] && !self.is_grouping[0] {
            if let Ok(number) = text.parse::<f64>() {
                return Some(number).filter(|number| number.is_finite());
            }
        } else if !self.is_grouping[1]
            && let Some(number) = with_comma(text)
        {
            return Some(number);
        }
        match readings(text) {
            [Some(one), Some(other)] if one != other => {
                let mark = usize::from(text.contains(','));
                match (self.is_decimal[mark], self.is_grouping[mark]) {
                    (true, false) => Some([one, other][mark]),
                    (false, true) => Some([other, one][mark]),
                    _ => None,
                }
            }
            [one, other] => one.or(other),
        }
    }
}

/// A short number that has no point.
fn with_comma(text: &str) -> Option<f64> {
    let mut buffer = [0; 32];
    let plain = buffer.get_mut(..text.len())?;
    for (slot, byte) in plain.iter_mut().zip(text.bytes()) {
        *slot = match byte {
            b'.' => return None,
            b',' => b'.',
            other => other,
        };
    }
    str::from_utf8(plain).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
