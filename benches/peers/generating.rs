//! What `tfgen new` costs on GitHub's description, and on one ten times its size.

use std::fs;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::measure::{Comparison, Cost, interleaved, isolated_cost, work_folder};
use crate::support::{repository, tfgen_binary, tools_dir};

const SUBJECT: &str = "`tfgen new` on GitHub's description";
const OPENAPI_GENERATOR: &str = "7.26.0";
/// Prints the time of the parse alone, without starting Python or reading the file.
const JSON_LOADS: &str = "import json, sys, time
text = open(sys.argv[1], encoding='utf-8').read()
started = time.perf_counter()
document = json.loads(text)
print(time.perf_counter() - started)";

pub fn github_description() -> PathBuf {
    let script = repository().join("scripts/fetch-github-description.sh");
    output(&mut Command::new(script)).into()
}

pub fn beside_peers() {
    let description = github_description();
    let jar = openapi_generator();
    let python = || Cost {
        seconds: (output(
            Command::new("python3")
                .args(["-c", JSON_LOADS])
                .arg(&description),
        ))
        .parse()
        .unwrap(),
        ..Cost::default()
    };
    let java = || {
        let out = tempfile::tempdir().unwrap();
        let mut java = Command::new("java");
        java.arg("-jar").arg(&jar);
        java.args([
            "generate",
            "-g",
            "terraform-provider",
            "--skip-validate-spec",
        ]);
        isolated_cost(java.arg("-i").arg(&description).arg("-o").arg(out.path()))
    };
    let [ours, python, java] = interleaved(5, [&|| generate(&description), &python, &java]);
    let beside = |peer, theirs| Comparison {
        subject: SUBJECT,
        peer,
        costs: [ours, theirs],
    };
    beside("Python's `json.loads`", python).time("time", 6.0);
    (beside("openapi-generator", java).time("time", 0.05)).memory("peak memory", 0.3);
}

pub fn growth() {
    let [large, small] = [10, 1].map(repeated);
    let comparison = Comparison {
        subject: "`tfgen new` on that description ten times over",
        peer: "Once",
        costs: interleaved(5, [&|| generate(&large), &|| generate(&small)]),
    };
    comparison.time("time", 12.0).memory("peak memory", 12.0);
}

pub fn long_declarations() {
    let compare = |subject, length: usize, describe: fn(usize) -> Json| {
        let [long, short] = [length, length / 10].map(|length| {
            let file = work_folder().join(format!("declarations-{length}.json"));
            fs::write(&file, describe(length).to_string()).unwrap();
            file
        });
        let costs = interleaved(5, [&|| generate(&long), &|| generate(&short)]);
        let comparison = Comparison {
            subject,
            peer: "A tenth",
            costs,
        };
        comparison
            .cpu("processor time", 12.0)
            .memory("peak memory", 12.0);
    };
    compare(
        "`tfgen new` with an enum of 100,000 values",
        100_000,
        with_enum,
    );
    compare("`tfgen new` with 1,000 `changes`", 1_000, with_changes);
}

fn with_enum(length: usize) -> Json {
    let zones = Json::from_iter((0..length).map(|at| format!("zone-{at}")));
    let properties = json!({"id": {"type": "string", "readOnly": true}, "zone": {"type": "string", "enum": zones}});
    let body = json!({"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Widget"}}}});
    let read = json!({"responses": {"200": body}});
    let write = json!({"requestBody": body, "responses": {"200": body}});
    json!({
        "openapi": "3.0.3",
        "components": {"schemas": {"Widget": {"type": "object", "properties": properties}}},
        "paths": {"/widgets": {"post": write}, "/widgets/{id}": {"get": read, "put": write, "delete": read}},
    })
}

fn with_changes(length: usize) -> Json {
    let names = (0..length).map(|at| format!("part_{at}"));
    let mut attributes = Json::from_iter(names.clone().map(|it| (it, json!({"type": "string"}))));
    attributes["id"] = json!({"type": "string", "computed": true});
    let change = |it| json!({"call": format!("PUT /widgets/{{id}}/{it}"), "attributes": [it]});
    json!({"tfgen": 1, "resources": {"widget": {
        "create": "POST /widgets", "read": "GET /widgets/{id}", "delete": "DELETE /widgets/{id}",
        "identity": ["id"], "attributes": attributes, "changes": Json::from_iter(names.map(change)),
    }}})
}

fn generate(description: &Path) -> Cost {
    let out = tempfile::tempdir().unwrap();
    let mut tfgen = Command::new(tfgen_binary());
    tfgen.args(["new", "--name", "github", "--quiet"]);
    isolated_cost(tfgen.arg(description).arg("--out").arg(out.path()))
}

/// GitHub's description with its paths and components there several times, under other names.
fn repeated(times: usize) -> PathBuf {
    let text = fs::read_to_string(github_description()).unwrap();
    let mut whole: Json = serde_json::from_str(&text).unwrap();
    let prefixes = [
        "red", "tan", "blue", "gold", "gray", "lime", "navy", "pink", "teal",
    ];
    for prefix in &prefixes[..times - 1] {
        let kinds = whole["components"].as_object().unwrap().keys();
        let renamed = kinds.fold(text.clone(), |text, kind| {
            let place = format!("\"#/components/{kind}/");
            text.replace(&place, &format!("{place}{prefix}-"))
        });
        let id = "\"operationId\": \"";
        let copy: Json =
            serde_json::from_str(&renamed.replace(id, &format!("{id}{prefix}-"))).unwrap();
        let entries = |json: &Json| json.as_object().cloned().into_iter().flatten();
        for (path, item) in entries(&copy["paths"]) {
            whole["paths"][format!("/{prefix}{path}")] = item;
        }
        for (name, hook) in entries(&copy["x-webhooks"]) {
            whole["x-webhooks"][format!("{prefix}-{name}")] = hook;
        }
        for (kind, components) in entries(&copy["components"]) {
            for (name, component) in entries(&components) {
                whole["components"][&kind][format!("{prefix}-{name}")] = component;
            }
        }
    }
    let file = work_folder().join(format!("github-{times}.json"));
    serde_json::to_writer_pretty(BufWriter::new(fs::File::create(&file).unwrap()), &whole).unwrap();
    file
}

fn openapi_generator() -> PathBuf {
    let folder = tools_dir().join(format!("openapi-generator-{OPENAPI_GENERATOR}"));
    let jar = folder.join("openapi_generator_cli/openapi-generator.jar");
    if !jar.exists() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--no-deps", "--target"]);
        output(
            pip.arg(folder)
                .arg(format!("openapi-generator-cli=={OPENAPI_GENERATOR}")),
        );
    }
    jar
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
