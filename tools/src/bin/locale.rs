//! Brings the template and the translations into line with the source. A new sentence gets an empty translation.

fn main() -> std::io::Result<()> {
    imagemap_tools::locale::files().into_iter().try_for_each(|(path, text)| std::fs::write(path, text))
}
