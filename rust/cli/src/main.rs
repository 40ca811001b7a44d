//! The command line. `docs/reference.md` describes it.

mod arguments;
mod dropped;
mod install;
mod installation;
mod language;
mod mod_files;
mod mod_folder;
mod page;
mod remote;
mod report;
mod running;
mod serve;
mod signals;
mod trust;
mod worlds;

use arguments::{Arguments, Command};
use clap::CommandFactory;
use imagemap_base::background::Background;
use imagemap_export::pack::{Choices, Target};
use imagemap_export::preview::Preview;
use imagemap_export::workshop::Workshop;
use imagemap_fetch::FetchRequest;
use indicatif::{ProgressBar, ProgressStyle};
use std::error::Error;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKSHOP: Workshop = Workshop { interpreter: Some(imagemap_rules::open) };

const VIEW_PIXELS: u16 = 1200;

fn finish<T: Send + 'static>(start: impl FnOnce() -> Result<Background<T>>) -> Result<T> {
    signals::deferred(|| wait_for(start()?))
}

/// The bar shows only on a terminal.
fn wait_for<T: Send + 'static>(mut work: Background<T>) -> Result<T> {
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:40} {percent}% {msg}")?);
    while !signals::has_come() {
        if let Some(outcome) = work.outcome() {
            bar.finish_and_clear();
            return Ok(outcome?);
        }
        bar.set_position((work.fraction() * 100.0) as u64);
        let downloaded = work.downloaded().map(|bytes| format!("{:.1} MB", bytes as f64 / 1e6));
        bar.set_message(work.waiting().map(|label| label.to_string()).or(downloaded).unwrap_or_default());
        std::thread::sleep(Duration::from_millis(20));
    }
    work.stop_and_clean_up();
    bar.finish_and_clear();
    Err("It was stopped.".into())
}

/// A reader that has gone, such as `head`, is no failure.
fn delivered(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Takes the outcome of a write to standard output.
fn printed(written: io::Result<()>) -> Result<()> {
    delivered(written.and_then(|()| io::stdout().flush())).map_err(|error| {
        format!("The output cannot be written: {error}. Check that the disk has room.").into()
    })
}

/// If standard error is gone too, the exit code has to tell.
fn exit_code(outcome: Result<()>) -> ExitCode {
    let Err(problem) = outcome else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "{problem}");
    ExitCode::FAILURE
}

/// Returns what to print.
fn run(command: Command) -> Result<String> {
    signals::listen()?;
    match command {
        Command::Info { map, json } => {
            let facts = finish(|| Ok(WORKSHOP.preview(map.request()?, None, None)?))?.facts;
            Ok(if json { report::json(&facts)? } else { report::details(&facts) })
        }
        Command::Preview { map, output, pixels, view } => {
            let preview = match view {
                None => finish(|| Ok(WORKSHOP.preview(map.request()?, pixels, Some(&output))?))?,
                Some(degrees) => {
                    let model = finish(|| Ok(WORKSHOP.model(map.request()?, Some(&output))?))?;
                    Preview {
                        png: model.view(degrees.into(), pixels.unwrap_or(VIEW_PIXELS)),
                        facts: model.facts,
                    }
                }
            };
            delivered(std::fs::write(&output, &preview.png))
                .map_err(|error| format!("{} cannot be written: {error}.", output.display()))?;
            Ok(format!("{}\nWrote {}", report::summary(&preview.facts), output.display()))
        }
        Command::Pack { map, output, with_drawing } => {
            let choices = Choices { is_lesson: false, has_drawing: with_drawing };
            let packed = finish(|| Ok(WORKSHOP.pack(map.request()?, Target::Mod(output), choices)?))?;
            Ok(report::packed(
                &packed,
                "Put it in the game's mods folder, unzipped, and enable it in a new world.",
            ))
        }
        Command::World { map, output, game, lesson, with_drawing } => {
            let choices = Choices { is_lesson: lesson, has_drawing: with_drawing };
            let game = game
                .or_else(|| installation::find().ok().map(|luanti| luanti.best().id.clone()))
                .unwrap_or(installation::USUAL_GAME.into());
            let advice = format!("Put it in the game's worlds folder. It is for the game {game}.");
            Ok(report::packed(
                &finish(|| {
                    Ok(WORKSHOP.pack(map.request()?, Target::World { path: output, game }, choices)?)
                })?,
                &advice,
            ))
        }
        Command::Open(options) => page::run(options),
        Command::Install { mods, yes } => install::from_a_terminal(mods, yes),
        Command::Uninstall { mods } => install::uninstall(mods),
        Command::Serve { .. } => unreachable!("it keeps standard output for itself"),
        Command::Dropped(words) => dropped::run(words),
        Command::Fetch { words, output: folder, addresses, check: false } => {
            let (options, place): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word.contains('='));
            let fetch_request = FetchRequest::new(&place.join(" "), &arguments::pairs(&options)?, None)?;
            let fetched = finish(|| remote::fetch(fetch_request, &addresses, folder))?;
            Ok(fetched.notes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
        }
        Command::Fetch { addresses, .. } => {
            let findings = finish(|| Ok(WORKSHOP.check_services(addresses.services())?))?;
            let failures = findings.iter().filter(|finding| finding.problem.is_some()).count();
            match report::findings(&findings) {
                report if failures == 0 => Ok(report),
                report => {
                    Err(format!("{failures} of the {} services failed.\n{report}", findings.len()).into())
                }
            }
        }
    }
}

fn main() -> ExitCode {
    let command = match Arguments::read() {
        Ok(arguments) => arguments.command,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => return exit_code(printed(help.print())),
    };
    if let Some(Command::Serve { world, samples, deadline }) = command {
        return exit_code(serve::run(&world, &samples, Duration::from_secs(deadline.into())));
    }
    let is_clicked = matches!(command, None | Some(Command::Dropped(_)));
    let command = command.or_else(|| page::has_display().then(|| Command::Open(Default::default())));
    let is_page = matches!(command, Some(Command::Open(_)));
    let outcome =
        command.map_or_else(|| Err(Arguments::command().render_long_help().to_string().into()), run);
    let has_own_window = cfg!(windows) && is_clicked && (outcome.is_err() || !is_page);
    let code = exit_code(outcome.and_then(|text| printed(writeln!(io::stdout(), "{text}"))));
    // It would close before anyone could read it.
    if has_own_window && io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
    code
}
