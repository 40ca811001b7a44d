//! A world as a zip, with its folder at the top.

use super::task::Control;
use crate::Result;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

fn add(archive: &mut ZipWriter<File>, path: &Path, parent: &str, control: &Control) -> Result<()> {
    control.check()?;
    let name = format!("{parent}{}", path.file_name().unwrap_or_default().display());
    if path.is_dir() {
        return fs::read_dir(path)?
            .try_for_each(|entry| add(archive, &entry?.path(), &format!("{name}/"), control));
    }
    archive.start_file(name, SimpleFileOptions::default())?;
    Ok(io::copy(&mut File::open(path)?, archive).map(drop)?)
}

pub fn write(folder: &Path, zip: &Path, control: &Control) -> Result<()> {
    let write = || -> Result<()> {
        let mut archive = ZipWriter::new(File::create(zip)?);
        add(&mut archive, folder, "", control)?;
        Ok(archive.finish().map(drop)?)
    };
    Ok(write()
        .map_err(|error| format!("The zip cannot be written: {error}. Check that the disk has room."))?)
}
