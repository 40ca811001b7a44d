//! The file of hints that puts a drawing's reading right.

use imagemap_base::files::{self, Source, unwritable};
use imagemap_base::message::{Message, Result, either, message};
use imagemap_base::names::slug;
use imagemap_drawing::{Hint, Hints, Kind};
use imagemap_grid::Point;
use imagemap_scenery::legend::{Item, Origin, Value};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use std::io::{Read, Write};
use std::path::PathBuf;

const MOST_BYTES: u64 = 1 << 20;
/// Each spot is compared with all of the drawing, so it takes far longer than a stroke.
const MOST_SPOTS: usize = 500;
const MOST_HINTS: usize = 3000;
/// In fractions of the picture. A sheet's corner may lie outside the photo.
const PLACES: std::ops::RangeInclusive<f64> = -0.5..=1.5;

/// The first word for each is its name.
const KINDS: [(Kind, &[&str]); 11] = [
    (Kind::Water, &["water", "sea", "ocean", "lake", "pond"]),
    (Kind::Grass, &["grass", "land", "meadow", "plain"]),
    (Kind::Forest, &["forest", "wood", "tree"]),
    (Kind::Mountain, &["mountain", "rock"]),
    (Kind::Sand, &["sand", "beach", "desert"]),
    (Kind::Snow, &["snow", "ice"]),
    (Kind::Village, &["village", "town"]),
    (Kind::Path, &["path", "road"]),
    (Kind::River, &["river", "stream"]),
    (Kind::Treasure, &["treasure"]),
    (Kind::Nothing, &["nothing", "none", "no part of the map"]),
];

pub fn kind_named(typed: &str) -> Result<Kind> {
    let is_meant = |word: &&str| [slug(word), slug(word) + "s"].contains(&slug(typed));
    KINDS.iter().find(|kind| kind.1.iter().any(is_meant)).map(|kind| kind.0).ok_or_else(|| {
        let kinds = either(KINDS.map(|kind| kind.1[0]));
        match typed.trim() {
            "" => message!("Say what this spot should be, as in /imagemap hint forest. It can be @1.", kinds),
            typed => message!("A hint can say @1, but not \"@2\".", kinds, typed),
        }
    })
}

pub fn name_of(kind: Kind) -> &'static str {
    KINDS.iter().find(|entry| entry.0 == kind).expect("each kind has a name").1[0]
}

/// `picture` is a path within the folders.
pub fn usual_name(picture: &str) -> String {
    format!("{picture}.hints.json")
}

/// The file that goes with a picture by its name, with or without the picture's extension.
pub fn beside(picture: &Source, folders: &[PathBuf]) -> Option<Source> {
    let whole = files::name_within(picture, folders);
    let bare = whole.rsplit_once('.').map_or(whole.as_str(), |parts| parts.0);
    [whole.as_str(), bare].into_iter().find_map(|name| files::find(&usual_name(name), folders).ok())
}

fn check_size(bytes: usize, name: &str) -> Result<()> {
    let refusal = || message!("@1 is too large for a file of hints, which can have up to 1 MB.", name);
    if bytes as u64 > MOST_BYTES { Err(refusal()) } else { Ok(()) }
}

fn text_of(source: &Source) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(&source.path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| message!("@1 cannot be read: @2.", source.name, error))?;
    check_size(bytes.len(), &source.name)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

fn point(item: &Item, places: std::ops::RangeInclusive<f64>) -> Result<Point> {
    let wrong = || item.must_be(message!("two fractions of the picture from its top left, as in [0.4, 0.7]"));
    let [x, y] = item.elements() else { return Err(wrong()) };
    Ok([x.number(places.clone()).map_err(|_| wrong())? as f32, y.number(places).map_err(|_| wrong())? as f32])
}

fn points(item: &Item) -> Result<Vec<Point>> {
    item.elements().iter().map(|element| point(element, PLACES)).collect()
}

/// Whether each corner turns clockwise, which those of a mirrored or twisted sheet do not.
pub fn is_sheet(corners: &[Point; 4]) -> bool {
    (0..4).all(|first| {
        let [a, b, c] = [0, 1, 2].map(|step| corners[(first + step) % 4]);
        (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) > 1e-3
    })
}

