//! A file that is dropped on the program becomes a world in the user's own game.

use crate::arguments::Map;
use crate::{Result, WORKSHOP, finish, installation, report, worlds};
use imagemap_base::files::Source;
use imagemap_export::pack::{Choices, Target};
use imagemap_export::roles::Role;
use std::path::Path;

fn make_world(map: &Map) -> Result<String> {
    let file = Path::new(&map.file);
    if !file.exists() {
        return Err(format!(
            "{:?} is neither a file nor a command. Name a picture, or see: imagemap --help",
            map.file
        )
        .into());
    }
    let (request, luanti) = (map.request()?, installation::find()?);
    let source = Source::at(std::path::absolute(file)?);
    let name = worlds::free_name(&luanti.worlds, source.title().unwrap_or(source.stem()));
    let target = Target::World { path: luanti.worlds.join(&name), game: luanti.best().id.clone() };
    let packed = finish(|| Ok(WORKSHOP.pack(request, target, Choices::default())?))?;
    let steps = (1..).zip(worlds::steps(&luanti.best().title, &name));
    let steps: String = steps.map(|(number, step)| format!("\n{number}. {step}")).collect();
    let advice = format!("\n{}{steps}", worlds::verdict(packed.is_nearly_all_sea));
    Ok(report::packed(&packed, &advice))
}

/// OpenStreetMap's data has no heights, so it goes with the other files.
fn take_osm(files: &mut Vec<String>) -> Result<Option<String>> {
    let is_osm = |file: &mut String| Path::new(file).is_file() && Role::is_osm(Path::new(file));
    match &files.extract_if(.., is_osm).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [osm] if files.is_empty() => Err(format!(
            "{osm} has streets and buildings, but no heights. Give a file of elevation with it, or drop it on the page, which can download one: imagemap open"
        )
        .into()),
        [osm] => Ok(Some(format!("osm={osm}"))),
        several => Err(format!("{} are all OpenStreetMap's data. Give one of them.", several.join(", ")).into()),
    }
}

/// One world for each file.
pub fn run(words: Vec<String>) -> Result<String> {
    let (mut options, mut files): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|word| word.contains('=') && !Path::new(word).exists());
    if let Some(stray) =
        files.iter().skip(1).find(|word| !Path::new(word).exists()).filter(|_| Path::new(&files[0]).exists())
    {
        return Err(format!("{stray:?} is neither a file nor an option. See: imagemap --help").into());
    }
    let marks = files.extract_if(.., |file| Role::is_marks(Path::new(file)));
    options.extend(marks.map(|file| format!("marks={file}")));
    options.extend(take_osm(&mut files)?);
    let worlds = files.into_iter().map(|file| make_world(&Map { file, options: options.clone() }));
    Some(worlds.collect::<Result<Vec<_>>>()?.join("\n\n"))
        .filter(|said| !said.is_empty())
        .ok_or("Name a file. See: imagemap --help".into())
}
