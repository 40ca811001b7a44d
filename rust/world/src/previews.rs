//! Pictures of maps for the form, made in the background.

use super::land::Land;
use imagemap_base::background::Background;
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_export::preview::chart::{self, Layer};
use imagemap_export::preview::{self, Facts, Preview};
use imagemap_input::Context;
use imagemap_maps::atlas::Atlas;
use imagemap_maps::import::Import;
use imagemap_model::request::Request;
use serde::Serialize;
use serde_bytes::ByteBuf;
use std::collections::HashMap;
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
    /// Set in place of both, for a chart.
    layers: Option<Vec<Layer>>,
}

/// By who has asked.
#[derive(Default)]
pub struct Previews(HashMap<String, Background<Previewing>>);

impl Previews {
    fn start(
        &mut self,
        viewer: &str,
        draw: impl FnOnce(&Progress) -> Result<Previewing> + Send + 'static,
    ) -> Result<()> {
        let work = Background::start(|progress| {
            let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
            progress.check()?;
            draw(progress).map(|drawn| Previewing { fraction: 1.0, ..drawn })
        });
        self.0.insert(viewer.into(), work?);
        Ok(())
    }

    /// Starts on what a load would build, in place of the viewer's last preview.
    pub fn start_file(&mut self, viewer: &str, request: Request, context: Context) -> Result<()> {
        self.start(viewer, move |progress| {
            let Preview { png, facts } =
                Preview::of(&Import::check(request, context)?, Some(PIXELS), progress)?;
            Ok(Previewing { png: Some(png.into()), facts: Some(facts), ..Previewing::default() })
        })
    }

    /// Likewise for a map that is loaded.
    pub fn start_map(&mut self, viewer: &str, name: &str, land: &Land) -> Result<()> {
        let (map, folder) = (land.timeline.map_named(name)?.clone(), land.folder.maps());
        self.start(viewer, move |progress| {
            let (png, _) = preview::draw(&map, &mut Atlas::new(folder), PIXELS, progress)?;
            Ok(Previewing { png: Some(png.into()), ..Previewing::default() })
        })
    }

    /// Likewise for the pictures of `/imagemap map`.
    pub fn start_chart(&mut self, viewer: &str, name: &str, land: &Land) -> Result<()> {
        let (map, folder) = (land.timeline.map_named(name)?.clone(), land.folder.maps());
        self.start(viewer, move |progress| {
            let layers = Some(chart::layers(&map, &mut Atlas::new(folder), true, progress)?);
            Ok(Previewing { layers, ..Previewing::default() })
        })
    }

    /// `None` if the viewer is waiting for none.
    pub fn poll(&mut self, viewer: &str) -> Result<Option<Previewing>> {
        let Some(work) = self.0.get_mut(viewer) else { return Ok(None) };
        let waiting = Previewing { fraction: work.fraction(), ..Previewing::default() };
        work.outcome().inspect(|_| self.stop(viewer)).unwrap_or(Ok(waiting)).map(Some)
    }

    /// Stops it, if it is under way.
    pub fn stop(&mut self, viewer: &str) {
        self.0.remove(viewer);
    }
}
