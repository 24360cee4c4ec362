//! Names of types and attributes.

use insta::assert_snapshot;

use super::shorthand::expand;
use super::{check, infer, snapshot};
use crate::infer::{Inferred, Options};
use crate::report::Report;

#[test]
fn types() {
    let description = "
        CRUD /api/v1/orgs/{org}/teams/{id}: {read: Widget}
        CRUD /api/v1/orgs/{org}/labels/{id}: {read: Widget}
        CRUD /api/v1/repos/{repo}/labels/{id}: {read: Widget}
        CRUD /api/v1/providers/oauth2/{id}: {read: Widget}
        CRUD /api/v1/zones/{zone}/rules/{id}: {read: Widget}
        CRUD /api/v1/ipAddresses/{id}: {read: Widget}
        CRUD /api/v1/policies/{id}: {read: Widget}
        GET /api/v1/policies: {out: [Widget]}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn rivals_are_told_apart_without_numbers() {
    let description = "
        CRUD /host/{id}: {read: Widget}
        GET /host: {status: 200}
        GET /host/{id}/{version}: {out: Widget}
        CRUD /sites/{site}/deploys/{deploy_id}: {read: Widget}
        GET /deploys/{deploy_id}: {out: Widget}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn attributes() {
    let description = "
        CRUD /widgets/{id}:
          read: {id: string, count: integer, '+1': integer, '-1': integer, 2fa: boolean, fooBar: string, foo_bar: string, allowedIPs: string, größe: string, /a: string, inner: {count: integer}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_parent_that_is_also_called_id() {
    let description = "
        CRUD /boards/{id}/cards/{card_id}: {read: Widget}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

const ONE: &str = "CRUD /orgs/{org}/labels/{id}: {read: {id: string, name: string}}\n";
const OTHER: &str = "CRUD /repos/{repo}/labels/{id}: {read: {id: string, name: string}}\n";

fn inferred(description: &str, options: &Options) -> (Inferred, Report) {
    infer(expand(description).to_string().as_bytes(), options).unwrap()
}

/// The snapshot of `later`, inferred with the names that `earlier` was given.
fn regenerated(earlier: &str, later: &str) -> String {
    let (before, _) = inferred(earlier, &Options::default());
    let pinned = before
        .explanations
        .iter()
        .map(|((_, name), explanation)| (explanation.key.clone(), name.clone()))
        .collect();
    let options = Options {
        pinned,
        ..Options::default()
    };
    let (after, report) = inferred(later, &options);
    snapshot::of(&after, &report)
}

fn version(number: u8) -> String {
    format!(
        "CRUD /v{number}/shelves/{{id}}: {{read: {{id: string, name: string}}}}\nGET /v{number}/shelves: {{out: [string]}}\n"
    )
}

#[test]
fn a_name_follows_its_operation_into_the_next_version() {
    assert_snapshot!(regenerated(&version(1), &version(2)));
}

#[test]
fn a_name_stays_with_its_version_while_both_are_served() {
    assert_snapshot!(regenerated(&version(1), &(version(2) + &version(1))));
}

#[test]
fn pinned_names_survive_a_new_rival_and_a_renamed_parameter() {
    let later = format!("{OTHER}{}", ONE.replace("{org}", "{org_id}"));
    assert_snapshot!(regenerated(ONE, &later));
}

#[test]
fn include_narrows_without_renaming_and_warns_of_a_glob_that_matches_nothing() {
    let options = Options {
        include: vec!["/orgs/*".into(), "nothing".into()],
        ..Options::default()
    };
    let (narrow, report) = inferred(&format!("{ONE}{OTHER}"), &options);
    assert_snapshot!(snapshot::of(&narrow, &report));
}