fn corners(item: &Item) -> Result<[Point; 4]> {
    let wrong =
        || item.must_be(message!("the four corners of the sheet, clockwise, and the north-west one first"));
    points(item)?.try_into().ok().filter(is_sheet).ok_or_else(wrong)
}

fn hint(item: &Item) -> Result<Hint> {
    let incomplete = || {
        item.fault(message!(
            "A hint needs a place and a kind, as in {\"at\": [0.4, 0.7], \"is\": \"water\"}."
        ))
    };
    let said = item.get("is").ok_or_else(incomplete)?;
    let kind = kind_named(said.text()?).map_err(|problem| said.fault(problem))?;
    let points = match (item.get("at"), item.get("along")) {
        (Some(at), None) => vec![point(at, 0.0..=1.0)?],
        // A stroke of one point is a dab, and must not flood.
        (None, Some(along)) => {
            points(along).map(|stroke| if stroke.len() == 1 { stroke.repeat(2) } else { stroke })?
        }
        _ => return Err(incomplete()),
    };
    let width = item.get("width").map(|width| width.number(0.001..=0.5)).transpose()?;
    Ok(Hint { kind, points, width: width.map(|width| width as f32) })
}

pub fn parse(text: &str, name: &str) -> Result<Hints> {
    let (mut hints, document) = (
        Hints::default(),
        Item::parse_any(text, "hints", Origin { file: name.into(), ..Origin::default() })?,
    );
    let items = document.as_ref().map_or(&[][..], Item::elements);
    let spots = items.iter().filter(|item| item.get("at").is_some()).count();
    for (count, limit) in [(spots, MOST_SPOTS), (items.len(), MOST_HINTS)] {
        if count > limit {
            return Err(message!("@1 has @2 hints, and the limit is @3. Take some out.", name, count, limit));
        }
    }
    for item in items {
        if !matches!(item.value, Value::Table(_)) {
            return Err(item.must_be(message!("a list such as [{\"at\": [0.4, 0.7], \"is\": \"water\"}]")));
        }
        item.check_keys(&["at", "along", "is", "width", "corners"])?;
        hints.corners = item.get("corners").map(corners).transpose()?.or(hints.corners);
        if item.get("corners").is_none() || item.get("is").is_some() {
            hints.all.push(hint(item)?);
        }
    }
    Ok(hints)
}

/// The text of a file, with a hint on each line. It is refused if it could not be read again.
pub fn written(hints: &Hints, name: &str) -> Result<String> {
    let line = |Hint { kind, points, width }: &Hint| {
        let place = if let [spot] = points[..] {
            format!("\"at\": {spot:?}")
        } else {
            format!("\"along\": {points:?}")
        };
        let width = width.map_or(String::new(), |width| format!(", \"width\": {width}"));
        format!("{{{place}, \"is\": \"{}\"{width}}}", name_of(*kind))
    };
    let corners = hints.corners.map(|corners| format!("{{\"corners\": {corners:?}}}"));
    let lines = corners.into_iter().chain(hints.all.iter().map(line)).map(|line| format!("\n  {line}"));
    let text = format!("[{}\n]\n", Vec::from_iter(lines).join(","));
    check_size(text.len(), name)?;
    parse(&text, name).map(|_| text)
}

pub fn read(source: &Source) -> Result<Hints> {
    parse(&text_of(source)?, &source.name)
}

