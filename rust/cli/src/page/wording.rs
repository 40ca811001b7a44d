//! The core's messages name options as chat takes them. On the page, they name its controls.

use crate::language::{say, translated};
use imagemap_base::message::Message;
use imagemap_model::request::options::OPTIONS;
use std::error::Error;

const REWORDINGS: &str = include_str!("wording.txt");

fn reworded(template: &str) -> String {
    let pairs = REWORDINGS.lines().filter_map(|line| line.split_once(" => "));
    pairs.fold(template.into(), |text: String, (from, to)| text.replace(from, to))
}

pub fn of(message: &Message) -> String {
    let names_an_option = std::cell::Cell::new(false);
    let text = message.reworded(&|template| {
        let template = reworded(template);
        let is_named = |key: &str| template.contains(&format!(" {key}="));
        names_an_option.set(
            names_an_option.get() || OPTIONS.iter().map(|option| option.key).chain(["source"]).any(is_named),
        );
        translated(&template)
    });
    if names_an_option.get() {
        text + " " + &say!("Type it in the box Others, under More options.")
    } else {
        text
    }
}

pub fn of_error(error: &(dyn Error + 'static)) -> String {
    error.downcast_ref().map_or_else(|| error.to_string(), of)
}
