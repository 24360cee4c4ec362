//! Names of types and attributes.

use super::shorthand::expand;
use super::{check, infer};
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
    check(
        description,
        &[
            "provider acme",
            "resource team",
            "resource organization_label",
            "resource repository_label",
            "resource provider_oauth2",
            "resource zone_rule",
            "resource ip_address",
            "resource policy",
            "data policies",
        ],
    );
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
    check(
        description,
        &[
            "data hosts",
            "data host_by_version",
            "data deploy_by_id",
            "not _2",
        ],
    );
}

#[test]
fn attributes() {
    let description = "
        CRUD /widgets/{id}:
          read: {id: string, count: integer, '+1': integer, '-1': integer, 2fa: boolean, fooBar: string, foo_bar: string, allowedIPs: string, größe: string, /a: string, inner: {count: integer}}
    ";
    check(
        description,
        &[
            "widget.count_value: integer field=count;",
            "widget.plus_1: integer field=+1;",
            "widget.minus_1: integer field=-1;",
            "widget._2fa: bool field=2fa;",
            "widget.foo_bar: string;",
            "widget.foo_bar_2: string field=fooBar;",
            "widget.allowed_ips: string field=allowedIPs;",
            "widget.grosse: string field=größe;",
            "widget.a: string field=/~1a;",
            "widget.inner.count: integer;",
        ],
    );
}

#[test]
fn a_parent_that_is_also_called_id() {
    let description = "
        CRUD /boards/{id}/cards/{card_id}: {read: Widget}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "resource card [board_id, id]",
            "card.read.params {card_id: id, id: board_id}",
        ],
    );
}

const ONE: &str = "CRUD /orgs/{org}/labels/{id}: {read: {id: string, name: string}}\n";
const OTHER: &str = "CRUD /repos/{repo}/labels/{id}: {read: {id: string, name: string}}\n";

fn inferred(description: &str, options: &Options) -> (Inferred, Report) {
    infer(expand(description).to_string().as_bytes(), options).unwrap()
}

/// Infers from `later` with the names that `earlier` was given.
fn regenerated(earlier: &str, later: &str) -> Inferred {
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
    inferred(later, &options).0
}

#[test]
fn a_name_follows_its_operation_into_the_next_version_unless_both_are_served() {
    let version = |number: u8| {
        format!(
            "CRUD /v{number}/shelves/{{id}}: {{read: {{id: string, name: string}}}}\nGET /v{number}/shelves: {{out: [string]}}\n"
        )
    };
    let moved = regenerated(&version(1), &version(2)).model;
    assert_eq!(moved.resources["shelf"].read.path, "/v2/shelves/{id}");
    assert_eq!(moved.data_sources["shelves"].read.path, "/v2/shelves");
    let both = regenerated(&version(1), &(version(2) + &version(1))).model;
    assert_eq!(both.resources["shelf"].read.path, "/v1/shelves/{id}");
    assert_eq!(both.data_sources["shelves_v2"].read.path, "/v2/shelves");
}

#[test]
fn pinned_names_survive_a_new_rival_and_a_renamed_parameter() {
    let later = format!("{OTHER}{}", ONE.replace("{org}", "{org_id}"));
    let after = regenerated(ONE, &later);
    assert_eq!(
        after.model.resources["label"].read.path,
        "/orgs/{org_id}/labels/{id}"
    );
    assert_eq!(
        after.model.data_sources["label"].read.path,
        "/orgs/{org_id}/labels/{id}"
    );
    assert!(after.model.resources.contains_key("repository_label"));
}

#[test]
fn include_narrows_without_renaming() {
    let include = vec!["/orgs/*".into(), "nothing".into()];
    let (narrow, report) = inferred(
        &format!("{ONE}{OTHER}"),
        &Options {
            include,
            ..Options::default()
        },
    );
    assert_eq!(
        narrow.model.resources.keys().collect::<Vec<_>>(),
        ["organization_label"]
    );
    assert_eq!(narrow.skipped.len(), 4);
    assert!(report.to_string().contains("`nothing` matches no type"));
}
