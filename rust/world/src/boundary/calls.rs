//! The eight calls, and what each carries.

use crate::events::Events;
use crate::job::Answer;
use crate::land::{Land, Survey};
use crate::order::{Action, Caller, Order, subcommand};
use crate::setup::Setup;
use crate::{Privileges, World};
use imagemap_base::activity;
use imagemap_base::geometry::{Area, Pos};
use imagemap_base::message::{Message, Result};
use imagemap_base::text::Text;
use imagemap_formats::offers::offers;
use imagemap_maps::extension::Direction;
use imagemap_model::earth::LatLon;
use imagemap_model::request::{Flags, Request, Suits, options};
use imagemap_scenery::legend::Registration;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Open(Box<Setup>),
    /// Holds the game time.
    Close(i64),
    /// Starts or stops a job, or a watch.
    Order(OrderCall),
    /// Answers the job's last task, and asks for the next.
    Step(Answer),
    /// The engine has generated land.
    Chunk(ChunkEvent),
    /// Changes neither the store nor the land.
    Query(Query),
    Preview(PreviewCall),
    /// Something to remember, or a moment for upkeep.
    Record(Record),
}

impl Call {
    pub fn name(&self) -> &'static str {
        match self {
            Call::Open(_) => "open",
            Call::Close(_) => "close",
            Call::Order(_) => "order",
            Call::Step(_) => "step",
            Call::Chunk(ChunkEvent::Generated { .. }) => "newborn",
            Call::Chunk(_) => "chunk",
            Call::Query(_) => "query",
            Call::Preview(_) => "preview",
            Call::Record(_) => "record",
        }
    }
}

pub fn encoded(value: impl Serialize) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Success<T> {
        value: T,
    }
    rmp_serde::to_vec_named(&Success { value }).map_err(|error| Message::bug(&error.to_string()))
}

/// The answer to `Open`.
pub fn describe(world: &World) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Opened {
        /// The chunk size that the engine must use: while the world has maps or a history, the one they were made with.
        chunk_size: Pos,
        picture_folder: String,
    }
    let picture_folder = world.library.picture_folder().display().to_string();
    encoded(Opened { chunk_size: world.land.setup.chunk_size, picture_folder })
}

type Pairs = Vec<(Text, Text)>;

fn strings(pairs: Pairs) -> Vec<(String, String)> {
    pairs.into_iter().map(|(key, value)| (key.0, value.0)).collect()
}

/// With `ask`, a change stops to ask before it replaces nodes with contents.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderCall {
    /// What follows a subcommand in chat.
    Line {
        verb: String,
        line: Text,
        caller: Caller,
        #[serde(default)]
        ask: bool,
    },
    Load {
        file: Text,
        options: Pairs,
        caller: Caller,
        #[serde(default)]
        watch: bool,
        #[serde(default)]
        ask: bool,
    },
    /// A load, with the options as a line of `key=value`.
    LoadLine {
        file: Text,
        options: Text,
        caller: Caller,
    },
    Fetch {
        place: Text,
        options: Pairs,
        caller: Caller,
        ask: bool,
    },
    Remove {
        name: Text,
        caller: Caller,
        ask: bool,
    },
    Extend {
        name: Text,
        direction: Direction,
        km: Text,
        caller: Caller,
        ask: bool,
    },
    Resume,
    /// Holds the name of whoever cancels.
    Cancel(Text),
    Unwatch,
    PollWatch(Privileges),
}

impl OrderCall {
    pub fn give(self, world: &mut World) -> Result<Events> {
        let order = match self {
            OrderCall::Resume => return world.resume(),
            OrderCall::Cancel(name) => return world.cancel(&name),
            OrderCall::Unwatch => return world.unwatch(),
            OrderCall::PollWatch(privileges) => return Ok(world.poll_watch(privileges)),
            OrderCall::Line { verb, line, caller, ask } => {
                Order::from_line(&verb, &line, caller).map(|order| order.asking(ask))
            }
            OrderCall::Load { file, options, caller, watch, ask } => {
                Request::from_pairs(&file, &strings(options), caller.here)
                    .map(|request| Order::to_load(request, caller).watching(watch).asking(ask))
            }
            OrderCall::LoadLine { file, options, caller } => {
                Request::from_options(&file, &options, caller.here)
                    .map(|request| Order::to_load(request, caller))
            }
            OrderCall::Remove { name, caller, ask } => Ok(Order {
                action: Action::Remove { name: name.0 },
                flags: Flags { ask, ..Flags::default() },
                caller,
            }),
            OrderCall::Extend { name, direction, km, caller, ask } => {
                Order::to_extend(name.0, direction, &km.0, caller).map(|order| order.asking(ask))
            }
            OrderCall::Fetch { place, options, caller, ask } => {
                Order::to_fetch(place.0, strings(options), caller).map(|order| order.asking(ask))
            }
        };
        world.require_idle()?;
        world.give(order?)
    }
}

