//! The catalogues, and what players get from them.

use imagemap_tests::checks::*;
use imagemap_tests::client::Client;
use imagemap_tests::harness::system_engine;
use imagemap_tools::{Engine, World, locale, streets};

on_both_engines!(replies_follow_a_translation);

tests![
    the_catalogues_are_current,
    no_translation_lacks_a_sentence_or_a_slot,
    slots_come_once_each_and_in_order,
    the_forms_fit_every_language
];

fn the_catalogues_are_current() {
    assert!(
        locale::files().into_iter().all(|(path, text)| std::fs::read_to_string(path).unwrap() == text),
        "Run: make locale"
    );
}

fn no_translation_lacks_a_sentence_or_a_slot() {
    let slots = |text: &str| {
        let mut slots = Vec::from_iter(text.split('@').skip(1).map(|piece| piece.chars().next()));
        slots.sort_unstable();
        slots
    };
    let sentences = locale::sentences();
    for language in locale::LANGUAGES {
        let known = locale::translations(language);
        let is_whole = |sentence: &String| {
            known.get(sentence).is_some_and(|own| !own.is_empty() && slots(own) == slots(sentence))
        };
        assert_none(language, sentences.iter().filter(|sentence| !is_whole(sentence)).cloned());
    }
}

/// The words of a formspec that are wider than their place, in a window of 960 × 540.
fn overflowing(form: &str) -> Vec<String> {
    // The mean of the engine's font in a line of ordinary words, and what a button keeps free.
    const LETTER_PIXELS: f64 = 7.8;
    const PADDING_PIXELS: f64 = 8.0;
    let numbers = |text: &str| Vec::from_iter(text.split(',').map(|number| number.parse::<f64>().unwrap()));
    let form = form.replace(r"\;", ":").replace(r"\]", ")");
    let elements = form.split(']').filter_map(|element| element.split_once('['));
    let size = numbers(elements.clone().find(|element| element.0 == "size").unwrap().1);
    let unit = (0.9 * 960.0 / size[0]).min(0.9 * 540.0 / size[1]);
    let too_wide = |(kind, parts): (&str, &str)| {
        let parts = Vec::from_iter(parts.split(';'));
        let (room, words) = match kind {
            "button" | "button_exit" | "field" => (numbers(parts[1])[0], parts[3]),
            "checkbox" => (size[0] - numbers(parts[0])[0] - 0.8, parts[2]),
            "label" => (size[0] - numbers(parts[0])[0], parts[1]),
            _ => return None,
        };
        (words.chars().count() as f64 * LETTER_PIXELS + PADDING_PIXELS > room * unit)
            .then(|| words.to_owned())
    };
    elements.filter_map(too_wide).collect()
}

fn the_forms_fit_every_language() {
    let mut world = World::new(&system_engine(), "singlenode");
    world.set("default_privs", "interact, imagemap");
    world.write("imagemap/land.asc", streets::land(100, 0.0001, |_, _| 90.0));
    let mut server = world.start();
    server.load("land.asc crs=EPSG:4326 around=45,9 km=0.06 scale=1");
    let _client = Client::join(&mut server, "child");
    server.run(
        "forms = {}
        function core.show_formspec(_, _, form) forms[#forms + 1] = form:gsub('png:[%w+/=]+', '') end
        chat('/imagemap', 'child')
        for _, fields in ipairs({{}, {list = 'CHG:2'}, {tab = '2'}, {tab = '3'}}) do
            for _, callback in ipairs(core.registered_on_player_receive_fields) do callback(player, 'imagemap:form', fields) end
            sleep(1)
        end",
    );
    for language in locale::LANGUAGES.into_iter().chain(["en"]) {
        let forms: Vec<String> =
            server.lua(&format!("local own = {{}} for place, form in ipairs(forms) do own[place] = core.get_translated_string('{language}', form) end return own"));
        assert_says(&forms.concat(), &[";extend_east;", ";fetch;", ";crop_km;", ";height;"]);
        assert_none(language, forms.iter().flat_map(|form| overflowing(form)));
    }
}

fn slots_come_once_each_and_in_order() {
    let is_disordered = |sentence: &String| {
        let slots = sentence.split('@').skip(1);
        slots.zip(1..).any(|(piece, number)| !piece.starts_with(&number.to_string()))
    };
    assert_none(
        "sentences that the engine cannot translate",
        locale::sentences().into_iter().filter(is_disordered),
    );
}

fn replies_follow_a_translation(engine: &Engine) {
    let shouted = |line: &str| {
        line.strip_suffix('=').map_or(format!("{line}\n"), |key| format!("{key}={}\n", key.to_uppercase()))
    };
    let world = World::new(engine, "singlenode");
    world.write(
        "worldmods/imagemap/locale/imagemap.eo.tr",
        locale::template().lines().map(shouted).collect::<String>(),
    );
    let mut server = world.start();
    server.load("map.png");
    for (line, wanted) in [
        ("load map.png peaks=1", "peaks MUST BE bright OR dark, NOT \"1\"."),
        ("load a.png b=", "THERE IS NO OPTION \"b\""),
        ("info", "HISTORY: 1 STEP TO UNDO (NEXT: THE LOAD OF \"map\")"),
        ("help", "TRY: /IMAGEMAP LOAD TREASURE-ISLAND.PNG"),
        ("help", "THESE AND LOAD TAKE CHECK=TRUE"),
    ] {
        let reply = format!("select(2, core.registered_chatcommands.imagemap.func('admin', '{line}'))");
        assert_says(
            &server.lua::<String>(&format!("return core.get_translated_string('eo', {reply})")),
            &[wanted],
        );
    }
    assert_eq!(
        server.lua::<String>("return select(2, imagemap.load('map.png', 'peaks=1'))"),
        "peaks must be bright or dark, not \"1\"."
    );
    assert!(!server.stop().contains('\u{1b}'));
}
