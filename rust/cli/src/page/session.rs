//! All that has been chosen on the page, and what each action does to it.

use super::action::{Action, Tab};
use super::corrections::Step;
use super::fields::{Problem, beside};
use super::land::{Chosen, Land};
use super::making::{Goal, Made, Making, Product};
use super::picture::{self, Picture, PictureTab};
use super::place::PlaceTab;
use super::sorting::Sorted;
use super::task::Control;
use super::uploads::{Invitation, Slot, Uploads};
use super::{wording, zipping};
use crate::arguments::Addresses;
use crate::installation::{self, Installation};
use crate::language::say;
use crate::{Result, worlds};
use imagemap_export::pack::Choices;
use imagemap_export::preview::Model;
use imagemap_export::preview::overlay::BRUSHES;
use imagemap_input::hints;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

#[derive(Serialize)]
pub struct Receipt {
    /// States from this one on include the action.
    revision: u64,
    batch: Option<Invitation>,
}

struct Luanti {
    installation: Option<Installation>,
    /// Where its mods go, if it is there at all.
    folder: Option<PathBuf>,
}

impl Luanti {
    fn find() -> Luanti {
        Luanti { installation: installation::find().ok(), folder: installation::user_folder().ok() }
    }
}

pub struct Session {
    pub uploads: Uploads,
    pub making: Making,
    folder: PathBuf,
    addresses: Addresses,
    revision: u64,
    tab: Tab,
    /// That of the tab for pictures, once there is one, and that of the tab for drawing.
    pictures: HashMap<Tab, PictureTab>,
    /// The last picture with corrections that another has replaced.
    earlier: Option<PictureTab>,
    place: PlaceTab,
    upload_problem: Option<String>,
    game: Option<String>,
    is_lesson: bool,
    luanti: Luanti,
}

/// The core names files by their paths, and those lead to a temporary folder that the user has never seen.
fn without_folder(value: &mut Value, folder: &str) {
    match value {
        Value::String(text) if text.contains(folder) => {
            let mut parts = text.split(folder);
            let first = parts.next().unwrap_or_default().to_owned();
            *text =
                parts.fold(first, |text, part| text + part.splitn(3, MAIN_SEPARATOR).last().unwrap_or(part));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| without_folder(item, folder)),
        Value::Object(fields) => fields.values_mut().for_each(|field| without_folder(field, folder)),
        _ => {}
    }
}

impl Session {
    pub fn new(folder: &Path, addresses: Addresses) -> Result<Session> {
        Ok(Session {
            uploads: Uploads::new(folder),
            making: Making::Idle,
            folder: folder.into(),
            addresses,
            revision: 0,
            tab: Tab::Picture,
            pictures: [(Tab::Draw, PictureTab::new(Picture::blank(folder)?))].into(),
            earlier: None,
            place: PlaceTab::new(folder)?,
            upload_problem: None,
            game: None,
            is_lesson: false,
            luanti: Luanti::find(),
        })
    }

    /// That of the tab that is shown.
    pub fn picture(&self) -> Option<&PictureTab> {
        self.pictures.get(&self.tab)
    }

    fn picture_mut(&mut self) -> Result<&mut PictureTab> {
        Ok(self.pictures.get_mut(&self.tab).ok_or(say!("Choose a picture first."))?)
    }

    fn receipt(&mut self, batch: Option<Invitation>) -> Receipt {
        self.revision += 1;
        Receipt { revision: self.revision, batch }
    }

    pub fn act(&mut self, action: Action) -> Result<Receipt> {
        match action {
            Action::Cancel => self.making.cancel(),
            Action::FindGames => self.luanti = Luanti::find(),
            // A second press of the button is no mistake.
            Action::Make { .. } if self.is_working() => {}
            _ if self.is_working() => {
                return Err(say!("Wait until the world is made, or press Cancel.").into());
            }
            Action::Make { product } => self.making = self.make(product).unwrap_or_else(Making::Failed),
            action => {
                (self.making, self.upload_problem, self.place.has_replaced_files) =
                    (Making::Idle, None, false);
                let batch = self.change(action)?;
                return Ok(self.receipt(batch));
            }
        }
        Ok(self.receipt(None))
    }

