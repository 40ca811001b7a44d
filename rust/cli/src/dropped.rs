//! A file that is dropped on the program becomes a world in the user's own game.

use crate::arguments::Map;
use crate::{Result, WORKSHOP, finish, installation, report};
use imagemap_core::Target;
use std::path::Path;

fn make_world(map: &Map) -> Result<String> {
    let file = Path::new(&map.file);
    if !file.exists() {
        return Err(format!(
            "{:?} is neither a file nor a command. Drop a picture on this program, or see: imagemap --help",
            map.file
        )
        .into());
    }
    let (request, own) = (map.request()?.picking_photos().blending(), installation::find()?);
    let stem = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|letter: char| letter.is_control() || letter == '"', "");
    let stem = Some(stem.trim_matches(['.', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("map");
    let mut names = (1..).map(|number| if number == 1 { stem.into() } else { format!("{stem} {number}") });
    let name = names
        .find(|name| own.worlds.join(name).symlink_metadata().is_err())
        .expect("there is no end to them");
    let target = Target::World { path: own.worlds.join(&name), game: own.game };
    let packed = finish(|| Ok(WORKSHOP.pack(request, target)?))?;
    let verdict = match packed.is_nearly_all_sea {
        true => "This world has little or no land: see the warning above. To look at it anyway:",
        false => "Your world is ready!",
    };
    let advice = format!(
        "\n{verdict}\n1. Start Luanti (Minetest), or start it again if it is open.\n\
        2. In the Start Game tab, click the picture of {} at the bottom.\n\
        3. Click the world \"{name}\", and press Play Game.",
        own.title
    );
    Ok(report::packed(&packed, &advice))
}

/// One world for each file.
pub fn run(words: Vec<String>) -> Result<String> {
    let (options, files): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|word| word.contains('=') && !Path::new(word).exists());
    if let Some(stray) =
        files.iter().skip(1).find(|word| !Path::new(word).exists()).filter(|_| Path::new(&files[0]).exists())
    {
        return Err(format!("{stray:?} is neither a file nor an option. See: imagemap --help").into());
    }
    let worlds = files.into_iter().map(|file| make_world(&Map { file, options: options.clone() }));
    Some(worlds.collect::<Result<Vec<_>>>()?.join("\n\n"))
        .filter(|said| !said.is_empty())
        .ok_or("Name a file. See: imagemap --help".into())
}
