//! What the page's server refuses.

use super::visit::{Program, names_in};
use super::wire;
use imagemap_tests::checks::assert_says;
use imagemap_tests::inputs::{cli, hill};
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;

tests![
    every_request_needs_the_secret_and_its_own_site,
    no_request_names_a_path_and_uploads_have_limits,
    a_wrong_flag_is_refused_with_advice,
];

fn every_request_needs_the_secret_and_its_own_site() {
    let (program, other) = (Program::start(), Program::start());
    let (port, secret) = (program.port, &program.secret);
    assert!(secret.len() == 34 && *secret != other.secret);
    let sample = json!({"do": "sample", "name": "map.png"}).to_string();
    for (method, path) in
        [("GET", ""), ("GET", "states"), ("GET", "zip"), ("POST", "action"), ("POST", "install/trusted")]
    {
        let status = |secret: &str, headers: &str| {
            wire::ask(port, &format!("{method} {secret}{path}"), headers, sample.as_bytes()).status
        };
        for wrong in ["/", "//", &other.secret, &format!("{}/", &secret[..32])] {
            assert_eq!(status(wrong, ""), 403, "{wrong}{path}");
        }
        for header in [
            format!("Host: other.invalid:{port}"),
            format!("Host: 127.0.0.1.other.invalid:{port}"),
            format!("Host: 127.0.0.1:{}", other.port),
            format!("Origin: http://127.0.0.1:{}", other.port),
            "Origin: http://other.invalid".into(),
            "Origin: null".into(),
        ] {
            assert_eq!(status(secret, &header), 403, "{header} {path}");
        }
    }
    assert_eq!(program.states().next().unwrap()["revision"], 0);
    assert_eq!(names_in(program.home.path()), ["tmp"]);
    let page = wire::ask(port, &format!("GET {secret}"), &format!("Origin: http://127.0.0.1:{port}"), b"");
    assert_says(&page.head, &["200 ok", "frame-ancestors 'none'", "referrer-policy: strict-origin"]);

    let sockets = ["tcp", "tcp6"]
        .map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default())
        .concat();
    let listening =
        sockets.lines().map(|line| Vec::from_iter(line.split_whitespace())).filter(|own| own[3] == "0A");
    let own: Vec<_> = listening.filter_map(|own| own[1].strip_suffix(&format!(":{port:04X}"))).collect();
    assert_eq!(own, ["0100007F"]);
    let folder = program.path("tmp").join(&names_in(&program.path("tmp"))[0]);
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

fn no_request_names_a_path_and_uploads_have_limits() {
    let program = Program::start();
    let (mut states, own) = (program.states(), program.path("own.png"));
    hill(16).save(&own).unwrap();
    let (path, bytes) = (own.to_str().unwrap(), fs::read(&own).unwrap());
    for asked in ["../../own.png", "sample/..%2f..%2fmod.conf", "sample/../mod.conf", path] {
        assert_eq!(program.ask("GET", asked, b"").status, 404, "{asked}");
    }
    let announce = |files: Value| program.act(json!({"do": "announce", "files": files}));
    for refused in [
        program.act(json!({"do": "sample", "name": path})),
        program.act(json!({"do": "set", "key": "cover", "value": path})),
        program.act(json!({"do": "set", "key": "rules", "value": "mine.lua"})),
        program.ask("POST", "action", b"{"),
    ] {
        assert_eq!(refused.status, 400);
    }
    assert_says(&announce(json!([{"name": "a.tif", "size": 17u64 << 30}])).body, &["limit of 16 GiB"]);
    assert_says(
        &announce((0..20_001).map(|name| json!({"name": name.to_string(), "size": 0})).collect()).body,
        &["limit"],
    );

    let upload = |name: &str, size: usize| {
        let receipt: Value =
            serde_json::from_str(&announce(json!([{"name": name, "size": size}])).body).unwrap();
        program.ask("PUT", &format!("file/{}/0", receipt["batch"]["id"]), &bytes).status
    };
    assert_eq!([upload("short.png", 10), upload("../../../new.png", bytes.len())], [400, 200]);
    let state = states.find(|state| state["land"]["shown"].is_object()).unwrap();
    assert_eq!(state["picture"]["name"], "_.._.._new.png");
    assert_eq!(names_in(program.home.path()), ["own.png", "tmp"]);
    for key in ["cover", "legend", "osm", "rules", "COVER"] {
        program.act(json!({"do": "set", "key": "more", "value": format!("{key}={path}")}));
        let receipt: Value =
            serde_json::from_str(&program.act(json!({"do": "make", "product": "world"})).body).unwrap();
        let state = states.find(|state| state["revision"] == receipt["revision"]).unwrap();
        assert_says(&state["making"]["problem"].to_string(), &[&format!("does not take {key}=")]);
    }
    assert_eq!(program.worlds(), [""; 0]);
}

fn a_wrong_flag_is_refused_with_advice() {
    let program = Program::start();
    for (flag, advice) in [
        (format!("--port={}", program.port), "Choose another with --port"),
        ("--tiles-url=http://127.0.0.1:1/a.png".into(), "{z}, {x} and {y}"),
        ("--tiles-url=tiles/{z}/{x}/{y}".into(), "a whole address"),
    ] {
        assert_says(&cli(program.home.path(), &["open", "--no-browser", &flag]).unwrap_err(), &[advice]);
    }
}
