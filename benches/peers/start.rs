//! What a provider costs before it does any work.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value as Json;

use crate::builds::{Provider, part_of_github};
use crate::measure::{Comparison, Cost, go_provider, interleaved, quiet_cost};
use crate::support::{Client, Workspace};

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

pub fn compare() {
    let small = [Provider::Small.executable(), go_provider("null", "3.3.0")];
    let large = [
        Provider::GitHub.executable(),
        go_provider("github", "5.45.0"),
    ];
    let handshakes = |[ours, theirs]: &[PathBuf; 2]| {
        interleaved(101, [&|| handshake(ours), &|| handshake(theirs)])
    };
    let megabytes = |file: &PathBuf| file.metadata().unwrap().len() as f64 / 1e6;

    let comparison = Comparison {
        subject: "Small provider",
        peer: "terraform-provider-null",
        costs: handshakes(&small),
    };
    comparison
        .time("exec to handshake", 0.25)
        .memory("resident memory then", 0.5)
        .row("size on disk", small.each_ref().map(megabytes), "MB", 0.33);

    let comparison = Comparison {
        subject: "GitHub provider",
        peer: "terraform-provider-github",
        costs: handshakes(&large),
    };
    comparison.time("exec to handshake", 0.2).row(
        "size on disk",
        large.each_ref().map(megabytes),
        "MB",
        0.4,
    );

    validation(&large);
}

/// Validation never configures the provider, so nothing calls GitHub.
fn validation([ours, theirs]: &[PathBuf; 2]) {
    let with = |provider: &Path, team: &str, parent: &str| {
        let name = team.split('_').next().unwrap();
        let workspace = Workspace::new(Client::Terraform, name, provider).unwrap();
        workspace.config(&format!(
            "resource {team:?} \"it\" {{\nname = \"web\"\n{parent}\n}}\n"
        ));
        workspace
    };
    let parent = "org = \"acme\"";
    let whole = with(ours, "github_organization_team", parent);
    let theirs = with(theirs, "github_team", "");
    let part = part_of_github(&as_many_types(&whole, &theirs));
    let part = with(&part, "part_organization_team", parent);
    let validate = |it: &Workspace| quiet_cost(&mut it.command(&["validate"]));
    let [whole, part, theirs] = interleaved(
        21,
        [&|| validate(&whole), &|| validate(&part), &|| {
            validate(&theirs)
        }],
    );
    for (subject, ours, aim) in [
        ("GitHub provider", whole, 1.3),
        ("The same, with as many types", part, 0.7),
    ] {
        let comparison = Comparison {
            subject,
            peer: "terraform-provider-github",
            costs: [ours, theirs],
        };
        comparison.time("`terraform validate`", aim);
    }
}

/// As many of our resources and data sources as they have, evenly spread, and the team among them.
fn as_many_types(ours: &Workspace, theirs: &Workspace) -> Vec<String> {
    let [ours, theirs] = [ours, theirs].map(|it| {
        let output = it
            .command(&["providers", "schema", "-json"])
            .output()
            .unwrap();
        let all: Json = serde_json::from_slice(&output.stdout).unwrap();
        all["provider_schemas"]
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .clone()
    });
    let mut types = Vec::new();
    for (section, key) in [
        ("resources", "resource_schemas"),
        ("data_sources", "data_source_schemas"),
    ] {
        let names = Vec::from_iter(ours[key].as_object().unwrap().keys());
        let count = theirs[key].as_object().unwrap().len();
        let spread = (0..count).map(|at| &names[at * names.len() / count]["github_".len()..]);
        types.extend(spread.map(|name| format!("{section}.{name}")));
    }
    types[0] = "resources.organization_team".into();
    types
}

/// Starts a provider as a client does, under mutual TLS, and reads its handshake.
fn handshake(provider: &Path) -> Cost {
    let client = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let sockets = tempfile::tempdir().unwrap();
    let mut command = Command::new(provider);
    command
        .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .env("PLUGIN_CLIENT_CERT", client.cert.pem())
        .env("TMPDIR", sockets.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());

    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    let mut line = String::new();
    let stdout = child.stdout.as_mut().unwrap();
    BufReader::new(stdout).read_line(&mut line).unwrap();
    let cost = Cost {
        seconds: started.elapsed().as_secs_f64(),
        megabytes: resident_megabytes(Path::new(&format!("/proc/{}/status", child.id()))),
        ..Cost::default()
    };
    child.kill().and_then(|()| child.wait()).unwrap();
    let certificate = line.split('|').nth(5).unwrap_or_default();
    assert!(certificate.len() > 100, "no TLS in the handshake: {line}");
    cost
}

fn resident_megabytes(status: &Path) -> f64 {
    let status = std::fs::read_to_string(status).unwrap();
    let (_, rest) = status.split_once("VmRSS:").unwrap();
    let kibibytes: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}
