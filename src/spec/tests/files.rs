//! References across files and the network, and overlays.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use crate::report::{Diagnostic, Report};
use crate::spec::{Api, Description, LoadOptions, Type, load};

fn write(folder: &Path, path: &str, text: &[u8]) -> String {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

fn answering(status: u16, reference: &str) -> String {
    let response =
        format!("{{content: {{application/json: {{schema: {{$ref: '{reference}'}}}}}}}}");
    format!(
        "openapi: 3.0.3\npaths: {{/a: {{get: {{responses: {{{status}: {response}, 204: {{}}}}}}}}}}"
    )
}

fn answer_type(api: &Api) -> Option<Type> {
    api.schemas[api.operations[0].responses[0].content[0].schema?].kind
}

/// Writes the files as a crate's `spec/` would hold them, and loads them again with no flags.
fn reloaded(description: &Description) -> Description {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = description
        .files
        .iter()
        .map(|file| write(folder.path(), &file.path, &file.source.bytes))
        .collect();
    let options = LoadOptions {
        root: Some(folder.path().into()),
        ..LoadOptions::default()
    };
    load(&paths[0], &options, &mut Report::default()).unwrap()
}

/// Answers one request for each body, in order, and then stops listening.
fn serve(bodies: Vec<String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (body, stream) in bodies.iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream)
                .lines()
                .take_while(|line| !line.as_ref().unwrap().is_empty())
                .for_each(drop);
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
        }
    });
    origin
}

#[test]
fn references_are_relative_to_their_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let entry = write(
        folder.path(),
        "api.txt",
        answering(200, "my%20models/a.yaml#/A").as_bytes(),
    );
    write(folder.path(), "my models/a.yaml", b"A: {$ref: '../b.json'}");
    write(folder.path(), "b.json", b"{\"type\": \"integer\"}");
    let description = load(&entry, &LoadOptions::default(), &mut Report::default()).unwrap();
    assert_eq!(
        format!("{:?}", description.files),
        "[api.txt, my models/a.yaml, b.json]"
    );
    assert_eq!(answer_type(&description.api), Some(Type::Integer));
}

#[test]
fn leaving_the_folder_needs_a_flag() {
    let folder = tempfile::tempdir().unwrap();
    let entry = write(
        folder.path(),
        "v1/api.yaml",
        answering(200, "../common/a.yaml").as_bytes(),
    );
    write(folder.path(), "common/a.yaml", b"type: integer");
    let error = load(&entry, &LoadOptions::default(), &mut Report::default())
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("api.yaml:2:") && error.contains("--allow-outside-refs"),
        "{error}"
    );
    let options = LoadOptions {
        allow_outside_refs: true,
        ..LoadOptions::default()
    };
    let description = load(&entry, &options, &mut Report::default()).unwrap();
    assert_eq!(
        format!("{:?}", description.files),
        "[v1/api.yaml, common/a.yaml]"
    );
    assert_eq!(
        answer_type(&reloaded(&description).api),
        Some(Type::Integer)
    );
}

#[test]
fn an_errors_body_outside_the_folder_is_only_left_unread() {
    let (folder, mut report) = (tempfile::tempdir().unwrap(), Report::default());
    let entry = write(
        folder.path(),
        "v1/api.yaml",
        answering(500, "../a.yaml").as_bytes(),
    );
    write(folder.path(), "a.yaml", b"type: integer");
    assert_eq!(
        load(&entry, &LoadOptions::default(), &mut report)
            .unwrap()
            .files
            .len(),
        1
    );
    assert!(report.to_string().contains("--allow-outside-refs"));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let entry = write(
        folder.path(),
        "v1/api.yaml",
        answering(200, "link.yaml").as_bytes(),
    );
    std::os::unix::fs::symlink(
        write(folder.path(), "a.yaml", b"type: integer"),
        folder.path().join("v1/link.yaml"),
    )
    .unwrap();
    let error = load(&entry, &LoadOptions::default(), &mut Report::default()).unwrap_err();
    assert!(error.to_string().contains("--allow-outside-refs"));
}

