//! How long `make demo` takes in a fresh clone.

use crate::{print_ratio, timed};
use imagemap_tools::project;
use std::process::Command;

/// The last commit before the build was tuned.
const BASELINE: &str = "a8db38b";

fn demo(commit: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        let output = command.args(arguments).current_dir(&folder).env_remove("CARGO_TARGET_DIR").output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    run("git", &["clone", &project("").to_string_lossy(), "."]);
    run("git", &["checkout", commit]);
    run("cargo", &["fetch", "--locked"]);
    timed(|| run("make", &["demo"]))
}

pub fn run() {
    let seconds = ["HEAD", BASELINE].map(|commit| demo(commit) / 1e3);
    print_ratio("`make demo` in a fresh clone", &format!("commit {BASELINE}"), seconds, "s");
}