/// Adds a hint at the end of a file in the first of the folders, or else takes it away again if it is still the last.
/// Whatever else the file has stays as it was typed.
pub fn revise(name: &str, (at, kind): (Point, Kind), is_wanted: bool, folders: &[PathBuf]) -> Result<()> {
    let found = files::find(name, folders).ok();
    let text = found.as_ref().map(text_of).transpose()?.unwrap_or_default();
    let is_there = parse(&text, name)?.all.last() == Some(&Hint { kind, points: vec![at], width: None });
    if is_there == is_wanted {
        return Ok(());
    }
    let root =
        CstRootNode::parse(&text, &Default::default()).map_err(|error| Message::bug(&error.to_string()))?;
    let list = root
        .array_value_or_create()
        .ok_or_else(|| message!("Put the hint in @1 between [ and ], so that more can be added.", name))?;
    if is_wanted {
        let at = CstInputValue::Array(at.map(|axis| CstInputValue::Number(axis.to_string())).into());
        list.append(CstInputValue::Object(vec![
            ("at".into(), at),
            ("is".into(), CstInputValue::String(name_of(kind).into())),
        ]));
    } else if let Some(last) = list.elements().pop() {
        last.remove();
    }
    let path = folders[0].join(found.map_or(name.into(), |found| files::name_within(&found, folders)));
    let written = || {
        let folder = path.parent().unwrap_or(&folders[0]);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(root.to_string().as_bytes())?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    written().map_err(|error| unwritable(&path, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_are_read_as_people_type_them() {
        let clean = parse(r#"[{"at": [0.4, 0.7], "is": "forest"}]"#, "a").unwrap();
        assert_eq!(clean.all, [Hint { kind: Kind::Forest, points: vec![[0.4, 0.7]], width: None }]);
        for text in
            ["// mine\r\n[{At: ['0.4', 0.70], IS: ' Woods ',},]", r#"{"is": "FOREST", "at": [4e-1, 0.7]}"#]
        {
            assert_eq!(parse(text, "a").unwrap(), clean, "{text}");
        }
        assert_eq!(
            [parse("", "a").unwrap(), parse("[]", "a").unwrap()],
            [Hints::default(), Hints::default()]
        );
    }

    #[test]
    fn what_is_written_is_read_again() {
        let hints = Hints {
            corners: Some([[1.0, 0.0], [1.0, 1.0], [-0.1, 0.9], [0.0, 0.0]]),
            all: vec![
                Hint { kind: Kind::Nothing, points: vec![[1e-5, 0.25]], width: None },
                Hint { kind: Kind::River, points: vec![[0.1, 0.2]; 2], width: Some(0.02) },
            ],
        };
        assert_eq!(parse(&written(&hints, "a").unwrap(), "a").unwrap(), hints);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (hint, advice) in [
            (r#"{"at": [400, 70], "is": "water"}"#, "two fractions"),
            (r#"{"at": [0,4, 0,7], "is": "water"}"#, "two fractions"),
            (r#"{"at": [0.4, 0.7], "is": "lava"}"#, "water or grass"),
            (r#"{"at": [0.4, 0.7]}"#, "a place and a kind"),
            (r#"{"alomg": [[0, 0]], "is": "path"}"#, "Did you mean \"along\""),
            (r#"{"corners": [[0, 0], [0, 1], [1, 1], [1, 0]]}"#, "clockwise"),
            (r#"{"corners": [[0, 0], [0, 0], [0, 0], [0, 0]]}"#, "clockwise"),
            ("[0.4, 0.7]", "a list such as"),
            ("{“at”: 1}", "curly"),
        ] {
            let said = parse(&format!("[\n{hint}]"), "a.json").unwrap_err().to_string();
            assert!(said.starts_with("a.json, line 2") && said.contains(advice), "{said}");
        }
        let many = format!("[{}]", r#"{"at": [0, 0], "is": "sand"},"#.repeat(501));
        assert!(parse(&many, "a").unwrap_err().to_string().contains("the limit is 500"));
    }

    #[test]
    fn a_hint_comes_and_goes_without_disturbing_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let (folders, path, spot) =
            ([folder.path().into()], folder.path().join("a.json"), ([0.1234, 0.5], Kind::Sand));
        let typed = "[\n  // The bay.\n  {\"at\": [0.4, 0.7], \"is\": \"water\"}\n]\n";
        std::fs::write(&path, typed).unwrap();
        revise("a.json", spot, true, &folders).unwrap();
        let kinds = |text: &str| Vec::from_iter(parse(text, "a").unwrap().all.iter().map(|hint| hint.kind));
        assert_eq!(kinds(&std::fs::read_to_string(&path).unwrap()), [Kind::Water, Kind::Sand]);
        for _ in 0..2 {
            revise("a.json", spot, false, &folders).unwrap();
            assert_eq!(std::fs::read_to_string(&path).unwrap(), typed);
        }
    }
}
