//! What the registry's pages say, and the parts of them that are the user's.

use std::fs;

use crate::support::{Folder, assert_holds};

const ESTATE: &str = include_str!("../fixtures/estate.yaml");
const PAGE: &str = "out/docs/resources/alert.md";
const EXAMPLE: &str = "out/examples/resources/estate_alert/resource.tf";

#[test]
fn a_page_has_a_heading_says_what_the_thing_is_and_keeps_its_lists() {
    let folder = Folder::with_crate(ESTATE);
    let page = folder.read("out/docs/resources/zone.md");
    assert_holds(&page, "subcategory: \"DNS\"\ndescription: Manages a zone.");
    assert!(!page.contains("Create Zone"));
    let tier =
        "- `tier` (String) The plan.\n  - `free` - No support\n  - `paid` - Support at all hours\n";
    assert!(page.contains(tier), "{page}");
    assert_holds(
        &folder.read("out/docs/actions/zone_purge.md"),
        "subcategory: \"DNS\"",
    );
    assert_holds(
        &folder.read(PAGE),
        "subcategory: \"Alerting\"\nManages an alert.",
    );
}

#[test]
fn the_index_shows_what_a_machine_would_sign_in_with() {
    let shown = |api: &str| {
        let example = Folder::with_crate(api).read("out/examples/provider/provider.tf");
        let block = example.split_once("provider \"estate\"").unwrap().1.lines();
        Vec::from_iter(block.filter_map(|it| Some(it.split_once('=')?.0.trim()))).join(" ")
    };
    assert_eq!(shown(ESTATE), "account_id api_key app");
    let with_client = ESTATE.replace("[{Key: [], App: []}]", "[{Session: []}, {Client: []}]").replace(
        "    Key: {type: apiKey, in: header, name: X-Key}",
        "    Client: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}",
    );
    assert_eq!(shown(&with_client), "account_id client_id client_secret");
}

#[test]
fn references_reach_the_page_and_the_example_unless_they_are_denied() {
    let folder = Folder::with_crate(ESTATE);
    assert_holds(
        &folder.read(PAGE),
        "`zone_id` (String) It takes the `id` of [`estate_zone`](../resources/zone.md).",
    );
    assert_holds(
        &folder.read(EXAMPLE),
        "resource \"estate_zone\" \"for_alert\" {\nzone_id = estate_zone.for_alert.id",
    );
    let record = folder.read("out/examples/resources/estate_zone_record/resource.tf");
    assert_holds(&record, "zone_id = estate_zone.for_zone_record.id");
    folder.correct("resources: {alert: {attributes: {zone_id: {references: none}}}}");
    folder.run("generate out");
    assert!(!folder.read(PAGE).contains("estate_zone"));
}

#[test]
fn an_example_that_is_edited_is_the_users_until_it_is_deleted() {
    let folder = Folder::with_crate(ESTATE);
    let (made, own) = (
        folder.read(EXAMPLE),
        "# Mine\r\nresource \"estate_alert\" \"mine\" {}",
    );
    folder.write(EXAMPLE, own);
    for command in [
        "generate out",
        "generate out --force",
        "generate out --check",
    ] {
        folder.run(command);
        assert_eq!(folder.read(EXAMPLE), own);
    }
    assert!(
        folder
            .read(PAGE)
            .contains("```terraform\n# Mine\nresource \"estate_alert\" \"mine\" {}\n```")
    );
    fs::remove_file(folder.path(EXAMPLE)).unwrap();
    folder.run("generate out");
    assert_eq!(folder.read(EXAMPLE), made);
}

#[test]
fn text_at_the_end_of_a_page_outlasts_it_changing_and_is_never_dropped() {
    let (folder, prose) = (Folder::with_crate(ESTATE), "\n## Quotas\n\nTen a zone.\n");
    folder.write(PAGE, &(folder.read(PAGE) + prose));
    folder.run("generate out --check");
    folder.correct("resources: {alert: {description: Wakes somebody.}}");
    folder.run("generate out");
    assert!(folder.read(PAGE).contains("Wakes somebody.") && folder.read(PAGE).ends_with(prose));
    folder.correct("resources: {alert: false}");
    assert_holds(
        &folder.exits(1, "generate out --allow-breaking").stderr,
        "docs/resources/alert.md",
    );
}

#[test]
fn a_search_is_shown_with_a_name_that_the_description_gives() {
    let description =
        crate::support::collections(&[("/sites", "name: {type: string, example: oslo}")]);
    let is_write = |line: &&str| {
        ["post:", "patch:", "delete:"]
            .iter()
            .any(|it| line.contains(it))
    };
    let reads = Vec::from_iter(description.lines().filter(|it| !is_write(it)));
    let folder = Folder::with_crate(&reads.join("\n"));
    assert_holds(
        &folder.read("out/examples/data-sources/acme_site/data-source.tf"),
        "name = \"oslo\"",
    );
}
