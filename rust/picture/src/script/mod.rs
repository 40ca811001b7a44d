//! A user's own colour rules. A host supplies the Lua that runs them.

mod explain;
mod table;

use super::rules::{Class, Heights, Paint, Rules, Sample};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::names::{LONGEST_NAME, nearest, slug};
use imagemap_base::progress::Progress;
use imagemap_base::rng::Mix;
use imagemap_formats::decode::Pixels;
use imagemap_input::interpreter::{Answer, Interpreter, Rule, Rulebook};
use imagemap_model::material::Material;
use imagemap_model::terrain::{Column, Cover, Water};
use imagemap_scenery::legend::Style;
use imagemap_scenery::legend::{self, Legend, NO_CLASS, Vocabulary};
use std::collections::HashMap;
use table::ColourTable;

/// `get_height` counts as if the sea's surface were here.
const SEA_SURFACE: f64 = 2.0;
const HIGHEST: f64 = 10_000.0;

pub struct Script {
    pub name: String,
    text: String,
    interpreter: Interpreter,
    words: Vocabulary,
}

/// A node that `get_node` has named.
#[derive(Clone, Copy)]
pub struct Choice {
    cover: Cover,
    pub class: u8,
    is_liquid: bool,
}

impl Choice {
    /// The column for this node. Liquid counts as water, so that the map's rim keeps it in.
    pub fn column(self, top: i16) -> Column {
        match self.is_liquid {
            true => Column {
                ground: top - 1,
                depth: 1,
                cover: Cover::Cliff,
                water: Water::Lake,
                class: self.class,
                is_apron: false,
            },
            false => Column { ground: top, cover: self.cover, class: self.class, ..Column::default() },
        }
    }
}

/// What a script makes of one picture.
pub struct Judgement {
    pub rules: ColourTable,
    pub choices: Vec<Choice>,
    pub notes: Vec<Message>,
}

struct Judge<'a> {
    script: &'a Script,
    book: Box<dyn Rulebook>,
    legend: &'a mut Legend,
    choices: Vec<Choice>,
    /// For each node name that the script has given: 1 + its index in `choices`.
    numbers: HashMap<String, u8>,
}

impl Script {
    pub fn open(typed: &str, words: &Vocabulary, interpreter: Option<Interpreter>) -> Result<Script> {
        let (name, bytes) = words.read(typed)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        if text.starts_with(['\x1b', '{']) || text.contains('\0') {
            return Err(message!(
                "@1 is not plain text. Write the rules in a text editor, and save them as plain text.",
                name
            ));
        }
        let interpreter = interpreter.ok_or_else(|| message!("This program cannot run rules files."))?;
        Ok(Script { name, text, interpreter, words: words.clone() })
    }

    /// Asks about each colour once. The nodes that it names become classes of the legend.
    pub fn judge(
        &self,
        pixels: &Pixels,
        defaults: Paint,
        height: u32,
        legend: &mut Legend,
        progress: &Progress,
    ) -> Result<Judgement> {
        let book =
            (self.interpreter)(&self.text, height, defaults.peaks == imagemap_model::request::Peaks::Dark)
                .map_err(|error| explain::mistake(self, error.line, explain::cause(&error, &self.text)))?;
        if Rule::ALL.iter().all(|&rule| book.line_of(rule).is_none()) {
            return Err(message!(
                "@1 has no rule in it. Write a function named is_water, is_grass, get_height or get_node, and check its spelling.",
                self.name
            ));
        }
        let mut judge = Judge { script: self, book, legend, choices: Vec::new(), numbers: HashMap::new() };
        progress.begin(0.0..0.5);
        let rules = ColourTable::new(pixels, progress, |colour| {
            judge.sample(colour, &defaults, Heights::Brightness { height })
        })?;
        progress.begin(0.5..1.0);
        let notes =
            judge.book.printed().iter().map(|line| message!("@1 says: @2", self.name, line)).collect();
        Ok(Judgement { rules, choices: judge.choices, notes })
    }
}