    fn change(&mut self, action: Action) -> Result<Option<Invitation>> {
        match action {
            Action::Show { tab } => self.tab = tab,
            Action::Set { key, value } => match (key.as_str(), self.tab) {
                ("game", _) => self.game = Some(value),
                ("lesson", _) => self.is_lesson = value == "true",
                ("drawing", _) => self.picture_mut()?.may_be_shown = value == "true",
                ("name", Tab::Place) => self.place.set_name(value),
                (_, Tab::Place) => self.place.fields.set(&key, &value)?,
                ("name", _) => self.picture_mut()?.name = Some(value),
                _ => self.picture_mut()?.set(&key, &value)?,
            },
            Action::Sample { name } => {
                self.uploads.take(&name, picture::sample(&name).ok_or("There is no such sample.")?)?
            }
            Action::Announce { files } => {
                return self.uploads.begin(&files, self.place.files.bulk(), self.tab == Tab::Place).map(Some);
            }
            Action::RemoveFile { name } => self.place.remove_files(name.as_deref())?,
            Action::Correct { correction } => self.picture_mut()?.correct(correction)?,
            Action::GoBack => self.earlier.take().into_iter().for_each(|picture| self.show_picture(picture)),
            Action::Search { text } => self.place.search(&text),
            Action::GoTo { middle } => self.place.go_to(middle),
            Action::MoveSquare { middle, km } => self.place.move_square(middle, km)?,
            Action::Crop { is_wanted } => self.place.crop(is_wanted),
            Action::Make { .. } | Action::Back | Action::Cancel | Action::FindGames => {}
        }
        Ok(None)
    }

    pub fn take_in(&mut self, slot: &Slot, received: Result<()>) -> Result<Receipt> {
        self.uploads.settle(slot, received.is_ok());
        received.map(|()| self.receipt(None))
    }

    fn chosen(&self) -> Chosen {
        if self.tab == Tab::Place {
            self.place.chosen()
        } else {
            self.picture().map_or(Ok(None), PictureTab::chosen)
        }
    }

    fn free_name(&self, wanted: &str) -> String {
        self.luanti
            .installation
            .as_ref()
            .map_or(wanted.into(), |luanti| worlds::free_name(&luanti.worlds, wanted))
    }

    /// Of the world, as the box shows it.
    fn name(&self) -> String {
        let (typed, title) = match self.picture() {
            Some(picture) => (&picture.name, picture.title()),
            None => (&self.place.name, self.place.title()),
        };
        typed.clone().unwrap_or_else(|| self.free_name(&title.unwrap_or_else(|| say!("Our place"))))
    }

    fn choices(&self) -> Choices {
        let has_drawing =
            self.picture().is_some_and(|picture| picture.may_be_shown && picture.can_be_shown());
        Choices { is_lesson: self.is_lesson, has_drawing }
    }

    fn is_reading(&self) -> bool {
        self.uploads.is_sorting() || self.place.files.is_pending()
    }

    /// Whether what is chosen is about to change by itself.
    fn is_unsettled(&self) -> bool {
        self.is_reading() || self.tab == Tab::Place && self.place.is_searching()
    }

    fn make(&mut self, product: Product) -> std::result::Result<Making, Problem> {
        if self.is_unsettled() {
            return Err(beside("make")(say!(
                "Nothing was made, since a search or a file was still on its way. Check what it has brought, and press again."
            )));
        }
        self.uploads.give_up();
        self.luanti = Luanti::find();
        // From the last screen, a zip is of the world that was made, and a world is another try.
        let name = match (self.making.made(), product) {
            (Some(made), Product::World) => self.free_name(made.name()),
            (Some(made), _) => made.name().into(),
            (None, _) => self.name(),
        };
        let goal = Goal::new(
            (product, self.choices()),
            &name,
            self.game.as_deref(),
            self.luanti.installation.as_ref(),
        )?;
        match self.place.missing().filter(|_| self.tab == Tab::Place) {
            Some(order) => Ok(Making::download(order, goal, self.folder.clone(), self.addresses.clone())),
            None => self.build(goal),
        }
    }

    fn build(&self, goal: Goal) -> std::result::Result<Making, Problem> {
        let recipe =
            self.chosen()?.ok_or(say!("Choose a picture or a place first.")).map_err(beside("make"))?;
        Ok(Making::build(recipe, goal, self.folder.clone()))
    }

