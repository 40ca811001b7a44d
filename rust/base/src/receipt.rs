//! What imagemap has written into a folder, so that writing there again loses nothing of the user's.
//!
//! `tools/install` does the same in the shell, with the same file.

use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// SHA-256, in hexadecimal.
pub fn checksum(mut bytes: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut bytes, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Renames a file to the first free one of `NAME.bak`, `NAME.2.bak` and so on.
pub fn back_up(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { ".bak".into() } else { format!(".{number}.bak") });
        PathBuf::from(name)
    });
    let backup = names.find(|name| name.symlink_metadata().is_err()).expect("they never end");
    fs::rename(path, &backup).map(|()| backup)
}

/// Files, each by its path from a folder and its checksum. As text, it is what `sha256sum` writes.
#[derive(Default)]
pub struct Receipt(BTreeSet<(String, String)>);

/// What an update has done with the files that the user had changed.
#[derive(Default)]
pub struct Spared {
    /// Files that were left in place of their new versions.
    pub kept: Vec<PathBuf>,
    /// The backup names of files that had to be replaced.
    pub backups: Vec<PathBuf>,
}

/// What is at a file's place.
enum Found {
    Nothing,
    File {
        checksum: String,
    },
    /// A link or a folder there, or a link or a file where one of its folders belongs.
    Obstacle(PathBuf),
}

fn look(folder: &Path, name: &str) -> io::Result<Found> {
    let (mut path, mut parts) = (folder.to_owned(), name.split('/').peekable());
    while let Some(part) = parts.next() {
        path.push(part);
        let is_folder = parts.peek().is_some();
        match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Nothing),
            Err(error) => return Err(error),
            Ok(entry) if is_folder && entry.is_dir() || !is_folder && entry.is_file() => {}
            Ok(_) => return Ok(Found::Obstacle(path)),
        }
    }
    Ok(Found::File { checksum: checksum(File::open(path)?)? })
}

impl Receipt {
    /// The name of the receipt's file in a folder.
    pub const NAME: &str = ".imagemap.sha256";

    /// Skips any path that leads out of the folder.
    pub fn parse(text: &str) -> Receipt {
        let is_inside =
            |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let lines = text.lines().filter_map(|line| line.split_once("  "));
        let lines = lines.filter(|line| !line.1.is_empty() && is_inside(line.1));
        Receipt(lines.map(|(sum, name)| (name.into(), sum.into())).collect())
    }

    /// Reads the receipt that a folder keeps.
    pub fn read(folder: &Path) -> Option<Receipt> {
        fs::read_to_string(folder.join(Receipt::NAME)).ok().map(|text| Receipt::parse(&text))
    }

    /// Lists a file as it is now, if it is there.
    pub fn add(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        if let Found::File { checksum } = look(folder, name)? {
            self.0.insert((name.into(), checksum));
        }
        Ok(())
    }

    /// An uninstall leaves an empty receipt.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str, checksum: &str) -> bool {
        self.0.contains(&(name.into(), checksum.into()))
    }

    pub fn names(&self) -> BTreeSet<&str> {
        self.0.iter().map(|file| file.0.as_str()).collect()
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        io::Write::write_all(&mut file, self.to_string().as_bytes())?;
        file.persist(folder.join(Receipt::NAME)).map(drop).map_err(|failure| failure.error)
    }

    /// Replaces these files in `folder` with the `new` ones, which are moved there from `stage`.
    ///
    /// Whatever else is in the way is the user's. It stays, or is backed up if the new file `is_essential`. Nothing
    /// is written or removed through a link.
    pub fn update(
        &self,
        folder: &Path,
        (new, stage): (&Receipt, &Path),
        is_essential: impl Fn(&str) -> bool,
    ) -> io::Result<Spared> {
        fs::create_dir_all(folder)?;
        // List both versions first, since an interrupted update leaves some files of each.
        Receipt(&self.0 | &new.0).write(folder)?;
        let mut spared = Spared::default();
        for name in &self.names() - &new.names() {
            let path = folder.join(name);
            match look(folder, name)? {
                Found::File { checksum } if self.has(name, &checksum) => fs::remove_file(&path)?,
                Found::File { .. } if is_essential(name) => spared.backups.push(back_up(&path)?),
                _ => continue,
            }
            // Remove the parent folders that are now empty.
            let mut parents = path.ancestors().skip(1).take_while(|parent| *parent != folder);
            let _ = parents.try_for_each(fs::remove_dir);
        }
        for (name, wanted) in &new.0 {
            let path = folder.join(name);
            let obstacle = match look(folder, name)? {
                Found::Nothing => None,
                Found::File { checksum } if checksum == *wanted => continue,
                Found::File { checksum } => (!self.has(name, &checksum)).then(|| path.clone()),
                Found::Obstacle(obstacle) => Some(obstacle),
            };
            match obstacle {
                Some(in_the_way) if is_essential(name) => spared.backups.push(back_up(&in_the_way)?),
                Some(in_the_way) => {
                    spared.kept.push(in_the_way);
                    continue;
                }
                None => {}
            }
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::rename(stage.join(name), path)?;
        }
        spared.kept.dedup();
        new.write(folder).map(|()| spared)
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, sum)| writeln!(out, "{sum}  {name}"))
    }
}
