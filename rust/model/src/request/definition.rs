//! What a row of the table of options says.

use super::choices::MapKind;
use super::values::Given;
use imagemap_base::message::{Message, Result};

/// The kinds of file that an option does something for.
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Suits {
    Both,
    Pictures,
    Places,
}

/// Where another default applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Kind(MapKind),
    WithCover,
    WithOsm,
}

/// Of an option that is kept in a field of `T`.
pub struct Definition<T> {
    pub key: &'static str,
    pub suits: Suits,
    /// What can follow the equals sign.
    pub values: &'static str,
    /// For the reference, in Markdown.
    pub meaning: &'static str,
    /// For chat and `--help`, if its name does not say what it does.
    pub note: Option<fn() -> Message>,
    /// As it would be typed.
    pub default: Option<&'static str>,
    /// Other defaults. The first that applies counts.
    pub exceptions: &'static [(Case, &'static str)],
    /// What happens without it, if it has no default.
    pub otherwise: &'static str,
    /// Whether it says what a place is like, so that a fetched folder keeps it for later loads.
    pub is_kept_by_fetch: bool,
    /// `None` empties the field.
    pub set: fn(&mut T, Option<Given>) -> Result<()>,
}

impl<T> Definition<T> {
    /// What a row has where it says nothing.
    pub(super) const USUAL: Self = Definition {
        key: "",
        suits: Suits::Both,
        values: "",
        meaning: "",
        note: None,
        default: None,
        exceptions: &[],
        otherwise: "none",
        is_kept_by_fetch: false,
        set: |_, _| Ok(()),
    };

    /// Whether its value may be a path.
    pub fn names_a_file(&self) -> bool {
        self.values.contains("FILE")
    }

    /// In the reference.
    #[cfg(test)]
    pub(super) fn as_table_row(&self) -> String {
        let exception = |&(case, value): &(Case, &str)| match case {
            Case::Kind(kind) => format!("; `{value}` for a {kind:?}").to_lowercase(),
            Case::WithCover => format!("; `{value}` with `cover=`"),
            Case::WithOsm => format!("; `{value}` with `osm=`"),
        };
        let default = self.default.map_or(self.otherwise.into(), |value| format!("`{value}`"));
        let (values, others) = (self.values.replace('|', "`, `"), self.exceptions.iter().map(exception));
        format!("| `{}={values}` | {default}{} |{} |\n", self.key, String::from_iter(others), self.meaning)
    }
}
