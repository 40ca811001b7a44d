//! The page's messages name its own controls.

use super::browser::Browser;
use super::places::{open_places, search};
use super::visit::Program;
use imagemap_tests::checks::assert_none;
use imagemap_tools::locale;
use regex::Regex;
use std::fs;

tests![
    no_message_names_an_option_that_the_page_refuses_or_has_a_control_for,
    refusals_name_the_pages_controls
];

/// The starts of the sentences that need what the page cannot do, such as naming a file or watching one.
const NEVER_ON_THE_PAGE: [&str; 23] = [
    "@1 km more would take",
    "It gets its real streets and buildings",
    "Give a latitude and a longitude, or a name",
    "In bbox= longitude comes first",
    "@1 is a folder, and not a picture",
    "@1 has streets and buildings from OpenStreetMap, but no heights",
    "Say what this spot should be",
    "rules=@1 is built in",
    "Name a picture",
    "legend says what land cover means",
    "around and km go together",
    "bbox must be",
    "around must be",
    "hints must name",
    "cover must name",
    "osm must name",
    "marks must name",
    "legend must name",
    "The legend @1 has no colours",
    "@1% of it is in colours that the legend lacks",
    "It is not clear what is water and what is land here. Where",
    "@1 has changed between colours and numbers",
    "@1 is now @2 × @3 pixels",
];

fn no_message_names_an_option_that_the_page_refuses_or_has_a_control_for() {
    let (pairs, sentences) = (locale::rewordings(), locale::core_sentences());
    let foreign = Regex::new(
        r"\b(rules|size|height|km|scale|vscale|blend|decorate|osm|cover|legend|hints|around|bbox)=|/imagemap",
    )
    .unwrap();
    let shown = sentences
        .iter()
        .filter(|sentence| !NEVER_ON_THE_PAGE.iter().any(|start| sentence.starts_with(start)));
    let reworded = shown.map(|sentence| locale::reworded(sentence, &pairs));
    assert_none("messages in the words of chat", reworded.filter(|sentence| foreign.is_match(sentence)));
    let listed = pairs.iter().map(|pair| pair.0.as_str()).chain(NEVER_ON_THE_PAGE);
    let unused = listed.filter(|words| !sentences.iter().any(|sentence| sentence.contains(words)));
    assert_none("words that no message has", unused.map(String::from));
}

fn refusals_name_the_pages_controls() {
    let (browser, program) = (Browser::start(), Program::start());
    open_places(&program, &browser);
    search(&browser, "46.5, 8.5");
    browser.write("#km", "wide");
    browser.wait_for("#km-problem", "Width must be a number");
    browser.write("#km", "100");
    browser.wait_for("#km-problem", "or set Scale to 11.");
    // A file's name stays as it is.
    fs::write(program.path("a smaller km=.hgt"), "").unwrap();
    browser.choose(&program.path("a smaller km=.hgt"));
    browser.wait_for("#files .problem", "a smaller km=.hgt");
}