    /// Writes a zip of the picture and its hints.
    pub fn save_picture(&mut self) -> Result<PathBuf> {
        let (world, zip) = (self.name(), self.folder.join("picture.zip"));
        let tab = self.picture_mut()?;
        let name = tab.saved_name(&world);
        let members = [(tab.corrections.path.clone(), hints::usual_name(&name)), (tab.picture.path(), name)];
        zipping::write(&members[usize::from(tab.corrections.is_empty())..], &zip, &Control::default())?;
        tab.saved_version = tab.corrections.version;
        Ok(zip)
    }

    fn show_picture(&mut self, picture: PictureTab) {
        self.tab = Tab::Picture;
        let replaced =
            self.pictures.insert(self.tab, picture).filter(|replaced| !replaced.corrections.is_empty());
        self.earlier = replaced.or(self.earlier.take());
    }

    fn adopt(&mut self, sorted: Sorted) -> Result<()> {
        let hints = match sorted {
            Sorted::Picture(picture, hints) if picture.is_blank => {
                self.tab = Tab::Draw;
                self.picture_mut()?.name =
                    Path::new(&picture.name).file_stem().map(|stem| stem.to_string_lossy().into());
                hints
            }
            Sorted::Picture(picture, hints) => {
                self.show_picture(PictureTab::new(picture));
                hints
            }
            Sorted::Hints(hints) => Some(hints),
            Sorted::Place(folder, casts) => {
                self.tab = Tab::Place;
                return self.place.add_files(folder.path(), &casts);
            }
        };
        hints.map_or(Ok(()), |hints| self.picture_mut()?.corrections.take(Step::Replace(hints)))
    }

    pub fn tick(&mut self) {
        // New files are compared with the old ones, which have to be read first.
        if !self.place.files.is_pending()
            && let Some(outcome) = self.uploads.outcome()
        {
            self.upload_problem = outcome
                .and_then(|upload| self.adopt(upload).map_err(|cause| wording::of_error(&*cause)))
                .err();
        }
        if let Some((download, mut goal)) = self.making.tick() {
            goal.shortfall = download.shortfall.clone();
            self.place.download = Some(download);
            self.making = self.build(goal).unwrap_or_else(Making::Failed);
        }
        if let Some(picture) = self.pictures.get_mut(&self.tab) {
            picture.tick();
            if self.making.made().is_some_and(Made::is_kept) {
                picture.saved_version = picture.corrections.version;
            }
        }
        self.place.tick(&self.addresses);
    }

    pub fn is_working(&self) -> bool {
        self.making.is_working()
    }

    fn land(&self) -> Option<&Land> {
        self.picture().map(|picture| &picture.land).or((self.tab == Tab::Place).then_some(&self.place.land))
    }

    pub fn model(&self) -> Option<Arc<Model>> {
        self.land()?.0.value.clone()
    }

    pub fn state(&self) -> Value {
        let (fields, problem) = match self.picture() {
            Some(picture) => (&picture.fields, picture.problem()),
            None => (&self.place.fields, self.place.problem().filter(|_| self.tab == Tab::Place)),
        };
        let (installation, name) = (self.luanti.installation.as_ref(), self.name());
        let has_source =
            matches!(self.chosen(), Ok(Some(_))) || self.tab == Tab::Place && self.place.missing().is_some();
        let mut state = json!({
            "revision": self.revision,
            "tab": self.tab,
            "fields": fields.typed,
            "can_make": has_source && problem.is_none() && !self.is_unsettled(),
            "problem": problem,
            "is_reading": self.is_reading(),
            "upload_problem": self.upload_problem,
            "brushes": BRUSHES.map(|(kind, colour)| (hints::name_of(kind), format!("#{colour:06x}"))),
            "picture": self.picture().map(|picture| picture.state(&name)),
            "has_unsaved_work": self.pictures.values().any(PictureTab::has_unsaved_work),
            "earlier_picture": self.earlier.as_ref().filter(|_| self.tab == Tab::Picture).map(|earlier| &earlier.picture.name),
            "place": self.place.state(),
            "land": self.land().unwrap_or(&Land::default()).state(),
            "name": name,
            "choices": {"lesson": self.is_lesson, "drawing": self.choices().has_drawing},
            "game": self.game.as_ref().or(installation.map(|installation| &installation.best().id)),
            "games": installation.map_or(&[][..], |installation| &installation.games),
            "luanti_folder": self.luanti.folder.as_ref().map(|folder| folder.display().to_string()),
            "making": self.making.state(),
        });
        without_folder(&mut state, &self.folder.to_string_lossy());
        state
    }
}
