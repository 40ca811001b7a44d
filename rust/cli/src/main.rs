//! The command line. `docs/command-line.md` describes it.

mod arguments;
mod report;

use arguments::{Arguments, Command};
use clap::Parser;
use imagemap_core::{Background, Workshop};
use indicatif::{ProgressBar, ProgressStyle};
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKSHOP: Workshop = Workshop { interpreter: Some(imagemap_rules::open) };

/// The bar shows only on a terminal.
fn finish<T: Send + 'static>(mut work: Background<T>) -> Result<T> {
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:40} {percent}% {msg}")?);
    loop {
        if let Some(outcome) = work.outcome() {
            bar.finish_and_clear();
            return Ok(outcome?);
        }
        bar.set_position((work.fraction() * 100.0) as u64);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Returns what to print.
fn run(command: Command) -> Result<String> {
    match command {
        Command::Info { map, json } => {
            let facts = finish(WORKSHOP.preview(map.request()?, None)?)?.facts;
            Ok(if json { report::json(&facts)? } else { report::details(&facts) })
        }
        Command::Preview { map, output, pixels } => {
            if output.canonicalize().is_ok_and(|output| map.names(&output)) {
                return Err(format!(
                    "{} is one of the files to read. Choose another name after -o.",
                    output.display()
                )
                .into());
            }
            let preview = finish(WORKSHOP.preview(map.request()?, pixels)?)?;
            std::fs::write(&output, &preview.png)
                .map_err(|error| format!("{} cannot be written: {error}.", output.display()))?;
            Ok(format!("{}\nWrote {}", report::summary(&preview.facts), output.display()))
        }
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        // A reader that has gone, such as `head`, is no failure.
        Ok(text) => _ = writeln!(std::io::stdout(), "{text}"),
        Err(problem) => {
            eprintln!("imagemap: {problem}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
