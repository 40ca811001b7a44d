//! How the page starts, and when the program ends.

use super::browser::{Browser, eventually};
use super::visit::{Program, names_in};
use super::wire;
use imagemap_tests::checks::assert_says;
use imagemap_tests::inputs::cli;
use imagemap_tests::services::{Fault, copernicus};
use imagemap_tools::project;
use serde_json::json;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::Command;

tests![
    no_arguments_open_the_page_where_there_is_a_display,
    the_launchers_open_the_page_from_any_folder,
    it_ends_after_its_last_page_and_leaves_nothing,
    work_goes_on_after_the_page_has_closed,
];

/// With a browser that only writes down the address that it is given.
fn with_a_display(command: &mut Command, home: &Path) {
    fs::write(home.join("xdg-open"), "#!/bin/sh\necho \"$1\" >\"$HOME/opened\"\n").unwrap();
    fs::set_permissions(home.join("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    command.env("DISPLAY", "none").env("PATH", format!("{}:/usr/bin:/bin", home.display()));
}

fn opened(program: &Program) -> String {
    let read = || fs::read_to_string(program.path("opened")).ok().filter(|line| line.ends_with('\n'));
    eventually(|| "a browser".into(), read).trim().into()
}

fn no_arguments_open_the_page_where_there_is_a_display() {
    let program =
        Program::start_with(imagemap_tools::cli(), |command, home, _| with_a_display(command, home));
    let address = opened(&program);
    // Other users can read a command line, so the browser's has a ticket that works once, and not for them.
    assert!(!address.contains(program.secret.trim_matches('/')));
    let ticket =
        format!("GET {}", address.strip_prefix(&format!("http://127.0.0.1:{}", program.port)).unwrap());
    if program.home.path().metadata().unwrap().uid() == 0 {
        let script = format!(
            r"exec 3<>/dev/tcp/127.0.0.1/{0}; printf '{ticket} HTTP/1.1\r\nHost: 127.0.0.1:{0}\r\n\r\n' >&3; head -n1 <&3",
            program.port
        );
        let output = Command::new("bash").args(["-c", &script]).current_dir("/").uid(65534).output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stdout), &["403"]);
    }
    let [first, second] = [0; 2].map(|_| wire::ask(program.port, &ticket, "", b""));
    assert_says(&first.head, &["303", &format!("location: {}", program.secret)]);
    assert_eq!(second.status, 403);
    assert_says(&cli(program.home.path(), &[]).unwrap_err(), &["Usage:", "open"]);
}

fn the_launchers_open_the_page_from_any_folder() {
    let folder = tempfile::Builder::new().prefix("my $files' 100%").tempdir().unwrap();
    std::os::unix::fs::symlink(imagemap_tools::cli().get_program(), folder.path().join("imagemap")).unwrap();
    let copy =
        |name: &str| fs::copy(project("rust/cli/launchers").join(name), folder.path().join(name)).unwrap();
    let mut entry = Command::new("sh");
    // As a file manager undoes the two layers of quoting, of which the second is the shell's own.
    let text = fs::read_to_string(project("rust/cli/launchers/imagemap.desktop")).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    let line = line.replace(r"\\", r"\").replace("%k", "\"$0\"").replace("%%", "%");
    entry.args(["-c", &format!("exec {line}")]).arg(folder.path().join("imagemap.desktop"));
    copy("open-page");
    for command in [entry, Command::new(folder.path().join("open-page"))] {
        let program = Program::start_with(command, |command, home, _| with_a_display(command, home));
        assert_says(&opened(&program), &[&program.port.to_string()]);
        // A page that opens and closes ends it, also where it is no child of this test.
        assert_eq!(program.states().next().unwrap()["tab"], "picture");
        eventually(|| "its end".into(), || names_in(&program.path("tmp")).is_empty().then_some(()));
    }
}

fn it_ends_after_its_last_page_and_leaves_nothing() {
    let browser = Browser::start();
    let mut program = Program::start();
    program.open_in(&browser);
    browser.click("[data-sample='map.png']");
    browser.wait_for("#extent", "nodes");
    drop(program.states().next());
    std::thread::sleep(std::time::Duration::from_secs(7));
    browser.write("#size", "15000");
    browser.wait_for("#land-progress", "Shaping");
    browser.show("shaping");
    browser.go("about:blank");
    assert!(program.wait_for_its_end().success());
    assert_eq!(names_in(&program.path("tmp")), [""; 0]);

    let mut program = Program::start();
    program.open_in(&browser);
    browser.click("[data-sample='map.png']");
    browser.wait_for("#extent", "nodes");
    Command::new("sh").args(["-c", &format!("kill -TERM {}", program.process.id())]).status().unwrap();
    assert_eq!(program.wait_for_its_end().signal(), Some(15));
    assert_eq!(names_in(&program.path("tmp")), [""; 0]);
    browser.wait_for("#ended", "The program has ended");
    browser.show("ended");
}

fn work_goes_on_after_the_page_has_closed() {
    let mut program = Program::start();
    program.services.draw(&copernicus("N46_00_E008"), [8.0, 46.0, 1.0], (100, 100), |_, _| 50.0);
    // Longer than the program waits for a page.
    program.services.set_faults(&[("/copernicus", 0..1, Fault::Busy(8))]);
    program.act(json!({"do": "show", "tab": "place"}));
    program.act(json!({"do": "move_square", "middle": {"lat": 46.5, "lon": 8.5}, "km": 0.3}));
    program.act(json!({"do": "set", "key": "name", "value": "late"}));
    program.act(json!({"do": "make", "product": "world"}));
    assert!(program.states().any(|state| state["making"]["step"].is_string()));
    assert!(program.wait_for_its_end().success());
    assert_eq!((program.worlds(), names_in(&program.path("tmp"))), (vec!["late".into()], vec![]));
}
