use super::*;
use imagemap_base::message::Result;
use proptest::prelude::*;
use std::io::Write;

fn read_with(files: &[(&str, &[u8])]) -> Result<Legend> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let nodes = ["default:clay", "default:tree"].map(|name| (name.into(), name.into()));
    let stack = Registry::new(Vocabulary {
        nodes: std::sync::Arc::new(nodes.into()),
        folders: vec![folder.path().canonicalize().unwrap()],
        ..Vocabulary::default()
    })
    .open(Some("mine.json"))?;
    stack.over(stack.base.unwrap_or("nlcd"))
}

fn read(text: &str) -> Result<Legend> {
    read_with(&[("mine.json", text.as_bytes())])
}

fn class(legend: &Legend, code: i32) -> &Class {
    &legend.classes[usize::from(legend.class_of(code).unwrap() - 1)]
}

/// A column of one node.
fn schematic(node: &str, height: u16) -> Vec<u8> {
    let mut bytes = b"MTSM".to_vec();
    bytes.extend([4, 1, height, 1].map(u16::to_be_bytes).concat());
    bytes.extend(vec![127; height.into()]);
    bytes.extend([1, node.len() as u16].map(u16::to_be_bytes).concat());
    bytes.extend(node.as_bytes());
    let mut packer = flate2::write::ZlibEncoder::new(bytes, Default::default());
    packer.write_all(&[0, 0, 127, 0].map(|byte| vec![byte; height.into()]).concat()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_legend_changes_only_what_it_names() {
    let legend = read(
        r#"{"classes": {
            "Deciduous forest": {"trees": {"oak": 0, "spruce": 1}, "plants": null},
            "Claypit": {"codes": [31, 200], "like": "Pasture", "ground": "default:clay"}
        }}"#,
    )
    .unwrap();
    let (forest, built_in) = (&class(&legend, 41).look, &class(&LEGENDS[0], 41).look);
    assert!(forest.plants.0.is_empty() && forest.patches.0.len() == 1);
    assert_eq!((&forest.trees.0[..3], forest.trees.0[3].1), (&built_in.trees.0[1..], 0.01));
    for code in [31, 200] {
        let look = &class(&legend, code).look;
        assert_eq!(
            (&*look.name, &*legend.materials.0[usize::from(look.ground)].name),
            ("Claypit", "default:clay")
        );
        assert_eq!(look.plants.0, class(&legend, 81).look.plants.0);
    }
}

#[test]
fn a_legend_means_the_same_however_it_was_saved() {
    let clean = r#"{"classes": {"Mixed forest": {"trees": {"oak": 5}, "ground": "dry_grass"}}}"#;
    let look = |bytes: &[u8]| format!("{:?}", class(&read_with(&[("mine.json", bytes)]).unwrap(), 43).look);
    let loose = "// Mine\r\n{Classes: {'mixed  FOREST': {\r\n'Trees': {'Oak': '5%',}, /* dry */ 'ground': 'Dry grass',},},}\r\n\r\n";
    let wide: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [loose.as_bytes(), format!("\u{feff}{clean}").as_bytes(), &wide] {
        assert_eq!(look(variant), look(clean.as_bytes()));
    }
}

