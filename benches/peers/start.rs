//! What a provider costs before it does any work.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::builds::Provider;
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

    // Validation never configures the provider, so nothing calls GitHub.
    let [ours, theirs] =
        [(&large[0], "org = \"acme\""), (&large[1], "")].map(|(provider, parent)| {
            let workspace = Workspace::new(Client::Terraform, "github", provider).unwrap();
            let team =
                format!("resource \"github_team\" \"it\" {{\nname = \"web\"\n{parent}\n}}\n");
            workspace.config(&team);
            move || quiet_cost(&mut workspace.command(&["validate"]))
        });
    let comparison = Comparison {
        costs: interleaved(11, [&ours, &theirs]),
        ..comparison
    };
    comparison.time("`terraform validate`", f64::INFINITY);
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