impl Judge<'_> {
    fn fault(&self, rule: Rule, line: Option<usize>, colour: [u8; 3], problem: Message) -> Message {
        let mistake = explain::mistake(
            self.script,
            line.or(self.book.line_of(rule)),
            explain::for_pixel(problem, colour),
        );
        match self.book.printed() {
            printed if printed.is_empty() => mistake,
            printed => message!("@1 It had printed: @2", mistake, printed.join(" / ")),
        }
    }

    /// `None` if the rule keeps its default.
    fn ask(&self, rule: Rule, colour: [u8; 3], near_water: bool) -> Result<Option<Answer>> {
        let answer = self.book.line_of(rule).map(|_| self.book.ask(rule, colour, near_water)).transpose();
        answer
            .map_err(|error| self.fault(rule, error.line, colour, explain::cause(&error, &self.script.text)))
    }

    fn sample(&mut self, colour: [u8; 3], defaults: &Paint, heights: Heights) -> Result<Sample> {
        let [red, green, blue] = colour.map(|channel| u16::from(channel) * 257);
        let usual = defaults.read([red, green, blue, u16::MAX]);
        let holds = |rule, class| {
            Ok(self
                .ask(rule, colour, false)?
                .map_or(usual.class == class, |answer| !matches!(answer, Answer::Nothing)))
        };
        if holds(Rule::IsWater, Class::Water)? {
            let liquid = Some(self.node(colour, false)?)
                .filter(|&number| number > 0 && self.choices[usize::from(number - 1)].is_liquid);
            return Ok(Sample { class: Class::Water, level: 0, nodes: [liquid.unwrap_or(0); 2] });
        }
        let class = if holds(Rule::IsGrass, Class::Grass)? { Class::Grass } else { Class::Stone };
        let ground = match self.ask(Rule::GetHeight, colour, false)? {
            None => heights.ground(usual.level),
            Some(Answer::Number(height)) if height.abs() <= HIGHEST => (height.floor() - SEA_SURFACE) as i16,
            Some(other) => {
                let problem = message!(
                    "get_height must return a number from -10000 to 10000, but it returned @1.",
                    explain::answer(other)
                );
                return Err(self.fault(Rule::GetHeight, None, colour, problem));
            }
        };
        Ok(Sample {
            class,
            level: Heights::level_of(ground),
            nodes: [self.node(colour, false)?, self.node(colour, true)?],
        })
    }

    /// The number of the node for a colour, or 0 for the usual node.
    fn node(&mut self, colour: [u8; 3], near_water: bool) -> Result<u8> {
        let problem = match self.ask(Rule::GetNode, colour, near_water)? {
            None | Some(Answer::Nothing) => return Ok(0),
            Some(Answer::Text(name)) => match self.number_of(name) {
                Ok(number) => return Ok(number),
                Err(problem) => problem,
            },
            Some(other) => message!(
                "get_node must return the name of a node in quotes, or nil, but it returned @1.",
                explain::answer(other)
            ),
        };
        Err(self.fault(Rule::GetNode, None, colour, problem))
    }

    fn number_of(&mut self, name: String) -> Result<u8> {
        if name.len() > LONGEST_NAME {
            return Err(message!(
                "get_node must return the name of a node, but it returned a text of over @1 letters.",
                LONGEST_NAME
            ));
        }
        if let Some(&number) = self.numbers.get(&name) {
            return Ok(number);
        }
        let words = &self.script.words;
        let material =
            (slug(&name) == "water").then_some(Material::WATER).or_else(|| words.find(name.trim()));
        let material = material.ok_or_else(|| {
            let similar = nearest(&name, words.names(), 3).into_iter().map(|name| format!("\"{name}\""));
            message!(
                "There is no node named \"@1\". Did you mean @2?",
                name,
                imagemap_base::message::either(similar)
            )
        })?;
        if self.choices.len().max(self.legend.classes.len()) >= usize::from(u8::MAX) {
            return Err(message!(
                "get_node has named @1 different nodes, and there is no room for more.",
                self.choices.len()
            ));
        }
        let usual = [("grass", Cover::Grass), ("sand", Cover::Sand), ("stone", Cover::Stone)];
        let choice = match usual.iter().find(|usual| usual.0 == material.name) {
            Some(&(_, cover)) => Choice { cover, class: NO_CLASS, is_liquid: false },
            None => {
                let (is_liquid, ground) = (words.is_liquid(&material), self.legend.materials.slot(&material));
                let bare = Style {
                    plants: Mix::default(),
                    trees: Mix::default(),
                    ..self.legend.countryside.clone()
                };
                let look =
                    Style { name: material.name.into(), ground, liquid: is_liquid.then_some(ground), ..bare };
                self.legend.classes.push(legend::Class::unclaimed(look));
                Choice { cover: Cover::Chosen, class: self.legend.classes.len() as u8, is_liquid }
            }
        };
        self.choices.push(choice);
        Ok(*self.numbers.entry(name).or_insert(self.choices.len() as u8))
    }
}