#[test]
fn a_mistake_gets_its_line_and_the_nearest_name() {
    for (text, advice) in [
        ("{\n\"clases\": {}}", "\"classes\""),
        ("{\n\"extends\": \"nlcb\"}", "\"nlcd\""),
        ("{\n\"extends\": \"mine.json\"}", "without end"),
        ("{\"classes\": {\n\"Evergren forest\": {}}}", "\"Evergreen forest\""),
        ("{\"classes\": {\"Pasture\": {\n\"tres\": {}}}}", "\"trees\""),
        ("{\"classes\": {\"Pasture\": {\"trees\": {\n\"sprouce\": 1}}}}", "\"spruce\""),
        ("{\"classes\": {\"Pasture\": {\"trees\": {\n\"oak\": 101}}}}", "from 0 to 100"),
        ("{\"classes\": {\"Pasture\": {\"trees\": {\n\"fern\": 1}}}}", "under \"plants\""),
        ("{\"classes\": {\"Pasture\": {\"plants\": {\n\"oak\": 1}}}}", "under \"trees\""),
        ("{\"classes\": {\"Pasture\": {\n\"trees\": [\"oak\"]}}}", "curly brackets"),
        ("{\"classes\": {\"Pasture\": {\n\"ground\": \"default:clai\"}}}", "\"default:clay\""),
        ("{\"classes\": {\"A\": {\n\"colour\": \"#12345\"}}}", "#ff8800"),
        ("{\"classes\": {\"A\": {\"codes\": 5}, \"B\": {\n\"codes\": 5}}}", "share their codes"),
        ("{\"shapes\": {\"a\": {\n\"form\": \"kone\"}}}", "\"cone\""),
        ("{\"shapes\": {\"a\": {\n\"like\": \"a\"}}}", "like itself"),
        ("{\"shapes\": {\"a\": {\"like\": \"oak\",\n\"height\": 500}}}", "from 4 to 64"),
        ("{\"shapes\": {\"a\": {\"like\": \"oak\",\n\"storeys\": 2}}}", "no \"storeys\""),
        ("{\"shapes\": {\"a\": {\n\"schematic\": \"../a.mts\"}}}", "a.mts"),
        ("{\"shapes\": {},\n\"Shapes\": {}}", "twice"),
        ("{\n“shapes”: {}}", "curly"),
        ("{\"shapes\": {\n]}", "not JSON"),
    ] {
        let reply = read(text).unwrap_err().to_string();
        assert!(reply.starts_with("mine.json, line 2: ") && reply.contains(advice), "{text}\n{reply}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let many: Vec<_> = (0..501).map(|number| format!("\"s{number}\": {{}}")).collect();
    for (text, advice) in [
        (String::new(), "empty"),
        (" ".repeat(2 << 20), "1 MB"),
        (format!("{{\"shapes\": {{{}}}}}", many.join(",")), "500 entries"),
        (format!("{{\"shapes\": {}", "[".repeat(200_000)), "not JSON"),
        (format!("{{\"shapes\": {}{}}}", "[".repeat(400), "]".repeat(400)), "curly brackets"),
    ] {
        let reply = read(&text).unwrap_err().to_string();
        assert!(reply.contains(advice), "{reply}");
    }
}

#[test]
fn only_shapes_that_are_used_count_as_bulk() {
    let legend = |used: usize| {
        let shapes =
            (0..450).map(|number| format!(r#""s{number}": {{"form": "block", "width": 21, "storeys": 10}}"#));
        let weights = (0..450).map(|number| format!("\"s{number}\": {}", u8::from(number < used)));
        let [shapes, weights] = [shapes.collect::<Vec<_>>().join(","), weights.collect::<Vec<_>>().join(",")];
        read(&format!(
            r#"{{"shapes": {{{shapes}}}, "classes": {{"Pasture": {{"buildings": {{{weights}}}}}}}}}"#
        ))
    };
    legend(110).unwrap();
    assert!(legend(115).unwrap_err().to_string().contains("too large together"));
}

#[test]
fn a_game_that_takes_any_name_takes_no_flood_of_them() {
    let read = |text: String| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("mine.json"), text).unwrap();
        let registry =
            Registry::new(Vocabulary { folders: vec![folder.path().into()], ..Vocabulary::default() });
        registry.open(Some("mine.json")).unwrap().over("paint").unwrap_err().to_string()
    };
    let class = |class: usize| {
        let plants: Vec<_> = (0..500).map(|plant| format!("\"m{class}:p{plant}\": 1")).collect();
        format!(r#""c{class}": {{"codes": {class}, "plants": {{{}}}}}"#, plants.join(","))
    };
    let classes: Vec<_> = (0..11).map(class).collect();
    assert!(read(format!(r#"{{"classes": {{{}}}}}"#, classes.join(","))).contains("5000 different shapes"));
    let long = format!(r#"{{"shapes": {{"oak": {{"leaves": "a:{}"}}}}}}"#, "b".repeat(500_000));
    assert!(read(long).contains("no node or role"));
}

#[test]
fn a_schematic_that_cannot_be_used_says_why() {
    let read = |bytes: &[u8]| {
        read_with(&[("mine.json", br#"{"shapes": {"a": {"schematic": "a.mts"}}}"#), ("a.mts", bytes)])
    };
    let whole = schematic("default:tree", 5);
    read(&whole).unwrap();
    for (bytes, advice) in [
        (&b"5:return {}"[..], "//mtschemcreate"),
        (&whole[..20], "damaged"),
        (&whole[..whole.len() - 9], "damaged"),
        (&schematic("default:tree", 65), "limit is 64"),
        (&schematic("air", 5), "nothing but air"),
        (&schematic("default:trea", 5), "nearest is \"default:tree\""),
    ] {
        let reply = read(bytes).unwrap_err().to_string();
        assert!(reply.starts_with("mine.json, line 1: a.mts") && reply.contains(advice), "{reply}");
    }
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(100))]
    #[test]
    fn a_slip_of_the_finger_is_read_or_gets_its_place(place in 0..2000usize, typed in "[ -~]?") {
        let mut text = include_str!("builtin/nature.json").to_owned();
        text.replace_range(place..=place, &typed);
        if let Err(reply) = read(&text) {
            prop_assert!(reply.to_string().starts_with("mine.json, line "), "{}", reply);
        }
    }
}
