//! References across files and the network, and overlays.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use anyhow::Result;
use tempfile::TempDir;

use crate::report::{Diagnostic, Report};
use crate::spec::{Api, Description, LoadOptions, Type, load};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes a file, and returns its whole path.
    fn write(&self, path: &str, text: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().into()
    }
}

fn load_without_flags(location: &str) -> Result<Description> {
    load(location, &LoadOptions::default(), &mut Report::default())
}

fn outside_allowed() -> LoadOptions {
    LoadOptions {
        allow_outside_refs: true,
        ..LoadOptions::default()
    }
}

fn paths(description: &Description) -> String {
    format!("{:?}", description.files)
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

/// The answer's type once the files are written as a crate's `spec/` would hold them, and loaded
/// again with no flags.
fn reloaded_type(description: &Description) -> Option<Type> {
    let folder = Folder::new();
    let paths: Vec<_> = description
        .files
        .iter()
        .map(|file| folder.write(&file.path, &file.source.bytes))
        .collect();
    let options = LoadOptions {
        root: Some(folder.0.path().into()),
        ..LoadOptions::default()
    };
    let reloaded = load(&paths[0], &options, &mut Report::default()).unwrap();
    answer_type(&reloaded.api)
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
    let folder = Folder::new();
    let entry = folder.write("api.txt", answering(200, "my%20models/a.yaml#/A"));
    folder.write("my models/a.yaml", "A: {$ref: '../b.json'}");
    folder.write("b.json", "{\"type\": \"integer\"}");
    let description = load_without_flags(&entry).unwrap();
    assert_eq!(paths(&description), "[api.txt, my models/a.yaml, b.json]");
    assert_eq!(answer_type(&description.api), Some(Type::Integer));
}

#[test]
fn leaving_the_folder_needs_a_flag() {
    let folder = Folder::new();
    let entry = folder.write("v1/api.yaml", answering(200, "../common/a.yaml"));
    folder.write("common/a.yaml", "type: integer");
    let error = load_without_flags(&entry).unwrap_err().to_string();
    assert!(
        error.contains("api.yaml:2:") && error.contains("--allow-outside-refs"),
        "{error}"
    );
    let description = load(&entry, &outside_allowed(), &mut Report::default()).unwrap();
    assert_eq!(paths(&description), "[v1/api.yaml, common/a.yaml]");
    assert_eq!(reloaded_type(&description), Some(Type::Integer));
}

#[test]
fn an_errors_body_outside_the_folder_is_only_left_unread() {
    let (folder, mut report) = (Folder::new(), Report::default());
    let entry = folder.write("v1/api.yaml", answering(500, "../a.yaml"));
    folder.write("a.yaml", "type: integer");
    let description = load(&entry, &LoadOptions::default(), &mut report).unwrap();
    assert_eq!(description.files.len(), 1);
    assert!(report.to_string().contains("--allow-outside-refs"));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let folder = Folder::new();
    let entry = folder.write("v1/api.yaml", answering(200, "link.yaml"));
    std::os::unix::fs::symlink(
        folder.write("a.yaml", "type: integer"),
        folder.0.path().join("v1/link.yaml"),
    )
    .unwrap();
    let error = load_without_flags(&entry).unwrap_err();
    assert!(error.to_string().contains("--allow-outside-refs"));
}

#[test]
fn the_network_needs_a_flag_and_only_once() {
    let folder = Folder::new();
    let origin = serve(vec!["$ref: b.yaml".into(), "type: integer".into()]);
    let entry = folder.write(
        "api.yaml",
        answering(200, &format!("{origin}/models/a.yaml")),
    );
    let error = load_without_flags(&entry).unwrap_err();
    assert!(error.to_string().contains("--allow-remote-refs"));
    let options = LoadOptions {
        allow_remote_refs: true,
        ..LoadOptions::default()
    };
    let description = load(&entry, &options, &mut Report::default()).unwrap();
    assert_eq!(reloaded_type(&description), Some(Type::Integer));
}

#[test]
fn an_unusable_file_needs_no_flag_the_second_time_either() {
    let folder = Folder::new();
    let remote = format!("{}/a.yaml", serve(vec!["<html>".into()]));
    let options = LoadOptions {
        allow_remote_refs: true,
        ..outside_allowed()
    };
    for reference in [&remote, "../absent.yaml"] {
        let entry = folder.write("v1/api.yaml", answering(200, reference));
        let mut report = Report::default();
        let description = load(&entry, &options, &mut report).unwrap();
        assert!(report.to_string().contains("is unusable"), "{report}");
        assert_eq!(reloaded_type(&description), None);
    }
}

#[test]
fn an_unusable_reference_to_a_folder_leaves_room_for_the_files_in_it() {
    let folder = Folder::new();
    let text = answering(200, "../common/a.yaml") + "\nx-folder: {$ref: ../common}";
    let entry = folder.write("v1/api.yaml", text);
    folder.write("common/a.yaml", "type: integer");
    let description = load(&entry, &outside_allowed(), &mut Report::default()).unwrap();
    assert_eq!(reloaded_type(&description), Some(Type::Integer));
}

#[test]
fn a_url_brings_the_files_beside_it() {
    let origin = serve(vec![answering(200, "a.yaml"), "type: integer".into()]);
    let description = load_without_flags(&format!("{origin}/docs/spec?key=hidden")).unwrap();
    assert_eq!(paths(&description), "[openapi.yaml, a.yaml]");
    assert_eq!(
        description.files[0].source.name,
        format!("{origin}/docs/spec")
    );
    assert_eq!(reloaded_type(&description), Some(Type::Integer));
}

#[test]
fn overlays_update_and_remove() {
    let (folder, mut report) = (Folder::new(), Report::default());
    let entry = folder.write(
        "api.yaml",
        "openapi: 3.0.3\npaths: {/a: {get: {tags: [x, y, x]}, delete: {}}}",
    );
    let overlay = "overlay: 1.0.0
actions:
  - {target: $.paths.*.delete, remove: true}
  - {target: \"$..tags[?@ == 'x']\", remove: true}
  - {target: $..tags, update: z}
  - {target: \"$.paths['/a'].get\", update: {summary: Reads}}
  - {target: $.absent, remove: true}";
    let options = LoadOptions {
        overlays: vec![folder.write("fix.yaml", overlay).into()],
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
    let folder = Folder::new();
    let text = answering(200, "http://me:hunter2@127.0.0.1:1/a.yaml?pin=hunter2#/A");
    let entry = folder.write("api.yaml", text);
    let error = load_without_flags(&entry).unwrap_err();
    let shown = Diagnostic::from(error).render("error");
    assert!(shown.contains("`http://127.0.0.1:1/a.yaml` is on the network"));
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn what_stands_beside_a_paths_reference_adds_to_it() {
    let folder = Folder::new();
    let parameter = |name| format!("parameters: [{{in: query, name: {name}, schema: {{}}}}]");
    let (near, far) = (parameter("near"), parameter("far"));
    folder.write(
        "item.yaml",
        format!("{{{far}, get: {{summary: Far}}, put: {{summary: Far}}}}"),
    );
    let entry = folder.write(
        "api.yaml",
        format!(
            "openapi: 3.0.3
paths:
  /a: {{$ref: item.yaml, {near}, put: {{summary: Near}}}}
  /b: {{$ref: '#/nowhere', get: {{summary: Alone}}}}"
        ),
    );
    let api = load_without_flags(&entry).unwrap().api;
    let operations = api.operations.iter();
    let found = operations.map(|it| format!("{it} {} {}", it.summary, it.parameters.len()));
    let expected = ["PUT /a Near 2", "GET /a Far 2", "GET /b Alone 0"];
    assert_eq!(Vec::from_iter(found), expected);
}

fn overlaid(actions: &str, report: &mut Report) -> Result<Api> {
    let folder = Folder::new();
    let text = "openapi: 3.0.3\npaths: {/a: {get: {tags: [x]}}, /b: {get: {tags: [y]}}}";
    let overlay = format!("overlay: 1.1.0\nactions:\n{actions}");
    let options = LoadOptions {
        overlays: vec![folder.write("fix.yaml", overlay).into()],
        ..LoadOptions::default()
    };
    Ok(load(&folder.write("api.yaml", text), &options, report)?.api)
}

#[test]
fn overlays_copy_one_value_and_may_do_nothing() {
    let mut report = Report::default();
    let actions = r#"- {target: "$.paths['/b']", copy: "$.paths['/a']"}
- {target: $.paths, description: Nothing yet}"#;
    let api = overlaid(actions, &mut report).unwrap();
    assert_eq!(api.operations[1].tags, ["y", "x"]);
    let said = report.to_string();
    assert!(
        said.contains("fix.yaml:4:3: the action changes nothing"),
        "{said}"
    );

    let deepening = "- {target: $..tags, copy: $.paths}\n".repeat(30);
    for (actions, cause) in [
        ("- {target: $.paths, copy: $.paths.*}", "matches 2"),
        ("- {target: $.paths, copy: $.absent}", "matches 0"),
        ("- {target: $.paths, copy: $.paths, update: {}}", "cancel"),
        (&deepening, "limit"),
    ] {
        let error = Diagnostic::from(overlaid(actions, &mut report).unwrap_err());
        let said = error.render("error");
        assert!(said.contains(cause) && said.contains("fix.yaml:"), "{said}");
    }
}
