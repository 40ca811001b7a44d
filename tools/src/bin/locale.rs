//! `make locale`: writes the template for translators.

use imagemap_tools::{locale, project};

fn main() {
    std::fs::write(project(locale::TEMPLATE), locale::template()).unwrap();
}