/// A chunk is identified by its lowest corner, and a mapblock by any of its nodes.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChunkEvent {
    Past(Pos),
    Generated {
        corner: Pos,
        is_blank: bool,
    },
    Surveyed {
        corner: Pos,
        survey: Survey,
    },
    Regrown {
        survey: Survey,
        fresh: Vec<Pos>,
        is_guess: bool,
    },
    LeftBare(Pos),
    Lost(Pos),
    /// After a failure, a chunk may exist that is not on record.
    Failed,
    Expected(Pos),
    Intruded {
        written: Survey,
        is_repair: bool,
    },
    Edited(Survey),
}

impl ChunkEvent {
    pub fn handle(self, land: &mut Land) -> Result<Vec<u8>> {
        match self {
            ChunkEvent::Past(corner) => encoded(land.past(corner)?),
            ChunkEvent::Generated { corner, is_blank } => encoded(land.new_chunk(corner, is_blank)?),
            ChunkEvent::Surveyed { corner, survey } => encoded(land.build_chunk(corner, survey)?),
            ChunkEvent::Regrown { survey, fresh, is_guess } => {
                encoded(land.regrow(survey, &fresh, is_guess)?)
            }
            ChunkEvent::LeftBare(corner) => encoded(land.leave_bare(corner)?),
            ChunkEvent::Lost(corner) => encoded(land.forget_chunk(corner)?),
            ChunkEvent::Failed => encoded(land.doubt_chunks()?),
            ChunkEvent::Expected(node) => encoded(land.expected(node)?),
            ChunkEvent::Intruded { written, is_repair } => encoded(land.intruded(written, is_repair)?),
            ChunkEvent::Edited(survey) => encoded(land.note_survey(survey)?),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Subcommand {
        line: Text,
        known: Vec<String>,
    },
    OptionsHelp(Suits),
    /// Holds whether the fetch has real streets.
    UsualKm(bool),
    Maps,
    MapNamed(Text),
    History,
    Warnings,
    FinishedRevision,
    Reaches,
    BuiltChunks,
    Note(String),
    Offers,
    ToLatlon {
        node: Pos,
        name: Option<Text>,
    },
    GroundAt {
        point: LatLon,
        name: Option<Text>,
    },
    FeetAt(Pos),
    Destination(Text),
    DescribePosition(Pos),
    Gazetteer(Text),
    /// These two are for `Task::Generate`.
    ChunkOfMap {
        name: String,
        number: usize,
    },
    RoomForChunks(usize),
    /// For `Task::CountChanges`.
    AsMade {
        name: String,
        area: Area,
    },
    /// These three are about the list that a job proposes.
    Stretch(usize),
    Touched(Pos),
    Replaced(Pos),
    /// For `Task::Survey`.
    Changing,
    UnsettledBy(Pos),
}

impl Query {
    pub fn answer(self, world: &mut World) -> Result<Vec<u8>> {
        let World { land, locator, library, .. } = world;
        match self {
            Query::Subcommand { line, known } => {
                activity::begin("subcommand");
                encoded(subcommand(&line, &Vec::from_iter(known.iter().map(String::as_str)))?)
            }
            Query::OptionsHelp(suits) => encoded(options::help(suits)),
            Query::UsualKm(has_streets) => encoded(imagemap_fetch::usual_km(has_streets)),
            Query::Maps => {
                activity::begin("maps");
                encoded(land.timeline.maps())
            }
            Query::MapNamed(name) => encoded(land.timeline.map_named(&name)?),
            Query::History => encoded(land.history()?),
            Query::Warnings => encoded(land.take_warnings()),
            Query::FinishedRevision => encoded(land.timeline.finished),
            Query::Reaches => encoded(land.reaches()),
            Query::BuiltChunks => encoded(land.built_chunks()?),
            Query::Note(name) => encoded(land.note(&name)?),
            Query::Offers => encoded(offers(&library.folders)),
            Query::ToLatlon { node, name } => encoded(locator.on(land).degrees_at(node, name.as_deref())),
            Query::GroundAt { point, name } => encoded(locator.on(land).ground_at(point, name.as_deref())),
            Query::FeetAt(node) => encoded(locator.on(land).feet_at(node)),
            Query::AsMade { name, area } => encoded(land.as_made(&name, area)?),
            Query::Destination(typed) => encoded(locator.on(land).destination(&typed)?),
            Query::DescribePosition(node) => encoded(locator.on(land).describe_position(node)?),
            Query::Gazetteer(name) => {
                let landscape = land.timeline.map_named(&name).ok().and_then(|map| land.atlas.landscape(map));
                encoded(landscape.as_ref().and_then(|landscape| landscape.names()))
            }
            Query::ChunkOfMap { name, number } => encoded(land.chunks_of(&name, number, 1)?.0.pop()),
            Query::RoomForChunks(remaining) => encoded(land.room_for_chunks(remaining)?),
            Query::Changing => encoded(land.changing_nodes()?),
            Query::UnsettledBy(node) => encoded(land.unsettled_by(node)?),
            Query::Stretch(number) => {
                world.proposal().and_then(|(proposal, land)| encoded(proposal.stretch(number, land)))
            }
            Query::Touched(node) => {
                world.proposal().and_then(|(proposal, land)| encoded(proposal.touched(node, land)?))
            }
            Query::Replaced(node) => {
                world.proposal().and_then(|(proposal, land)| encoded(proposal.replaced(node, land)?))
            }
        }
    }
}

/// Each viewer has one preview at a time.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PreviewCall {
    File { viewer: String, file: Text, options: Pairs },
    Map { viewer: String, name: Text },
    Chart { viewer: String, name: Text },
    Poll(String),
    Drop(String),
}

impl PreviewCall {
    pub fn handle(self, World { previews, land, library, .. }: &mut World) -> Result<Vec<u8>> {
        match self {
            PreviewCall::File { viewer, file, options } => {
                let request = Request::from_pairs(&file, &strings(options), None)?;
                previews.start_file(&viewer, request, library.context(land))?;
            }
            PreviewCall::Map { viewer, name } => previews.start_map(&viewer, &name, land)?,
            PreviewCall::Chart { viewer, name } => previews.start_chart(&viewer, &name, land)?,
            PreviewCall::Poll(viewer) => return encoded(previews.poll(&viewer)?),
            PreviewCall::Drop(viewer) => previews.stop(&viewer),
        }
        encoded(())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Registration(Registration),
    /// An empty text removes the note.
    Note {
        name: String,
        text: String,
    },
    /// The mod is running until this game time.
    Running(i64),
    /// The engine has saved all of this revision.
    Retire(i64),
    /// Answers whether all that is retired has gone. Until then it is called once a server step.
    Sweep,
    /// A server step in which a job has written land is about to end, at this game time. Until this answers, the engine
    /// must not save.
    StepEnd(i64),
    /// The objects of the mapblock around a node have been saved on the ground that a revision left.
    Settled {
        node: Pos,
        revision: i64,
    },
}

impl Record {
    pub fn keep(self, world: &mut World) -> Result<Vec<u8>> {
        match self {
            Record::Registration(registration) => world.library.registry.register(registration)?,
            Record::Note { name, text } => world.land.set_note(&name, &text)?,
            Record::Running(game_time) => world.land.vouch_until(game_time)?,
            Record::Retire(revision) => world.retire(revision)?,
            Record::Sweep => return encoded(world.land.sweep()?),
            Record::StepEnd(game_time) => world.land.end_step(game_time)?,
            Record::Settled { node, revision } => world.land.set_settled(node, revision)?,
        }
        encoded(())
    }
}
