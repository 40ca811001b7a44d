use super::*;
use imagemap_base::geometry::pos;
use proptest::prelude::*;

#[test]
fn every_option_is_read_in_any_letter_case() {
    let line =
        "a.png AT=(−5;7) Name=Isle sealevel=-3 rules=HeightMap size=+90 height=30.0 peaks=DARK maxdepth=1";
    let expected = Request {
        file: "a.png".into(),
        at: (-5, 7),
        name: Some("Isle".into()),
        sealevel: Some(-3),
        rules: Some(RulesName::Heightmap),
        size: Some(90),
        height: 30,
        peaks: Peaks::Dark,
        maxdepth: 1,
        ..Request::from_line("a.png", None).unwrap()
    };
    assert_eq!(Request { typed: Vec::new(), ..Request::from_line(line, None).unwrap() }, expected);
    let place =
        Request::from_line("a scale=1/2 vscale=0,25 trim=−3.5 crs=epsg:26910 bbox=170, -1,-170,1.5", None)
            .unwrap();
    assert_eq!((place.scale, place.vscale, place.trim), (0.5, Some(0.25), Some(-3.5)));
    assert_eq!((place.crs, place.bbox), (Some(26910), Some([170.0, -1.0, -170.0, 1.5])));
    for typed in ["1,200", "1.200", "\"1 200\"", "1’200"] {
        assert_eq!(Request::from_options("a", &format!("size={typed}"), None).unwrap().size, Some(1200));
    }
    assert_eq!(Request::from_line("a at=here", Some(pos(4, 5, 6))).unwrap().at, (4, 6));
}

#[test]
fn a_mistake_gets_the_right_spelling_or_range() {
    for (options, advice) in [
        ("hieght=3", "Did you mean height?"),
        ("flavour=3", "at, name, sealevel"),
        ("height=0", "from 1 to 10000"),
        ("size=NaN", "size must be"),
        ("size=0,500", "size must be"),
        ("at=12.500,3.250", "X,Z"),
        ("height=2.125", "height must be"),
        ("size=1,5", "size must be"),
        ("maxdepth=99999999999999999999", "from 1 to 256"),
        ("peaks=drak", "bright or dark"),
        ("rules=height", "paint or heightmap"),
        ("rules=drawing shore=3", "shaped by what it shows"),
        ("hints=a.json rules=paint", "hints is for drawings"),
        ("hints=a.json shore=3", "shaped by what it shows"),
        ("blend=wide", "auto, or a whole number from 0 to 512"),
        ("coast=grey", "coast must be a number"),
        ("coast=NaN", "coast must be a number"),
        ("coast=51 rules=paint", "coast is for heightmaps"),
        ("mend=false rules=photo", "mend is for heightmaps"),
        ("at=5", "X,Z"),
        ("at=1,2,3", "at=1,3"),
        ("at=here", "needs a player"),
        ("name=", "name must be"),
        ("size=3 SIZE=4", "twice"),
        ("scale=0", "scale must be a number from 0.01"),
        ("scale=1,000", "scale must be"),
        ("vscale=inf", "vscale must be"),
        ("trim=NaN", "trim must be"),
        ("streams=1/0", "streams must be"),
        ("bbox=1,2,3", "west,south,east,north"),
        ("bbox=1,4,3,2", "west,south,east,north"),
        ("around=91,0 km=1", "latitude"),
        ("around=1,2", "go together"),
        ("crs=EPSG:1", "EPSG code"),
        ("legend=nlcd", "decorate=true"),
        ("decorate=maybe", "true or false"),
        ("mend=some", "true or false"),
        ("seed=1.5", "whole number"),
        ("units=yards", "metres or feet"),
        ("dark", "is not an option"),
    ] {
        let text = Request::from_options("a.png", options, None)
            .and_then(|request| request.check_legend(false))
            .unwrap_err()
            .to_string();
        assert!(text.contains(advice), "{options}: {text}");
    }
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(512))]
    #[test]
    fn any_line_gets_an_answer_in_plain_text(line in "(at|size|name|[ =,\"“é\u{1b}\n.0-9a-c-]){0,14}") {
        match Request::from_line(&line, None) {
            Ok(request) => prop_assert!(!request.file.trim().is_empty()),
            Err(refusal) => prop_assert!(!refusal.to_string().contains(char::is_control)),
        }
    }
}

#[test]
fn a_default_follows_the_kind_of_map_unless_it_is_given() {
    let read = |line, kind| Request::from_line(line, None).unwrap().for_kind(kind);
    let photo = read("a smooth=0", MapKind::Photo);
    assert_eq!((photo.size, photo.smooth, photo.shore, photo.peaks), (Some(512), 0, 12, Peaks::Dark));
    let heightmap = photo.for_kind(MapKind::Heightmap);
    assert_eq!((heightmap.size, heightmap.height, heightmap.shore, heightmap.blend), (None, 64, 0, None));
    let [town, bare] = ["a osm=b", "a osm=false"].map(|line| read(line, MapKind::Place));
    assert_eq!([(town.scale, town.decorate), (bare.scale, bare.decorate)], [(1.0, true), (6.0, true)]);
}

/// `UPDATE_EXPECT=1` writes them again.
#[test]
fn the_references_tables_are_current() {
    let reference = expect_test::expect_file!["../../../../docs/reference.md"];
    let (text, head) = (reference.data(), "| option | default | meaning |\n| --- | --- | --- |\n");
    let mut parts = text.split(head);
    let mut current = parts.next().unwrap().to_owned();
    for suits in [Suits::Both, Suits::Pictures, Suits::Places] {
        let options = options::OPTIONS.iter().filter(|option| option.suits == suits);
        let rest = parts.next().unwrap().split_once("\n\n").unwrap().1;
        current +=
            &format!("{head}{}\n{rest}", String::from_iter(options.map(|option| option.as_table_row())));
    }
    reference.assert_eq(&current);
}
