//! The names on a map. `mod/shared/finding/gazetteer.lua` reads this as JSON, in packs too.

use imagemap_base::names::slug;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// That of a city, a town or a village.
pub const TOWN_RANK: u8 = 5;

/// Column, Y from sea level, and row.
pub type Spot = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Street,
    Building,
    Place,
    River,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    name: String,
    /// The name without what does not count in a search.
    key: String,
    sort: Sort,
    /// From 0 to `TOWN_RANK`. The highest are shown on a picture of the map.
    rank: u8,
    /// Where a player is put who asks for it.
    feet: Spot,
    /// A street's or a river's lines, or else rings, each as a column and a row in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outline: Vec<Vec<i32>>,
}

impl Entry {
    pub fn new(name: &str, sort: Sort, rank: u8, feet: Spot, outline: Vec<Vec<i32>>) -> Entry {
        Entry { name: name.into(), key: slug(name), sort, rank, feet, outline }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gazetteer {
    pub entries: Vec<Entry>,
    pub signs: Vec<(Spot, String)>,
    /// What each letter of the names that is not ASCII is in a key, since Lua cannot tell.
    pub letters: BTreeMap<char, String>,
    /// The columns and rows at which visitors may arrive, with the one in the thick of the town first.
    #[serde(skip)]
    pub streets: Vec<(i32, i32)>,
}

impl Gazetteer {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has only text and whole numbers")
    }

    /// The name of the town or village, if there is just one.
    pub fn town(&self) -> Option<&str> {
        let mut towns =
            self.entries.iter().filter(|entry| entry.rank == TOWN_RANK).map(|entry| entry.name.as_str());
        towns.next().filter(|first| towns.all(|other| other == *first))
    }

    /// Moves everything by so many columns and rows.
    pub fn shift(&mut self, (right, down): (i32, i32)) {
        let shift = |spot: &mut Spot| *spot = [spot[0] + right, spot[1], spot[2] + down];
        self.signs.iter_mut().for_each(|sign| shift(&mut sign.0));
        for entry in &mut self.entries {
            shift(&mut entry.feet);
            for [column, row] in entry.outline.iter_mut().flat_map(|line| line.as_chunks_mut().0) {
                (*column, *row) = (*column + right, *row + down);
            }
        }
    }

    /// Adds the names of new land. A street or a river that is known already only gets longer.
    pub fn join(&mut self, new: Gazetteer) {
        let key = |entry: &Entry| match entry.sort {
            Sort::Street | Sort::River => (entry.name.clone(), None),
            _ => (entry.name.clone(), Some(entry.outline.first().cloned().unwrap_or_default())),
        };
        let known: HashMap<_, _> = self.entries.iter().map(key).zip(0..).collect();
        for entry in new.entries {
            match known.get(&key(&entry)).map(|&number: &usize| &mut self.entries[number]) {
                Some(line) if matches!(entry.sort, Sort::Street | Sort::River) => {
                    line.outline.extend(entry.outline)
                }
                Some(_) if !entry.outline.is_empty() => {}
                _ => self.add(entry),
            }
        }
        self.signs.extend(new.signs);
    }

    pub fn add(&mut self, entry: Entry) {
        let letters = entry.name.chars().filter(|letter| !letter.is_ascii());
        for letter in
            letters.flat_map(|letter| letter.to_lowercase().chain(letter.to_uppercase()).chain([letter]))
        {
            self.letters.entry(letter).or_insert_with(|| slug(&letter.to_string()));
        }
        self.entries.push(entry);
    }
}
