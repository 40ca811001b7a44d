//! What the names in a header mean.

/// Column names for X, Y and Z. If several columns match, the name that comes first here wins.
const NAMES: [&str; 3] = [
    "x easting eastings east rechtswert rechts ostwert ost rw xcoord utmx e lon long lng longitude länge laenge längengrad",
    "y northing northings north hochwert hoch nordwert nord hw ycoord utmy n lat latitude breite breitengrad",
    "z elevation elev ele height heights altitude alt höhe hoehe hohe hoogte altura cota quota dtm dgm dem zcoord h value band",
];

/// Compares a word with a name, allowing for the umlauts that a file loses if it is not UTF-8.
fn is_same(word: &str, name: &str) -> bool {
    word.chars().count() == name.chars().count()
        && word
            .chars()
            .zip(name.chars())
            .all(|(letter, other)| letter == other || letter == '\u{fffd}' && !other.is_ascii())
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|letter: char| !letter.is_alphabetic() && letter != '\u{fffd}').filter(|word| !word.is_empty())
}

/// The columns of X, Y and Z among cells in lower case.
pub fn columns(cells: &[String]) -> [Option<usize>; 3] {
    let mut found = [None; 3];
    for axis in [2, 0, 1] {
        let is_named = |cell: &str, name: &str| match name {
            // "°N" is a unit.
            "e" | "n" | "h" => words(cell).next() == Some(name),
            _ => words(cell).any(|word| is_same(word, name)),
        };
        found[axis] = NAMES[axis].split(' ').find_map(|name| {
            (0..cells.len()).find(|&column| !found.contains(&Some(column)) && is_named(&cells[column], name))
        });
    }
    found
}

/// Metres in the unit that a name such as `height (ft)` gives.
pub fn unit(cell: &str) -> Option<f64> {
    words(cell).filter(|word| word.len() <= 6).find_map(crate::raster::unit_named)
}

pub fn is_depth(cell: &str) -> bool {
    words(cell).any(|word| ["depth", "tiefe"].contains(&word))
}