#[test]
fn the_network_needs_a_flag_and_only_once() {
    let (folder, origin) = (
        tempfile::tempdir().unwrap(),
        serve(vec!["$ref: b.yaml".into(), "type: integer".into()]),
    );
    let entry = write(
        folder.path(),
        "api.yaml",
        answering(200, &format!("{origin}/models/a.yaml")).as_bytes(),
    );
    let error = load(&entry, &LoadOptions::default(), &mut Report::default()).unwrap_err();
    assert!(error.to_string().contains("--allow-remote-refs"));
    let options = LoadOptions {
        allow_remote_refs: true,
        ..LoadOptions::default()
    };
    let description = load(&entry, &options, &mut Report::default()).unwrap();
    assert_eq!(
        answer_type(&reloaded(&description).api),
        Some(Type::Integer)
    );
}

#[test]
fn an_unusable_file_needs_no_flag_the_second_time_either() {
    let folder = tempfile::tempdir().unwrap();
    let remote = format!("{}/a.yaml", serve(vec!["<html>".into()]));
    let options = LoadOptions {
        allow_remote_refs: true,
        allow_outside_refs: true,
        ..LoadOptions::default()
    };
    for reference in [&remote, "../absent.yaml"] {
        let entry = write(
            folder.path(),
            "v1/api.yaml",
            answering(200, reference).as_bytes(),
        );
        let mut report = Report::default();
        let description = load(&entry, &options, &mut report).unwrap();
        assert!(report.to_string().contains("is unusable"), "{report}");
        assert_eq!(answer_type(&reloaded(&description).api), None);
    }
}

#[test]
fn an_unusable_reference_to_a_folder_leaves_room_for_the_files_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = answering(200, "../common/a.yaml") + "\nx-folder: {$ref: ../common}";
    let entry = write(folder.path(), "v1/api.yaml", text.as_bytes());
    write(folder.path(), "common/a.yaml", b"type: integer");
    let options = LoadOptions {
        allow_outside_refs: true,
        ..LoadOptions::default()
    };
    let description = load(&entry, &options, &mut Report::default()).unwrap();
    assert_eq!(
        answer_type(&reloaded(&description).api),
        Some(Type::Integer)
    );
}

#[test]
fn a_url_brings_the_files_beside_it() {
    let origin = serve(vec![answering(200, "a.yaml"), "type: integer".into()]);
    let description = load(
        &format!("{origin}/docs/spec?key=hidden"),
        &LoadOptions::default(),
        &mut Report::default(),
    )
    .unwrap();
    assert_eq!(format!("{:?}", description.files), "[openapi.yaml, a.yaml]");
    assert_eq!(
        description.files[0].source.name,
        format!("{origin}/docs/spec")
    );
    assert_eq!(
        answer_type(&reloaded(&description).api),
        Some(Type::Integer)
    );
}

#[test]
fn overlays_update_and_remove() {
    let (folder, mut report) = (tempfile::tempdir().unwrap(), Report::default());
    let entry = write(
        folder.path(),
        "api.yaml",
        b"openapi: 3.0.3\npaths: {/a: {get: {tags: [x, y, x]}, delete: {}}}",
    );
    let overlay = b"overlay: 1.0.0
actions:
  - {target: $.paths.*.delete, remove: true}
  - {target: \"$..tags[?@ == 'x']\", remove: true}
  - {target: $..tags, update: z}
  - {target: \"$.paths['/a'].get\", update: {summary: Reads}}
  - {target: $.absent, remove: true}";
    let options = LoadOptions {
        overlays: vec![write(folder.path(), "fix.yaml", overlay).into()],
        ..LoadOptions::default()
    };
    let api = load(&entry, &options, &mut report).unwrap().api;
    let [operation] = &api.operations[..] else {
        panic!("{:?}", api.operations)
    };
    assert_eq!(
        (operation.summary.as_str(), operation.tags.join(" ")),
        ("Reads", "y z".into())
    );
    assert!(
        report
            .to_string()
            .contains("fix.yaml:7:6: `$.absent` matches nothing")
    );
}

#[test]
fn the_credentials_in_a_reference_are_not_shown() {
    let folder = tempfile::tempdir().unwrap();
    let text = answering(200, "http://me:hunter2@127.0.0.1:1/a.yaml?pin=hunter2#/A");
    let entry = write(folder.path(), "api.yaml", text.as_bytes());
    let error = load(&entry, &LoadOptions::default(), &mut Report::default()).unwrap_err();
    let shown = Diagnostic::from(error).render("error");
    assert!(shown.contains("`http://127.0.0.1:1/a.yaml` is on the network"));
    assert!(!shown.contains("hunter2"), "{shown}");
}
