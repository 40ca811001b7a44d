//! Packs a map that is loaded.

use super::World;
use crate::base::background::Background;
use crate::base::message::{Result, message};
use crate::export::pack::{self, Packed, Target};
use serde::Serialize;

/// In the picture folder.
const PACKS: &str = "packs";

/// How far a pack has come.
#[derive(Debug, Serialize)]
pub struct Packing {
    fraction: f64,
    packed: Option<Packed>,
}

impl World {
    pub(super) fn start_pack(&self, name: &str) -> Result<Background<Packed>> {
        let (map, terrain, folder) =
            (self.map_named(name)?.clone(), self.folder.maps(), self.folders[0].join(PACKS));
        let (path, follows_the_world) =
            (folder.join(pack::mod_name(&map.name)), map.sealevel == self.setup.water_level);
        if let Some(link) = [&folder, &path].into_iter().find(|path| path.is_symlink()) {
            return Err(message!(
                "@1 is a link, which may lead out of the world's folder. Remove it.",
                link.display()
            ));
        }
        let target = Target::Mod(path);
        target.check().and(pack::check_size(map.bounds.size()))?;
        let optics = self.setup.optics.clone();
        Background::start(move |progress| {
            pack::Packer { map: &map, terrain: &terrain, follows_the_world, optics: &optics }
                .write(&target, progress)
        })
    }

    /// For an order to pack. Call it until it has the pack.
    pub fn poll_pack(&mut self) -> Result<Packing> {
        let work = self
            .job()?
            .pack
            .as_mut()
            .ok_or_else(|| message!("No job is under way. This is a bug in imagemap."))?;
        Ok(Packing { fraction: work.fraction(), packed: work.outcome().transpose()? })
    }
}
