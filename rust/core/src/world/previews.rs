//! Pictures of maps for the form, made in the background.

use super::World;
use crate::base::background::Background;
use crate::base::message::Result;
use crate::base::progress::Progress;
use crate::build::atlas::Atlas;
use crate::export::preview::{self, Facts, Preview};
use crate::model::request::Request;
use crate::source::import::Import;
use crate::source::offers::{Offer, offers};
use serde::Serialize;
use serde_bytes::ByteBuf;
use std::sync::{Mutex, PoisonError};

const PIXELS: i32 = 256;

/// Each may hold a large picture, and one that is no longer wanted takes a while to notice.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// How far a preview has come.
#[derive(Debug, Default, Serialize)]
pub struct Previewing {
    fraction: f64,
    /// Set once it is ready.
    png: Option<ByteBuf>,
    /// Set with it, for a file.
    facts: Option<Facts>,
}

impl World {
    /// The files that can be chosen.
    pub fn offers(&self) -> Vec<Offer> {
        offers(&self.folders)
    }

    fn start_preview(
        &mut self,
        viewer: &str,
        draw: impl FnOnce(&Progress) -> Result<(Vec<u8>, Option<Facts>)> + Send + 'static,
    ) -> Result<()> {
        let work = Background::start(|progress| {
            let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
            progress.check()?;
            draw(progress).map(|(png, facts)| Previewing { fraction: 1.0, png: Some(png.into()), facts })
        });
        self.previews.insert(viewer.into(), work?);
        Ok(())
    }

    /// Starts on what a load would build, in place of the viewer's last preview.
    pub fn preview_file(&mut self, viewer: &str, request: Request) -> Result<()> {
        let context = self.context();
        self.start_preview(viewer, move |progress| {
            let Preview { png, facts } =
                Preview::of(&Import::check(request, context)?, Some(PIXELS), progress)?;
            Ok((png, Some(facts)))
        })
    }

    /// Likewise for a map that is loaded.
    pub fn preview_map(&mut self, viewer: &str, name: &str) -> Result<()> {
        let (map, folder) = (self.map_named(name)?.clone(), self.folder.maps());
        self.start_preview(viewer, move |progress| {
            Ok((preview::draw(&map, &mut Atlas::new(folder), PIXELS, progress)?.0, None))
        })
    }

    /// `None` if the viewer is waiting for none.
    pub fn poll_preview(&mut self, viewer: &str) -> Result<Option<Previewing>> {
        let Some(work) = self.previews.get_mut(viewer) else { return Ok(None) };
        let waiting = Previewing { fraction: work.fraction(), ..Previewing::default() };
        work.outcome().inspect(|_| self.drop_preview(viewer)).unwrap_or(Ok(waiting)).map(Some)
    }

    /// Stops it, if it is under way.
    pub fn drop_preview(&mut self, viewer: &str) {
        self.previews.remove(viewer);
    }
}
