//! Writes the zips that the page saves.

use super::task::Control;
use crate::Result;
use crate::language::say;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

fn add(archive: &mut ZipWriter<File>, path: &Path, name: &str, control: &Control) -> Result<()> {
    control.check()?;
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| {
            let entry = entry?;
            add(archive, &entry.path(), &format!("{name}/{}", entry.file_name().display()), control)
        });
    }
    archive.start_file(name, SimpleFileOptions::default())?;
    Ok(io::copy(&mut File::open(path)?, archive).map(drop)?)
}

/// Each member is a file or a folder, with its name in the zip.
pub fn write(members: &[(PathBuf, String)], zip: &Path, control: &Control) -> Result<()> {
    let write = || -> Result<()> {
        let mut archive = ZipWriter::new(File::create(zip)?);
        members.iter().try_for_each(|(path, name)| add(&mut archive, path, name, control))?;
        Ok(archive.finish().map(drop)?)
    };
    Ok(write()
        .map_err(|error| say!("The zip cannot be written: @1. Check that the disk has room.", error))?)
}
