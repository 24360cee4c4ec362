//! Keeps a client from working on real objects while its user believes that it is on the mock.
//!
//! The mock stands in for one address. If the configuration asks for another, the client starts
//! that provider as usual, and nothing that tfgen sets has any effect on it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Result, bail};
use tfgen_generator::report::Diagnostic;
use tfgen_generator::words::among;

use super::client::{is_client, is_option, subcommand};

/// The addresses that the mocks of enclosing sessions stand in for, with spaces between.
pub(super) const MOCKED_VARIABLE: &str = "TFGEN_DEV_MOCKED";
/// The subcommands by which a client calls no provider's API. Any other might.
const HARMLESS: &str = "fmt force-unlock get graph help init login logout metadata modules \
    output providers show state taint untaint validate version workspace";
/// It manages nothing outside state.
const BUILT_IN: &str = "terraform.io/builtin/terraform";

/// Fails if `command` is a client about to call APIs, and seems to mean a provider that is not
/// among the `mocked` addresses.
pub(super) fn require_mock(command: &Command, mocked: &str) -> Result<()> {
    let mocked: Vec<_> = mocked.split_whitespace().collect();
    if mocked.is_empty() || !subcommand(command).is_some_and(calls_apis) {
        return Ok(());
    }
    let Some(listing) = provider_listing(command) else {
        return Ok(());
    };
    let real = mistaken_for_mock(&listing, &mocked);
    let Some(first) = real.first() else {
        return Ok(());
    };
    let (mock, real) = (mocked[0], real.join(", "));
    let message = format!("the mock stands in only for `{mock}`, so nothing was run");
    let why =
        format!("  The configuration or its state uses {real}, which would work on real objects.");
    let hint = format!("to mock that provider, give `tfgen dev` the flag `--source {first}`");
    let error = Diagnostic::new("not-mocked", message);
    bail!(error.details(why).hint(hint))
}

/// The real providers that the user may believe to be mocked: any with a mock's name, or all of
/// them if the configuration uses no mock.
fn mistaken_for_mock(listing: &str, mocked: &[&str]) -> Vec<String> {
    let configuration = listing.split("required by state").next();
    let all = addresses(listing);
    let configured = addresses(configuration.unwrap_or_default());
    // With an empty configuration, state says what a run is about.
    let meant = if configured.is_empty() {
        &all
    } else {
        &configured
    };
    let uses_mock = mocked.iter().any(|it| meant.contains(*it));
    let name = |address: &str| address.rsplit('/').next().map(str::to_owned);
    let is_namesake = |address: &str| mocked.iter().any(|it| name(it) == name(address));
    let real = all.iter().filter(|it| !mocked.contains(&it.as_str()));
    real.filter(|it| !uses_mock || is_namesake(it))
        .cloned()
        .collect()
}

fn addresses(listing: &str) -> BTreeSet<String> {
    let starts = listing.split("provider[").skip(1);
    let all = starts.filter_map(|it| Some(it.split_once(']')?.0.to_ascii_lowercase()));
    all.filter(|it| it != BUILT_IN).collect()
}

/// Whether the command could have a provider call its API. What is not a client might do anything.
pub(super) fn may_call_apis(command: &Command) -> bool {
    !is_client(command) || subcommand(command).is_some_and(calls_apis)
}

fn calls_apis(subcommand: &OsStr) -> bool {
    !among(&subcommand.to_string_lossy(), HARMLESS)
}

/// What the client says that its configuration and state require. This calls no API.
fn provider_listing(client: &Command) -> Option<String> {
    let mut listing = Command::new(client.get_program());
    listing.args(client.get_args().take_while(|it| is_option(it)));
    listing.args(["providers", "-no-color"]);
    listing.envs(client.get_envs().filter_map(|(name, it)| Some((name, it?))));
    // The user's extra arguments are meant for other subcommands.
    let output = listing.env_remove("TF_CLI_ARGS").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.into_owned())
}

#[test]
fn a_real_provider_is_mistaken_for_the_mock_by_its_name_or_for_want_of_the_mock() {
    const MOCK: &str = "terraform.local/local/shop";
    let (namesake, other) = ("example.com/acme/shop", "example.com/acme/dns");
    let listed = |all: &[&str]| String::from_iter(all.iter().map(|it| format!("provider[{it}]\n")));
    let cases: [(&[&str], &[&str], &[&str]); 7] = [
        (&[MOCK, other], &[MOCK, other], &[]),
        (&[BUILT_IN], &[], &[]),
        (&[], &[MOCK, other], &[]),
        (&[other], &[MOCK], &[other]),
        (&[MOCK, namesake, other], &[], &[namesake]),
        (&[MOCK], &[namesake], &[namesake]),
        (&[], &[other], &[other]),
    ];
    for (configuration, state, mistaken) in cases {
        let listing = listed(configuration) + "Providers required by state:\n" + &listed(state);
        assert_eq!(mistaken_for_mock(&listing, &[MOCK]), mistaken, "{listing}");
    }
}
