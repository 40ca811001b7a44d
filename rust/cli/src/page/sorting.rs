//! Finds out what a batch of dropped files is.

use super::picture::Picture;
use super::task::Control;
use crate::language::say;
use crate::{Result, WORKSHOP, worlds};
use imagemap_base::files::Source;
use imagemap_drawing::Hints;
use imagemap_export::preview::overlay;
use imagemap_export::roles::{Cast, Role};
use imagemap_input::hints;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// No picture that can be read is larger.
const MOST_UNZIPPED_BYTES: u64 = 1 << 30;

pub enum Sorted {
    Picture(Picture, Option<Hints>),
    /// For the picture that is shown.
    Hints(Hints),
    Place(TempDir, Vec<Cast>),
}

fn is_hints(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains(".hints") && name.ends_with(".json")
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<io::Result<_>>()?)
}

/// Puts a picture and its hints, as the page saves them, in the place of their zip.
fn unzip_saved_picture(folder: &Path) -> Result<()> {
    let [path] = &files_in(folder)?[..] else { return Ok(()) };
    let is_saved = |zip: &zip::ZipArchive<File>| {
        zip.len() == 2 && zip.file_names().flatten().any(|name| is_hints(&name))
    };
    let Some(mut zip) = zip::ZipArchive::new(File::open(path)?).ok().filter(is_saved) else { return Ok(()) };
    for number in 0..zip.len() {
        let member = zip.by_index(number)?;
        let mut file =
            File::create_new(folder.join(worlds::plain_name(&member.name()?).unwrap_or("file".into())))?;
        io::copy(&mut member.take(MOST_UNZIPPED_BYTES), &mut file)?;
    }
    drop(zip);
    Ok(fs::remove_file(path)?)
}

/// Reads the file of hints in a folder, if it has one, and takes it out.
fn take_hints(folder: &Path) -> Result<Option<Hints>> {
    let mut found = None;
    for path in files_in(folder)? {
        let source = Source::at(path);
        if is_hints(&source.name) {
            if found.replace(hints::read(&source)?).is_some() {
                return Err(say!(
                    "Those are the hints of several pictures. Drop one picture with its own hints."
                )
                .into());
            }
            fs::remove_file(source.path)?;
        }
    }
    Ok(found)
}

/// What has nothing readable in it is refused, unless a place's other files may complete it.
pub fn sort(folder: TempDir, is_for_a_place: bool, control: &Control) -> Result<Sorted> {
    unzip_saved_picture(folder.path())?;
    let hints = take_hints(folder.path())?;
    let casts = control.wait_for(WORKSHOP.roles(folder.path().into())?)?;
    let is_data = casts.iter().any(|cast| cast.role.as_ref().is_ok_and(|role| *role != Role::Picture));
    match (casts.iter().find(|cast| cast.role == Ok(Role::Picture)).or(casts.first()), hints) {
        (Some(Cast { name, role: Ok(_), .. }), hints) if !is_data => {
            let thumbnail = control.wait_for(WORKSHOP.thumbnail(folder.path().join(name))?)?;
            let is_blank = thumbnail.png == overlay::blank_sea().png;
            Ok(Sorted::Picture(Picture { folder, name: name.clone(), thumbnail, is_blank }, hints))
        }
        (Some(Cast { role: Err(problem), .. }), _) if !is_data && !is_for_a_place => {
            Err(problem.clone().into())
        }
        (None, Some(hints)) => Ok(Sorted::Hints(hints)),
        _ => Ok(Sorted::Place(folder, casts)),
    }
}
